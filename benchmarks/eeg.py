"""EEG fingerprints: neighbours that share a class, device files read, and speed.

    OMP_NUM_THREADS=1 python benchmarks/eeg.py CORPORA [--lstm]

`--lstm` also trains the LSTM on each set's development half, which needs torch. MNE is timed if it is installed.
"""

import argparse
import importlib
import json
import tempfile
import time
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from nightrounds.jobs.demo.eeg import write_edf
from nightrounds.models.fingerprint.train import train_fingerprint
from nightrounds.models.split import held_out
from nightrounds.udfs.eeg.edf import Recording, opened
from nightrounds.udfs.eeg.fingerprint import Fingerprinter, Unusable
from nightrounds.udfs.eeg.header import Signal
from nightrounds.udfs.eeg.labels import TEN_TWENTY
from nightrounds.udfs.eeg.similarity import nearest, standardised
from scipy.signal import welch

NEIGHBOURS = 3
BASELINE_BANDS = [(0.5, 4), (4, 8), (8, 13), (13, 30), (30, 45)]
MORE_ELECTRODES = ["AF3", "AF4", "FC1", "FC2", "FC5", "FC6", "CP1", "CP2", "CP5", "CP6", "PO3", "PO4", "OZ"]
TIMINGS = 15


def index_of(folder: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in (folder / "index.jsonl").read_text().splitlines()]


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


def neighbours(folder: Path, model: Path | None) -> None:
    index = index_of(folder)
    paths, labels = [str(folder / row["path"]) for row in index], np.array([row["label"] for row in index])
    held = np.array([held_out(row["path"], 0.5) for row in index])
    vectors = {"band powers": [band_powers(path) for path in paths]}
    if model:
        train_fingerprint(np.array(paths)[~held].tolist(), model)
    for name, fingerprinter in fingerprinters(model).items():
        vectors[name] = [fingerprinter.read(path).values for path in paths]
    for name, rows in vectors.items():
        shares = same_class(rows, labels)
        print(
            f"| {folder.name} | {name} | {shares[~held].mean():.3f} | {shares[held].mean():.3f} | {shares.mean():.3f} |"
        )


def fingerprinters(model: Path | None) -> dict[str, Fingerprinter]:
    return {"default": Fingerprinter()} | ({"LSTM": Fingerprinter(model.read_bytes())} if model else {})


def read_as_indexed(path: Path, row: dict[str, Any]) -> bool:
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


def devices(folder: Path) -> None:
    index = index_of(folder)
    agreed = sum(read_as_indexed(folder / row["path"], row) for row in index)
    print(f"\n{agreed} of {len(index)} device files are read as their index says.")
    for row in index:
        try:
            Fingerprinter().read(str(folder / row["path"]))
        except Unusable as fault:
            print(f"{row['path']} has no fingerprint: {fault.reason}.")


def mne_spectrum(path: str) -> object:
    mne = importlib.import_module("mne")
    raw = mne.io.read_raw_edf(path, preload=True, verbose="error")
    return mne.time_frequency.psd_array_welch(raw.get_data(), raw.info["sfreq"], n_fft=512, verbose="error")


def speed(path: Path, model: Path | None) -> None:
    labels = [f"EEG {electrode}-REF" for electrode in TEN_TWENTY + MORE_ELECTRODES]
    write_edf(path, np.random.default_rng(0).normal(0, 30, (len(labels), 250 * 1250)), labels, 250, "X")
    readers: dict[str, Callable[[str], object]] = {name: each.read for name, each in fingerprinters(model).items()}
    if find_spec("mne"):
        readers["MNE, read and Welch spectrum"] = mne_spectrum
    # In turns, so that a change in the machine's load falls on all alike.
    seconds = np.median([[timed(read, str(path)) for read in readers.values()] for _ in range(TIMINGS)], axis=0)
    print("\n| 20 MB, 32 channels, 250 Hz | MB/s of processor time |\n|---|---|")
    for name, taken in zip(readers, seconds, strict=True):
        print(f"| {name} | {path.stat().st_size / 1e6 / taken:.0f} |")


def timed(read: Callable[[str], object], path: str) -> float:
    start = time.process_time()
    read(path)
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--lstm", action="store_true")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        model = Path(scratch, "lstm.npz") if given.lstm else None
        print(f"Share of the {NEIGHBOURS} nearest in the whole set that have the query's class.\n")
        print("| Set | Fingerprint | Development queries | Held-out queries | All |\n|---|---|---|---|---|")
        for folder in sorted(given.corpora.glob("eeg_*")):
            neighbours(folder, model)
        devices(given.corpora / "edf_devices")
        speed(Path(scratch, "speed.edf"), model)


if __name__ == "__main__":
    main()
