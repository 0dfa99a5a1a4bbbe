"""Small synthetic EEG recordings. They are caricatures of their patterns, good for showing search and no more."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from ...udfs.eeg.channels import place_of
from ...udfs.eeg.header import BLOCK_BYTES, SIGNAL_FIELDS
from ...udfs.eeg.labels import TEN_TWENTY

RATE = 100
SECONDS = 26
STEPS_A_MICROVOLT = 10
ANNOTATION_SAMPLES = 8
TIME = np.arange(RATE * SECONDS) / RATE
PLACES = np.array([place_of(electrode) for electrode in TEN_TWENTY])

Random = np.random.Generator


def write_recording(path: Path, pattern: str, seed: int, patient_name: str) -> None:
    """Writes a 19-channel EDF+ file of one of `PATTERNS`. The name goes in its header, for leak tests to find."""
    random = np.random.default_rng(seed)
    microvolts = PATTERNS[pattern](random) * random.uniform(0.85, 1.15)
    write_edf(path, microvolts, [f"EEG {electrode}-REF" for electrode in TEN_TWENTY], RATE, patient_name)


def write_edf(path: Path, microvolts: np.ndarray, labels: Sequence[str], rate: int, patient_name: str) -> None:
    """Writes whole seconds of signal, a row for each label, as EDF+."""
    stored = np.clip(np.rint(microvolts * STEPS_A_MICROVOLT), -32767, 32767).astype("<i2")
    records = stored.reshape(len(labels), -1, rate).swapaxes(0, 1)
    with path.open("wb") as file:
        file.write(_header(labels, rate, len(records), patient_name))
        for second, record in enumerate(records):
            file.write(record.tobytes() + f"+{second}\x14\x14".encode().ljust(2 * ANNOTATION_SAMPLES, b"\0"))


def _header(labels: Sequence[str], rate: int, records: int, patient_name: str) -> bytes:
    top = 32767 / STEPS_A_MICROVOLT
    ranges = {"physical_min": -top, "physical_max": top, "digital_min": -32767, "digital_max": 32767}
    signals = [{"label": label, "unit": "uV", "samples": rate, **ranges} for label in labels]
    signals.append({"label": "EDF Annotations", "samples": ANNOTATION_SAMPLES, **ranges})
    fields = [
        (0, 8),
        (f"X X X {patient_name.replace(' ', '_')}", 80),
        ("Startdate X X X X", 80),
        ("01.01.85", 8),
        ("00.00.00", 8),
        (BLOCK_BYTES * (len(signals) + 1), 8),
        ("EDF+C", 44),
        (records, 8),
        (1, 8),
        (len(signals), 4),
        *((signal.get(name, ""), width) for name, width in SIGNAL_FIELDS.items() for signal in signals),
    ]
    return b"".join(str(value).encode()[:width].ljust(width) for value, width in fields)


def _field(electrode: str, spread: float) -> np.ndarray:
    """How strongly each channel sees a source under an electrode."""
    return np.exp(-((PLACES - place_of(electrode)) ** 2).sum(axis=1, keepdims=True) / (2 * spread**2))


def _noise(random: Random, low: float, high: float, rows: int = len(PLACES)) -> np.ndarray:
    """Pink noise between two frequencies, with a deviation of one."""
    hertz = np.fft.rfftfreq(len(TIME), 1 / RATE)
    shape = ((hertz >= low) & (hertz <= high)) / np.sqrt(np.maximum(hertz, low))
    noise = np.fft.irfft(np.fft.rfft(random.standard_normal((rows, len(TIME)))) * shape)
    return noise / noise.std()


def _during(start: float, seconds: float) -> np.ndarray:
    return np.clip(np.minimum(TIME - start, start + seconds - TIME) * 5, 0, 1)


def _discharges(onsets: np.ndarray) -> np.ndarray:
    """A spike and its slow wave at each onset."""
    since = TIME - onsets[:, None]
    return -(np.exp(-((since / 0.018) ** 2)) + 0.6 * np.exp(-(((since - 0.16) / 0.07) ** 2))).sum(axis=0)


def _normal(random: Random) -> np.ndarray:
    alpha = random.uniform(9, 11)
    return 9 * _noise(random, 0.5, 45) + 24 * _field("OZ", 3) * _noise(random, alpha - 0.7, alpha + 0.7, rows=1)


def _generalized_slowing(random: Random) -> np.ndarray:
    return 6 * _noise(random, 0.5, 45) + 30 * _noise(random, 1, random.uniform(5, 7))


def _temporal_spikes(random: Random) -> np.ndarray:
    onsets = np.arange(1, SECONDS - 1, 1.7)
    focus = 190 * _discharges(onsets + random.uniform(-0.6, 0.6, len(onsets))) + 14 * _noise(random, 1, 4, rows=1)
    return _normal(random) + _field("T7", 1.6) * focus


def _spike_and_wave(random: Random) -> np.ndarray:
    run = np.arange(0, 4, 1 / random.uniform(2.8, 3.3))
    onsets = np.concatenate([random.uniform(2, 7) + run, random.uniform(15, 20) + run])
    return _normal(random) + 300 * _field("FZ", 4) * _discharges(onsets)


def _seizure(random: Random) -> np.ndarray:
    """A temporal rhythm that slows as it grows."""
    start, seconds = random.uniform(4, 9), 14
    progress = np.clip((TIME - start) / seconds, 0, 1)
    phase = 2 * np.pi * np.cumsum(random.uniform(6.5, 7.5) - 3 * progress) / RATE
    rhythm = (np.sin(phase) + 0.35 * np.sin(2 * phase)) * (70 + 110 * progress) * _during(start, seconds)
    return _normal(random) + _field("T8", 3) * rhythm


def _burst_suppression(random: Random) -> np.ndarray:
    bursts = sum(_during(start + random.uniform(0, 2), random.uniform(1, 2)) for start in range(1, SECONDS - 3, 7))
    return 1.5 * _noise(random, 0.5, 45) + 70 * bursts * _noise(random, 1, 14)


def _delta_brush(random: Random) -> np.ndarray:
    """Rhythmic delta with a burst of fast activity riding on each wave."""
    delta = np.sin(2 * np.pi * random.uniform(1.2, 2) * TIME)
    return 6 * _noise(random, 0.5, 45) + _field("FZ", 4) * (80 * delta + 22 * delta.clip(0) * _noise(random, 20, 30))


PATTERNS: dict[str, Callable[[Random], np.ndarray]] = {
    "normal": _normal,
    "generalized_slowing": _generalized_slowing,
    "temporal_spikes": _temporal_spikes,
    "spike_and_wave": _spike_and_wave,
    "seizure": _seizure,
    "burst_suppression": _burst_suppression,
    "delta_brush": _delta_brush,
}
