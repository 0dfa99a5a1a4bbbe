"""EEG fingerprints: neighbours that share a class, and device files read."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from nightrounds.models.split import held_out
from nightrounds.udfs.eeg.edf import Recording, opened
from nightrounds.udfs.eeg.fingerprint import Fingerprinter, Unusable
from nightrounds.udfs.eeg.header import Signal
from nightrounds.udfs.eeg.similarity import nearest, standardised
from scipy.signal import welch

from .bench import Bench
from .corpora import Record, index_of
from .eeg import fingerprinters
from .tables import Table

NEIGHBOURS = 3
BASELINE_BANDS = [(0.5, 4), (4, 8), (8, 13), (13, 30), (30, 45)]


def physical(recording: Recording, signal: Signal) -> np.ndarray:
    stored = recording.stored([signal], 0, signal.samples * recording.header.records)[0]
    return stored.astype(np.float64) * signal.gain + signal.offset


def band_powers(path: str) -> np.ndarray:
    """The baseline: each channel's log power in five bands."""
    with opened(path) as recording:
        signals = recording.header.signals
        rate = recording.header.rate(signals[0])
        hertz, power = welch(np.array([physical(recording, s) for s in signals]), rate, nperseg=round(2 * rate))
    return np.log([power[:, (hertz >= low) & (hertz < high)].sum(axis=1) for low, high in BASELINE_BANDS]).ravel()


def same_class(vectors: list[np.ndarray], labels: np.ndarray) -> np.ndarray:
    """For each recording, the share of its nearest others that have its label."""
    unit = standardised(np.array(vectors))
    shares = []
    for row, vector in enumerate(unit):
        found, _ = nearest(unit, vector, NEIGHBOURS + 1)
        shares.append(np.mean(labels[found[found != row][:NEIGHBOURS]] == labels[row]))
    return np.array(shares)


def neighbours(bench: Bench, folder: Path) -> Iterator[list[str]]:
    index = index_of(folder)
    paths, labels = [str(folder / row["path"]) for row in index], np.array([row["label"] for row in index])
    held = np.array([held_out(row["path"], 0.5) for row in index])
    vectors = {"band powers": [band_powers(path) for path in paths]}
    for name, fingerprinter in fingerprinters(bench, np.array(paths)[~held].tolist()).items():
        vectors[name] = [fingerprinter.read(path).values for path in paths]
    for name, rows in vectors.items():
        shares = same_class(rows, labels)
        yield [folder.name, name, *(f"{each.mean():.3f}" for each in (shares[~held], shares[held], shares))]


def read_as_indexed(path: Path, row: Record) -> bool:
    with opened(str(path)) as recording:
        header = recording.header
        rates = sorted({round(header.rate(signal), 6) for signal in header.signals})
        if (len(header.signals), rates, round(header.seconds, 6)) != (row["signals"], row["rates"], row["seconds"]):
            return False
        if not row["first_signal"]:
            return True
        label, *moments = row["first_signal"]
        values = physical(recording, header.signals[0])
        return header.signals[0].label == label and np.allclose([values.mean(), values.std()], moments, 1e-5, 1e-6)


def unusable(folder: Path) -> Iterator[list[str]]:
    for row in index_of(folder):
        try:
            Fingerprinter().read(str(folder / row["path"]))
        except Unusable as fault:
            yield [row["path"], fault.reason]


def measure(bench: Bench) -> Iterator[Table]:
    yield Table(
        "EEG neighbours",
        f"The share of the {NEIGHBOURS} nearest in the whole set that have the query's class.",
        (row for folder in sorted(bench.corpora.glob("eeg_*")) for row in neighbours(bench, folder)),
        ("Set", "Fingerprint", "Development queries", "Held-out queries", "All"),
    )
    folder = bench.corpora / "edf_devices"
    agreed = [read_as_indexed(folder / row["path"], row) for row in index_of(folder)]
    about = f"{sum(agreed)} of {len(agreed)} are read as their index says. These have no fingerprint:"
    yield Table("Device files", about, unusable(folder), ("File", "Reason"))
