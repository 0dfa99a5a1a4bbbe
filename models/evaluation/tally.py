"""Counts what is right and wrong in one note."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from .gold import Gold
from .labels import IDENTIFIERS
from .matching import Item, overlapping, pair

ALL = "all"
ASSERTION, CONCEPTS = "assertion", "concepts"
EXACT, OVERLAP, TOKEN = "exact", "overlap", "token"
RIGHT, FOUND, GOLD = range(3)

_TOKEN = re.compile(r"[^\W_\u3400-\u9fff\U00020000-\U0003ffff]+|[^\W_]")
_CONTEXT = 40


class Row(NamedTuple):
    task: str
    label: str
    match: str


class Error(NamedTuple):
    """`kind` is missed, spurious, boundary, label, leak or wrong. `text` and `context` quote the note."""

    id: str
    task: str
    kind: str
    start: int
    end: int
    expected: str | None
    found: str | None
    text: str
    context: str


class Tally:
    """Found spans are given sorted by start."""

    def __init__(self, note: Gold) -> None:
        self.counts: Counter[tuple[Row, int]] = Counter()
        self.errors: list[Error] = []
        self._note = note

    def spans(self, task: str, gold: Sequence[Item], found: Sequence[Item]) -> None:
        """Each class is paired on its own, and `all` is paired blind to the class."""
        for match in (EXACT, OVERLAP):
            for column, items in ((GOLD, gold), (FOUND, found)):
                self.counts.update((Row(task, item.label, match), column) for item in items)
                self.counts[Row(task, ALL, match), column] += len(items)
            right = pair(gold, found, exactly=match == EXACT, by_label=True)
            self.counts.update((Row(task, gold[index].label, match), RIGHT) for index in right)
            self.counts[Row(task, ALL, match), RIGHT] += len(pair(gold, found, exactly=match == EXACT, by_label=False))
        self._span_errors(task, gold, found)

    def _span_errors(self, task: str, gold: Sequence[Item], found: Sequence[Item]) -> None:
        pairs = pair(gold, found, exactly=False, by_label=False)
        for index, item in enumerate(gold):
            if index not in pairs:
                self._error(task, "missed", item, item.label, None)
            elif (other := found[pairs[index]]).label != item.label:
                self._error(task, "label", item, item.label, other.label)
            elif other[:2] != item[:2]:
                self._error(task, "boundary", item, self._quote(item), self._quote(other))
        for index in sorted(set(range(len(found))) - set(pairs.values())):
            self._error(task, "spurious", found[index], None, found[index].label)

    def tokens(self, gold: Sequence[Item], found: Sequence[Item]) -> None:
        """A token of an identifier is caught only when all of its gold part is masked, under any label."""
        tokens = [Item(*match.span(), "") for match in _TOKEN.finditer(self._note.text)]
        masked = {offset for item in found for offset in range(item.start, item.end)}
        owners = {token: gold[index] for index, token in overlapping(gold, tokens)}
        for index, owner in owners.items():
            part = Item(max(tokens[index].start, owner.start), min(tokens[index].end, owner.end), owner.label)
            is_caught = masked.issuperset(range(part.start, part.end))
            for label in (ALL, owner.label):
                self.counts[Row(IDENTIFIERS, label, TOKEN), GOLD] += 1
                self.counts[Row(IDENTIFIERS, label, TOKEN), RIGHT] += is_caught
            self.counts[Row(IDENTIFIERS, ALL, TOKEN), FOUND] += is_caught
            if not is_caught:
                self._error(IDENTIFIERS, "leak", part, owner.label, None)
        extra = {token for _, token in overlapping(found, tokens)} - owners.keys()
        self.counts[Row(IDENTIFIERS, ALL, TOKEN), FOUND] += len(extra)

    def attributes(self, gold: Sequence[Item], found: Sequence[Item]) -> None:
        """Assertions and concepts are judged on the findings that were found, so a miss is not counted twice."""
        for match in (EXACT, OVERLAP):
            for one, other in pair(gold, found, exactly=match == EXACT, by_label=False).items():
                self._assertion(gold[one], found[other], match)
                self._concept(gold[one], found[other], match)

    def _assertion(self, gold: Item, found: Item, match: str) -> None:
        if gold.assertion is None or found.assertion is None:
            return
        is_right = gold.assertion == found.assertion
        for column, label, count in (
            (GOLD, gold.assertion, 1),
            (FOUND, found.assertion, 1),
            (RIGHT, gold.assertion, is_right),
        ):
            self.counts[Row(ASSERTION, label, match), column] += count
            self.counts[Row(ASSERTION, ALL, match), column] += count
        if match == OVERLAP and not is_right:
            self._error(ASSERTION, "wrong", gold, gold.assertion, found.assertion)

    def _concept(self, gold: Item, found: Item, match: str) -> None:
        if not gold.meanings:
            return
        is_right = not gold.meanings.isdisjoint(found.meanings)
        for column, count in ((GOLD, 1), (FOUND, bool(found.meanings)), (RIGHT, is_right)):
            self.counts[Row(CONCEPTS, ALL, match), column] += count
        if match == OVERLAP and not is_right:
            self._error(
                CONCEPTS, "wrong", gold, min(gold.meanings, key=len), " | ".join(sorted(found.meanings)) or None
            )

    def _quote(self, item: Item) -> str:
        return self._note.text[item.start : item.end]

    def _error(self, task: str, kind: str, item: Item, expected: str | None, found: str | None) -> None:
        context = self._note.text[max(0, item.start - _CONTEXT) : item.end + _CONTEXT]
        self.errors.append(
            Error(self._note.id, task, kind, item.start, item.end, expected, found, self._quote(item), context)
        )
