"""Proper names that no title or label announces. The word lists and the nearest words decide."""

from collections.abc import Iterator

from ...text.spans import Span
from ..patterns import english as patterns
from .addresses import with_address
from .eponyms import ARTICLES, is_eponym, is_product
from .facilities import proper_run
from .names import first_word, is_unlisted, last_word, listed_after, name_span
from .words import Is, Words

_COMMONPLACE = (
    Is.CLINICAL | Is.GENERIC | Is.KEPT | Is.FUNCTION | Is.SINGLE | Is.ROLE | Is.HEAD | Is.REGION | Is.MONTH | Is.TITLE
)


def proper_names(words: Words) -> Iterator[Span]:
    having = words.having
    titled = having(Is.CAPITAL) & ~having(Is.SHOUTED | Is.SINGLE | Is.TITLE | Is.ROLE)
    listed = having(Is.NAME | Is.TOWN | Is.INSTITUTION)
    bare = ~having(Is.MEANINGFUL | Is.SINGLE)
    placed = having(Is.PLACE_BEFORE, -1) & having(Is.CAPITAL) & ~having(Is.FUNCTION)
    likely = (titled & (listed | ~having(_COMMONPLACE))) | (listed & bare) | placed
    done = 0
    for index in words.where(likely & (~having(Is.FUNCTION) | having(Is.COMMON_NAME))):
        if words.start[index] >= done:
            for span in _spans_at(words, index):
                done = span.end
                yield span


def _spans_at(words: Words, index: int) -> Iterator[Span]:
    if place := _place(words, index):
        yield place
        yield from with_address(words.view, place) if place.label == "LOCATION" else ()
        return
    first, last = first_word(words, index), last_word(words, index)
    if _is_person(words, index, first, last):
        span = name_span(words, first, last, "LOCATION" if _is_town(words, first, last) else "NAME")
        yield span
        yield from listed_after(words, last) if span.label == "NAME" else with_address(words.view, span)
    elif organisation := _capitalised_phrase(words, index):
        yield organisation


def _is_town(words: Words, first: int, last: int) -> bool:
    kinds = words.kind[first : last + 1]
    return any(kind & Is.TOWN for kind in kinds) and not any(
        kind & (Is.COMMON_NAME | Is.GIVEN | Is.SINGLE) for kind in kinds
    )


def _place(words: Words, index: int) -> Span | None:
    kind = words.kind[index]
    if not kind & Is.CAPITAL:
        known = kind & (Is.TOWN | Is.INSTITUTION) and not kind & Is.MEANINGFUL and len(words.text[index]) > 3
        led = words.previous(index) & Is.PLACE_BEFORE and words.text[index - 1] not in ("of", "for")
        return name_span(words, index, index, "LOCATION") if known and led and not is_eponym(words, index) else None
    first, last = proper_run(words, index)
    if kind & Is.INSTITUTION and not is_eponym(words, index):
        return name_span(words, first, last, "ORGANIZATION")
    lead = first - 1 if words.text[first - 1] in ("the", "our") and words.gap(first) == " " else first
    preposition = words.text[lead - 1] if words.previous(lead) & Is.PLACE_BEFORE else ""
    sited = preposition == "at" or (preposition != "" and _follows_move(words, lead - 1))
    if not sited and preposition in ("", "of", "to", "for") and not _before_state(words, last):
        return None
    if kind & Is.GIVEN and not kind & Is.TOWN and not sited and preposition in ("from", "visited", "visiting"):
        return None
    if words.kind[last] & (Is.HEAD | Is.REGION | Is.GLUED) or words.kind[first] & (Is.MONTH | Is.TITLE):
        return None
    named = (
        _names_in_capitals(words, first, last, sited)
        if kind & Is.SHOUTED
        else _names_a_place(words, first, last, sited)
    )
    if not named or is_eponym(words, first) or is_product(words, first, last):
        return None
    return name_span(words, first, last, "ORGANIZATION" if preposition in ("at", "for") else "LOCATION")


def _follows_move(words: Words, preposition: int) -> bool:
    """ "Admitted to", "took her to"."""
    return bool(
        words.previous(preposition) & Is.MOVED
        or (words.previous(preposition) and words.previous(preposition - 1) & Is.MOVED)
    )


