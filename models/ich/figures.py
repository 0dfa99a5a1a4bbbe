"""Attaches a value to an entity that names a measurement."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from ..reading.cue import Cue, Match
from .passage import Passage, Stance
from .readings import Reading
from .tags import spans_of, touches

# How far after an entity that marks only a name its figure may begin.
_NEAR = 8


class Figure(NamedTuple):
    """`start` and `end` are the entity's, widened to a figure that follows it."""

    match: Match
    start: int
    end: int


def tagged_figures(passage: Passage, field: str, read: Iterable[Reading[Any]], *forms: Cue) -> Iterator[Figure]:
    """The figure of each entity of this field, in the first form that fits, unless the patterns have `read` it."""
    entities = passage.tags.of(field)
    known = touches(spans_of(read) if entities else ())
    for entity in entities:
        if (match := _figure(passage, entity, forms)) and passage.frame(*entity.span()) is Stance.AFFIRMED:
            figure = Figure(match, entity.start(), max(entity.end(), match.end()))
            if not known(*match.span()):
                yield figure


def _figure(passage: Passage, entity: Match, forms: Iterable[Cue]) -> Match | None:
    """The search runs on past the entity, which may have left out the unit or cut the figure short."""
    start, end = entity.span()
    last = max(passage.clause(end - 1)[1], end)
    matches = [match for form in forms if (match := form.search(passage.text, start, last))]
    return next((match for limit in (end, end + _NEAR) for match in matches if match.start() < limit), None)
