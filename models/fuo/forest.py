"""A stored LightGBM model: its probabilities, and what each feature added to them."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import lightgbm
import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from .encoder import Matrix

Floats = NDArray[np.float64]


class Forest:
    """A feature's contribution is the change in value at each split on it, along the row's path through each tree.

    These add up to the log-odds as SHAP values do, and are read from a table of leaves in a fraction of the time.
    """

    def __init__(self, trees: bytes) -> None:
        self._booster = lightgbm.Booster(model_str=trees.decode())
        described = self._booster.dump_model()["tree_info"]
        sizes = [tree["num_leaves"] for tree in described]
        self._first_leaves = np.cumsum([0, *sizes[:-1]])
        self._classes = self._booster.num_model_per_iteration()
        steps = [
            (first + leaf, feature, change)
            for first, tree in zip(self._first_leaves.tolist(), described, strict=True)
            for leaf, path in _paths(tree["tree_structure"], ())
            for feature, change in path
        ]
        leaves, features, changes = np.reshape(steps, (-1, 3)).T
        self._leaves = sum(sizes)
        shape = self._leaves, self._booster.num_feature()
        self._changes = sparse.csr_array((changes, (leaves.astype(int), features.astype(int))), shape=shape)

    def probabilities(self, matrix: Matrix) -> Floats:
        return np.asarray(self._booster.predict(matrix, num_threads=1))

    def contributions(self, matrix: Matrix, classes: NDArray[np.intp]) -> Floats:
        """For each row, to the log-odds of its class against the mean of the others."""
        leaves = np.asarray(self._booster.predict(matrix, pred_leaf=True, num_threads=1)) + self._first_leaves
        rows, trees = leaves.shape
        weights = np.where(np.arange(trees) % self._classes == classes[:, None], 1, -1 / (self._classes - 1))
        cells = weights.ravel(), leaves.ravel(), np.arange(rows + 1) * trees
        summed: Any = sparse.csr_array(cells, shape=(rows, self._leaves)) @ self._changes
        return summed.toarray()


@lru_cache(maxsize=2)
def load_forest(trees: bytes) -> Forest:
    return Forest(trees)


def _paths(node: dict[str, Any], path: tuple[tuple[int, float], ...]) -> Iterator[tuple[int, Any]]:
    if "split_feature" not in node:
        yield node.get("leaf_index", 0), path
        return
    for child in (node["left_child"], node["right_child"]):
        change = child.get("internal_value", child.get("leaf_value")) - node["internal_value"]
        yield from _paths(child, (*path, (node["split_feature"], change)))
