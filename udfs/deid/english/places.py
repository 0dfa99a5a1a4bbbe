"""Hospitals, employers and addresses in the Latin alphabet."""

from collections.abc import Iterator

from ...text.spans import Span
from ..codes import is_measured
from ..patterns import Match
from ..patterns import english as patterns
from ..view import View
from .people import is_unlisted, name_span
from .words import Is, Words, vocabulary

_LONGEST = 6
_ABBREVIATED = ("st", "mt", "ft", "med", "univ")
_NO_NAME = Is.GENERIC | Is.FACILITY | Is.FUNCTION | Is.SINGLE | Is.ROLE | Is.GLUED
# Facility words that end many a phrase which names nothing: "Wound Care", "Vitals General".
_SURE_FACILITIES = (
    "hospital",
    "infirmary",
    "clinic",
    "center",
    "centre",
    "institute",
    "hospice",
    "university",
    "college",
)
_LARGEST_ADDRESS = 12


def _in_run(words: Words, index: int, shouted: int) -> bool:
    kind = words.kind[index]
    if (
        not kind & Is.CAPITAL
        or kind & (Is.FUNCTION | Is.ID_LABEL | Is.MONTH)
        or (kind & Is.TITLE and len(words.text[index]) < 4)
    ):
        return False
    if shouted:
        return not kind & (Is.PERSON_VERB | Is.MOVED | Is.AUTHORING | Is.ROLE | Is.GLUED) or bool(
            kind & Is.FACILITY_WORD
        )
    return not (kind & Is.ROLE and not kind & Is.FACILITY_WORD) and not kind & (Is.MOVED | Is.AUTHORING | Is.GLUED)


def _runs_on(words: Words, index: int) -> bool:
    gap = words.gap(index)
    return gap in (" ", "-", " & ", "' ") or (gap in (". ", ".") and words.text[index - 1] in _ABBREVIATED)


def proper_run(words: Words, index: int) -> tuple[int, int]:
    """The first and last of the capitalised words around one."""
    shouted = words.kind[index] & Is.SHOUTED
    first = last = index
    while index - first < _LONGEST and _runs_on(words, first):
        step = 2 if words.gap(first - 1) == "'" and words.text[first - 1] == "s" else 1
        if not _in_run(words, first - step, shouted):
            break
        first -= step
    while last - index < _LONGEST:
        if words.gap(last + 1) == "'" and words.text[last + 1] == "s":
            last += 1
        elif _runs_on(words, last + 1) and _in_run(words, last + 1, shouted) and words.mark_after(last + 1) != ":":
            last += 1
        else:
            break
    return first, last


def facilities(words: Words) -> Iterator[Span]:
    having = words.having
    named = (
        having(Is.CAPITAL, -1)
        | having(Is.SINGLE, -1)
        | ~having(Is.ORDINARY, -1)
        | having(Is.FACILITY_WORD | Is.FACILITY, -1)
    )
    done = 0
    for index in words.where(having(Is.FACILITY) & (named | having(Is.CAPITAL))):
        if words.start[index] < done:
            continue
        first, last = _facility_run(words, index)
        if first < last and _is_named(words, first, index, last):
            span = name_span(words, first, last, "ORGANIZATION")
            done = span.end
            yield span._replace(end=words.end[last])


def _facility_run(words: Words, index: int) -> tuple[int, int]:
    kind = words.kind[index]
    first, last = proper_run(words, index)
    if not kind & Is.CAPITAL:
        last = index
        while last - index < 2 and words.following(last) & Is.FACILITY and words.text[last + 1] in _SURE_FACILITIES:
            last += 1
        if words.text[last] in _SURE_FACILITIES:
            while index - first < 3 and _is_lower_case_name(words, first):
                first -= 2 if words.text[first - 1] == "s" else 1
        return first, last
    if kind & Is.SHOUTED:
        last = max(part for part in range(index, last + 1) if words.kind[part] & Is.FACILITY)
    after = last + 2 + (words.text[last + 2] == "the")
    spaced = all(words.gap(part) == " " for part in range(last + 1, after + 1))
    if (
        spaced
        and words.text[last + 1] in ("of", "for")
        and words.text[last] in _SURE_FACILITIES
        and _in_run(words, after, 0)
    ):
        last = proper_run(words, after)[1]
    if (
        words.text[first - 1] == "and"
        and words.gap(first) == words.gap(first - 1) == " "
        and words.kind[first] & Is.FACILITY_WORD
    ):
        first -= 2 * bool(words.kind[first - 2] & Is.CAPITAL and is_unlisted(words, first - 2))
    return first, last


