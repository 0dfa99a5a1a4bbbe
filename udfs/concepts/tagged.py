"""Chooses and trims the tagger's spans before they join the dictionary's matches."""

import re
from collections.abc import Iterator, Sequence

from ..text.batch import Batch
from ..text.spans import Span, Term
from .entries import word_list
from .hits import coverage
from .word_forms import CONJUNCTIONS, DETERMINERS, LINKS, ORDERED

_SMALL_WORD = "|".join(sorted(CONJUNCTIONS | DETERMINERS | LINKS | ORDERED | {"any", "denies", "denied"}))
_NOT_FOUND = "未(?:见|及|[闻触扪]及)"
# A cue inside a span would be hidden from the step that reads assertions.
_OPENING = re.compile(rf"(?:[\W_]|(?:{_SMALL_WORD})(?![\w-])|否认|不伴|没有|{_NOT_FOUND}|无(?![力尿汗菌痛脉])|明显)*+")
_RESULTS = ("阴性", "阳性")
_NORMAL = re.compile(f"(?:无|{_NOT_FOUND}|(?<!不)正常)$")
_LONGEST_NORMAL = 3
_NEUTRAL = re.compile(f"(?:(?:{'|'.join(sorted(word_list('neutral.txt'), key=len, reverse=True))}) *+)++")


def is_problem(kind: str) -> bool:
    return kind not in ("treatment", "test")


def says_nothing(text: str, label: str) -> bool:
    """Whether a span with no concept is a piece of a word, or a problem that only names a part of the body."""
    return len(text) == 1 or (is_problem(label) and _NEUTRAL.fullmatch(text.lower()) is not None)


def _trimmed(text: str, spans: Sequence[Span]) -> Iterator[Span]:
    """Drops the cues around a span, and the spans that only say that an organ is normal."""
    for start, end, label in spans:
        opening = _OPENING.match(text, start, end)
        start = opening.end() if opening else start
        end -= 2 * text.endswith(_RESULTS, start, end)
        if start < end and not _NORMAL.search(text, max(start, end - _LONGEST_NORMAL), end):
            yield Span(start, end, label)


def unmatched(batch: Batch, matched: Sequence[Term], tagged: Sequence[Span]) -> list[Span]:
    """Spans that touch no match, and problems that only hold a test or a treatment, as "raised creatinine" does."""
    taken = coverage(batch, matched)
    problems = coverage(batch, (term for term in matched if is_problem(term.kind)))

    def is_new(span: Span) -> bool:
        start, end, label = span
        return taken.find(1, start, end) < 0 or (is_problem(label) and taken.find(0, start, end) >= 0)

    apart = [span for span in tagged if problems.find(1, span.start, span.end) < 0]
    return list(filter(is_new, _trimmed(batch.plain, apart)))
