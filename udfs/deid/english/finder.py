"""Everything that a word in the Latin alphabet announces."""

from collections.abc import Iterator

import numpy as np

from ...text.spans import Span
from ..ages import great_age_in_words
from ..codes import account_name, count_digits, labelled_code
from ..dates import holiday, month_date
from .addresses import addresses, labelled_places
from .facilities import facilities
from .people import after_roles, after_titles, before_credentials, dotted_initials
from .words import Is, Words

_SPOKEN_DIGITS = 7
_ACCOUNTS = ("username", "userid", "login", "wechat")
# These are verbs too, and "call 911" names nobody.
_DOUBTFUL_PHONE_LABELS = ("call", "text", "contact", "cell", "ph", "extension", "ext", "desk", "mobile")


def announced(words: Words) -> Iterator[Span]:
    """Of two spans with the same extent, the label of the earlier is kept."""
    yield from _dates_and_ages(words)
    yield from _labelled_codes(words)
    yield from _spoken_numbers(words)
    yield from addresses(words)
    yield from facilities(words)
    yield from labelled_places(words)
    yield from after_titles(words)
    yield from after_roles(words)
    yield from before_credentials(words)
    yield from dotted_initials(words)


def sexes(words: Words) -> Iterator[Span]:
    for index in words.where(words.having(Is.SEX | Is.SINGLE)):
        lettered = words.text[index] in ("m", "f") and words.kind[index] & Is.CAPITAL
        if words.kind[index] & Is.SEX or (
            lettered and words.view.before(words.start[index], 6).rstrip(" :/").endswith(("sex", "yo", "y/o", "ender"))
        ):
            yield Span(words.start[index], words.end[index], "SEX")


def _dates_and_ages(words: Words) -> Iterator[Span]:
    view = words.view
    for index in words.where(words.having(Is.MONTH)):
        if not words.following(index) & Is.ORDINARY or words.kind[index] & Is.CAPITAL or words.text[index] != "may":
            yield from month_date(view, words.start[index], words.end[index])
    day = words.having(Is.CLINICAL)
    for index in words.where(words.having(Is.HOLIDAY) & (~day | words.having(Is.CAPITAL | Is.SINGLE, -1))):
        yield from holiday(view, words.end[index])
    for index in words.where(words.having(Is.GREAT_AGE)):
        yield from great_age_in_words(view, words.start[index], words.end[index])


def _labelled_codes(words: Words) -> Iterator[Span]:
    view, numbers = words.view, words.view.numbers
    labels = np.flatnonzero(words.having(Is.ID_LABEL | Is.NUMBER_LABEL | Is.PHONE_LABEL))
    ends = words.ends[labels]
    next_number = np.append(numbers.start, np.iinfo(np.int64).max)[np.searchsorted(numbers.start, ends)]
    for index in labels[(next_number - ends < 24) | ((words.kinds[labels] & Is.ORDINARY) == 0)].tolist():
        kind, word, end = words.kind[index], words.text[index], words.end[index]
        if word in _ACCOUNTS:
            yield from account_name(view, end)
        if kind & Is.PHONE_LABEL:
            least = 7 if word in _DOUBTFUL_PHONE_LABELS[:5] else 4 if word in _DOUBTFUL_PHONE_LABELS else 3
            yield from labelled_code(view, end, least, "PHONE")
        elif kind & Is.ID_LABEL:
            yield from _sure_code(words, index)
        else:
            numbered = (
                "#" in view.plain[end : end + 2]
                or view.plain[end] == ":"
                or word in ("no", "number", "participant", "subject", "code", "pin")
            )
            yield from (span for span in labelled_code(view, end, 3) if _is_long(words, span, numbered))


def _sure_code(words: Words, index: int) -> Iterator[Span]:
    word, end = words.text[index], words.end[index]
    for span in labelled_code(
        words.view, end, 3 if word in ("id", "plate", "sin", "fin", "medicare", "medicaid") else 1
    ):
        # "in bed at 10" and "room air" hold no number of a bed.
        if word not in ("bed", "room", "bay", "chair") or not words.view.plain[end : span.start].strip(" .:#no"):
            yield span


def _is_long(words: Words, span: Span, numbered: bool) -> bool:
    """Whether what follows a word such as "case" or "group" is a code, and not a count, a year or a range."""
    code = words.view.folded[span.start : span.end]
    if code.isdigit():
        return len(code) > 4 or (numbered and len(code) == 4 and not code.startswith(("19", "20")))
    if not code[0].isdigit():
        return len(code) > 4 and "." not in code and not code[-1].islower()
    return code[0] == "0" or (count_digits(code) > 6 and "." not in code) or (numbered and code.isalnum())


def _spoken_numbers(words: Words) -> Iterator[Span]:
    first = last = 0
    for index in (
        *words.where(words.having(Is.NUMERAL) & (words.having(Is.NUMERAL, 1) | words.having(Is.NUMERAL, -1))),
        0,
    ):
        if index == last + 1 and words.gap(index) in (" ", "-", ", "):
            last = index
            continue
        if last - first + 1 >= _SPOKEN_DIGITS:
            yield Span(words.start[first], words.end[last], "PHONE")
        first = last = index