def _before_state(words: Words, last: int) -> bool:
    state = words.kind[last + 1]
    coded = state & Is.STATE and state & Is.SHOUTED and (words.kind[last] & Is.TOWN or not state & Is.MEANINGFUL)
    return words.gap(last + 1) == ", " and bool(coded or state & Is.REGION)


def _names_in_capitals(words: Words, first: int, last: int, sited: bool) -> bool:
    if any(words.kind[index] & Is.TOWN and is_unlisted(words, index) for index in range(first, last + 1)):
        return True
    word = words.text[first]
    like_a_hospital = len(word) > 4 or (len(word) > 2 and (word.endswith(("h", "mc")) or word[0] == "u"))
    return sited and like_a_hospital and is_unlisted(words, first)


def _names_a_place(words: Words, first: int, last: int, sited: bool) -> bool:
    run = range(first, last + 1)
    if any(
        is_unlisted(words, index)
        or words.kind[index] & (Is.TOWN | Is.DRUG | Is.REGION) == Is.TOWN
        and not words.kind[index] & Is.KEPT
        for index in run
    ):
        return True
    if sited and first < last and any(words.kind[index] & (Is.FACILITY_WORD | Is.COMMON_NAME) for index in run):
        return not words.kind[last] & Is.GENERIC
    return (sited or first < last) and any(
        words.kind[index] & (_COMMONPLACE | Is.FACILITY | Is.ORDINARY) == Is.ORDINARY for index in run
    )


def _capitalised_phrase(words: Words, index: int) -> Span | None:
    """Everyday words that take capitals in the middle of a sentence: "referred her to Second Harvest"."""
    if words.kind[index] & (_COMMONPLACE | Is.CASE | Is.FACILITY) != Is.CAPITAL or not words.kind[index] & (
        Is.ORDINARY | Is.TOWN | Is.NAME
    ):
        return None
    first, last = proper_run(words, index)
    before = words.previous(first)
    if (
        not before
        or before & Is.CAPITAL
        or words.kind[last] & (Is.HEAD | Is.REGION)
        or words.text[first - 1] in ("a", "an")
    ):
        return None
    if (
        is_eponym(words, first)
        or is_product(words, first, last)
        or words.view.term_over(words.start[first], words.end[last])
    ):
        return None
    if first < last:
        medical = any(kind & (Is.KEPT | Is.SHOUTED | Is.GENERIC | Is.HEAD) for kind in words.kind[first : last + 1])
        return None if medical else name_span(words, first, last, "ORGANIZATION")
    met = words.text[first - 1] in ("with", "by", "per", "told", "called") and not words.following(
        last
    ) & ~Is.FUNCTION & Is.CLINICAL * (not words.following(last) & Is.FUNCTION)
    return name_span(words, first, last) if met else None


def _is_person(words: Words, index: int, first: int, last: int) -> bool:
    kind = words.kind[index]
    if kind & Is.GLUED and not (kind & Is.NAME and name_span(words, index, index).end > words.end[index]):
        return False
    if not words.is_title_case(index):
        found = _is_uncased_name(words, index, first, last)
    elif kind & Is.MEANINGFUL:
        found = _is_word_as_name(words, index, first, last)
    else:
        found = _is_bare_name(words, index, first, last)
    if not found or is_eponym(words, first) or (is_eponym(words, index) and not words.kind[first] & Is.GIVEN):
        return False
    term = words.view.term_over(words.start[first], words.end[last])
    if term and term.start <= words.start[first] and term.end >= words.end[last]:
        return False
    if words.amid_chinese(first, last) and not (words.gap(last) == " " and first < last):
        # Among Chinese characters a foreign word is nearly always a term.
        return bool(kind & Is.CAPITAL and kind & (Is.GIVEN | Is.SYLLABLE) and first == last)
    return not is_product(words, first, last)


