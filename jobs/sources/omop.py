"""OMOP CDM 5.4, read through the queries in omop.toml."""

import tomllib
from collections.abc import Mapping
from functools import cached_property
from importlib import resources

from pyspark.sql import DataFrame

from ...schemas.inputs import InputTable
from ...schemas.settings import Files, TableSource
from ...udfs.files.records import MALFORMED, text_schema
from ..frames import empty
from .columns import text_columns
from .files import Folder
from .mapped import Mapped

_MAPPING = tomllib.loads(resources.files(str(__package__)).joinpath("omop.toml").read_text(encoding="utf-8"))


class Omop:
    """`elsewhere` places the tables that are not with the others, as a vocabulary in a schema of its own."""

    def __init__(self, folder: Folder, mapped: Mapped, elsewhere: Mapping[str, Files]) -> None:
        self._elsewhere = elsewhere
        self._folder = folder
        self._mapped = mapped

    def table(self, table: InputTable) -> DataFrame | None:
        query = _MAPPING["tables"].get(table.name)
        if query is None or self._located(query["needs"]) is None:
            return None
        return self._mapped.query(table, TableSource(sql=query["sql"]), self._inputs)

    @cached_property
    def _inputs(self) -> dict[str, DataFrame]:
        return {name: self._input(name, columns) for name, columns in _MAPPING["inputs"].items()}

    def _input(self, name: str, columns: list[str]) -> DataFrame:
        """As text, so that the queries mean the same for CSV and for Parquet of any types."""
        if source := self._located(name):
            window = self._mapped.text_window(("note_datetime", "note_date"), ["note_text"]) if name == "note" else None
            return text_columns(self._mapped.input(name, source, columns, window), [*columns, MALFORMED])
        return empty(self._folder.spark, text_schema(columns))

    def _located(self, name: str) -> Files | None:
        return self._mapped.located(name, self._elsewhere.get(name, Files()))
