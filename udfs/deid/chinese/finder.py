"""Everything that a Chinese word announces."""

from collections.abc import Iterator, Sequence

from ...text.spans import Span
from ..codes import account_name, labelled_code
from ..dates import chinese_dates
from ..patterns import numbers as patterns
from ..view import View
from .cues import Cues
from .people import people
from .places import PlaceFinder

# The class of a label, the fewest digits that its code may have, and what the code is.
_LABELS = (
    ("short_id_label", 1, "ID"),
    ("phone_label", 3, "PHONE"),
    ("postcode_label", 3, "LOCATION"),
    ("id_label", 4, "ID"),
)


def announced(cues: Cues, tagged_names: Sequence[Span]) -> Iterator[Span]:
    view = cues.view
    yield from chinese_dates(view)
    yield from (Span(start, end, "DATE") for start, end in cues.spans("holiday"))
    for classes, least_digits, label in _LABELS:
        for start, end in cues.spans(classes):
            yield from labelled_code(view, end, least_digits, label)
            if view.plain.startswith(("微信", "抖音"), start):
                yield from account_name(view, end)
    yield from _beds(cues)
    yield from _shaped(view)
    yield from PlaceFinder(cues).spans()
    yield from people(cues, tagged_names)


def _beds(cues: Cues) -> Iterator[Span]:
    view = cues.view
    for start, end in cues.spans("department"):
        found = patterns.BED.search(window := view.before(start, 12)) if view.plain[start:end] == "床" else None
        if found:
            at = start - len(window)
            yield Span(at + found.start("code"), at + found.end("code"), "ID")


def _shaped(view: View) -> Iterator[Span]:
    for pattern, text, label in (
        (patterns.SPOKEN_DIGITS, view.plain, "PHONE"),
        (patterns.DOCUMENT_NUMBER, view.plain, "ID"),
        (patterns.PLATE, view.folded, "ID"),
    ):
        yield from (Span(*found.span(), label) for found in pattern.finditer(text))
