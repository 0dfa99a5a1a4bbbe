"""The grid search: naive Bayes and SVM, each on bag of words and on TF-IDF."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import SVC, LinearSVC

from ..training.learner import Indices
from .classifier import Classifier, Numbers, weighted

_ALPHAS = (1.0, 0.5, 0.1, 0.01)
_COSTS = (0.1, 1.0, 10.0)
# The cost of an RBF kernel grows with the square of the cases, in training and in the model's size.
_MOST_FOR_RBF = 2000

Flags = NDArray[np.bool_]


class Setting(NamedTuple):
    """`strength` is α for naive Bayes, which has no kernel, and C for an SVM."""

    tf_idf: bool
    kernel: str | None
    strength: float

    @property
    def variant(self) -> str:
        return f"{'SVM' if self.kernel else 'Naive Bayes'}, {'TF-IDF' if self.tf_idf else 'bag of words'}"

    @property
    def described(self) -> dict[str, Any]:
        return {"kernel": self.kernel, "C": self.strength} if self.kernel else {"alpha": self.strength}


class Problem(NamedTuple):
    terms: Sequence[str]
    counts: Numbers
    is_ae: Flags
    folds: Sequence[tuple[Indices, Indices]]


class Trial(NamedTuple):
    """A setting with the line that turns its margins into log-odds, and the log loss of those, both out of fold."""

    setting: Setting
    slope: float
    offset: float
    loss: float


def best_trials(problem: Problem) -> dict[str, Trial]:
    """Each variant's best setting. The study's winner comes first, and so wins a tie."""
    best: dict[str, Trial] = {}
    for setting in _grid(len(problem.counts)):
        trial = _tried(problem, setting)
        if setting.variant not in best or trial.loss < best[setting.variant].loss:
            best[setting.variant] = trial
    return best


def refitted(problem: Problem, trial: Trial) -> Classifier:
    raw, _ = fit(problem.terms, problem.counts, problem.is_ae, trial.setting)
    return replace(raw, weights=raw.weights * trial.slope, intercept=raw.intercept * trial.slope + trial.offset)


def _grid(cases: int) -> Iterator[Setting]:
    kernels = ("linear", "rbf") if cases <= _MOST_FOR_RBF else ("linear",)
    yield from (Setting(tf_idf, None, alpha) for tf_idf in (False, True) for alpha in _ALPHAS)
    yield from (Setting(tf_idf, kernel, cost) for tf_idf in (False, True) for kernel in kernels for cost in _COSTS)


def _tried(problem: Problem, setting: Setting) -> Trial:
    margins = np.zeros(len(problem.counts))
    for training, test in problem.folds:
        raw, estimator = fit(problem.terms, problem.counts[training], problem.is_ae[training], setting)
        rows = weighted(problem.counts[test], raw.idf)
        margins[test] = rows @ raw.weights + raw.intercept if raw.support is None else estimator.decision_function(rows)
    return Trial(setting, *_calibration(margins, problem.is_ae))


def fit(terms: Sequence[str], counts: Numbers, is_ae: Flags, setting: Setting) -> tuple[Classifier, Any]:
    idf = np.asarray(TfidfTransformer().fit(counts).idf_, np.float64) if setting.tf_idf else None
    rows = weighted(counts, idf)
    estimator: Any
    if setting.kernel is None:
        estimator = MultinomialNB(alpha=setting.strength).fit(rows, is_ae)
        (against, speaks_for), priors = estimator.feature_log_prob_, estimator.class_log_prior_
        return Classifier(terms, idf, speaks_for - against, float(priors[1] - priors[0])), estimator
    if setting.kernel == "linear":
        estimator = LinearSVC(C=setting.strength, dual=False).fit(rows, is_ae)  # pyright: ignore[reportArgumentType]
        return Classifier(terms, idf, estimator.coef_[0], float(estimator.intercept_[0])), estimator
    gamma = 1 / (rows.shape[1] * float(rows.var()) or 1)
    estimator = SVC(C=setting.strength, gamma=gamma).fit(rows, is_ae)  # pyright: ignore[reportArgumentType]
    weights, intercept = estimator.dual_coef_[0], float(estimator.intercept_[0])
    return Classifier(terms, idf, weights, intercept, estimator.support_vectors_, gamma), estimator


def _calibration(margins: Numbers, is_ae: Flags) -> tuple[float, float, float]:
    """Platt's scaling, whose softened targets keep a small, cleanly split set from giving certainty.

    The slope is never negative: on noise, margins out of fold run against the labels, which would read as a signal.
    """
    positives, negatives = is_ae.sum(), (~is_ae).sum()
    targets = np.where(is_ae, (positives + 1) / (positives + 2), 1 / (negatives + 2))
    scale = float(margins.std()) or 1.0
    inputs = np.column_stack([margins / scale, np.ones(len(margins))])

    def loss(line: Numbers) -> tuple[float, Numbers]:
        odds = inputs @ line
        return float((np.logaddexp(0, odds) - targets * odds).mean()), (expit(odds) - targets) @ inputs / len(odds)

    result = minimize(loss, np.zeros(2), jac=True, bounds=[(0, None), (None, None)])
    return float(result.x[0]) / scale, float(result.x[1]), float(result.fun)
