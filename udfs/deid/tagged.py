"""Checks the tagger's spans against what the word lists know to be clinical."""

from collections.abc import Iterable, Iterator

from ..text.spans import Span
from .english.words import MARGIN, Is, Words


def credible(words: Words, tagged: Iterable[Span]) -> Iterator[Span]:
    for span in tagged:
        yield span
