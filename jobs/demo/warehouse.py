"""Writes a fictional warehouse in the native layout, half Chinese and half English."""

import json
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import islice
from pathlib import Path

import pyarrow as pa
import pyarrow.csv as csv
import pyarrow.parquet as parquet

from .admissions import KINDS, SHARES
from .blemishes import add_blemishes
from .chart import Chart
from .eeg import write_recording
from .rota import rota

PATIENTS = 400
_LANGUAGES = ("zh", "en")
_PATIENTS_IN_MEMORY = 2000


def _schema(texts: str, **others: pa.DataType) -> pa.Schema:
    return pa.schema(dict.fromkeys(texts.split(), pa.string()) | others)


_TIME = pa.timestamp("s")
_LABS = _schema("lab_id patient_id encounter_id name loinc specimen value unit", collected_at=_TIME, resulted_at=_TIME)
_PARQUET_TABLES = {
    "patients": _schema("patient_id name sex mrn phone address national_id", birth_date=pa.date32()),
    "encounters": _schema("encounter_id patient_id department", admitted_at=_TIME, discharged_at=_TIME),
    "diagnoses": _schema("encounter_id code"),
    "medications": _schema("patient_id name", started_at=_TIME, stopped_at=_TIME),
    "labels": _schema("encounter_id task label"),
}
_EEG = _schema("eeg_id patient_id encounter_id note_id path")


def charts(patients: int = PATIENTS, seed: int = 0) -> Iterator[Chart]:
    """Each language goes through the rota of admissions, and each kind through its stories, in turn."""
    kinds = [list(SHARES)[place] for place in rota(tuple(SHARES.values()))]
    for number in range(patients):
        place, language = divmod(number, len(_LANGUAGES))
        rounds, slot = divmod(place, len(kinds))
        kind = kinds[slot]
        chart = Chart(number, _LANGUAGES[language], kind, seed)
        KINDS[kind](chart, rounds * SHARES[kind] + kinds[:slot].count(kind))
        add_blemishes(chart)
        yield chart


def write_warehouse(folder: Path, patients: int = PATIENTS, seed: int = 0, recordings: bool = True) -> None:
    """Writes notes.jsonl, labs.csv and Parquet tables. The same arguments give the same bytes.

    Recordings are most of the bytes. Without them there is no `eeg` table, and the EEG reports stay.
    """
    folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as files:
        notes = files.enter_context((folder / "notes.jsonl").open("w", encoding="utf-8", newline="\n"))
        tables: list[tuple[str, pa.Schema, csv.CSVWriter | parquet.ParquetWriter]] = [
            ("labs", _LABS, files.enter_context(csv.CSVWriter(folder / "labs.csv", _LABS)))
        ]
        for name, schema in (_PARQUET_TABLES | ({"eeg": _EEG} if recordings else {})).items():
            tables.append(
                (name, schema, files.enter_context(parquet.ParquetWriter(folder / f"{name}.parquet", schema)))
            )

        remaining = charts(patients, seed)
        while chunk := list(islice(remaining, _PATIENTS_IN_MEMORY)):
            for note in (note for chart in chunk for note in chart.rows["notes"]):
                notes.write(json.dumps(note, ensure_ascii=False, default=str) + "\n")
            for name, schema, writer in tables:
                writer.write_table(pa.Table.from_pylist([row for chart in chunk for row in chart.rows[name]], schema))
            if recordings:
                _write_recordings(folder, chunk)


def _write_recordings(folder: Path, chunk: Iterable[Chart]) -> None:
    for chart in chunk:
        if study := chart.study:
            path = folder / study.path
            path.parent.mkdir(exist_ok=True)
            write_recording(path, study.pattern, chart.rng.getrandbits(32), chart.words["name"])
