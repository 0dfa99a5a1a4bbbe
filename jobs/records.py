"""The records that `annotate` and `assess` are given, and the text pass over them."""

import secrets
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from ..schemas.errors import InputError
from ..schemas.limits import MAX_NOTE_CHARACTERS
from ..schemas.settings import Settings
from ..udfs.files.jsonl import read_json_lines
from ..udfs.files.names import squeezed
from ..udfs.files.streams import File, opened
from ..udfs.keys import Key
from ..udfs.text.annotation import Annotation
from ..udfs.text.annotator import load_annotator
from ..udfs.text.spans import Note
from .site import text_options

RECORDS_AT_A_TIME = 256
_JSON_LINES = (".jsonl", ".ndjson", ".json")
_TABLES = (".csv", ".tsv", ".xlsx", ".parquet")


class Record(NamedTuple):
    """`fields` holds all its keys, squeezed. `place` names it in a message."""

    id: Any
    text: str
    fields: dict[str, Any]
    place: str


def annotated(path: Path, settings: Settings) -> Iterator[tuple[Record, Annotation]]:
    """With no site key, surrogates come from a key that lasts for this call alone."""
    records, key = read_records(path, settings.encoding), Key(secrets.token_bytes(32))
    options = text_options(settings)
    while group := list(islice(records, RECORDS_AT_A_TIME)):
        patients = [str(record.fields.get("patientid", record.id)) for record in group]
        notes = [Note(r.text, (), key.seed(who), key.shift_days(who)) for r, who in zip(group, patients, strict=True)]
        yield from zip(group, load_annotator(options).annotate(notes), strict=True)


def read_records(path: Path, encoding: str) -> Iterator[Record]:
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if suffix in _TABLES:
        raise InputError(f"{path.name} is a table. Give a text file or JSON Lines here, or use `nightrounds run`.")
    if suffix not in _JSON_LINES:
        with opened(File(str(path), encoding), newline="") as file:
            # Not the file's name, which is often the patient's.
            yield _record("1", {"text": file.read(MAX_NOTE_CHARACTERS + 1)}, path.name)
        return
    for line, record in read_json_lines(path, encoding):
        fields = {squeezed(name): value for name, value in record.items()}
        yield _record(fields.get("id", fields.get("noteid", str(line))), fields, f"{path.name}, line {line}")


def _record(identity: Any, fields: dict[str, Any], place: str) -> Record:
    text = fields.get("text", "" if "labs" in fields else None)
    if not isinstance(text, str):
        raise InputError(f"{place}: `text` is missing or is not a string.")
    if len(text) > MAX_NOTE_CHARACTERS:
        raise InputError(f"{place}: the text is over the limit of {MAX_NOTE_CHARACTERS:,} characters.")
    return Record(identity, text, fields, place)
