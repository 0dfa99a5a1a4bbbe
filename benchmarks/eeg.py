"""How fast a recording is fingerprinted on one core, beside MNE's read and spectrum."""

import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median

import numpy as np
from nightrounds.jobs.demo.eeg import write_edf
from nightrounds.models.fingerprint.train import train_fingerprint
from nightrounds.udfs.eeg.fingerprint import Fingerprinter
from nightrounds.udfs.eeg.labels import TEN_TWENTY

from . import peers
from .bench import Bench
from .tables import Table, row

MORE_ELECTRODES = ["AF3", "AF4", "FC1", "FC2", "FC5", "FC6", "CP1", "CP2", "CP5", "CP6", "PO3", "PO4", "OZ"]
HERTZ, SECONDS = 250, 1250
TURNS = 15


def prepare(bench: Bench) -> Path:
    def make(folder: Path) -> None:
        labels = [f"EEG {electrode}-REF" for electrode in TEN_TWENTY + MORE_ELECTRODES]
        noise = np.random.default_rng(0).normal(0, 30, (len(labels), HERTZ * SECONDS))
        write_edf(folder / "noise.edf", noise, labels, HERTZ, "X")

    peers.require(bench, "mne")
    return bench.kept("recording", make) / "noise.edf"


def fingerprinters(bench: Bench, paths: Sequence[str]) -> dict[str, Fingerprinter]:
    """The default and, if it is asked for, an LSTM trained on these recordings."""
    if not bench.lstm:
        return {"default": Fingerprinter()}
    train_fingerprint(paths, model := bench.scratch() / "lstm.npz")
    return {"default": Fingerprinter(), "LSTM": Fingerprinter(model.read_bytes())}


def _seconds(fingerprinter: Fingerprinter, path: Path) -> float:
    started = time.process_time()
    fingerprinter.read(str(path))
    return time.process_time() - started


def _rows(bench: Bench, path: Path) -> Iterator[list[str]]:
    megabytes = path.stat().st_size / 1e6
    theirs = megabytes / median(peers.ask(bench, "spectrum", path, str(TURNS))["seconds"])
    for name, fingerprinter in fingerprinters(bench, [str(path)]).items():
        ours = megabytes / median(_seconds(fingerprinter, path) for _ in range(TURNS))
        target = ("As fast as the peer", ours >= theirs) if name == "default" else ("", None)
        beside = f"MNE's read and Welch spectrum alone: {theirs:.0f} MB/s"
        yield row(f"The {name} fingerprint", f"{ours:.0f} MB/s", *target, beside)


def measure(bench: Bench) -> Iterator[Table]:
    about = f"A 20 MB file of noise in 32 channels at {HERTZ} Hz: the median of {TURNS} turns, in processor time."
    yield Table("EEG on one core", about, _rows(bench, prepare(bench)))
