"""Pairs gold spans with found ones."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple


class Item(NamedTuple):
    """A gold or a found span, as it is compared. `meanings` holds its codes and its concept."""

    start: int
    end: int
    label: str
    assertion: str | None = None
    meanings: frozenset[str] = frozenset()


def overlapping(gold: Sequence[Item], found: Sequence[Item]) -> Iterator[tuple[int, int]]:
    """The indexes of every gold and found span that share a character. `found` is sorted by start."""
    starts = [item.start for item in found]
    furthest = list(accumulate((item.end for item in found), max))
    for index, item in enumerate(gold):
        candidates = range(bisect_right(furthest, item.start), bisect_left(starts, item.end))
        yield from ((index, other) for other in candidates if found[other].end > item.start)


def pair(gold: Sequence[Item], found: Sequence[Item], *, exactly: bool, by_label: bool) -> dict[int, int]:
    """Gold index to found index. The closest spans pair first, and no span pairs twice."""
    candidates = sorted(
        (abs(gold[one].start - found[other].start) + abs(gold[one].end - found[other].end), one, other)
        for one, other in overlapping(gold, found)
        if not by_label or gold[one].label == found[other].label
    )
    pairs: dict[int, int] = {}
    taken: set[int] = set()
    for distance, one, other in candidates:
        if one not in pairs and other not in taken and not (exactly and distance):
            pairs[one] = other
            taken.add(other)
    return pairs


def judged(found: Sequence[Item], gold: Sequence[Item], ignored: Sequence[Item]) -> list[Item]:
    """What touches an ignored span, and no gold one, is neither right nor wrong."""
    excused = {index for _, index in overlapping(ignored, found)} - {index for _, index in overlapping(gold, found)}
    return [item for index, item in enumerate(found) if index not in excused]
