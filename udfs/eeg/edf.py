"""Reading any part of an EDF, EDF+ or BDF file in bounded memory.

edfio loads a BDF file whole and keeps a mapped EDF file resident, so the samples are read here. The tests check this
reader against it.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import numpy as np

from .header import Header, Signal, read_header
from .unusable import Unusable

# Some converters write a whole recording as one record. Past this size a record is read a signal at a time.
LARGE_RECORD_BYTES = 1 << 22
ONSET = re.compile(rb"[+-]\d+(?:\.\d*)?(?=[\x14\x15])")
ONSET_BYTES = 40
# Onsets are rounded decimals, so a smaller jump is no gap.
GAP_SECONDS = 0.002


@dataclass(frozen=True)
class Recording:
    """An open file."""

    file: BinaryIO
    header: Header

    def stretches(self) -> Iterator[range]:
        """The runs of records that no gap breaks. Many files that call themselves discontinuous have just one."""
        first, expected = 0, None
        for record, onset in enumerate(self._onsets()):
            if onset is not None and expected is not None and abs(onset - expected) > GAP_SECONDS:
                yield range(first, record)
                first = record
            began = expected if onset is None else onset
            expected = None if began is None else began + self.header.record_seconds
        yield range(first, self.header.records)

    def stored(self, signals: Sequence[Signal], start: int, stop: int) -> np.ndarray:
        """Samples `start` to `stop` of signals of one rate, a row each, as float32 and not yet calibrated."""
        header, samples = self.header, signals[0].samples
        records = range(start // samples, -(-stop // samples))
        if header.record_bytes > LARGE_RECORD_BYTES:
            rows = [
                np.concatenate([self._part(signal, record, start, stop) for record in records]) for signal in signals
            ]
            return np.array(rows, dtype=np.float32)
        block = self._integers(records.start, 0, len(records) * header.record_bytes // header.sample_bytes)
        block = block.reshape(len(records), -1)
        values = np.empty((len(signals), len(records), samples), np.float32)
        for row, signal in zip(values, signals, strict=True):
            row[:] = block[:, signal.position : signal.position + samples]
        skipped = records.start * samples
        return values.reshape(len(signals), -1)[:, start - skipped : stop - skipped]

    def _part(self, signal: Signal, record: int, start: int, stop: int) -> np.ndarray:
        skipped = record * signal.samples
        first, last = max(start - skipped, 0), min(stop - skipped, signal.samples)
        return self._integers(record, signal.position + first, last - first)

    def _integers(self, record: int, position: int, count: int) -> np.ndarray:
        width = self.header.sample_bytes
        if width == 2:
            return np.frombuffer(self._bytes(record, position * 2, count * 2), "<i2")
        # Each 24-bit sample is read with the byte before it, which the shift drops as it extends the sign.
        raw = self._bytes(record, position * 3 - 1, count * 3 + 1)
        return np.ndarray(count, "<i4", raw, strides=(3,)) >> 8

    def _onsets(self) -> Iterator[float | None]:
        timekeeper, width = self.header.timekeeper, self.header.sample_bytes
        if timekeeper is None:
            return
        size = min(ONSET_BYTES, timekeeper.samples * width)
        for record in range(self.header.records):
            found = ONSET.match(self._bytes(record, timekeeper.position * width, size))
            yield float(found[0]) if found else None

    def _bytes(self, record: int, skip: int, size: int) -> bytes:
        self.file.seek(self.header.first_byte + record * self.header.record_bytes + skip)
        raw = self.file.read(size)
        if len(raw) < size:
            raise Unusable("unreadable_file")
        return raw


@contextmanager
def opened(path: str) -> Iterator[Recording]:
    """The recording at a path. The system's errors quote the path, so they are replaced and not chained."""
    try:
        # Opening a pipe would wait for ever.
        if not Path(path).is_file():
            raise Unusable("missing_file")
        with Path(path).open("rb") as file:
            yield Recording(file, read_header(file))
    except OSError:
        raise Unusable("unreadable_file") from None
