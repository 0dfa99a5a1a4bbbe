"""Checks the tagger's spans in the Latin alphabet against the word lists, which know more terms than it does."""

from collections.abc import Iterator

from ...text.spans import Span
from ..codes import is_measured
from .eponyms import is_eponym, is_product
from .facilities import follows_move
from .names import NEVER, is_initial, is_unlisted
from .words import Is, Words

_NO_PLACE = Is.FUNCTION | Is.GENERIC | Is.FACILITY | Is.REGION | Is.ROLE | Is.TITLE | Is.CREDENTIAL | Is.MONTH | Is.HEAD


def credible(words: Words, span: Span) -> Iterator[Span]:
    """The part of a span that can be what the tagger says it is."""
    inside = words.between(span.start, span.end)
    telling = [
        index for index in inside if (_tells_of_person if span.label == "NAME" else _tells_of_place)(words, index)
    ]
    if not telling:
        return
    first, last = telling[0], telling[-1]
    while first - 1 in inside and _goes_with(words, first - 1, span.label):
        first -= 1
    while last + 1 in inside and _goes_with(words, last + 1, span.label):
        last += 1
    start, end = words.start[first], words.end[last]
    if words.view.is_term(start, end) or is_eponym(words, telling[0]) or is_product(words, first, last):
        return
    if span.label == "LOCATION":
        start, end = _with_numbers(words, span, start, end)
    yield Span(start, end, span.label)


def _is_plain_word(words: Words, index: int) -> bool:
    kind = words.kind[index]
    return not kind & (Is.SINGLE | Is.GLUED) and (kind & Is.CAPITAL != 0 or not words.amid_chinese(index, index))


def _tells_of_person(words: Words, index: int) -> bool:
    kind, word = words.kind[index], words.text[index]
    if (
        not _is_plain_word(words, index)
        or kind & (NEVER | Is.CREDENTIAL | Is.GENERIC)
        or words.text[index - 1] in ("a", "an")
    ):
        return False
    if not words.is_title_case(index):
        if kind & Is.MEANINGFUL:
            return bool(kind & Is.COMMON_NAME and kind & Is.CAPITAL and not kind & (Is.CLINICAL | Is.KEPT | Is.EPONYM))
        return len(word) > 2 if kind & Is.NAME else len(word) > 5 and is_unlisted(words, index)
    if kind & Is.KEPT and not kind & (Is.GIVEN | Is.EPONYM):
        return bool(kind & Is.NAME and words.following(index) & Is.PERSON_VERB)
    if kind & (Is.KEPT | Is.CLINICAL) or (kind & Is.ORDINARY and words.opens_sentence(index)):
        listed = kind & Is.COMMON_NAME or (kind & Is.NAME and not kind & (Is.KEPT | Is.CLINICAL))
        return bool(listed) and words.mark_after(index) not in ":-"
    return len(word) > 2 and (bool(kind & (Is.NAME | Is.ORDINARY)) or is_unlisted(words, index))


def _tells_of_place(words: Words, index: int) -> bool:
    kind = words.kind[index]
    if not _is_plain_word(words, index) or kind & (_NO_PLACE | Is.KEPT | Is.CLINICAL) or len(words.text[index]) < 3:
        return False
    if words.is_title_case(index):
        return is_unlisted(words, index) or (bool(kind & Is.MEANINGFUL) and not words.opens_sentence(index))
    if is_unlisted(words, index):
        return len(words.text[index]) > 4 or bool(kind & Is.TOWN)
    # With no capitals to go by, an everyday word names a place only shortly after "works at" or "sent to".
    return any(follows_move(words, index - back) and words.previous(index) for back in (1, 2))


def _goes_with(words: Words, index: int, label: str) -> bool:
    kind = words.kind[index]
    if label == "NAME":
        return is_initial(words, index) or (words.is_title_case(index) and bool(kind & Is.NAME) and not kind & NEVER)
    if kind & (Is.FUNCTION | Is.REGION | Is.GLUED | Is.SINGLE | Is.ID_LABEL):
        return False
    return bool(kind & (Is.CAPITAL | Is.FACILITY_WORD | Is.STREET))


def _with_numbers(words: Words, span: Span, start: int, end: int) -> tuple[int, int]:
    """The house number and postcode that the tagger marked with a street."""
    text = words.view.plain
    if text[span.start : start].replace(" ", "").replace(",", "").isdigit() and text[span.start - 1] not in "./:-":
        start = span.start
    if text[end : span.end].replace(" ", "").replace(",", "").isdigit() and not is_measured(words.view, span.end):
        end = span.end
    return start, end
