"""How each band lies over the scalp: by region, by side, and in step between channels.

Each value is a contrast or a correlation, so gain drops out. It is exactly 0 where the channels cannot show it.
"""

from collections.abc import Sequence

import numpy as np

from .channels import REGIONS, Channel, Place
from .measures import LEAST_SHARE
from .spectrum import BAND_SUMS, BANDS, FLOOR

# With this many electrodes their average becomes the reference, so that the device's own does not show.
AVERAGE_CHANNELS = 8
SLOW_AND_FAST = {"slow": slice(0, 2), "fast": slice(2, None)}

_BINS = [slice(bins[0], bins[-1] + 1) for bins in map(np.flatnonzero, BAND_SUMS.T)]


class Scalp:
    """The covariance of a recording's channels in each band."""

    def __init__(self, channels: Sequence[Channel]) -> None:
        self.channels = channels
        self.sums = np.zeros((len(BANDS), len(channels), len(channels)))
        self.windows = np.zeros(len(channels))

    def add(self, coefficients: np.ndarray, sound: np.ndarray) -> None:
        for total, bins in zip(self.sums, _BINS, strict=True):
            parts = coefficients[..., bins].view(np.float32)
            # Every window weighs the same, or a few seconds of movement would outweigh the rest.
            power = (np.vecdot(parts, parts) * sound).sum(axis=0) + FLOOR
            weighted = (parts * (sound / np.sqrt(power))[..., None]).reshape(len(sound), -1)
            total += weighted @ weighted.T
        self.windows += sound.sum(axis=1)

    def features(self) -> dict[str, float]:
        kept = np.flatnonzero(self.windows >= self.windows.max() / 2)
        channels = [self.channels[row] for row in kept.tolist()]
        covariance = self.sums[:, kept[:, None], kept] / np.sqrt(np.outer(self.windows[kept], self.windows[kept]))
        if len(kept) >= AVERAGE_CHANNELS and all(len(channel.electrodes) < 2 for channel in channels):
            covariance -= covariance.mean(axis=1, keepdims=True)
            covariance -= covariance.mean(axis=2, keepdims=True)
        power = np.maximum(np.diagonal(covariance, axis1=1, axis2=2), LEAST_SHARE)
        correlation = covariance / np.sqrt(power[:, :, None] * power[:, None, :])
        pairs = _mirror_pairs(channels)
        regions = np.array(_regions(self.channels))[kept]
        return _topography(np.log(power), regions) | _asymmetry(np.log(power), pairs) | _synchrony(correlation, pairs)


def _regions(channels: Sequence[Channel]) -> list[str]:
    """Channels with no place are grouped in their order, which one device keeps from recording to recording."""
    return [
        channel.place.region if channel.place else REGIONS[row * len(REGIONS) // len(channels)]
        for row, channel in enumerate(channels)
    ]


def _mirror_pairs(channels: Sequence[Channel]) -> np.ndarray:
    """Two rows: the channels on the left, and their mirror images."""
    rows = {channel.place: row for row, channel in enumerate(channels) if channel.place}
    left = [(row, rows.get(Place(-place.right, place.front))) for place, row in rows.items() if place.right < 0]
    return np.array([pair for pair in left if pair[1] is not None], int).reshape(-1, 2).T


def _topography(log_power: np.ndarray, regions: np.ndarray) -> dict[str, float]:
    excess = log_power - log_power.mean(axis=1, keepdims=True)
    found = {}
    for region in REGIONS:
        found |= _by_band(region, excess[:, regions == region])
    return found


def _asymmetry(log_power: np.ndarray, pairs: np.ndarray) -> dict[str, float]:
    right_less_left = log_power[:, pairs[1]] - log_power[:, pairs[0]]
    sizes = {f"asymmetry.{name}": np.sqrt(_mean(abs(right_less_left[rows]))) for name, rows in SLOW_AND_FAST.items()}
    return _by_band("right_less_left", right_less_left) | sizes


def _synchrony(correlation: np.ndarray, pairs: np.ndarray) -> dict[str, float]:
    first, second = np.triu_indices(correlation.shape[1], 1)
    return _by_band("synchrony", abs(correlation[:, first, second])) | _by_band(
        "mirror_synchrony", correlation[:, pairs[0], pairs[1]]
    )


def _by_band(name: str, values: np.ndarray) -> dict[str, float]:
    return {f"{name}.{band}": _mean(row) for band, row in zip(BANDS, values, strict=True)}


def _mean(values: np.ndarray) -> float:
    return float(values.mean()) if values.size else 0.0
