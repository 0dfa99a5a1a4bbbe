"""Proper names that no title or label announces. The word lists and the nearest words decide."""

from collections.abc import Iterator

from ...text.spans import Span
from ..patterns import english as patterns
from .people import first_word, is_eponym, is_unlisted, last_word, name_span
from .places import proper_run, with_address
from .words import Is, Words

_ARTICLES = ("a", "an", "the")


def proper_names(words: Words) -> Iterator[Span]:
    having = words.having
    titled = having(Is.CAPITAL) & ~having(Is.SHOUTED | Is.SINGLE)
    listed = having(Is.NAME | Is.TOWN | Is.INSTITUTION)
    bare = ~having(Is.MEANINGFUL | Is.SINGLE)
    placed = having(Is.PLACE_BEFORE | Is.SITE_BEFORE, -1) & having(Is.CAPITAL) & ~having(Is.CLINICAL | Is.FUNCTION)
    likely = (titled & (listed | bare) & ~having(Is.TITLE | Is.ROLE)) | (listed & bare) | placed
    likely &= ~having(Is.FUNCTION) | having(Is.COMMON_NAME)
    done = 0
    for index in words.where(likely):
        if words.start[index] >= done and (span := _place(words, index) or _person(words, index)):
            done = span.end
            yield span
            if span.label == "LOCATION":
                yield from with_address(words.view, span)


def _place(words: Words, index: int) -> Span | None:
    kind = words.kind[index]
    if not kind & Is.CAPITAL:
        known = kind & (Is.TOWN | Is.INSTITUTION) and not kind & Is.MEANINGFUL and len(words.text[index]) > 3
        led = words.previous(index) & (Is.PLACE_BEFORE | Is.SITE_BEFORE)
        return name_span(words, index, index, "LOCATION") if known and led and not is_eponym(words, index) else None
    first, last = proper_run(words, index)
    lead = first - 1 if words.text[first - 1] in ("the", "our") and words.gap(first) == " " else first
    before, preposition = words.previous(lead), words.text[lead - 1]
    moved = before & Is.PLACE_BEFORE and any(
        words.kind[lead - back] & Is.MOVED and words.gap(lead - 1) == " "
        for back in (2, 3)
        if back == 2 or words.gap(lead - 2) == " "
    )
    if kind & Is.INSTITUTION and not is_eponym(words, index):
        return name_span(words, first, last, "ORGANIZATION")
    sited = before & Is.SITE_BEFORE or moved
    if (
        not sited
        and not (before & Is.PLACE_BEFORE and preposition not in ("of", "to"))
        and not _before_state(words, last)
    ):
        return None
    if (
        not _names_a_place(words, first, last, bool(sited), lead < first)
        or is_eponym(words, first)
        or words.kind[last] & Is.HEAD
    ):
        return None
    if kind & Is.GIVEN and not kind & Is.TOWN and preposition in ("from", "to"):
        return None
    return name_span(words, first, last, "ORGANIZATION" if before & Is.SITE_BEFORE else "LOCATION")


def _before_state(words: Words, last: int) -> bool:
    state = words.kind[last + 1]
    coded = state & Is.STATE and state & Is.SHOUTED and (words.kind[last] & Is.TOWN or not state & (Is.MEANINGFUL))
    return words.gap(last + 1) == ", " and bool(coded or state & Is.REGION) and not words.kind[last] & Is.REGION


def _names_a_place(words: Words, first: int, last: int, sited: bool, with_article: bool) -> bool:
    run = range(first, last + 1)
    if words.kind[last] & Is.REGION or words.kind[first] & (Is.MONTH | Is.TITLE) or words.kind[last] & Is.GLUED:
        return False
    if words.kind[first] & Is.SHOUTED:
        if any(
            words.kind[index] & Is.TOWN and is_unlisted(words, index) and len(words.text[index]) > 3 for index in run
        ):
            return True
        word = words.text[first]
        return (
            sited
            and is_unlisted(words, first)
            and (len(word) > 4 or word.endswith(("h", "mc")) or word[0] == "u")
            and len(word) > 2
        )
    if any(is_unlisted(words, index) for index in run):
        return not patterns.DOSE.match(words.view.plain, words.end[last])
    telling = [
        index
        for index in run
        if not words.kind[index] & (Is.CLINICAL | Is.GENERIC | Is.KEPT | Is.FUNCTION | Is.SINGLE | Is.ROLE)
    ]
    if sited and first < last and any(words.kind[index] & (Is.FACILITY_WORD | Is.COMMON_NAME) for index in run):
        return True
    return any(words.kind[index] & Is.ORDINARY for index in telling) and (sited or (first < last and not with_article))


