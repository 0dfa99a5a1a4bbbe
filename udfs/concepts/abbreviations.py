"""Follows an abbreviation that a note defines for itself, as in "acute liver failure (ALF)"."""

import re
from collections.abc import Iterator, Sequence

from ..text.batch import Batch
from ..text.spans import Term
from .hits import coverage

_DEFINITION = re.compile(r" ?\(([A-Z][A-Za-z0-9]{0,5}[A-Z])s?[);,]")
_ABBREVIATION = re.compile(r"(?<![A-Za-z0-9])([A-Z][A-Za-z0-9]{0,5}[A-Z])s?(?![A-Za-z0-9])")


def _abbreviates(letters: str, term: str) -> bool:
    """Its letters come in the term in order, from the term's first letter on."""
    remaining = iter(term)
    return letters[0] == term[0] and all(letter in remaining for letter in letters)


def _uses(batch: Batch, terms: Sequence[Term]) -> Iterator[Term]:
    """Each later use of an abbreviation, as the term that it stands for. The bracket that defines it is one use."""
    text = batch.folded
    meanings: dict[int, dict[str, Term]] = {}
    for term in terms:
        definition = _DEFINITION.match(text, term.end)
        if definition and _abbreviates(definition[1].lower(), batch.plain[term.start : term.end]):
            meanings.setdefault(int(batch.note_of([term.start])[0]), {}).setdefault(definition[1], term)
    for note, defined in meanings.items():
        first = next(iter(defined.values())).end
        for use in _ABBREVIATION.finditer(text, first, int(batch.ends[note])):
            if (term := defined.get(use[1])) and use.start() >= term.end:
                yield term._replace(start=use.start(), end=use.end())


def with_abbreviations(batch: Batch, terms: Sequence[Term]) -> list[Term]:
    """The note's own meaning replaces the lexicon's, except inside a longer term."""
    uses = {use[:2]: use for use in _uses(batch, terms)}
    if not uses:
        return list(terms)
    others = [term for term in terms if term[:2] not in uses]
    taken = coverage(batch, others)
    return others + [use for use in uses.values() if taken.find(1, use.start, use.end) < 0]
