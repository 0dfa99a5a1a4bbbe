"""Figures as Markdown tables."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple


class Table(NamedTuple):
    """`rows` may be a generator: each is printed as soon as it is measured."""

    title: str
    about: str
    rows: Iterable[Sequence[str]]
    columns: Sequence[str] = ("What", "Result", "Target", "Verdict", "Beside")


def row(what: str, result: str, target: str = "", met: bool | None = None, beside: str = "") -> list[str]:
    return [what, result, target, "" if met is None else "met" if met else "**missed**", beside]


def timed_row(what: str, seconds: float, most: float | None = None, beside: str = "") -> list[str]:
    if most is None:
        return row(what, duration(seconds), beside=beside)
    return row(what, duration(seconds), f"{most:g} s", seconds <= most, beside)


def duration(seconds: float) -> str:
    return f"{seconds:,.{2 if seconds < 3 else 1 if seconds < 30 else 0}f} s"


def markdown(table: Table) -> Iterator[str]:
    yield from (f"## {table.title}", "", table.about, "", _line(table.columns), "|" + "---|" * len(table.columns))
    yield from map(_line, table.rows)
    yield ""


def _line(cells: Sequence[str]) -> str:
    return "|" + "".join(f" {cell} |" if cell else " |" for cell in cells)
