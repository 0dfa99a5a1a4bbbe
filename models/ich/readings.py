"""What the readers hand over: values with their place in time and their evidence."""

from collections.abc import Iterable, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from ...schemas.ich import FACTS
from ..task import Evidence

# When a statement was true: before arrival, on arrival, undated, after what the note has told so far, or at a repeat.
# Only the first and the last can move a statement from its place in the note.
EARLIER, ARRIVAL, PLAIN, THEN, LATER = range(5)

LIMITS = {column.name: (column.low, column.high) for column in FACTS if None not in (column.low, column.high)}

Value = TypeVar("Value")


class Range(NamedTuple):
    """The values that a record allows, ends included."""

    low: float
    high: float

    @property
    def exact(self) -> float | None:
        return self.low if self.low == self.high else None


def hull(ranges: Iterable[Range]) -> Range:
    lows, highs = zip(*ranges, strict=True)
    return Range(min(lows), max(highs))


def plausible(fact: str, value: float) -> bool:
    low, high = LIMITS[fact]
    return low is not None and high is not None and low <= value <= high


class Moment(NamedTuple):
    """One examination or one scan: the note that tells of it, when it was, and where its account begins."""

    note: int
    when: int
    start: int


class Source(NamedTuple):
    note_key: str | None
    lab_key: str | None = None
    start: int | None = None
    end: int | None = None


class Reading(NamedTuple, Generic[Value]):
    value: Value
    moment: Moment
    source: Source


def by_moment(readings: Sequence[Reading[Value]]) -> list[list[Reading[Value]]]:
    """Readings grouped by moment, oldest first. What a later note recites of the arrival counts with the first note."""
    groups: dict[Moment, list[Reading[Value]]] = {}
    for reading in readings:
        groups.setdefault(reading.moment, []).append(reading)
    if len(groups) < 2:
        return list(groups.values())
    first = min(groups).note

    def order(moment: Moment) -> tuple[int, ...]:
        note = first if moment.when < PLAIN else moment.note
        return note, moment.when if moment.when in (EARLIER, LATER) else PLAIN, moment.note, moment.start

    return [groups[moment] for moment in sorted(groups, key=order)]


def latest(readings: Sequence[Reading[Value]]) -> list[Reading[Value]]:
    return by_moment(readings)[-1] if readings else []


class Findings:
    """The facts read so far, with their evidence. A fact that was never set is unmentioned."""

    def __init__(self) -> None:
        self.values: dict[str, Any] = {}
        self.evidence: list[Evidence] = []

    def set(self, fact: str, value: Any, readings: Iterable[Reading[Any]] = ()) -> None:
        if fact in LIMITS and value is not None and not plausible(fact, value):
            return
        self.values[fact] = value
        self.cite(fact, readings)

    def cite(self, fact: str, readings: Iterable[Reading[Any]]) -> None:
        self.evidence += [Evidence(fact, *source) for source in dict.fromkeys(r.source for r in readings)]

    def cite_as(self, fact: str, other: str) -> None:
        """Gives a fact the evidence of the one from which it follows."""
        self.evidence += [each._replace(fact=fact) for each in self.evidence if each.fact == other]

    def set_any(self, fact: str, readings: Sequence[Reading[bool]]) -> None:
        """True if any reading affirms the fact, false if all deny it."""
        affirmed = [reading for reading in readings if reading.value]
        if readings:
            self.set(fact, bool(affirmed), affirmed or readings)
