"""Finds the identifiers in a batch of notes, and says what replaces each."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from ...schemas.vocabulary import OLDEST_AGE
from ..text.batch import Batch
from ..text.options import TextOptions
from ..text.spans import Known, Note, Span, Term
from . import ages
from .chinese import finder as chinese
from .chinese.cues import Cues
from .codes import shaped_codes
from .dates import birth_years, numeric_dates, with_weekday
from .english import finder as english
from .english.proper import proper_names
from .english.words import Words
from .known import Recurrences
from .site import TermList
from .surrogates import Surrogates
from .tagged import credible
from .view import View

_LONGEST_NAME = 60


class Scrubber:
    def __init__(self, options: TextOptions) -> None:
        self._options = options
        self._allowed, self._denied = TermList(options.allow), TermList(options.deny)

    def find(self, batch: Batch, notes: Sequence[Note], tagged: Sequence[Span], terms: Sequence[Term]) -> list[Span]:
        """Identifiers in batch offsets, sorted and not overlapping. `terms` must be sorted."""
        words = Words(View(batch, terms))
        recurrences = Recurrences(words)
        allowed = _merged(Span(start, end, "") for start, end in self._allowed.find(batch))
        found = _outside(
            [with_weekday(words.view, span) for span in (*self._by_rule(words), *credible(words, tagged))], allowed
        )
        firm = [Span(start, end, "ID") for start, end in self._denied.find(batch)]
        parts: list[Span] = []
        names = _names_by_note(batch, found)
        for index, note in enumerate(notes):
            for span, whole in recurrences.find(index, note.known):
                (firm if whole else parts).append(span)
            parts += birth_years(words.view, index, note.known)
            found += _outside([span for span, _ in recurrences.find(index, names[index])], allowed)
        return _merged([*firm, *_outside(parts, allowed), *found])

    def _by_rule(self, words: Words) -> Iterator[Span]:
        view, strip = words.view, self._options.strip_age_sex
        youngest = 0 if strip else OLDEST_AGE
        yield from numeric_dates(view)
        yield from ages.ages_in_digits(view, youngest)
        yield from english.announced(words)
        if view.has_chinese:
            yield from chinese.announced(Cues(view))
            yield from ages.chinese_ages(view, youngest)
        yield from shaped_codes(view)
        yield from proper_names(words)
        if strip:
            yield from english.sexes(words)
            yield from ages.chinese_sexes(view)

    def replacements(self, note: Note, spans: Sequence[Span]) -> list[str]:
        """What stands in for each span, given in the note's own offsets."""
        surrogates = Surrogates(note, spans) if self._options.mode == "surrogate" and spans else None
        return [(surrogates and surrogates.of(span)) or self._mask(span.label) for span in spans]

    def _mask(self, label: str) -> str:
        return f"{OLDEST_AGE}+" if label == "AGE" and not self._options.strip_age_sex else f"[{label}]"


def _names_by_note(batch: Batch, found: Sequence[Span]) -> dict[int, dict[Known, None]]:
    """What was found once, to be looked for in the rest of its note."""
    named = [
        span
        for span in found
        if span.label in ("NAME", "LOCATION", "ORGANIZATION", "ID") and span.end - span.start <= _LONGEST_NAME
    ]
    names: dict[int, dict[Known, None]] = defaultdict(dict)
    for note, (start, end, label) in zip(batch.note_of([span.start for span in named]).tolist(), named, strict=True):
        names[note][Known(label, batch.folded[start:end])] = None
    return names


def _outside(spans: list[Span], allowed: Sequence[Span]) -> list[Span]:
    """An allowed term saves only what lies wholly inside it: "Mayo" does not save "Ann Mayo"."""
    if not allowed:
        return spans
    return [
        span
        for span in spans
        if (index := bisect_left(allowed, (span.start + 1,))) == 0 or allowed[index - 1].end < span.end
    ]


def _merged(spans: Iterable[Span]) -> list[Span]:
    """Spans that overlap become one, with the label of the longest, or of the first given if several are as long."""
    merged: list[Span] = []
    longest = 0
    for span in sorted(spans, key=lambda span: span.start):
        size = span.end - span.start
        if merged and (span.start < merged[-1].end or span[::2] == merged[-1][1:]):
            start, end, label = merged[-1]
            merged[-1] = Span(start, max(end, span.end), span.label if size > longest else label)
            longest = max(longest, size)
        else:
            merged.append(span)
            longest = size
    return merged
