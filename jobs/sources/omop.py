"""OMOP CDM 5.4, read through the queries in omop.toml."""

import tomllib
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

_MAPPING = tomllib.loads(resources.files(__package__).joinpath("omop.toml").read_text(encoding="utf-8"))


class Omop:
    def __init__(self, folder: Folder, mapped: Mapped) -> None:
        self._folder = folder
        self._mapped = mapped

    def table(self, table: InputTable) -> DataFrame | None:
        query = _MAPPING["tables"].get(table.name)
        if query is None or self._folder.named_for(query["needs"]) is None:
            return None
        return self._mapped.query(table, TableSource(sql=query["sql"]), self._inputs)

    @cached_property
    def _inputs(self) -> dict[str, DataFrame]:
        return {name: self._input(name, columns) for name, columns in _MAPPING["inputs"].items()}

    def _input(self, name: str, columns: list[str]) -> DataFrame:
        """As text, so that the queries mean the same for CSV and for Parquet of any types."""
        if path := self._folder.named_for(name):
            return text_columns(self._mapped.input(path, Files(), columns), [*columns, MALFORMED])
        return empty(self._folder.spark, text_schema(columns))
