"""One run: its settings, its key, and the staged tables through which its stages speak to each other."""

from dataclasses import dataclass
from functools import cached_property

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from ..models.ich.rules import RuleTable
from ..schemas.settings import Settings
from ..schemas.staged import PUBLISHED, STAGED
from ..udfs.keys import Key
from ..udfs.text.options import TextOptions
from .frames import empty, read_parquet, write_parquet
from .intake import Records
from .site import ich_rules, text_options
from .storage.staging import Staging


@dataclass(frozen=True)
class Run:
    spark: SparkSession
    settings: Settings
    key: Key
    staging: Staging

    @cached_property
    def records(self) -> Records:
        return Records(self.spark, self.settings, self.key)

    @cached_property
    def options(self) -> TextOptions:
        return text_options(self.settings)

    @cached_property
    def rules(self) -> RuleTable:
        return ich_rules(self.settings)

    def stage(self, name: str, frame: DataFrame | None) -> None:
        """Writes a staged table. None stands for a table that the source does not have."""
        if frame is None:
            self.staging.output.store.remove(self._path(name))
        else:
            write_parquet(frame, STAGED[name], self._path(name))

    def has(self, name: str) -> bool:
        return self.staging.output.store.exists(self._path(name))

    def staged(self, name: str) -> DataFrame:
        if self.has(name):
            return read_parquet(self.spark, STAGED[name], self._path(name))
        return empty(self.spark, STAGED[name])

    def standing(self, name: str) -> DataFrame:
        """The staged rows of an input table that intake and its step let through."""
        return self.staged(name).where(F.col("status") == PUBLISHED)

    def release(self) -> None:
        if "records" in vars(self):
            self.records.release()

    def _path(self, name: str) -> str:
        return self.staging.path("work", name)
