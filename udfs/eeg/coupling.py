"""Whether neighbouring bands wax and wane together.

They do in spikes and in sharp-contoured rhythms, and not in a mix of independent rhythms with the same spectrum.
"""

import numpy as np

from .spectrum import FLOOR, HERTZ

CENTRES = (2, 4, 7, 11, 16, 23, 33)
# The deviation of each band's bell, in natural logarithms of frequency.
WIDTH = 0.25
# Each band is paired with this many above it. Bands further apart say little more.
REACH = 2
# Envelopes are costly, so each window gives only the channels at these ranks of its power.
RANKS = np.array([1 / 6, 1 / 2, 5 / 6])
# Seconds into a window, short of its tapered ends.
TIMES = np.arange(0.12, 1.88, 0.08)

_BELLS = np.exp(-((np.log(HERTZ[:, None] / CENTRES) / WIDTH) ** 2) / 2)
# Subnormal numbers in a bell's tails would slow the product many times over.
_BELLS[_BELLS < 1e-4] = 0
_WAVES = np.exp(2j * np.pi * np.outer(HERTZ, TIMES))
_TO_ANALYTIC = (_BELLS[:, :, None] * _WAVES[:, None]).reshape(len(HERTZ), -1).astype(np.complex64)


class Coupling:
    """The correlation between the envelopes of a recording's bands."""

    def __init__(self) -> None:
        self.sums, self.products = np.zeros(len(CENTRES)), np.zeros((len(CENTRES), len(CENTRES)))
        self.count = 0

    def add(self, coefficients: np.ndarray, log_power: np.ndarray, sound: np.ndarray) -> None:
        order, windows = np.argsort(np.where(sound, log_power, np.inf), axis=0), np.arange(sound.shape[1])
        rows = order[np.outer(RANKS, sound.sum(axis=0)).astype(int), windows]
        analytic = coefficients[rows, windows].reshape(-1, len(HERTZ)) @ _TO_ANALYTIC
        envelopes = np.abs(analytic).reshape(-1, len(CENTRES), len(TIMES)) + FLOOR**0.5
        # Every window is brought to one size, or a few seconds of movement would decide the result.
        envelopes /= np.exp(np.log(envelopes.mean(axis=2, keepdims=True)).mean(axis=1, keepdims=True))
        roots = np.sqrt(envelopes).swapaxes(0, 1).reshape(len(CENTRES), -1).astype(np.float64)
        self.sums += roots.sum(axis=1)
        self.products += roots @ roots.T
        self.count += roots.shape[1]

    def features(self) -> dict[str, float]:
        mean = self.sums / self.count
        covariance = self.products / self.count - np.outer(mean, mean)
        deviation = np.sqrt(np.maximum(np.diag(covariance), 1e-9))
        correlation = covariance / np.outer(deviation, deviation)
        pairs = [(low, low + step) for step in range(1, REACH + 1) for low in range(len(CENTRES) - step)]
        return {f"coupling.{CENTRES[low]}-{CENTRES[high]}": correlation[low, high] for low, high in pairs}
