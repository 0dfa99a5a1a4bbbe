"""A FHIR R4 Bulk Data export: NDJSON files, each of one resource type."""

from collections.abc import Iterator
from functools import cached_property

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from ...schemas.inputs import InputTable
from ...udfs.files.fhir import REPLACES, RESOURCES, resource_rows
from ...udfs.files.jsonl import json_lines
from ...udfs.files.records import text_batches, text_schema
from ...udfs.files.streams import File
from ...udfs.intake.known import IDENTIFIERS
from .files import Folder, format_of

_FURTHER = {"patients": [IDENTIFIERS], "notes": [REPLACES]}
_ENCODING = "utf-8"  # The only one that FHIR allows.


class Fhir:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder

    def table(self, table: InputTable) -> DataFrame | None:
        files = [path for path, resource in self._types.items() if resource in RESOURCES.get(table.name, ())]
        if not files:
            return None
        columns = [*table.names, *_FURTHER.get(table.name, ())]

        def read(file: File) -> Iterator[pa.RecordBatch]:
            return text_batches(file, resource_rows(file, table.name, columns), columns)

        frame = self._folder.text(files, _ENCODING, read, text_schema(columns))
        return _without_replaced(frame) if table.name == "notes" else frame

    @cached_property
    def _types(self) -> dict[str, str | None]:
        """Servers name their files as they like, so each file's first resource tells its type."""
        root = self._folder.root
        paths = [path for path in self._folder.files(root) if format_of(path) == "jsonl"] if root else []
        return {path: _first_type(self._folder.head(path, _ENCODING)) for path in paths}


def _first_type(file: File) -> str | None:
    return next((str(record.get("resourceType")) for _, record in json_lines(file) if record), None)


def _without_replaced(notes: DataFrame) -> DataFrame:
    """The status `superseded` is not enough to drop a note: some servers give it to all but a patient's last."""
    standing = notes.where((F.col("deleted") == "False") & F.col("text").isNotNull())
    replaced = standing.select(F.explode(F.split(REPLACES, "\n")).alias("note_id")).distinct()
    marked = notes.join(replaced.withColumn("replaced", F.lit("True")), "note_id", "left")
    return marked.withColumn("deleted", F.coalesce("replaced", "deleted")).drop("replaced", REPLACES)
