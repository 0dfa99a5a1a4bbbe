"""What stages hand to each other: one de-identified row for every input row, whatever became of it."""

from collections.abc import Iterable

import pyarrow as pa

from . import outputs
from .table import FLAG, INTEGER, TEXT, TEXTS, TIME, Column

PUBLISHED, SUPERSEDED, DELETED, REJECTED = STATUSES = ("published", "superseded", "deleted", "rejected")
LEAK = "identifier_leak"

# Every row has these. A row that is not published has nothing else.
ACCOUNT = pa.schema(
    [
        ("key", TEXT),
        ("status", TEXT),
        ("reason", TEXT),
        ("patient_key", TEXT),
        ("encounter_key", TEXT),
        ("filled", INTEGER),  # One bit for each declared column that the row has a value in.
        ("watched", FLAG),  # Whether the leak check knew an identifier of the row's patient.
    ]
)


def _fields(columns: Iterable[Column]) -> list[tuple[str, pa.DataType]]:
    return [(column.name, column.type) for column in columns if not column.name.endswith("_key")]


def _list_of(columns: Iterable[Column]) -> pa.DataType:
    return pa.list_(pa.struct(_fields(columns)))


_CONTENT = {
    "notes": [
        *_fields(outputs.DOCUMENTS.columns),
        ("text", TEXT),
        ("is_discharge", FLAG),
        ("sections", _list_of(outputs.SECTION)),
        ("sentences", _list_of(outputs.SENTENCE)),
        ("mentions", _list_of(outputs.MENTION)),
        ("unmapped", pa.list_(pa.struct([("term", TEXT), ("kind", TEXT)]))),
        ("removed", TEXTS),
    ],
    "labs": [*_fields(outputs.LABS.columns), ("text", TEXT)],
    "patients": _fields(outputs.PATIENTS.columns),
    "encounters": _fields(outputs.ENCOUNTERS.columns),
    "diagnoses": [("codes", TEXTS)],
    "medications": [("drug", TEXT), ("started_at", TIME), ("stopped_at", TIME)],
    "labels": [("task", TEXT)],
}

STAGED = {name: pa.schema([*ACCOUNT, *content]) for name, content in _CONTENT.items()} | {
    # Which patient each encounter belongs to, and the pairs in which a row names another.
    "owners": outputs.ENCOUNTERS.arrow,
    "contested": pa.schema([("encounter_key", TEXT), ("patient_key", TEXT)]),
    "ich": pa.unify_schemas([outputs.FEATURES_ICH.arrow, outputs.SCORES_ICH.arrow]),
}
