"""CSV as people save it: any common separator, a title above the header, blank rows, a header that recurs."""

import csv
import io
from collections.abc import Collection, Iterator
from itertools import islice
from typing import NamedTuple

from ...schemas.errors import InputError
from .names import squeezed
from .streams import File, opened

SEPARATORS = ",;\t|"
HEAD_CHARACTERS = 65_536
HEAD_ROWS = 50
MAX_CELL_CHARACTERS = 50_000_000


class Header(NamedTuple):
    """`row` counts the records above the header, blank ones included."""

    names: list[str]
    separator: str
    row: int


def find_header(file: File, expected: Collection[str] = ()) -> Header:
    """The row that holds the most of the expected names or, with none of them, the first that holds several names."""
    with opened(file) as text:
        head = text.read(HEAD_CHARACTERS)
    wanted = {squeezed(name) for name in expected}
    candidates = [
        Header(cells, separator, row)
        for separator in SEPARATORS
        for row, cells in enumerate(islice(csv.reader(io.StringIO(head), delimiter=separator), HEAD_ROWS))
        if _filled(cells)
    ]

    def rank(header: Header) -> tuple[int, bool, int, int]:
        names = [squeezed(name) for name in header.names]
        plausible = [name for name in names if name and not name[0].isdigit() and len(name) <= 40]
        return len(wanted.intersection(names)), len(plausible) > 1, -header.row, len(plausible)

    return max(candidates, key=rank, default=Header([], ",", 0))


def delimited_rows(file: File, header: Header) -> Iterator[tuple[int, list[str] | None]]:
    """Each row's first line and cells, as many as the header has, or None for a row that has more."""
    csv.field_size_limit(MAX_CELL_CHARACTERS)
    width = len(header.names)
    with opened(file) as text:
        for _ in islice(csv.reader(text, delimiter=header.separator), header.row + 1):
            pass
        # Strict, because a quote that is never closed would swallow other patients' rows into one cell.
        reader = csv.reader(text, delimiter=header.separator, strict=True, skipinitialspace=True)
        line = header.row + 2
        try:
            for cells in reader:
                if _filled(cells) and not _repeats(cells, header):
                    whole = len(cells) == width
                    yield line, cells if whole else None if _filled(cells[width:]) else (cells + [""] * width)[:width]
                line = header.row + 2 + reader.line_num
        except csv.Error as error:
            raise InputError(
                f"{file.name}, row that starts on line {line}: a quoted cell does not end properly ({error}). "
                'Inside a quoted cell, write a quote twice ("").'
            ) from None


def _filled(cells: list[str]) -> bool:
    return any(map(str.strip, cells))


def _repeats(cells: list[str], header: Header) -> bool:
    return cells[0].lstrip("\ufeff") == header.names[0] and cells[1:] == header.names[1:]
