"""Runs a table's step over a batch so that every row comes out, and a bad row takes no other with it."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from ...schemas.errors import NightroundsError
from ...schemas.staged import ACCOUNT, PUBLISHED, REJECTED
from ...schemas.table import TEXT

# Gives the staged columns that it makes or changes. A `reason` rejects its row.
Step = Callable[[pa.RecordBatch], Mapping[str, Any]]


def settle(batch: pa.RecordBatch, step: Step, schema: pa.Schema, rows: int) -> Iterator[pa.RecordBatch]:
    """The batch under the staged schema. The step sees only rows that are still to be published, `rows` at a time."""
    live = pc.equal(batch["status"], pa.scalar(PUBLISHED))
    yield _emptied(batch.filter(pc.invert(live)), schema)
    published = batch.filter(live)
    for start in range(0, len(published), rows):
        yield from _stepped(published.slice(start, rows), step, schema)


def _stepped(batch: pa.RecordBatch, step: Step, schema: pa.Schema) -> Iterator[pa.RecordBatch]:
    try:
        result = _conformed(batch, step(batch), schema)
    except (NightroundsError, ImportError, OSError):  # A fault of the installation, which no row is to blame for.
        raise
    except Exception as error:
        if len(batch) > 1:
            yield from _stepped(batch.slice(0, len(batch) // 2), step, schema)
            yield from _stepped(batch.slice(len(batch) // 2), step, schema)
            return
        result = _conformed(batch, {"reason": [f"failed_{type(error).__name__}"]}, schema, ACCOUNT)
    yield result.filter(result["reason"].is_null())
    rejected = result.filter(result["reason"].is_valid())
    yield _conformed(rejected, {"status": pa.repeat(pa.scalar(REJECTED, TEXT), len(rejected))}, schema, ACCOUNT)


def _emptied(batch: pa.RecordBatch, schema: pa.Schema) -> pa.RecordBatch:
    return _conformed(batch, {}, schema, ACCOUNT)


def _conformed(
    batch: pa.RecordBatch, made: Mapping[str, Any], schema: pa.Schema, kept: pa.Schema | None = None
) -> pa.RecordBatch:
    """`made`, then the batch's own columns (only the `kept` ones, if given), then nulls."""

    def column(field: pa.Field) -> pa.Array:
        if field.name in made:
            values = made[field.name]
            return values if isinstance(values, pa.Array) else pa.array(values, field.type)
        if field.name in batch.schema.names and field.name in (kept or schema).names:
            return batch[field.name]
        return pa.nulls(len(batch), field.type)

    return pa.record_batch([column(field) for field in schema], schema=schema)
