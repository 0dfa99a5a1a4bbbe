"""The header of an EDF, EDF+ or BDF file. The patient, recording, date and time fields are never decoded."""

import math
import os
from dataclasses import dataclass
from itertools import accumulate
from typing import BinaryIO

from ...schemas.eeg import MAX_DAYS, MAX_FILE_BYTES, MAX_SAMPLES_A_SECOND
from .unusable import Unusable

BLOCK_BYTES = 256
SIGNAL_FIELDS = {
    "label": 16,
    "transducer": 80,
    "unit": 8,
    "physical_min": 8,
    "physical_max": 8,
    "digital_min": 8,
    "digital_max": 8,
    "prefiltering": 80,
    "samples": 8,
    "reserved": 32,
}
ANNOTATION_LABELS = {"EDF Annotations", "BDF Annotations"}


@dataclass(frozen=True)
class Signal:
    """One signal. Its value in `unit` is `stored * gain + offset`; a gain of 0 means that its range is broken."""

    label: str
    unit: str
    gain: float
    offset: float
    samples: int  # in each record
    position: int  # of its first sample in a record


@dataclass(frozen=True)
class Header:
    """Where a file's samples lie and what they mean."""

    signals: tuple[Signal, ...]
    timekeeper: Signal | None  # the annotations that give each record's onset, in a file that may have gaps
    sample_bytes: int
    first_byte: int
    record_bytes: int
    record_seconds: float
    records: int

    @property
    def seconds(self) -> float:
        """Recorded time, without the gaps."""
        return self.records * self.record_seconds

    def rate(self, signal: Signal) -> float:
        return signal.samples / self.record_seconds if self.record_seconds else 0.0


def read_header(file: BinaryIO) -> Header:
    fixed = file.read(BLOCK_BYTES)
    is_bdf = fixed.startswith(b"\xffBIOSEMI")
    if len(fixed) < BLOCK_BYTES or not (is_bdf or _text(fixed[:8]) == "0"):
        raise Unusable("not_edf")
    signals = _signals(file, _count(fixed[252:256]))
    record_seconds = _number(fixed[244:252])
    if not record_seconds >= 0:
        raise Unusable("not_edf")

    sample_bytes = 3 if is_bdf else 2
    record_samples = sum(signal.samples for signal in signals)
    first_byte, size = file.tell(), file.seek(0, os.SEEK_END)
    # Devices that lose power leave a count of -1 or 0, or one that the file falls short of.
    whole = (size - first_byte) // max(record_samples * sample_bytes, 1)
    stated = _number(fixed[236:244])
    annotations = [signal for signal in signals if signal.label in ANNOTATION_LABELS]
    header = Header(
        signals=tuple(signal for signal in signals if signal.label not in ANNOTATION_LABELS),
        timekeeper=annotations[0] if annotations and fixed[195:197] == b"+D" else None,
        sample_bytes=sample_bytes,
        first_byte=first_byte,
        record_bytes=record_samples * sample_bytes,
        record_seconds=record_seconds,
        records=min(whole, int(stated)) if stated >= 1 else whole,
    )
    too_fast = 0 < record_seconds < record_samples / MAX_SAMPLES_A_SECOND
    if too_fast or size > MAX_FILE_BYTES or header.seconds > MAX_DAYS * 86_400:
        raise Unusable("too_large")
    return header


def _signals(file: BinaryIO, count: int) -> list[Signal]:
    raw = file.read(count * BLOCK_BYTES)
    if len(raw) < count * BLOCK_BYTES:
        raise Unusable("not_edf")
    fields: list[dict[str, bytes]] = [{} for _ in range(count)]
    at = 0
    for name, width in SIGNAL_FIELDS.items():
        for field in fields:
            field[name] = raw[at : at + width]
            at += width
    samples = [_count(field["samples"]) for field in fields]
    return [
        Signal(_text(field["label"]), _text(field["unit"]), *_calibration(field), length, end - length)
        for field, length, end in zip(fields, samples, accumulate(samples), strict=True)
    ]


def _calibration(field: dict[str, bytes]) -> tuple[float, float]:
    """Gain and offset. A physical minimum above the maximum is legal, and inverts the signal."""
    physical_min, digital_min = _number(field["physical_min"]), _number(field["digital_min"])
    steps = _number(field["digital_max"]) - digital_min
    gain = (_number(field["physical_max"]) - physical_min) / steps if steps else math.nan
    return (gain, physical_min - digital_min * gain) if math.isfinite(gain) else (0.0, 0.0)


def _text(field: bytes) -> str:
    """The standard asks for ASCII, but devices write "µV" in UTF-8 and in Latin-1, and pad with NULs."""
    try:
        text = field.decode()
    except UnicodeDecodeError:
        text = field.decode("latin-1")
    return text.strip("\0 ")


def _number(field: bytes) -> float:
    """NaN for what is no finite number. Some locales write a decimal comma."""
    try:
        value = float(_text(field).replace(",", "."))
    except ValueError:
        return math.nan
    return value if math.isfinite(value) else math.nan


def _count(field: bytes) -> int:
    value = _number(field)
    if not (0 <= value < 10 ** len(field) and value.is_integer()):
        raise Unusable("not_edf")
    return int(value)
