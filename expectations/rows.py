"""A written table as the frame that its suite reads.

Great Expectations takes a dozen Spark jobs for a suite. So Spark reads a large table once, and of the rows that no
expectation could tell apart it hands over one, with their number. No key and no text reaches the driver that way.
"""

from collections.abc import Mapping
from typing import Any

import pandas as pd
from pyspark.sql import Column as Expression
from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from ..schemas.table import Column, Table
from .suites import COPIES, ROWS, found_column, has_range, has_values, references

Frame = DataFrame | pd.DataFrame


def checked_rows(table: Table, frames: Mapping[str, Frame]) -> pd.DataFrame:
    """`frames` holds the table and those that it refers to, all Spark's or all pandas'."""
    whole = isinstance(frames[table.name], pd.DataFrame)
    return _every_row(table, frames) if whole else _one_of_each_kind(table, frames)


def _every_row(table: Table, frames: Mapping[str, Any]) -> pd.DataFrame:
    frame = frames[table.name]
    added: dict[str, Any] = {ROWS: 1, COPIES: 1 + frame.duplicated(list(table.key), keep=False) if table.key else 1}
    for name, parent in references(table).items():
        added[found_column(name)] = (frame[name].isna() | frame[name].isin(frames[parent][name])).map({True: True})
    return frame.assign(**added)


def _one_of_each_kind(table: Table, frames: Mapping[str, Any]) -> pd.DataFrame:
    frame = frames[table.name]
    kinds = {column.name: kind for column in table.columns if (kind := _stand_in(column)) is not None}
    kinds[COPIES] = F.least(F.count("*").over(Window.partitionBy(*table.key)), F.lit(2)) if table.key else F.lit(1)
    for name, parent in references(table).items():
        found = found_column(name)
        frame = frame.join(frames[parent].select(name, F.lit(True).alias(found)), name, "left")
        kinds[found] = F.when(F.col(name).isNull(), True).otherwise(F.col(found))
    counted = frame.select(*(kind.alias(name) for name, kind in kinds.items())).groupBy(*kinds).count()
    return pd.DataFrame(counted.collect(), columns=pd.Index([*kinds, ROWS]))


def _stand_in(column: Column) -> Expression | None:
    """One of a few values, which meets or breaks the column's constraints just as the cell does."""
    cell = F.col(column.name)
    if has_values(column):
        return F.when(cell.isin(*column.values), cell).when(cell.isNotNull(), "(any other value)")
    if has_range(column):
        low, high = (F.lit(edge).cast("double") for edge in (column.low, column.high))
        inside = F.when(cell.isNotNull(), F.coalesce(low, high))
        return F.when(cell < low, low - 1).when(cell > high, high + 1).otherwise(inside)
    return F.when(cell.isNotNull(), True) if column.required else None