def _person(words: Words, index: int) -> Span | None:
    kind = words.kind[index]
    if kind & Is.GLUED and not (kind & Is.NAME and words.view.plain[words.end[index] : words.end[index] + 3].isdigit()):
        return None
    first, last = first_word(words, index), last_word(words, index)
    if kind & Is.CASE != Is.CAPITAL:
        found = _is_uncased_name(words, index, first, last)
    elif kind & Is.MEANINGFUL:
        found = _is_word_as_name(words, index, first, last)
    else:
        found = _is_bare_name(words, index, first, last)
    if (
        not found
        or is_eponym(words, first)
        or (first < index and is_eponym(words, index) and not words.kind[first] & Is.GIVEN)
    ):
        return None
    term = words.view.term_over(words.start[first], words.end[last])
    if term and term.start <= words.start[first] and term.end >= words.end[last]:
        return None
    town = all(
        words.kind[part] & Is.TOWN or not words.kind[part] & (Is.NAME | Is.SINGLE) for part in range(first, last + 1)
    )
    return name_span(
        words, first, last, "LOCATION" if town and kind & Is.TOWN and not kind & Is.COMMON_NAME else "NAME"
    )


def _is_bare_name(words: Words, index: int, first: int, last: int) -> bool:
    """A capitalised word that is a listed name or no known word at all."""
    kind, word = words.kind[index], words.text[index]
    if patterns.DOSE.match(words.view.plain, words.end[last]):
        return False
    if (
        words.text[first - 1] in _ARTICLES
        and words.gap(first) == " "
        and not (first < last and words.kind[first] & Is.GIVEN)
    ):
        # "a Kelly clamp", but "the Okafor family".
        return bool(words.following(last) & (Is.ROLE | Is.FACILITY) or words.text[last + 1] in ("family", "area")) or (
            bool(kind & Is.TOWN) and not kind & Is.NAME
        )
    if kind & (Is.NAME | Is.TOWN):
        return len(word) > 2 or first < last
    if (
        not is_unlisted(words, index)
        or words.mark_after(index) == ":"
        or not words.view.folded[words.start[index] + 1 : words.end[index]].islower()
        and not word.startswith(("mc", "mac", "de", "la"))
    ):
        return False
    return len(word) > 3 or (first < last and len(word) > 2) or bool(kind & Is.SYLLABLE and first < last)


def _is_word_as_name(words: Words, index: int, first: int, last: int) -> bool:
    """Grace, Young, Virginia and Wilson are names only in the company of names, or where a person would stand."""
    kind = words.kind[index]
    if not kind & Is.NAME:
        return False
    if patterns.DEMOGRAPHICS.match(words.view.plain, words.end[last]) and kind & Is.COMMON_NAME:
        return True
    if last > index and kind & Is.GIVEN and not kind & Is.FUNCTION:
        other = words.kind[last]
        if other & Is.SINGLE:
            return bool(kind & Is.COMMON_NAME) and (words.mark_after(last) == "." or not kind & Is.CLINICAL)
        if kind & Is.COMMON_NAME and other & Is.COMMON_NAME and not other & Is.REGION:
            return True
    if first < index and words.kind[first] & Is.SINGLE and words.mark_after(first) == "." and kind & Is.COMMON_NAME:
        return words.gap(first) in (" ", ": ", "\n", "\0") and not kind & Is.CLINICAL
    if (
        not kind & Is.COMMON_NAME
        or first < last
        or kind & Is.MONTH
        and words.text[index] not in ("april", "june", "may")
    ):
        return False
    before, after = words.previous(index), words.following(index)
    if words.text[index - 1] in _ARTICLES or before & Is.CAPITAL and not before & Is.FUNCTION or after & Is.CAPITAL:
        return False
    acts = after & Is.PERSON_VERB and (not kind & (Is.KEPT | Is.CLINICAL | Is.FUNCTION) or not after & Is.FUNCTION)
    if words.opens_sentence(index):
        return bool(acts) and not kind & Is.FUNCTION and bool(kind & (Is.GIVEN | Is.EPONYM))
    if kind & (Is.KEPT | Is.REGION | Is.MONTH):
        return bool(acts) and not before & Is.PLACE_BEFORE
    return bool(acts or before & Is.PERSON_BEFORE or (before and kind & Is.GIVEN and not kind & Is.FUNCTION))


def _is_uncased_name(words: Words, index: int, first: int, last: int) -> bool:
    """In capitals or in small letters, an unlisted word is more often an abbreviation than a name."""
    kind, word = words.kind[index], words.text[index]
    if kind & Is.MEANINGFUL or not kind & Is.NAME or patterns.DOSE.match(words.view.plain, words.end[last]):
        return False
    others = [words.kind[part] for part in range(first, last + 1) if part != index]
    if (
        len(word) > 2
        and any(other & Is.NAME for other in others)
        and any(part & Is.COMMON_NAME or part & Is.GIVEN for part in (kind, *others))
    ):
        return True
    if others and patterns.DEMOGRAPHICS.match(words.view.plain, words.end[last]):
        return True
    return (
        bool(kind & Is.COMMON_NAME)
        and len(word) > (3 if kind & Is.GIVEN else 4)
        and words.text[index - 1] not in _ARTICLES
    )
