"""Small helpers over Arrow arrays."""

from collections.abc import Callable
from typing import Any

import pyarrow as pa


def each_distinct(values: pa.Array, function: Callable[[Any], Any], result: pa.DataType) -> Any:
    """Applies a function once to each distinct value. Nulls stay null."""
    encoded = values.dictionary_encode()
    return pa.array([function(value) for value in encoded.dictionary.to_pylist()], result).take(encoded.indices)
