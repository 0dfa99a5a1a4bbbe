"""`train fingerprint`: fits the next-sample LSTM on a site's recordings. It needs no labels."""

from collections import Counter
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from ...schemas.errors import InputError, SettingsError
from ...udfs.eeg import lstm
from ...udfs.eeg.channels import eeg_channels
from ...udfs.eeg.edf import opened
from ...udfs.eeg.unusable import Unusable
from ...udfs.eeg.windows import blocks

EPOCHS = 10
# Of two seconds each: 760 MB in all.
MOST_WINDOWS = 20_000
MOST_RECORDINGS = 5000


def train_fingerprint(
    paths: Sequence[str],
    out: Path,
    *,
    epochs: int = EPOCHS,
    seed: int = 0,
    progress: Callable[[str], None] = lambda _: None,
) -> None:
    """Writes to `out` the file whose content `Fingerprinter` takes. Unusable recordings are counted and left out."""
    if epochs < 1:
        raise SettingsError("Training needs at least one epoch.")
    if not find_spec("torch"):
        raise SettingsError("Training a fingerprint needs torch, which is not installed.")
    from .fit import fit

    windows = sample_windows(paths, np.random.default_rng(seed), progress)
    content = lstm.to_bytes(fit(windows, epochs=epochs, seed=seed, progress=progress))
    out.parent.mkdir(parents=True, exist_ok=True)
    out.write_bytes(content)


def sample_windows(
    paths: Sequence[str], random: np.random.Generator, progress: Callable[[str], None]
) -> list[np.ndarray]:
    """Windows at random, with one quota for every recording so that a day-long one does not crowd out the rest."""
    chosen = random.permutation(sorted(paths))[:MOST_RECORDINGS].tolist()
    windows: list[np.ndarray] = []
    faults: Counter[str] = Counter()
    for path in chosen:
        try:
            windows.extend(_sample(path, MOST_WINDOWS // len(chosen), random))
        except Unusable as fault:
            faults[fault.reason] += 1
    left_out = "".join(f"; {count:,} left out as {reason}" for reason, count in sorted(faults.items()))
    if not windows:
        raise InputError(f"There is no usable recording to train on{left_out}.")
    progress(f"{len(windows):,} windows from {len(chosen) - faults.total():,} recordings{left_out}")
    return windows


def _sample(path: str, quota: int, random: np.random.Generator) -> list[np.ndarray]:
    """Each window draws a number and the lowest are kept, which needs one pass and bounded memory."""
    kept: list[tuple[float, np.ndarray]] = []
    with opened(path) as recording:
        channels = eeg_channels(recording.header)
        for part in lstm.sequences(channels, blocks(recording, channels, lstm.RATE)):
            kept.extend((random.random(), window.copy()) for window in part)
            kept = sorted(kept, key=lambda drawn: drawn[0])[:quota]
    return [window for _, window in kept]
