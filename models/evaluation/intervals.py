"""Precision, recall and F1, with bootstrap intervals over notes."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

RESAMPLES = 1000
_SEED = 0


class Estimate(NamedTuple):
    """A figure and its 95% interval."""

    value: float
    low: float
    high: float


def estimates(counts: NDArray[np.float64]) -> list[list[Estimate | None]]:
    """Precision, recall and F1 for each row of counts shaped (notes, rows, right/found/gold); None for 0 of 0.

    Whole notes are resampled, since the errors within one note are not independent.
    """
    notes = len(counts)
    random = np.random.default_rng(_SEED)
    flat = counts.reshape(notes, -1)
    totals = [np.bincount(random.integers(notes, size=notes), minlength=notes) @ flat for _ in range(RESAMPLES)]
    resampled = _measures(np.reshape(totals, (RESAMPLES, *counts.shape[1:])))
    return [
        [_estimate(value, resampled[:, row, measure]) for measure, value in enumerate(values)]
        for row, values in enumerate(_measures(counts.sum(axis=0)).tolist())
    ]


def _measures(counts: NDArray[np.float64]) -> NDArray[np.float64]:
    right, found, gold = np.moveaxis(counts, -1, 0)
    with np.errstate(invalid="ignore", divide="ignore"):
        return np.stack((right / found, right / gold, 2 * right / (found + gold)), axis=-1)


def _estimate(value: float, resampled: NDArray[np.float64]) -> Estimate | None:
    if not np.isfinite(value):
        return None
    low, high = np.percentile(resampled[np.isfinite(resampled)], (2.5, 97.5)).tolist()
    return Estimate(value, low, high)
