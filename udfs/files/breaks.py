"""Tells a CSV row that only omits its last, empty cells from a piece of one that an unquoted line break has cut."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from .names import column_name

_ID_NAME = re.compile(r"(.*_)?(id|no|key|mrn)|.*(号|[^ -~]id)|(note|patient|encounter|subject|subj|lab|row)id")
_CODE = re.compile(r"(?=.*\d)[^\s，。；：、]+")
_LONGEST_CODE = 100


class Line(NamedTuple):
    """One record as the CSV reader split it. `closed` says that its last cell was in quotes."""

    number: int
    cells: list[str]
    closed: bool


def _form(cell: str) -> str:
    cell = cell.strip()
    if not cell or cell.isdecimal():
        return cell and "number"
    return "code" if len(cell) <= _LONGEST_CODE and _CODE.fullmatch(cell) else "words"


class Breaks:
    """Judges each line break of one file, in order. Where the cells allow both readings, the break is a cut."""

    def __init__(self, names: Sequence[str]) -> None:
        self._width = len(names)
        self._id = next((place for place, name in enumerate(names) if _ID_NAME.fullmatch(column_name(name))), None)
        self._last_id = ""
        self._last_ending: str | None = None

    def begin(self, line: Line) -> None:
        """The line opens a row, so the next row's id should look like its own."""
        if self._id is not None and self._id < len(line.cells):
            self._last_id = line.cells[self._id] or self._last_id

    def accept(self, line: Line) -> None:
        """The line was a whole row, so it shows what the last column holds."""
        if len(line.cells) == self._width:
            self._last_ending = line.cells[-1]

    def cuts(self, above: Line, below: Line) -> bool:
        """Whether `below` may go on with the last cell of `above`."""
        if len(above.cells) == len(below.cells) == self._width:
            return self._has_prose_for_id(below.cells) and self._is_open(above)
        return self._is_open(above) and self._goes_on(above.cells, below.cells)

    def _is_open(self, line: Line) -> bool:
        """A full row whose last column holds figures has no text there to cut, so a footer may follow it."""
        if line.closed or len(line.cells) != self._width or self._last_ending is None:
            return not line.closed
        return not _form(line.cells[-1]) == _form(self._last_ending) != "words"

    def _has_prose_for_id(self, cells: list[str]) -> bool:
        """The rest of a note may happen to hold as many commas as a row does."""
        cell = "" if self._id is None else cells[self._id].strip()
        return (" " in cell or not cell.isascii()) and _form(cell) == "words" != _form(self._last_id)

    def _goes_on(self, above: list[str], below: list[str]) -> bool:
        joined, known = len(above) + len(below) - 1, _form(self._last_id)
        if len(below) == 1 or (self._id is not None and min(len(above), len(below)) <= self._id):
            return True
        if self._id is None or known not in ("number", "code"):
            return joined <= self._width
        # The rest of a note may open with a figure, as an id does.
        completes = joined == self._width and len(below) < len(above) and _form(above[-1]) == "words"
        return completes or _form(below[self._id]) != known
