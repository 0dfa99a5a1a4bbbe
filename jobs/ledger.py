"""Counts what became of every input row."""

from collections.abc import Mapping

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from ..schemas.errors import InputError
from ..schemas.inputs import INPUTS, MAIN_INPUTS
from ..schemas.ledger import Account
from ..schemas.staged import ACCOUNT, PUBLISHED
from .frames import union

_PARENTS = {"patients": "patient_key", "encounters": "encounter_key"}


def every_row(tables: Mapping[str, DataFrame]) -> DataFrame:
    """The tables' rows as one frame of `table` and the accounting columns."""

    def tagged(name: str, frame: DataFrame) -> DataFrame:
        absent = [field.name for field in ACCOUNT if field.name not in frame.columns]
        return frame.withColumns(dict.fromkeys(absent, F.lit(None))).select(F.lit(name).alias("table"), *ACCOUNT.names)

    return union(tagged(name, frame) for name, frame in tables.items())


def accounts(tables: Mapping[str, DataFrame]) -> dict[str, Account]:
    rows = every_row(tables)
    parents = {parent: key for parent, key in _PARENTS.items() if parent in tables}
    for parent, key in parents.items():
        listed = tables[parent].select(F.col("key").alias(key), F.lit(True).alias(parent)).distinct()
        rows = rows.join(listed, key, "left")
    unlinked = [F.count_if(F.col(key).isNotNull() & F.col(name).isNull()).alias(name) for name, key in parents.items()]
    totals = [F.count("*").alias("rows"), F.count_if(F.col("watched").cast("boolean")).alias("watched")]
    groups = rows.groupBy("table", "status", "reason").agg(*totals, F.bit_or("filled").alias("filled"), *unlinked)

    result, filled = {name: Account() for name in tables}, dict.fromkeys(tables, 0)
    for group in sorted(groups.collect(), key=lambda group: (-group["rows"], group["reason"] or "")):
        account, status = result[group["table"]], group["status"]
        account.rows += group["rows"]
        account.watched += group["watched"]
        setattr(account, status, getattr(account, status) + group["rows"])
        filled[group["table"]] |= group["filled"] or 0
        if group["reason"]:
            account.reasons[group["reason"]] = group["rows"]
        if status == PUBLISHED:
            named = {column.references for column in INPUTS[group["table"]].columns}
            account.unlinked = {parent: group[parent] for parent in parents if parent in named}
    for name, account in result.items():
        account.empty_columns = [column for bit, column in enumerate(INPUTS[name].names) if not filled[name] >> bit & 1]
    return result


def require_rows(found: Mapping[str, Account]) -> None:
    if not any(found[name].rows for name in MAIN_INPUTS if name in found):
        raise InputError(f"The source has no rows of {' or '.join(MAIN_INPUTS)}.")
