"""Checks the tagger's Chinese spans against the cues and the character statistics."""

from collections.abc import Iterator

from ...text.batch import HAN
from ...text.spans import Span
from .cues import Cues
from .model import WORD_COHESION, cohesions
from .people import is_spelled_by_sound
from .places import is_generic

_LONGEST = 30
_EDGES = "stop link role relation title label province address_label employer_label"
_LEADS = "locative resides address_label employer_label place city"


def credible(cues: Cues, span: Span) -> Iterator[Span]:
    """A name of the usual shapes is not judged here: the tagger's word adds to the odds of its reading."""
    view = cues.view
    start, end = (
        (span.start, span.end)
        if span.label == "NAME"
        else _trimmed(cues, span.start, min(span.end, span.start + _LONGEST))
    )
    text = view.plain[start:end]
    if (
        len(text) < 2
        or view.batch.classes[start] != HAN
        or view.term_over(start, end)
        or cues.any_in(start, end, "never")
    ):
        return
    left, *inner, right = cohesions(view.batch, start - 1, end + 1)
    if max(left, right) > WORD_COHESION:
        return
    if len(text) > 2 and is_spelled_by_sound(text) if span.label == "NAME" else _is_place(cues, start, end, min(inner)):
        yield Span(start, end, span.label)


def _trimmed(cues: Cues, start: int, end: int) -> tuple[int, int]:
    while start < end and cues.is_at(start, _EDGES):
        start = cues.at(start)[1]
    while start < end and cues.is_at(end - 1, _EDGES):
        end = cues.at(end - 1)[0]
    return start, end


def _is_place(cues: Cues, start: int, end: int, loosest: float) -> bool:
    text = cues.view.plain[start:end]
    suffixed = cues.is_at(end - 1, "facility division")
    stem = text[: max(0, cues.at(end - 1)[0] - start)] if suffixed else text
    if not text.isalpha() or len(stem) < 2 or is_generic(stem):
        return False
    # Characters that all hold together are an everyday word.
    return suffixed or (
        (loosest < WORD_COHESION or len(text) > 2 or is_spelled_by_sound(text))
        and (cues.is_at(start - 1, _LEADS) or cues.any_in(start, end, "place city"))
    )
