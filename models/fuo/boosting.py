"""Gradient boosting with early stopping: LightGBM, and XGBoost to compare it with."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import lightgbm
import numpy as np
from numpy.typing import NDArray

from ..training.learner import Indices
from .encoder import Matrix

MOST_ROUNDS = 3000
STUDY = {"learning_rate": 0.01, "num_leaves": 6}
# Random thresholds and half the features a tree: a few hundred cases otherwise overfit within a few rounds.
SMOOTHED = {"learning_rate": 0.1, "num_leaves": 6, "extra_trees": True, "feature_fraction": 0.5, "lambda_l2": 5}
_PATIENCE = 30
_LEAST_GAIN = 0.001
_CELLS_A_THREAD = 1_000_000


class Problem(NamedTuple):
    """A matrix to fit on, and the inner split of its rows that stops the boosting."""

    matrix: Matrix
    labels: Indices
    classes: int
    categorical: list[int]
    training: Indices
    stopping: Indices
    seed: int

    @property
    def threads(self) -> int:
        """0 is all cores. Below this size their overhead outweighs them."""
        return 0 if self.matrix.size > _CELLS_A_THREAD else 1

    def rounds_for_all(self, rounds: int) -> int:
        """More rows bear more rounds."""
        return min(MOST_ROUNDS, round(rounds * len(self.labels) / len(self.training)))


class Trial(NamedTuple):
    """`loss` is the log loss on the stopping rows, so what wins is also what is best calibrated."""

    problem: Problem
    settings: Mapping[str, Any]
    loss: float
    rounds: int

    def refit(self) -> lightgbm.Booster:
        rows = np.arange(len(self.problem.labels))
        return lightgbm.train(_parameters(self.problem, self.settings), _rows(self.problem, rows), self.rounds)


def try_settings(problem: Problem, settings: Mapping[str, Any]) -> Trial:
    training = _rows(problem, problem.training)
    booster = lightgbm.train(
        _parameters(problem, settings),
        training,
        MOST_ROUNDS,
        valid_sets=[training.create_valid(problem.matrix[problem.stopping], problem.labels[problem.stopping])],
        callbacks=[lightgbm.early_stopping(_PATIENCE, verbose=False, min_delta=_LEAST_GAIN)],
        keep_training_booster=True,  # Otherwise it writes the trees out as text and reads them back.
    )
    loss = float(booster.best_score["valid_0"]["multi_logloss"])
    return Trial(problem, settings, loss, problem.rounds_for_all(booster.best_iteration))


def _rows(problem: Problem, places: Indices) -> lightgbm.Dataset:
    return lightgbm.Dataset(problem.matrix[places], problem.labels[places], categorical_feature=problem.categorical)


def _parameters(problem: Problem, settings: Mapping[str, Any]) -> dict[str, Any]:
    return {
        "objective": "multiclass",
        "num_class": problem.classes,
        "min_data_in_leaf": int(np.clip(len(problem.labels) // 15, 5, 20)),
        "max_bin": 63,
        # Otherwise it groups categories, and only those with 100 rows.
        "max_cat_to_onehot": 64,
        "seed": problem.seed,
        "deterministic": True,
        "force_col_wise": True,
        "num_threads": problem.threads,
        "verbosity": -1,
        **settings,
    }


def xgboost_probabilities(problem: Problem, matrix: Matrix) -> NDArray[np.float64]:
    import xgboost
    from xgboost.callback import EarlyStopping

    types = ["c" if place in problem.categorical else "q" for place in range(matrix.shape[1])]

    def rows(cells: Matrix, labels: Indices | None = None) -> xgboost.DMatrix:
        finite = np.where(np.isinf(cells), np.nan, cells)
        return xgboost.DMatrix(finite, labels, feature_types=types, enable_categorical=True, nthread=problem.threads)

    parameters = {
        **{"objective": "multi:softprob", "num_class": problem.classes, "eta": 0.1, "max_depth": 3, "max_bin": 64},
        **{"seed": problem.seed, "nthread": problem.threads},
    }
    training, stopping = (rows(problem.matrix[at], problem.labels[at]) for at in (problem.training, problem.stopping))
    stop = EarlyStopping(rounds=_PATIENCE, min_delta=_LEAST_GAIN)
    tried = xgboost.train(
        parameters, training, MOST_ROUNDS, evals=[(stopping, "stopping")], callbacks=[stop], verbose_eval=False
    )
    rounds = problem.rounds_for_all(tried.best_iteration + 1)
    booster = xgboost.train(parameters, rows(problem.matrix, problem.labels), rounds)
    return booster.predict(rows(matrix)).astype(np.float64)
