"""The study's fingerprint: the memory of an LSTM that was trained to predict the next sample. NumPy only."""

import hashlib
import io
import zipfile
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from ...schemas.errors import SettingsError
from .channels import Channel, place_of
from .labels import TEN_TWENTY
from .windows import Block

FORMAT = 1
RATE = 250
INPUTS = len(TEN_TWENTY)
UNITS = 64
# In torch's order of gates: input, forget, candidate, output.
SHAPES = {"input": (4 * UNITS, INPUTS), "recurrent": (4 * UNITS, UNITS), "bias": (4 * UNITS,)}
# Windows that step through time together.
BATCH = 256

_SITES = np.array([place_of(electrode) for electrode in TEN_TWENTY])


def to_bytes(weights: dict[str, np.ndarray]) -> bytes:
    """The content of a model's file: plain arrays, with no pickle."""
    file = io.BytesIO()
    np.savez(file, allow_pickle=False, format=FORMAT, **{name: weights[name].astype(np.float32) for name in SHAPES})
    return file.getvalue()


def _from_bytes(content: bytes) -> dict[str, np.ndarray]:
    try:
        with np.lib.npyio.NpzFile(io.BytesIO(content), allow_pickle=False) as file:
            if file["format"] != FORMAT:
                raise SettingsError("The fingerprint model was made by another version. Train it again.")
            weights = {name: file[name].astype(np.float32).reshape(shape) for name, shape in SHAPES.items()}
    except (zipfile.BadZipFile, KeyError, ValueError, EOFError):
        raise SettingsError("The fingerprint model is not a file that `train fingerprint` wrote.") from None
    if not all(np.isfinite(values).all() for values in weights.values()):
        raise SettingsError("The fingerprint model holds weights that are not finite. Train it again.")
    return weights


def sequences(channels: Sequence[Channel], blocks: Iterable[Block]) -> Iterator[np.ndarray]:
    """What the LSTM reads: window, sample, input. Each input is standardised in each window, or 0 if it is missing."""
    wiring = _wiring(channels)
    for block in blocks:
        inputs = np.tensordot(wiring, block.samples, 1)
        deviation = inputs.std(axis=2, keepdims=True)
        yield (inputs / np.where(deviation > 0, deviation, 1)).transpose(1, 2, 0)


def _wiring(channels: Sequence[Channel]) -> np.ndarray:
    """Each channel feeds the nearest 10-20 site. Those with no place fill the inputs in order."""
    wiring = np.zeros((INPUTS, len(channels)), np.float32)
    for row, channel in enumerate(channels):
        site = np.linalg.norm(_SITES - channel.place, axis=1).argmin() if channel.place else row % INPUTS
        wiring[site, row] = 1
    return wiring


class Lstm:
    """The mean and the deviation of each memory cell over the recording.

    The study keeps the final memory, but that has forgotten all except the last moments.
    """

    rate = RATE
    overlap = False

    def __init__(self, content: bytes) -> None:
        weights = _from_bytes(content)
        joined = np.column_stack([weights[name] for name in SHAPES])
        self.version = f"lstm-{FORMAT}-{hashlib.sha256(joined.tobytes()).hexdigest()[:12]}"
        # A sigmoid is (1 + tanh(x / 2)) / 2, so with these halves one tanh serves all four gates.
        self.weights = joined * np.repeat(np.array([0.5, 0.5, 1, 0.5], np.float32), UNITS)[:, None]

    def values(self, channels: Sequence[Channel], blocks: Iterable[Block]) -> np.ndarray:
        sums, steps = np.zeros((2, UNITS)), 0
        for batch in _batches(sequences(channels, blocks)):
            for memory in self.memories(batch):
                sums += memory.sum(axis=1), np.vecdot(memory, memory)
            steps += batch.shape[0] * batch.shape[1]
        mean, square = sums / steps
        return np.concatenate([mean, np.log(np.maximum(square - mean**2, 0) + 1e-6) / 2]).astype(np.float32)

    def memories(self, batch: np.ndarray) -> Iterator[np.ndarray]:
        """The cells (unit, window) after each sample, starting empty."""
        state = np.zeros((INPUTS + UNITS + 1, len(batch)), np.float32)
        state[-1] = 1
        memory = np.zeros((UNITS, len(batch)), np.float32)
        for sample in batch.transpose(1, 2, 0):
            state[:INPUTS] = sample
            admit, keep, candidate, show = np.tanh(self.weights @ state).reshape(4, UNITS, -1)
            memory = ((1 + keep) * memory + (1 + admit) * candidate) / 2
            state[INPUTS:-1] = (1 + show) * np.tanh(memory) / 2
            yield memory


def _batches(parts: Iterable[np.ndarray]) -> Iterator[np.ndarray]:
    held: list[np.ndarray] = []
    for part in parts:
        held.append(part)
        if sum(map(len, held)) >= BATCH:
            yield np.concatenate(held)
            held = []
    if held:
        yield np.concatenate(held)
