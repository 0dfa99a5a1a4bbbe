"""A recording's fingerprint: at most 512 bytes by which it is compared with others."""

from dataclasses import dataclass

import numpy as np

from .channels import eeg_channels
from .edf import opened
from .features import Features
from .lstm import Lstm
from .unusable import Unusable
from .windows import blocks

__all__ = ["Fingerprint", "Fingerprinter", "Unusable"]


@dataclass(frozen=True)
class Fingerprint:
    """Finite float32 values that are not standardised, the EEG channels used, and the recorded time without gaps."""

    values: np.ndarray
    channels: int
    seconds: float


class Fingerprinter:
    """Makes the default fingerprint, or an LSTM's when given the content of its file."""

    def __init__(self, weights: bytes | None = None) -> None:
        self._method = Features() if weights is None else Lstm(weights)
        self.version: str = self._method.version

    def read(self, path: str) -> Fingerprint:
        """The fingerprint of an EDF, EDF+ or BDF file. Raises `Unusable` for one that cannot have any."""
        with opened(path) as recording:
            channels = eeg_channels(recording.header)
            windows = blocks(recording, channels, self._method.rate, overlap=self._method.overlap)
            values = self._method.values(channels, windows)
            return Fingerprint(values, len(channels), round(recording.header.seconds, 6))
