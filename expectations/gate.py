"""Runs suites with Great Expectations, and keeps of their results only counts: the rest may quote rows."""

import logging
import os
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

os.environ["GX_ANALYTICS_ENABLED"] = "false"  # Read when the library is imported.

import great_expectations as gx
import pandas as pd
import pyarrow as pa
from great_expectations.data_context.types.base import ProgressBarsConfig
from great_expectations.expectations import Expectation
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from ..schemas.errors import GateError, NightroundsError
from ..schemas.ledger import Check
from ..schemas.table import Table
from .suites import CountSuite, found_column, schema_suite, table_suite

# Without the sample of bad values, a suite is a third of the Spark jobs.
_RESULT_FORMAT = {"result_format": "BASIC", "partial_unexpected_count": 0}

Frame = DataFrame | pd.DataFrame


class Gate:
    """`checks` collects the result of everything that it has run."""

    def __init__(self) -> None:
        self.checks: list[Check] = []
        logging.getLogger("great_expectations").setLevel(logging.CRITICAL)
        self._context = gx.get_context(mode="ephemeral")
        self._context.variables.progress_bars = ProgressBarsConfig(globally=False)
        self._pandas = _whole_frames(self._context.data_sources.add_pandas("pandas"))

    @cached_property
    def _spark(self) -> Any:
        """Made on first use, since making it starts a Spark session if there is none."""
        return _whole_frames(self._context.data_sources.add_spark("spark", persist=False))

    @property
    def failures(self) -> list[Check]:
        return [check for check in self.checks if check.status == "failed"]

    def stop_on_failure(
        self, error: type[NightroundsError] = GateError, opening: str = "A gate failed, so nothing was published."
    ) -> None:
        if lines := [f"  {check.table}: expected that {check.check}: {check.detail}" for check in self.failures]:
            raise error("\n".join([opening, *lines]))

    def check_counts(self, suite: CountSuite) -> None:
        self._run(self._pandas, pd.DataFrame([suite.counts]), suite.expectations)

    def check_schema(self, table: Table, written: pa.Schema) -> None:
        columns = [f"{field.name}: {field.type}".replace("<element:", "<item:") for field in written]
        self._run(self._pandas, pd.DataFrame(columns=pd.Index(columns)), schema_suite(table))

    def check_table(self, table: Table, frames: Mapping[str, Frame], rows: int | None) -> int:
        """Checks one of the written tables, and returns its row count. The frames are all Spark's or all pandas'."""
        frame = frames[table.name]
        for column in table.columns:
            if column.references and column.references != table.name:
                frame = _with_found(frame, frames[column.references], column.name)
        batches = self._pandas if isinstance(frame, pd.DataFrame) else self._spark
        results = self._run(batches, frame, table_suite(table, rows))
        return next((result["observed_value"] for result in results if "observed_value" in result), 0)

    def _run(self, batches: Any, frame: Any, expectations: Iterable[Expectation]) -> list[dict[str, Any]]:
        suite = gx.ExpectationSuite("gate", expectations=list(expectations))
        results = batches.get_batch({"dataframe": frame}).validate(suite, result_format=_RESULT_FORMAT).results
        for result in results:
            check = Check(**result.expectation_config.meta, status="passed" if result.success else "failed")
            if count := result.result.get("unexpected_count"):
                check.detail = f"{count:,} rows break it"
            elif not result.success and not result.result:
                check.detail = "it could not be run"
            self.checks.append(check)
        return [result.result for result in results]


def _whole_frames(source: Any) -> Any:
    return source.add_dataframe_asset("frame").add_batch_definition_whole_dataframe("whole")


def _with_found(frame: Any, parents: Any, key: str) -> Frame:
    """Adds a column that is null where the key is set and no parent has it."""
    found = found_column(key)
    if isinstance(frame, pd.DataFrame):
        return frame.assign(**{found: (frame[key].isna() | frame[key].isin(parents[key])).map({True: True})})
    marked = frame.join(parents.select(key, F.lit(True).alias(found)), key, "left")
    return marked.withColumn(found, F.when(F.col(key).isNull(), True).otherwise(F.col(found)))
