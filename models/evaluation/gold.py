"""A site's annotated notes."""

from typing import NamedTuple

from .labels import Class


class GoldSpan(NamedTuple):
    """`meaning` is a code or a concept's name."""

    start: int
    end: int
    label: Class
    assertion: str | None = None
    meaning: str | None = None


class Gold(NamedTuple):
    """`unmapped` holds each use of a label or an assertion that maps to none of ours. `group` is its patient."""

    id: str
    text: str
    spans: tuple[GoldSpan, ...]
    unmapped: tuple[str, ...] = ()
    group: str | None = None
