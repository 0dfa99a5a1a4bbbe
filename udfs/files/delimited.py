"""CSV as people save it: any common separator, a title above the header, blank rows, a header that recurs."""

import csv
import io
from collections.abc import Collection, Iterator
from itertools import chain, islice
from typing import NamedTuple

from ...schemas.errors import InputError
from .breaks import Breaks, Line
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
    """Each row's first line and cells, as many as the header has.

    None stands for a row that has more, and for every piece of one that an unquoted line break may have cut.
    """
    width, breaks = len(header.names), Breaks(header.names)
    above, is_piece = None, False
    for line in chain(_lines(file, header), [None]):
        goes_on = bool(above and line and breaks.cuts(above, line))
        if above and (is_piece or goes_on or len(above.cells) > width):
            yield above.number, None
        elif above:
            breaks.accept(above)
            yield above.number, above.cells + [""] * (width - len(above.cells))
        if line and not goes_on:
            breaks.begin(line)
        above, is_piece = line, goes_on


def whole_rows(file: File, header: Header) -> Iterator[tuple[int, list[str]]]:
    """The same, for a file in which a bad row is an error."""
    for line, cells in delimited_rows(file, header):
        if cells is None:
            raise InputError(
                f"{file.name}, line {line} has more cells than the header, or may go on in the next line. "
                "Quote a cell with a comma or a line break, and give every row all of its cells."
            )
        yield line, cells


def _lines(file: File, header: Header) -> Iterator[Line]:
    """The records under the header that hold anything, without empty cells past its width."""
    csv.field_size_limit(MAX_CELL_CHARACTERS)
    width, last = len(header.names), ""
    with opened(file) as text:
        for _ in islice(csv.reader(text, delimiter=header.separator), header.row + 1):
            pass
        # Strict, because a quote that is never closed would swallow other patients' rows into one cell.
        reader = csv.reader(
            ((last := each) for each in text), delimiter=header.separator, strict=True, skipinitialspace=True
        )
        number = header.row + 2
        try:
            for cells in reader:
                if _filled(cells) and not _repeats(cells, header):
                    closed = last.endswith(('"\n', '"')) and not cells[-1].endswith('"')
                    yield Line(
                        number, cells if len(cells) <= width or _filled(cells[width:]) else cells[:width], closed
                    )
                number = header.row + 2 + reader.line_num
        except csv.Error as error:
            raise InputError(
                f"{file.name}, row that starts on line {number}: a quoted cell does not end properly ({error}). "
                'Inside a quoted cell, write a quote twice ("").'
            ) from None


def _filled(cells: list[str]) -> bool:
    return any(map(str.strip, cells))


def _repeats(cells: list[str], header: Header) -> bool:
    return cells[0].lstrip("\ufeff") == header.names[0] and cells[1:] == header.names[1:]
