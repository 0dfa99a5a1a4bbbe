"""The spectrum of each window, and the shape of a recording's average one."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from .windows import WINDOW_SECONDS

RATE = 100
LENGTH = RATE * WINDOW_SECONDS
# Short of mains hum, and within what every clinical sampling rate holds.
HERTZ = np.arange(1, 42 * WINDOW_SECONDS, dtype=np.float32) / WINDOW_SECONDS
BANDS = {"delta": (0.5, 4), "theta": (4, 8), "alpha": (8, 13), "beta": (13, 25), "gamma": (25, 42)}
FINE_BANDS = list(pairwise([*np.arange(0.5, 12), 13, 15, 17, 20, 23, 27, 31, 36, 42]))
# Square microvolts, below the noise even of volts that are labelled microvolts. It keeps logarithms and ratios finite.
FLOOR = 1e-20

# Only an eighth of a window is tapered at each end, so that a discharge near an edge still counts.
_FROM_EDGE = np.minimum(np.arange(1, LENGTH + 1), np.arange(LENGTH, 0, -1)) / (LENGTH / 8)
_TAPER = (np.sin(np.minimum(_FROM_EDGE, 1) * np.pi / 2) ** 2).astype(np.float32)
# Undoes the differencing and the taper, so that the bins sum to the signal's variance.
_TO_POWER = 2 * LENGTH / (_TAPER @ _TAPER) / (2 * np.sin(np.pi * HERTZ / RATE)) ** 2


def band_matrix(bands: Iterable[tuple[float, float]]) -> np.ndarray:
    """What a spectrum is multiplied by to sum its bins into bands."""
    return np.stack([(low <= HERTZ) & (high > HERTZ) for low, high in bands], axis=1).astype(np.float32)


BAND_SUMS = band_matrix(BANDS.values())
FINE_SUMS = band_matrix(FINE_BANDS)


def fourier(slope: np.ndarray) -> np.ndarray:
    """Coefficients at `HERTZ` of differenced windows. Differencing flattens EEG, or delta would leak into the rest."""
    return np.fft.rfft(slope * _TAPER, norm="forward")[..., 1 : len(HERTZ) + 1]


def power_of(coefficients: np.ndarray) -> np.ndarray:
    power = np.abs(coefficients)
    power *= power
    power *= _TO_POWER
    power += FLOOR
    return power


def shape(log_powers: np.ndarray) -> dict[str, float]:
    """The slope of the 1/f background through `FINE_BANDS`, and how far each band stands above or below it."""
    widths = FINE_SUMS.sum(axis=0)
    density, position = log_powers - np.log(widths), np.log(HERTZ @ FINE_SUMS / widths)
    slope, intercept = np.polyfit(position, density, 1)
    excess = density - slope * position - intercept
    names = [f"excess.{low:g}-{high:g}" for low, high in FINE_BANDS]
    return {"background_slope": slope, **dict(zip(names, excess, strict=True))}
