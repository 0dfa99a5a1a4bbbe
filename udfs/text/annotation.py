"""What the text pass found in one note, and the way between offsets in the input and in the published text."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from .spans import Entity, Mention, Span


class OffsetMap:
    """Carries offsets across replaced stretches, given as (start, end, new start, new end) in order."""

    def __init__(self, stretches: Sequence[tuple[int, int, int, int]]) -> None:
        self._stretches = stretches
        self._starts = [stretch[0] for stretch in stretches]

    def inverse(self) -> "OffsetMap":
        return OffsetMap([(new_start, new_end, start, end) for start, end, new_start, new_end in self._stretches])

    def span(self, start: int, end: int) -> tuple[int, int]:
        """A span that begins or ends inside a replaced stretch grows to cover it."""
        return self._carry(start, 2), self._carry(end, 3)

    def _carry(self, offset: int, edge: int) -> int:
        index = bisect_right(self._starts, offset - 1)
        if index == 0:
            return offset
        stretch = self._stretches[index - 1]
        return stretch[edge] if offset < stretch[1] else offset + stretch[3] - stretch[1]


@dataclass(frozen=True, slots=True)
class Annotation:
    """`text` is de-identified. Offsets index the input text until `published` moves them."""

    lang: str
    text: str
    phi: Sequence[Span]
    sections: Sequence[Span]
    sentences: Sequence[tuple[int, int]]
    mentions: Sequence[Mention]
    age: int | None
    sex: str | None
    offsets: OffsetMap
    entities: Sequence[Entity] = ()

    def published(self) -> "Annotation":
        """The same findings with offsets into `text`. Its `offsets` lead back to the input."""
        if not self.phi:
            return self
        move = self.offsets.span
        return Annotation(
            self.lang,
            self.text,
            [Span(*move(start, end), label) for start, end, label in self.phi],
            [Span(*move(start, end), label) for start, end, label in self.sections],
            [move(start, end) for start, end in self.sentences],
            [Mention(*move(mention.start, mention.end), *mention[2:]) for mention in self.mentions],
            self.age,
            self.sex,
            self.offsets.inverse(),
            [Entity(*move(start, end), label, assertion) for start, end, label, assertion in self.entities],
        )

    def as_json(self) -> dict[str, Any]:
        """The fields of an `annotate` line."""
        return {
            "lang": self.lang,
            "text": self.text,
            "phi": [span._asdict() for span in self.phi],
            "sections": [span._asdict() for span in self.sections],
            "mentions": [mention._asdict() for mention in self.mentions],
            "entities": [entity._asdict() for entity in self.entities],
        }
