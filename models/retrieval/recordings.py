"""The stored fingerprints, and their nearest neighbours."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...schemas.errors import InputError, SettingsError
from ...udfs.eeg.similarity import nearest, standardised
from .parquet import lists, numbers, row_groups


class Recording(NamedTuple):
    """`similarity` is the cosine of the standardised fingerprints. `note_key` is the linked report."""

    eeg_key: str
    patient_key: str
    note_key: str | None
    similarity: float


class Recordings:
    """`version` is a published version's folder."""

    def __init__(self, version: Path) -> None:
        folder = version / "restricted" / "eeg_fingerprints"
        groups = row_groups(folder)
        keys, patients, notes, versions = lists(groups, "eeg_key", "patient_key", "note_key", "version")
        if len(set(versions)) > 1:
            raise InputError(f"{folder} holds fingerprints of different versions. Run `nightrounds run` again.")
        self.version: str | None = versions[0] if versions else None
        order = sorted(range(len(keys)), key=keys.__getitem__)
        self.eeg_keys, self.patient_keys, self.note_keys = (
            [part[row] for row in order] for part in (keys, patients, notes)
        )
        self.row_of = {key: row for row, key in enumerate(self.eeg_keys)}
        values = [numbers(group.read("fingerprint")[0].values, np.float32) for group in groups]
        self._matrix = np.concatenate(values).reshape(len(keys), -1)[order] if keys else np.zeros((0, 0), np.float32)
        self._unit = standardised(self._matrix)

    def __len__(self) -> int:
        return len(self.eeg_keys)

    def like_stored(self, eeg_key: str, top: int, among: NDArray[np.bool_] | None = None) -> list[Recording]:
        if eeg_key not in self.row_of:
            raise SettingsError("No recording has that eeg_key, and no file has that name.")
        allowed = np.ones(len(self), dtype=bool) if among is None else among.copy()
        allowed[self.row_of[eeg_key]] = False
        return self._nearest(self._unit[self.row_of[eeg_key]], top, np.flatnonzero(allowed))

    def check_version(self, version: str) -> None:
        if self.version is None:
            raise SettingsError("The output holds no fingerprints. Give the run an `eeg` table.")
        if version != self.version:
            raise SettingsError(
                f"The stored fingerprints are of version {self.version} and the file's would be of {version}, so they"
                " cannot be compared. Give --config with the run's `eeg.model`, or run again."
            )

    def like_new(self, fingerprint: NDArray[np.float32], top: int) -> list[Recording]:
        """The fingerprint's version must have passed `check_version`."""
        return self._nearest(standardised(fingerprint, self._matrix), top, np.arange(len(self)))

    def _nearest(self, vector: NDArray[np.float32], top: int, rows: NDArray[np.int64]) -> list[Recording]:
        # On a busy machine, the threads of `@` wait for each other ten times as long as this product takes.
        product = np.einsum("ij,j->i", self._unit, vector)
        best, cosines = nearest(product[rows, None], np.ones(1, dtype=np.float32), top)
        return [
            Recording(self.eeg_keys[row], self.patient_keys[row], self.note_keys[row], round(cosine, 6))
            for row, cosine in zip(rows[best].tolist(), cosines.tolist(), strict=True)
        ]
