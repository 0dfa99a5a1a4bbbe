"""Which signals of a recording are EEG, and where on the head they lie."""

from dataclasses import dataclass
from typing import NamedTuple

from ...schemas.eeg import MAX_CHANNELS, MAX_RATE, MIN_RATE
from . import labels
from .header import Header, Signal
from .unusable import Unusable

REGIONS = ("frontopolar", "frontal", "temporal", "central", "parietal", "occipital")
# Microvolts a step. Outside this a range is nonsense, and its powers would overflow float32.
PLAUSIBLE_GAIN = (1e-12, 1e7)


class Place(NamedTuple):
    """Steps of the 10-10 system from the vertex."""

    right: float
    front: float

    @property
    def region(self) -> str:
        if abs(self.front) >= 3:
            return "frontopolar" if self.front > 0 else "occipital"
        if abs(self.right) >= 4:
            return "temporal"
        if self.front >= 1:
            return "frontal"
        return "central" if self.front >= -1 else "parietal"


@dataclass(frozen=True)
class Channel:
    """An EEG signal. `electrodes` holds one name, two for a bipolar pair, or none when the label gives no place."""

    signal: Signal
    electrodes: tuple[str, ...]

    @property
    def microvolts(self) -> float:
        """What one step of the stored integers stands for."""
        return self.signal.gain * labels.MICROVOLTS.get(self.signal.unit.casefold(), 1.0)

    @property
    def place(self) -> Place | None:
        """Its electrode's place, or the middle of its pair."""
        places = [place_of(electrode) for electrode in self.electrodes]
        return Place(*(sum(axis) / len(places) for axis in zip(*places, strict=True))) if places else None


def place_of(electrode: str) -> Place:
    row, column = labels.ELECTRODE.findall(electrode)[0]
    number = 0 if column == "Z" else int(column)
    return Place((number + 1) // 2 * (-1 if number % 2 else 1), labels.ROWS[row])


def electrodes_of(label: str) -> tuple[str, ...]:
    found = labels.DERIVATION.match(label.upper())
    return tuple(labels.OLD_NAMES.get(name, name) for name in found.groups() if name) if found else ()


def eeg_channels(header: Header) -> list[Channel]:
    """The scalp electrodes if the recording names them, or else every signal that may be EEG, with no place."""
    channels = [Channel(signal, electrodes_of(signal.label)) for signal in header.signals]
    channels = [channel for channel in channels if header.rate(channel.signal) >= MIN_RATE and _may_be_eeg(channel)]
    if _names_electrodes(channels):
        chosen = _without_common_reference([channel for channel in channels if channel.electrodes])
    else:
        typed = [channel for channel in channels if channel.signal.label.upper().startswith("EEG")]
        chosen = [Channel(channel.signal, ()) for channel in typed or channels]
    if not chosen:
        raise Unusable("no_eeg_channels")
    if len(chosen) > MAX_CHANNELS or any(header.rate(channel.signal) > MAX_RATE for channel in chosen):
        raise Unusable("too_large")
    return chosen


def _may_be_eeg(channel: Channel) -> bool:
    signal = channel.signal
    if labels.NOT_EEG.search(signal.label.upper()) or labels.OTHER_UNITS.search(signal.unit.casefold()):
        return False
    return PLAUSIBLE_GAIN[0] <= abs(channel.microvolts) <= PLAUSIBLE_GAIN[1]


def _names_electrodes(channels: list[Channel]) -> bool:
    """False too for a cap or a depth electrode numbered A1, B1, C1, ..., where a few labels only look like places."""
    names = [channel.electrodes[0] for channel in channels if channel.electrodes]
    numbered = sum(not channel.electrodes and any(map(str.isdigit, channel.signal.label)) for channel in channels)
    unmistakable = sum(bool(labels.UNMISTAKABLE.match(name)) for name in names)
    return bool(names) and (unmistakable >= 2 or 2 * len(names) >= numbered)


def _without_common_reference(channels: list[Channel]) -> list[Channel]:
    """When every label ends in the same electrode ("F3-Cz", "O1-Cz", ...), that is a reference and not a pair."""
    if len(channels) > 2 and len({channel.electrodes[1:] for channel in channels}) == 1:
        return [Channel(channel.signal, channel.electrodes[:1]) for channel in channels]
    return channels
