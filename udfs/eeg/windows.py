"""A recording as blocks of two-second windows, at one rate and in microvolts. No window spans a gap."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ...schemas.eeg import MIN_SECONDS
from .channels import Channel
from .edf import Recording
from .unusable import Unusable

WINDOW_SECONDS = 2
# The low-pass filter reaches this far to each side. At 100 Hz it keeps 40 Hz, and takes 60 dB off mains hum.
FILTER_SECONDS = 0.2
KAISER_BETA = 5.7
CUTOFF_SHARE = 0.445
# The filter is a banded matrix. It is multiplied in tiles of this many outputs, to skip most of its zeros.
TILE = 32
# A block is small enough to stay in the processor's cache, and large enough to hide Python's overhead.
BLOCK_ROWS = 1024
BLOCK_BYTES = 1 << 23
# In a short recording, where the windows happen to start would decide the result, so every start is used.
SHORT_SECONDS = 60
SHIFTS = tuple(quarter / 4 for quarter in range(4 * WINDOW_SECONDS))


class Block(NamedTuple):
    """Consecutive windows."""

    samples: np.ndarray  # channel, window, sample: float32 microvolts, less each window's mean and drift
    live: np.ndarray  # channel, window: false where the stored value is constant, as when an electrode is off


class _Tile(NamedTuple):
    inputs: slice
    outputs: slice
    weights: np.ndarray


def blocks(recording: Recording, channels: Sequence[Channel], rate: int, *, overlap: bool = False) -> Iterator[Block]:
    """Every stretch of the recording from end to end, less the windows in which all channels are flat.

    With `overlap`, a short recording is gone through once for each of `SHIFTS`.
    """
    header = recording.header
    window_bytes = header.record_bytes / header.record_seconds * WINDOW_SECONDS
    most = max(1, min(BLOCK_ROWS // len(channels), int(BLOCK_BYTES / window_bytes)))
    shifts = SHIFTS if overlap and header.seconds <= SHORT_SECONDS else SHIFTS[:1]
    fault = "too_short"
    for stretch in recording.stretches():
        for start, count in _plan(len(stretch) * header.record_seconds, most, shifts):
            samples, live = _block(recording, channels, stretch, start, count, rate)
            used = live.any(axis=0)
            if used.any():
                fault = None
                yield Block(samples, live) if used.all() else Block(samples[:, used], live[:, used])
            elif fault:
                fault = "flat_signal"
    if fault:
        raise Unusable(fault)


def _plan(seconds: float, most: int, shifts: Sequence[float]) -> Iterator[tuple[float, int]]:
    """The start of each block in a stretch, and its windows. A last window overlaps, so as to reach the end."""
    seconds = round(seconds, 6)
    if seconds < MIN_SECONDS:
        return
    for shift in shifts:
        whole = int((seconds - shift) // WINDOW_SECONDS)
        for first in range(0, whole, most):
            yield shift + first * WINDOW_SECONDS, min(most, whole - first)
    if seconds % WINDOW_SECONDS:
        yield max(seconds - WINDOW_SECONDS, 0), 1


def _block(
    recording: Recording, channels: Sequence[Channel], stretch: range, start: float, count: int, rate: int
) -> Block:
    samples = np.empty((len(channels), count, rate * WINDOW_SECONDS), np.float32)
    live = np.empty((len(channels), count), bool)
    for per_record in {channel.signal.samples for channel in channels}:
        rows = [row for row, channel in enumerate(channels) if channel.signal.samples == per_record]
        stored, length, margin = _stored_windows(recording, [channels[row] for row in rows], stretch, start, count)
        resampled = samples if len(rows) == len(channels) else samples[rows]
        for tile in _filter(length, margin, samples.shape[2]):
            np.matmul(stored[..., tile.inputs], tile.weights, out=resampled[..., tile.outputs])
        if resampled is not samples:
            samples[rows] = resampled
        inner = stored[..., margin:-margin]
        live[rows] = inner.max(axis=2) > inner.min(axis=2)
    flat, trend = samples.reshape(-1, samples.shape[2]), _trend(samples.shape[2])
    flat -= flat @ trend.T @ trend
    samples *= np.array([channel.microvolts for channel in channels], np.float32)[:, None, None]
    samples[~live] = 0
    return Block(samples, live)


def _stored_windows(
    recording: Recording, channels: Sequence[Channel], stretch: range, start: float, count: int
) -> tuple[np.ndarray, int, int]:
    """Windows of one rate with the filter's margin on each side, their length, and that margin."""
    signals = [channel.signal for channel in channels]
    rate = recording.header.rate(signals[0])
    length, margin = round(rate * WINDOW_SECONDS), math.ceil(rate * FILTER_SECONDS) + 1
    low, high = stretch.start * signals[0].samples, stretch.stop * signals[0].samples
    first = low + round(start * rate) - margin
    last = first + count * length + 2 * margin
    stored = recording.stored(signals, max(first, low), min(last, high))
    if first < low or last > high:
        # The stretch is mirrored at its ends, so that the filter sees neither a step nor what lies past a gap.
        stored = np.pad(stored, ((0, 0), (max(low - first, 0), max(last - high, 0))), mode="reflect")
    return sliding_window_view(stored, length + 2 * margin, axis=1)[:, ::length], length, margin


@lru_cache(maxsize=16)
def _filter(length: int, margin: int, outputs: int) -> list[_Tile]:
    """A windowed sinc that turns `length` samples, with their margins, into `outputs` samples."""
    reach = FILTER_SECONDS * length / WINDOW_SECONDS
    cutoff = min(0.5, CUTOFF_SHARE * outputs / length)
    tiles = []
    for first in range(0, outputs, TILE):
        centres = margin + np.arange(first, min(first + TILE, outputs)) * length / outputs
        inputs = np.arange(math.ceil(centres[0] - reach), math.floor(centres[-1] + reach) + 1)
        distance = inputs[:, None] - centres
        inside = np.maximum(1 - (distance / reach) ** 2, 0)
        weights = np.sinc(2 * cutoff * distance) * (np.i0(KAISER_BETA * np.sqrt(inside)) - 1)
        # Each output's weights sum to one, or a large offset would come through as a ripple.
        weights = (weights / weights.sum(axis=0)).astype(np.float32)
        tiles.append(_Tile(slice(inputs[0], inputs[-1] + 1), slice(first, first + len(centres)), weights))
    return tiles


@lru_cache
def _trend(length: int) -> np.ndarray:
    """A constant and a slope, each of unit length."""
    basis = np.array([np.ones(length), np.linspace(-1, 1, length)])
    return (basis / np.linalg.norm(basis, axis=1, keepdims=True)).astype(np.float32)