def _is_lower_case_name(words: Words, first: int) -> bool:
    """Whether the word before `first` is part of "st mary's hospital"."""
    before = first - 2 if words.text[first - 1] == "s" and words.gap(first - 1) == "'" else first - 1
    kind = words.kind[before]
    telling = kind & (Is.NAME | Is.TOWN | Is.INSTITUTION) and not kind & Is.MEANINGFUL
    return _runs_on(words, first) and bool(
        telling or words.text[before] in ("st", "saint", "mercy", "memorial", "mount", "mayo")
    )


def _is_named(words: Words, first: int, index: int, last: int) -> bool:
    kinds = [(part, words.kind[part]) for part in range(first, last + 1)]
    sure = any(words.text[part] in _SURE_FACILITIES for part, _ in kinds)
    titled = words.kind[index] & Is.CASE == Is.CAPITAL
    if words.kind[last] & Is.HEAD and not words.kind[last] & Is.FACILITY:
        return False
    for part, kind in kinds:
        if kind & Is.INSTITUTION or (
            not kind & _NO_NAME and is_unlisted(words, part) and (sure or titled or kind & (Is.NAME | Is.TOWN))
        ):
            return True
        if kind & Is.FACILITY_WORD and part < last and (sure or (titled and not words.kind[last] & Is.GENERIC)):
            if kind & Is.CAPITAL or not kind & Is.CLINICAL:
                return not (words.kind[first] & Is.GENERIC or words.kind[last] & Is.GENERIC)
        if kind & _NO_NAME or not kind & Is.CAPITAL or (part > index and words.text[index + 1] not in ("of", "for")):
            continue
        everyday = kind & (Is.CLINICAL | Is.KEPT) and not kind & Is.COMMON_NAME
        if not everyday and (sure or (titled and not words.opens_sentence(first))) and kind & Is.MEANINGFUL:
            return True
    return False


def addresses(words: Words) -> Iterator[Span]:
    having, view = words.having, words.view
    numbered = view.batch.plain_points.take(words.ends + 1, mode="clip") - ord("0") < 10
    foreign = numbered & having(Is.CAPITAL) & ~having(Is.MEANINGFUL | Is.SHOUTED)
    marked = having(Is.STREET | Is.DWELLING) | (
        having(Is.STREET_SHORT | Is.STREET_BEFORE | Is.DISTRICT) & having(Is.CAPITAL)
    )
    marked |= having(Is.STREET_SHORT) & ~having(Is.CLINICAL)
    done = 0
    for index in words.where(marked | foreign | (having(Is.STATE) & having(Is.SHOUTED) & numbered)):
        if words.start[index] >= done and (span := _address_at(words, index)):
            for piece in (span, *with_address(view, span)):
                done = piece.end
                yield piece


def _address_at(words: Words, index: int) -> Span | None:
    view, kind, start, end = words.view, words.kind[index], words.start[index], words.end[index]
    if kind & (Is.STREET | Is.STREET_SHORT) and not kind & Is.GLUED:
        house = patterns.HOUSE.search(view.cased_before(start, 70))
        if house and _is_street_name(house["street"], kind):
            return Span(start - len(house[0]), end, "LOCATION")
    if kind & (Is.STREET | Is.DISTRICT) and kind & Is.CAPITAL:
        first = proper_run(words, index)[0]
        if (
            first < index
            and (not kind & Is.SHOUTED or is_unlisted(words, index - 1))
            and not words.kind[index - 1] & Is.REGION
        ):
            return Span(words.start[first], end, "LOCATION")
    if kind & Is.DWELLING and (number := patterns.DWELLING_NUMBER.match(view.folded, end)):
        boxed = words.text[index] == "box" and view.before(start, 6).replace(".", "").endswith("po ")
        if (boxed or kind & Is.CAPITAL) and not is_measured(view, number.end()):
            return Span(_street_before(words, index), number.end(), "LOCATION")
    if kind & Is.STATE and kind & Is.SHOUTED:
        piece = patterns.ADDRESS_PIECE.match(view.folded, end)
        if (
            piece
            and len(piece["postcode"] or "") >= 5
            and words.previous(index) | words.kind[index - 1] * (words.gap(index) == ", ") & Is.CAPITAL
            and not is_measured(view, piece.end())
        ):
            return (
                Span(words.start[proper_run(words, index - 1)[0]], piece.end(), "LOCATION")
                if words.kind[index - 1] & Is.CAPITAL
                else None
            )
    street = patterns.STREET_NAME_AND_NUMBER.match(view.folded, end) if kind & Is.STREET_BEFORE else None
    if (
        street
        and (street["number"] or not kind & Is.MEANINGFUL or words.text[index] in ("rue", "plaza"))
        and not kind & Is.SHOUTED
    ):
        return Span(_number_before(view, start), street.end(), "LOCATION")
    number = patterns.DWELLING_NUMBER.match(view.folded, end)
    if number and not kind & Is.MEANINGFUL and patterns.FOREIGN_STREET.search(words.text[index]):
        return Span(_number_before(view, start), number.end(), "LOCATION")
    return None


