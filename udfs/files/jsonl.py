"""JSON Lines."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ...schemas.errors import InputError
from .streams import File, opened

AS_TYPED = json.JSONDecoder(strict=False)
# Ids are text, and a lab's 5.10 is not a float's 5.1.
AS_TEXT = json.JSONDecoder(strict=False, parse_int=str, parse_float=str, parse_constant=lambda _: None)


def json_lines(file: File, decoder: json.JSONDecoder = AS_TEXT) -> Iterator[tuple[int, dict[str, Any] | None]]:
    """Each line's number and object, or None for a line that holds no JSON object. Blank lines are skipped."""
    with opened(file) as lines:
        for number, line in enumerate(lines, 1):
            if not line.isspace():
                yield number, _object(line, decoder)


def read_json_lines(path: Path, encoding: str = "utf-8") -> Iterator[tuple[int, dict[str, Any]]]:
    """As `json_lines`, for a file in which a bad line is an error."""
    for number, record in json_lines(File(str(path), encoding), AS_TYPED):
        if record is None:
            raise InputError(f"{path.name}, line {number}: not a JSON object. JSON Lines holds one object a line.")
        yield number, record


def _object(line: str, decoder: json.JSONDecoder) -> dict[str, Any] | None:
    try:
        record = decoder.decode(line)
        if "\\ud" in line or "\\uD" in line:  # Half of a surrogate pair decodes, but can never be written.
            json.dumps(record, ensure_ascii=False).encode()
    except (ValueError, RecursionError):
        return None
    return record if isinstance(record, dict) else None
