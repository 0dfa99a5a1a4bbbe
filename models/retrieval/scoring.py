"""The ranking formulas: BM25F, and the three baselines that know neither sections nor polarity."""

import math
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from ...schemas.search import FIELDS
from .index import Index
from .places import Places

K1, B = 1.2, 0.75
FIELD_WEIGHTS = {"impression": 3, "description": 2}
DIRICHLET_MU = 2000
DFR_C = 1

Scores = NDArray[np.float64]


def idf(holding: int, reports: int) -> float:
    return math.log(1 + (reports - holding + 0.5) / (holding + 0.5))


class Bm25f:
    def __init__(self, index: Index) -> None:
        lengths = index.lengths
        # A field's mean is over the reports that have it, or a rare section would always look long.
        means = lengths.sum(axis=0) / np.maximum(1, np.count_nonzero(lengths, axis=0))
        weights = np.array([FIELD_WEIGHTS.get(field, 1) for field in FIELDS])
        self._reports = len(index)
        self._worth = (weights / (1 - B + B * lengths / np.maximum(means, 1))).ravel()

    def scores(self, places: Places) -> Scores:
        """A place counts as often as its strength says."""
        report = places.report
        count = np.bincount(report, places.strength * self._worth[report * len(FIELDS) + places.field], self._reports)
        return idf(int(np.count_nonzero(count > 0)), self._reports) * count / (K1 + count)


def _bm25(count: Scores, length: Scores) -> Scores:
    return idf(int(np.count_nonzero(count)), len(count)) * count / (count + K1 * (1 - B + B * length / length.mean()))


def _lmd(count: Scores, length: Scores) -> Scores:
    """The query's log likelihood under Dirichlet smoothing."""
    return np.log((count + DIRICHLET_MU * count.sum() / length.sum()) / (length + DIRICHLET_MU))


def _dfr(count: Scores, length: Scores) -> Scores:
    """InL2."""
    normalised = count * np.log2(1 + DFR_C * length.mean() / length)
    return normalised / (normalised + 1) * math.log2((len(count) + 1) / (np.count_nonzero(count) + 0.5))


BASELINES: dict[str, Callable[[Scores, Scores], Scores]] = {"BM25": _bm25, "LMD": _lmd, "DFR": _dfr}


def baseline_ranking(index: Index, model: str, terms: Sequence[Places]) -> NDArray[np.int64]:
    """The reports that hold any term, best first."""
    length = np.maximum(index.lengths.sum(axis=1, dtype=np.float64), 1)
    scores, holds = np.zeros(len(index)), np.zeros(len(index), dtype=bool)
    for places in terms:
        if len(places.at):
            count = np.bincount(places.report, minlength=len(index)).astype(np.float64)
            scores, holds = scores + BASELINES[model](count, length), holds | (count > 0)
    order = np.argsort(-scores, kind="stable")
    return order[holds[order]]
