"""A researcher's table, CSV or XLSX, as named columns of text."""

import warnings
from collections.abc import Collection, Iterator
from pathlib import Path

from ..schemas.errors import InputError, SettingsError
from ..udfs.files.delimited import HEAD_ROWS, find_header, whole_rows
from ..udfs.files.names import squeezed
from ..udfs.files.streams import File
from .steps.cells import cell_text

Sheet = dict[str, list[str]]

_OTHER_FORMATS = (".xls", ".ods", ".sav", ".dta", ".parquet", ".json", ".jsonl")


def read_sheet(path: Path, encoding: str, expected: Collection[str]) -> Sheet:
    """`expected` holds names that mark the header, which may have a title above it. A nameless column is left out."""
    suffix = path.suffix.lower()
    if suffix in _OTHER_FORMATS:
        raise InputError(f"{path.name} is not CSV or XLSX. Save it as one of those.")
    rows = _workbook(path, expected) if suffix in (".xlsx", ".xlsm") else list(_delimited(path, encoding, expected))
    if len(rows) < 2:
        raise InputError(f"{path.name} has no rows under its header.")
    sheet: Sheet = {}
    for place, (name, *cells) in enumerate(zip(*rows, strict=True), 1):
        if name.strip() in sheet:
            raise InputError(f"Column {place} of {path.name} has the name of an earlier column. Rename it.")
        if squeezed(name):
            sheet[name.strip()] = [cell.strip() for cell in cells]
    return sheet


def _delimited(path: Path, encoding: str, expected: Collection[str]) -> Iterator[list[str]]:
    file = File(str(path), encoding)
    header = find_header(file, expected)
    yield header.names
    for _, cells in whole_rows(file, header) if header.names else ():
        yield cells


def _workbook(path: Path, expected: Collection[str]) -> list[list[str]]:
    """The rows from the header down, of the first sheet that has an expected name, or else of the first."""
    sheets, wanted = _worksheets(path), set(map(squeezed, expected))
    headers = [
        (not wanted.isdisjoint(map(squeezed, row)), sum(map(bool, row)) > 1, -number, -place)
        for number, rows in enumerate(sheets)
        for place, row in enumerate(rows[:HEAD_ROWS])
    ]
    if not headers:
        return []
    *_, number, place = max(headers)
    rows = sheets[-number][-place:]
    return [(row + [""] * len(rows[0]))[: len(rows[0])] for row in rows]


def _worksheets(path: Path) -> list[list[list[str]]]:
    try:
        import openpyxl
    except ImportError:
        raise SettingsError("Reading XLSX needs openpyxl: pip install openpyxl.") from None
    try:
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):  # It warns of styles that it drops.
            book = openpyxl.load_workbook(file, read_only=True, data_only=True)
            sheets = [
                [list(map(cell_text, row)) for row in sheet.iter_rows(values_only=True)] for sheet in book.worksheets
            ]
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or 'it is no workbook'}.") from None
    except Exception:  # A damaged workbook raises whatever the ZIP or XML reader meets first.
        raise InputError(f"{path.name} is not a whole XLSX workbook, or has a password.") from None
    return [[row for row in rows if any(row)] for rows in sheets]