def _is_bare_name(words: Words, index: int, first: int, last: int) -> bool:
    """A capitalised word that is a listed name or no known word at all."""
    kind, word = words.kind[index], words.text[index]
    if (
        words.text[first - 1] in ARTICLES
        and words.gap(first) == " "
        and not (first < last and words.kind[first] & Is.GIVEN)
    ):
        # "a Kelly was placed", but "the Okafor family".
        after = words.following(last)
        return (
            words.text[first - 1] == "the"
            and bool(kind & (Is.NAME | Is.TOWN))
            and not after & Is.FUNCTION
            and bool(after)
        )
    if kind & (Is.NAME | Is.TOWN):
        short_surname = (
            kind & Is.SYLLABLE and kind & Is.COMMON_NAME and not patterns.GRADE.match(words.view.plain, words.end[last])
        )
        return len(word) > 2 or first < last or bool(short_surname)
    inner_capital = not words.view.folded[words.start[index] + 1 : words.end[index]].islower()
    if words.mark_after(index) == ":" or (inner_capital and not word.startswith(("mc", "mac", "de", "la"))):
        return False
    if not is_unlisted(words, index):
        return False
    return len(word) > 3 or (first < last and (len(word) > 2 or bool(kind & Is.SYLLABLE)))


def _is_word_as_name(words: Words, index: int, first: int, last: int) -> bool:
    """Grace, Young, Virginia and Wilson are names only in the company of names, or where a person would stand."""
    kind, other = words.kind[index], words.kind[last]
    if not kind & Is.COMMON_NAME:
        return bool(
            kind & Is.GIVEN
            and not kind & Is.CLINICAL
            and last > index
            and other & Is.COMMON_NAME
            and not other & Is.CLINICAL
        )
    if patterns.DEMOGRAPHICS.match(words.view.plain, words.end[last]):
        return True
    if last > index and kind & Is.GIVEN:
        if other & Is.SINGLE:
            return words.mark_after(last) == "." or not kind & Is.CLINICAL
        return bool(other & Is.COMMON_NAME and not other & Is.REGION and words.gap(index + 1) != "-")
    if first < index and words.kind[first] & Is.SINGLE:
        return words.mark_after(first) == "." and words.gap(first)[-1] in " \n\0" and not kind & Is.CLINICAL
    return first == last and _stands_for_a_person(words, index)


def _stands_for_a_person(words: Words, index: int) -> bool:
    kind, before, after = words.kind[index], words.previous(index), words.following(index)
    if (before and words.text[index - 1] in ARTICLES) or after & Is.CAPITAL or words.mark_after(index) == "-":
        return False
    if before & Is.CAPITAL and not before & (Is.FUNCTION | Is.PERSON_VERB | Is.PERSON_BEFORE):
        return False
    doubtful = kind & (Is.KEPT | Is.CLINICAL | Is.FUNCTION)
    acts = bool(after & Is.PERSON_VERB and not (doubtful and after & Is.FUNCTION))
    if words.opens_sentence(index):
        introduced = words.view.plain.startswith((" from ", ", the ", ", his ", ", her ", ", our "), words.end[index])
        return not kind & Is.FUNCTION and (acts or (introduced and bool(kind & Is.GIVEN) and not kind & Is.CLINICAL))
    if kind & (Is.KEPT | Is.REGION | Is.MONTH):
        return acts and not before & Is.PLACE_BEFORE
    return acts or bool(before & Is.PERSON_BEFORE or (before and kind & Is.GIVEN and not kind & Is.FUNCTION))


def _is_uncased_name(words: Words, index: int, first: int, last: int) -> bool:
    """In capitals or in small letters, an unlisted word is more often an abbreviation than a name."""
    kind, word = words.kind[index], words.text[index]
    if kind & Is.MEANINGFUL or not kind & Is.NAME:
        return False
    others = [words.kind[part] for part in range(first, last + 1) if part != index]
    if others and patterns.DEMOGRAPHICS.match(words.view.plain, words.end[last]):
        return True
    if len(word) > 2 and any(other & Is.NAME for other in others):
        return any(part & (Is.COMMON_NAME | Is.GIVEN) for part in (kind, *others))
    if len(word) > 4 and words.following(last) & Is.PERSON_VERB and not words.following(last) & Is.FUNCTION:
        return True
    return (
        bool(kind & Is.COMMON_NAME)
        and len(word) > (3 if kind & Is.GIVEN else 4)
        and words.text[index - 1] not in ARTICLES
    )
