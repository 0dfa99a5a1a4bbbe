"""How a table is declared. One declaration drives its Arrow and Spark schema, its gate and its reference page."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import pyarrow as pa

TEXT = pa.string()
INTEGER = pa.int32()
NUMBER = pa.float64()
FLAG = pa.bool_()
TIME = pa.timestamp("us")
TEXTS = pa.list_(TEXT)


@dataclass(frozen=True)
class Column:
    """A column with its meaning and constraints. `references` names a table that holds the same column as its key."""

    name: str
    type: pa.DataType
    meaning: str
    required: bool = False
    values: Sequence[str] = ()
    low: float | None = None
    high: float | None = None
    references: str | None = None


@dataclass(frozen=True)
class Table:
    """A table. No two rows share `key`. Only a table in the `restricted` folder may hold free text."""

    name: str
    meaning: str
    columns: Sequence[Column]
    key: Sequence[str] = ()
    folder: Literal["tables", "restricted"] = "tables"

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def required(self) -> list[str]:
        return [column.name for column in self.columns if column.required]

    @property
    def arrow(self) -> pa.Schema:
        return pa.schema([(column.name, column.type) for column in self.columns])