def _is_street_name(name: str, street: int) -> bool:
    kinds = [vocabulary().get(word.lower().rstrip("."), 0) for word in name.split()]
    if any(kind & Is.FUNCTION for kind in kinds):
        return False
    capitalised = all(not word[0].islower() for word in name.split())
    if street & Is.STREET or (capitalised and street & Is.CASE == Is.CAPITAL and not street & Is.TITLE):
        return True
    return (
        not any(kind & (Is.CLINICAL | Is.KEPT) and not kind & (Is.FACILITY_WORD | Is.GENERIC) for kind in kinds)
        and len(name) > 3
        and name.split()[0].lower() not in ("am", "pm")
    )


def _number_before(view: View, start: int) -> int:
    number = patterns.NUMBER_BEFORE.search(view.cased_before(start, 16))
    return start - len(number[0]) if number else start


def _street_before(words: Words, flat: int) -> int:
    """Where the street starts in "12 Kaarikatu 32 Apt. 5", whatever its language."""
    first = flat
    while (
        flat - first < 5
        and not words.gap(first).strip(" ,.0123456789")
        and not words.kind[first - 1] & (Is.FUNCTION | Is.CLINICAL)
    ):
        first -= 1
    return _number_before(words.view, words.start[first])


def with_address(view: View, place: Span) -> Iterator[Span]:
    """The flat, town and postcode that follow a street or a town. A state is left."""
    at = start = place.end
    for _ in range(_LARGEST_ADDRESS):
        piece = patterns.ADDRESS_PIECE.match(view.folded, at)
        if not piece or not piece["gap"] or not _belongs(view, piece):
            return
        at = piece.end()
        if piece["word"] and vocabulary().get(piece["word"].lower(), 0) & (Is.REGION | Is.STATE):
            start = 0
        else:
            yield Span(start or piece.end("gap"), at, "LOCATION")
            start = at


def _belongs(view: View, piece: Match) -> bool:
    gap, word = piece["gap"], piece["word"]
    if not word:
        year = len(piece["postcode"] or "") == 4 and piece["postcode"].startswith(("19", "20"))
        return not year and not is_measured(view, piece.end())
    kind = vocabulary().get(word.lower(), 0)
    if kind & Is.STATE and word.isupper():
        return "," in gap or not kind & Is.FUNCTION
    if (
        word[0].islower()
        or kind & (Is.FUNCTION | Is.TITLE | Is.ROLE | Is.ID_LABEL | Is.PHONE_LABEL | Is.MONTH)
        or gap.strip(" ") == "."
    ):
        return False
    if "\n" in gap or word.isupper():
        return not kind & Is.MEANINGFUL or bool(kind & Is.REGION) or (bool(kind & Is.FACILITY_WORD) and "," in gap)
    return (
        not kind & (Is.CLINICAL | Is.KEPT)
        or bool(kind & (Is.FACILITY_WORD | Is.COMMON_NAME | Is.DISTRICT | Is.STREET_SHORT))
        or word in ("Upper", "Lower")
    )


def labelled_places(words: Words) -> Iterator[Span]:
    view = words.view
    for index in words.where(words.having(Is.ADDRESS_LABEL | Is.EMPLOYER_LABEL)):
        end, address = words.end[index], words.kind[index] & Is.ADDRESS_LABEL
        if words.text[index].startswith(("zip", "post")):
            if found := patterns.POSTCODE.match(view.plain, end):
                yield Span(*found.span("value"), "LOCATION")
        elif (found := patterns.FIELD.match(view.folded, end)) and words.text[index - 1] not in (
            "email",
            "mail",
            "ip",
            "web",
        ):
            value = found["value"].rstrip(" .,\r")
            head = words.kind[index + 1]
            if (
                value[:1].isdigit()
                and address
                or (head & Is.CAPITAL and not head & (Is.FUNCTION | Is.GENERIC | Is.CLINICAL | Is.REGION))
            ):
                yield Span(
                    found.start("value"), found.start("value") + len(value), "LOCATION" if address else "ORGANIZATION"
                )
