"""Numbers as a spreadsheet's locale writes them: 1.250,5, 1 250,5, 1'250.5. A column shows its own decimal mark."""

import re
from collections.abc import Iterable, Sequence

_NUMBER = re.compile(r"([<>≤≥=+\- ]{0,4})([0-9](?:[0-9.,'’ \u00a0\u202f\u2009]{0,30}[0-9])?)((?![.,])[^0-9]{0,30})")
_SPACERS = "'’ \u00a0\u202f\u2009"
# By decimal mark.
_FORMS = {
    mark: re.compile(
        rf"([0-9]+|[1-9][0-9]{{0,2}}([{other}{_SPACERS}])[0-9]{{3}}(?:\2[0-9]{{3}})*)(?:[{mark}]([0-9]+))?"
    )
    for mark, other in (".,", ",.")
}


def readings(cell: str) -> dict[str, str]:
    """The cell with a plain number in it, for each decimal mark under which it has one."""
    parts = _NUMBER.fullmatch(cell)
    if not parts or parts[2].isdigit():
        return {}
    forms = ((mark, form.fullmatch(parts[2])) for mark, form in _FORMS.items())
    return {
        mark: parts[1] + re.sub(r"\D", "", found[1]) + (f".{found[3]}" if found[3] else "") + parts[3]
        for mark, found in forms
        if found
    }


def decimal_marks(cells: Iterable[str]) -> set[str]:
    """The marks that these cells prove: 5,2 and 1.250,5 a comma, and 1,250 nothing."""
    return {mark for cell in set(cells) if len(found := readings(cell)) == 1 for mark in found}


def plain_numbers(cells: Sequence[str], in_file: set[str]) -> tuple[list[str], list[int]]:
    """A column with its numbers made plain, and the places of those, left as they are, that could be either of two.

    `in_file` are the decimal marks of the whole file. Its commas settle nothing, since "1,2" may be a list of codes.
    """
    own = decimal_marks(cells)
    plain = {cell: _plain(cell, own, in_file) for cell in set(cells)}
    return [plain[cell] or cell for cell in cells], [place for place, cell in enumerate(cells) if plain[cell] is None]


def _plain(cell: str, own: set[str], in_file: set[str]) -> str | None:
    found = readings(cell)
    if len(set(found.values())) < 2:
        return next(iter(found.values()), cell)
    if own:
        return found[min(own)] if len(own) == 1 else None
    is_point = in_file == {"."} or ("." in cell and in_file != {","})
    return found["."] if is_point else None
