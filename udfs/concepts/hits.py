"""Candidate matches as arrays, and the choice among those that overlap."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..text.batch import Batch, Offsets
from ..text.spans import Term

# The value of an ordinary word or phrase, which is no term and vetoes the terms that it holds.
ORDINARY = -2

IN_CONTEXT, EXACT, REORDERED, MODIFIED = range(4)


def value_of(concept: int, ambiguous: bool) -> int:
    """Packs a concept's number with whether the wording counts only where the tagger marks it."""
    return concept * 2 + ambiguous


class Hits(NamedTuple):
    """`size` counts words or Chinese characters. Of two hits of one size, the lower `rank` is the closer match."""

    start: Offsets
    end: Offsets
    value: Offsets
    size: Offsets
    rank: Offsets

    @classmethod
    def of(cls, start: Offsets, end: Offsets, value: NDArray[Any], size: Offsets | int, rank: Offsets | int) -> "Hits":
        return cls(start, end, value.astype(np.int64), np.zeros_like(start) + size, np.zeros_like(start) + rank)

    def where(self, chosen: NDArray[Any]) -> "Hits":
        return Hits(*(column[chosen] for column in self))


def gathered(parts: Sequence[Hits]) -> Hits:
    return Hits(*map(np.concatenate, zip(*parts, strict=True)))


def coverage(batch: Batch, terms: Iterable[Term]) -> bytearray:
    """1 for each character of the batch that lies in one of the terms."""
    taken = bytearray(len(batch.text))
    for term in terms:
        taken[term.start : term.end] = b"\1" * (term.end - term.start)
    return taken


def _unvetoed(hits: Hits, length: int, overriding: int) -> Hits:
    """Drops ordinary wordings and the terms that lie wholly inside one."""
    ordinary = hits.value == ORDINARY
    reach = np.zeros(length, dtype=np.int64)
    np.maximum.at(reach, hits.start[ordinary], hits.end[ordinary])
    return hits.where((np.maximum.accumulate(reach)[hits.start] < hits.end) | (hits.value >= overriding))


def longest(hits: Hits, length: int, ambiguous: bool, overriding: int) -> list[tuple[int, int, int]]:
    """The (start, end, concept) of the longest hits that do not overlap, in order.

    A value of `overriding` or more is never vetoed, and wins a tie.
    """
    hits = _unvetoed(hits, length, overriding)
    hits = hits.where(np.lexsort((-hits.end, hits.start, hits.rank, hits.value < overriding, -hits.size)))
    taken = bytearray(length)
    doubted: set[tuple[int, int]] = set()
    chosen = []
    for start, end, value in zip(hits.start.tolist(), hits.end.tolist(), hits.value.tolist(), strict=True):
        if taken.find(1, start, end) >= 0:
            continue
        if value & 1 and not ambiguous:
            doubted.add((start, end))
        elif (start, end) not in doubted:
            taken[start:end] = b"\1" * (end - start)
            chosen.append((start, end, value >> 1))
    return sorted(chosen)
