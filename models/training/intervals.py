"""Figures with 95% intervals. Repeats of a cross-validation are averaged first, so they never narrow an interval."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from ...schemas.card import Estimate

Floats = NDArray[np.float64]
_TAILS = (0.025, 0.975)
_RESAMPLES = 2000


def proportion(right: float, total: float, independence: float = 1) -> Estimate | None:
    """Clopper-Pearson. `independence` is patients over cases: one patient's admissions count as one trial."""
    if not total:
        return None
    hits, misses = right * independence, (total - right) * independence
    low = stats.beta.ppf(_TAILS[0], hits, misses + 1) if hits > 0 else 0
    high = stats.beta.ppf(_TAILS[1], hits + 1, misses) if misses > 0 else 1
    return Estimate(value=right / total, low=float(low), high=float(high))


def auroc(columns: Sequence[tuple[NDArray[np.bool_], Floats]], independence: float = 1) -> Estimate | None:
    """The mean area of several (truth, scores by repeat) pairs, with DeLong's variance.

    The interval is that of a proportion with this variance, which keeps it inside 0 to 1 and open at a perfect score.
    """
    usable = [(truth, scores) for truth, scores in columns if 0 < truth.sum() < len(truth)]
    if not usable:
        return None
    areas, influences = zip(*(_placements(*column) for column in usable), strict=True)
    area, variance = float(np.mean(areas)), float(np.square(np.mean(influences, axis=0)).sum())
    if all((scores == scores[:, :1]).all() for _, scores in usable):
        return Estimate(value=area, low=area, high=area)
    rarest = min(min(int(truth.sum()), int((~truth).sum())) for truth, _ in usable)
    trials = area * (1 - area) / variance if variance > 1e-15 else rarest
    return proportion(area * trials, trials, independence)


def _placements(truth: NDArray[np.bool_], scores: Floats) -> tuple[float, Floats]:
    """The area, and each case's influence on it."""
    ranks = stats.rankdata(scores, axis=1)
    positives, negatives = int(truth.sum()), int((~truth).sum())
    above = (ranks[:, truth] - stats.rankdata(scores[:, truth], axis=1)).mean(axis=0) / negatives
    below = 1 - (ranks[:, ~truth] - stats.rankdata(scores[:, ~truth], axis=1)).mean(axis=0) / positives
    area, influence = float(above.mean()), np.empty(len(truth))
    influence[truth], influence[~truth] = (above - area) / positives, (below - area) / negatives
    return area, influence


def kappa(confusion: Floats, patients: int) -> Estimate | None:
    """Cohen's κ, with a bootstrap interval. Columns past the square hold cases with no answer."""
    shares = confusion / confusion.sum()
    value = _kappa(shares).round(12)
    if not np.isfinite(value):
        return None
    if value == 1 and (right := proportion(patients, patients)):  # With no error to resample, a bootstrap is certain.
        chance = float(np.square(shares).sum())
        return Estimate(value=1, low=max(-1, (right.low - chance) / (1 - chance)), high=1)
    drawn = np.random.default_rng(0).multinomial(patients, shares.ravel(), _RESAMPLES) / patients
    resampled = np.nanquantile(_kappa(drawn.reshape(-1, *shares.shape)), _TAILS)
    value, low, high = (np.append(value, resampled).round(12) + 0.0).tolist()  # Adding zero turns -0.0 into 0.0.
    return Estimate(value=value, low=low, high=high)


def _kappa(shares: Floats) -> Floats:
    classes = shares.shape[-2]
    chance = (shares.sum(axis=-1) * shares.sum(axis=-2)[..., :classes]).sum(axis=-1)
    with np.errstate(invalid="ignore", divide="ignore"):
        return (np.trace(shares, axis1=-2, axis2=-1) - chance) / (1 - chance)


def mcnemar(only_first: float, only_second: float) -> float:
    """The exact two-sided p, from the cases that one of two models alone got right."""
    first, second = round(only_first), round(only_second)
    return float(stats.binomtest(first, first + second).pvalue) if first + second else 1.0
