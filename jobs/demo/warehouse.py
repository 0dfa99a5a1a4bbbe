"""Writes a fictional warehouse in the native layout, half Chinese and half English."""

import json
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import islice
from pathlib import Path

import pyarrow as pa
import pyarrow.csv as csv
import pyarrow.parquet as parquet

from .admissions import KINDS, ROTA
from .blemishes import add_blemishes
from .chart import Chart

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
}


def charts(patients: int, seed: int) -> Iterator[Chart]:
    """Each language goes through the rota of admissions, and each kind through its stories, in turn."""
    for number in range(patients):
        place, language = divmod(number, len(_LANGUAGES))
        rounds, slot = divmod(place, len(ROTA))
        kind = ROTA[slot]
        chart = Chart(number, _LANGUAGES[language], kind, seed)
        KINDS[kind](chart, rounds * ROTA.count(kind) + ROTA[:slot].count(kind))
        add_blemishes(chart)
        yield chart


def write_warehouse(folder: Path, patients: int = 120, seed: int = 0) -> None:
    """Writes notes.jsonl, labs.csv and four Parquet tables. The same arguments give the same bytes."""
    folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as files:
        notes = files.enter_context((folder / "notes.jsonl").open("w", encoding="utf-8", newline="\n"))
        tables: list[tuple[str, pa.Schema, csv.CSVWriter | parquet.ParquetWriter]] = [
            ("labs", _LABS, files.enter_context(csv.CSVWriter(folder / "labs.csv", _LABS)))
        ]
        for name, schema in _PARQUET_TABLES.items():
            tables.append(
                (name, schema, files.enter_context(parquet.ParquetWriter(folder / f"{name}.parquet", schema)))
            )

        remaining = charts(patients, seed)
        while chunk := [chart.rows for chart in islice(remaining, _PATIENTS_IN_MEMORY)]:
            for note in (note for rows in chunk for note in rows["notes"]):
                notes.write(json.dumps(note, ensure_ascii=False, default=str) + "\n")
            for name, schema, writer in tables:
                writer.write_table(pa.Table.from_pylist([row for rows in chunk for row in rows[name]], schema))
