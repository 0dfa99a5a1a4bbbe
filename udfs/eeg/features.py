"""The default fingerprint: what a neurologist reads in an EEG, as numbers that need no training."""

from collections.abc import Iterable, Sequence

import numpy as np

from . import measures, spectrum
from .channels import Channel
from .coupling import Coupling
from .course import Course, channel_mean
from .scalp import Scalp
from .windows import Block

# A channel with this many times the power of its window's median channel, or as many times less, is a loose lead.
OUTLIER = np.log(50)


class Features:
    """The method's number goes up with any change that moves a value, so that old and new are never compared."""

    version = "features-2"
    rate = spectrum.RATE
    overlap = True

    def values(self, channels: Sequence[Channel], blocks: Iterable[Block]) -> np.ndarray:
        return np.array(list(named_features(channels, blocks).values()), np.float32)


def named_features(channels: Sequence[Channel], blocks: Iterable[Block]) -> dict[str, float]:
    """The values of the fingerprint, in order."""
    course, coupling, scalp = Course(channels), Coupling(), Scalp(channels)
    fine_bands, windows = np.zeros(len(spectrum.FINE_BANDS)), 0
    for samples, live in blocks:
        slope = measures.difference(samples, 1)
        coefficients = spectrum.fourier(slope)
        power = spectrum.power_of(coefficients)
        found = measures.waveform(samples, slope) | measures.bands(power) | measures.rhythms(power)
        sound = _sound(found["slope_power"], live)
        course.add(found, live, sound)
        coupling.add(coefficients, found["slope_power"], sound)
        scalp.add(coefficients, sound)
        fine_bands += channel_mean(np.log(power @ spectrum.FINE_SUMS).transpose(2, 0, 1), sound).sum(axis=1)
        windows += live.shape[1]
    return spectrum.shape(fine_bands / windows) | course.features() | coupling.features() | scalp.features()


def _sound(log_power: np.ndarray, live: np.ndarray) -> np.ndarray:
    """The channels that stand for the background in each window. The median one always does."""
    ranked = np.sort(np.where(live, log_power, np.inf), axis=0)
    median = ranked[(live.sum(axis=0) - 1) // 2, np.arange(live.shape[1])]
    return live & (np.abs(log_power - median) < OUTLIER)
