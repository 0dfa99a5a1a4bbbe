"""Names of people in the Latin alphabet: after a title, a role or a label, before a credential, or on their own."""

from collections.abc import Iterator

from ...text.spans import Span
from ..patterns import english as patterns
from .words import Is, Words

_LONGEST = 6
_NEVER = Is.FUNCTION | Is.TITLE | Is.ROLE | Is.ID_LABEL
_AFTER_TITLE = (" ", ". ", ".", "  ", ".  ", "\n", ".\n")
_AFTER_ROLE = (" ", ", ", " (", " - ", ' "', "/", ". ")
_FILLERS = ("is", "was", "s", "named", "name", "by", "in", "law")
_MODALS = ("will", "may")


def is_unlisted(words: Words, index: int) -> bool:
    """The word has no meaning that the lists know, and is not built like a term."""
    kind = words.kind[index]
    if kind & (Is.MEANINGFUL | Is.SINGLE) or not words.text[index]:
        return False
    return bool(kind & (Is.NAME | Is.TOWN)) or not (kind & Is.GLUED or patterns.TECHNICAL.search(words.text[index]))


def _is_initial(words: Words, index: int) -> bool:
    kind = words.kind[index]
    if kind & (Is.SINGLE | Is.CAPITAL | Is.GLUED) != Is.SINGLE | Is.CAPITAL or words.mark_after(index) in "/-:&+":
        return False
    return words.text[index] not in "ai" or words.mark_after(index) in ".,\n"


def _is_title_case(kind: int) -> bool:
    return kind & Is.CASE == Is.CAPITAL


def _may_be_name(words: Words, index: int) -> bool:
    """After a cue. A capital is evidence only where the other letters are small."""
    kind, word = words.kind[index], words.text[index]
    if word in _MODALS and kind & Is.CAPITAL:
        return _is_title_case(kind) or words.text[index + 1] in ("from", "at", "is", "was", "who", "has")
    if kind & _NEVER or kind & Is.SINGLE:
        return False
    if _is_title_case(kind):
        return is_unlisted(words, index) or bool(
            kind & Is.NAME and (kind & Is.COMMON_NAME or not kind & (Is.CLINICAL | Is.KEPT))
        )
    if kind & Is.MEANINGFUL:
        return bool(
            kind & Is.COMMON_NAME
            and not kind & (Is.CLINICAL | Is.PERSON_VERB | Is.KEPT | Is.CREDENTIAL)
            and kind & (Is.CAPITAL | Is.GIVEN)
        )
    return bool(kind & Is.NAME and len(word) > 2) or (
        len(word) > 5 and bool(kind & Is.CAPITAL) and is_unlisted(words, index)
    )


def _continues(words: Words, index: int, neighbour: int) -> bool:
    """Whether a word belongs to the name that its neighbour is part of."""
    kind, beside = words.kind[index], words.kind[neighbour]
    if _is_initial(words, index):
        return True
    if kind & Is.PARTICLE and not kind & Is.SHOUTED:
        return (
            bool(words.kind[index + 1] & Is.CAPITAL)
            and words.gap(index + 1) in (" ", "-")
            and words.text[index] != "st"
        )
    if kind & Is.SUFFIX:
        return index > neighbour and bool(kind & Is.CAPITAL) and words.text[index] != "iv"
    if kind & (Is.TITLE | Is.ID_LABEL) or (
        kind & (Is.CREDENTIAL | Is.FUNCTION | Is.ROLE)
        and not (_is_title_case(kind) and kind & Is.COMMON_NAME and len(words.text[index]) > 2)
    ):
        return False
    if kind & Is.MEANINGFUL and words.mark_after(index) == ":":
        return False
    if _is_title_case(kind):
        if kind & Is.MONTH and patterns.GRADE.match(words.view.plain, words.end[index]):
            return False
        if index < neighbour and kind & Is.MEANINGFUL:
            return bool(kind & Is.GIVEN) or (bool(kind & Is.SURNAME) and not words.opens_sentence(index))
        return bool(kind & (Is.COMMON_NAME | Is.SYLLABLE)) or not kind & (
            Is.CLINICAL | Is.GENERIC | Is.FACILITY | Is.KEPT | Is.SINGLE
        )
    if kind & Is.CASE != beside & Is.CASE and not beside & Is.SINGLE:
        return bool(kind & Is.SHOUTED and kind & Is.NAME and not kind & Is.MEANINGFUL)
    if kind & Is.MEANINGFUL:
        paired = beside & (Is.GIVEN | Is.SINGLE) if index > neighbour else kind & Is.GIVEN
        return bool(paired and kind & Is.COMMON_NAME and not kind & Is.PERSON_VERB)
    return bool(kind & Is.NAME) or (len(words.text[index]) > 3 and is_unlisted(words, index))


def _joined(words: Words, index: int) -> bool:
    """Whether the gap before a word may lie inside a name."""
    gap = words.gap(index)
    return gap in (" ", "-") or (gap in (". ", ".") and bool(words.kind[index - 1] & Is.SINGLE))


def _is_compound(words: Words, index: int) -> bool:
    """The second half of O'Neil or Hyun-woo."""
    gap, kind = words.gap(index), words.kind[index]
    if gap == "'":
        return len(words.text[index]) > 2 and len(words.text[index - 1]) <= 2
    return (
        gap == "-" and (bool(kind & (Is.SYLLABLE | Is.CAPITAL)) or not kind & Is.MEANINGFUL) and not kind & Is.FUNCTION
    )


def last_word(words: Words, first: int) -> int:
    last = first
    while last - first < _LONGEST:
        after = last + 1
        reversed_name = last == first and words.gap(after) in (", ", ",") and _is_given_name(words, after, last)
        if not (
            _is_compound(words, after) or reversed_name or (_joined(words, after) and _continues(words, after, last))
        ):
            break
        last = after
    return last


def _is_given_name(words: Words, index: int, surname: int) -> bool:
    """The second part of "Lee, Ann"."""
    kind = words.kind[index]
    if (
        not kind & Is.CAPITAL
        or kind & (Is.CREDENTIAL | Is.REGION)
        or (kind & Is.SHOUTED and not words.kind[surname] & Is.SHOUTED)
    ):
        return False
    return (bool(kind & Is.GIVEN) or is_unlisted(words, index)) and _may_be_name(words, index)


def first_word(words: Words, last: int) -> int:
    first = last
    while last - first < _LONGEST:
        before = first - 1
        prefixed = words.gap(first) == "'" and words.kind[before] & Is.SINGLE
        dotted = (
            words.gap(first)[0] == "." and words.gap(before) in (".", "/") and not words.kind[before - 1] & Is.SINGLE
        )
        if not prefixed and (dotted or not _joined(words, first) or not _continues(words, before, first)):
            break
        first = before
    return first


def name_span(words: Words, first: int, last: int, label: str = "NAME") -> Span:
    end = words.end[last]
    if words.kind[last] & Is.SINGLE and words.mark_after(last) == ".":
        end += 1
    while words.view.plain[end].isdigit() and end - words.end[last] < 4 and words.kind[last] & Is.GLUED:
        end += 1
    return Span(words.start[first], end, label)


def _from(words: Words, first: int) -> Iterator[Span]:
    """The name that starts at a word, and any listed after it: "Drs. Lee and Young"."""
    for _ in range(_LONGEST):
        last = last_word(words, first)
        yield name_span(words, first, last)
        first = (
            last + 2
            if words.text[last + 1] == "and" and words.gap(last + 1) == words.gap(last + 2) == " "
            else last + 1
        )
        if (first == last + 1 and words.gap(first) not in (" & ", "/", ", ")) or not words.kind[first] & Is.CAPITAL:
            return
        if words.kind[first] & (Is.CREDENTIAL | Is.REGION) or not _may_be_name(words, first):
            return


def _starts_name(words: Words, index: int) -> bool:
    if words.kind[index] & (Is.SINGLE | Is.PARTICLE) and (words.gap(index + 1) == "'" or _joined(words, index + 1)):
        following = index + 2 if words.kind[index + 1] & (Is.SINGLE | Is.PARTICLE) else index + 1
        if words.kind[following] & Is.CAPITAL and words.text[index] != "a" and _may_be_name(words, following):
            return True
    return _may_be_name(words, index) and not is_eponym(words, index)


def _surely_starts_name(words: Words, index: int) -> bool:
    """After "Dr." or "Name:", where nearly any word with a capital is a name."""
    kind = words.kind[index]
    if kind & Is.TITLE or (words.mark_after(index) == ":" and kind & Is.ORDINARY and not kind & Is.NAME):
        return False
    if _is_title_case(kind):
        return bool(kind & Is.NAME) or not kind & (Is.FUNCTION | Is.ROLE | Is.GENERIC) or _is_initial(words, index)
    if kind & _NEVER:
        return False
    return (
        bool(kind & Is.COMMON_NAME and not kind & Is.PERSON_VERB)
        or is_unlisted(words, index)
        or _starts_name(words, index)
    )


def after_titles(words: Words) -> Iterator[Span]:
    for index in words.where(words.having(Is.TITLE) & ~words.having(Is.GLUED)):
        kind, word, name = words.kind[index], words.text[index], index + 1
        if words.gap(name) not in _AFTER_TITLE or (len(word) > 4 and "." in words.gap(name)):
            continue
        # MS, MR and "miss" have other meanings, and so has 20 ms.
        sure = _is_title_case(kind) or word in ("dr", "mrs") or (word == "mr" and not words.kind[name] & Is.CLINICAL)
        if _surely_starts_name(words, name) if sure else _starts_name(words, name):
            yield from _from(words, name)


def after_roles(words: Words) -> Iterator[Span]:
    plain_next = words.having(Is.ORDINARY, 1) & ~words.having(Is.CAPITAL | Is.GIVEN, 1)
    next_after = words.having(Is.CAPITAL, 2) | ~words.having(Is.ORDINARY, 2)
    filled = words.having(Is.NAMING | Is.AUTHORING) & next_after
    for index in words.where((words.having(Is.ROLE | Is.AUTHORING) & ~plain_next) | filled):
        kind, name = words.kind[index], index + 1
        if kind & (Is.NAMING | Is.AUTHORING) and words.text[name] in _FILLERS and words.gap(name) == " ":
            name += 1
        gap = words.gap(name)
        labelled = gap.strip() in (":", "(s):") and gap.count("\n") < 2
        if not labelled and (gap not in _AFTER_ROLE or (name == index + 1 and not kind & Is.ROLE)):
            continue
        if gap == ". " and len(words.text[index]) > 2:
            continue
        if words.text[index] == "initials" and (found := patterns.INITIALS.match(words.view.folded, words.start[name])):
            yield Span(*found.span(), "NAME")
        elif _follows_role(words, index, name, labelled):
            yield from _from(words, name)


def _follows_role(words: Words, role: int, name: int, labelled: bool) -> bool:
    kind, cue = words.kind[name], words.kind[role]
    if words.mark_after(name) == ":" and kind & Is.MEANINGFUL:
        return False
    if (
        cue & Is.NAMING
        and (labelled or name > role + 1)
        and not words.previous(role)
        & Is.CLINICAL
        & ~(Is.CLINICAL * bool(words.previous(role) & (Is.ROLE | Is.FUNCTION)))
    ):
        return _surely_starts_name(words, name)
    if _starts_name(words, name):
        return bool(kind & Is.CAPITAL or kind & Is.GIVEN or not kind & Is.MEANINGFUL)
    # "his wife Comfort": only a name takes a capital there.
    alone = _is_title_case(kind) and not cue & Is.CAPITAL and words.gap(name) == " " and not kind & (_NEVER | Is.SINGLE)
    if alone and cue & (Is.RELATION | Is.NAMING):
        return not kind & (Is.KEPT | Is.REGION)
    return bool(
        labelled
        and patterns.INITIALS.match(words.view.folded, words.start[name])
        and words.mark_after(name) == "."
        and kind & Is.SINGLE
        and not cue & Is.RELATION
    )


def before_credentials(words: Words) -> Iterator[Span]:
    dotted = words.having(Is.SINGLE) & words.having(Is.SINGLE, 1)
    led = words.having(Is.CAPITAL, -1) & ~words.having(Is.FUNCTION, -1) & words.having(Is.CAPITAL)
    for index in words.where((words.having(Is.CREDENTIAL) | dotted) & led):
        last, gap = index - 1, words.gap(index)
        if words.kind[index] & Is.SINGLE and not words.view.plain.startswith(
            ("m.d", "d.o.", "r.n", "p.a.", "n.p."), words.start[index]
        ):
            continue
        if (
            gap not in (" ", ", ", ",", "., ")
            or _is_title_case(words.kind[index])
            and words.text[index] in ("do", "pt")
        ):
            continue
        first = first_word(words, last)
        several = (
            first < last
            and gap != " "
            and not words.kind[last] & Is.GENERIC
            and not words.kind[first] & Is.SINGLE * (words.kind[last] & Is.CLINICAL > 0)
        )
        if several or (_may_be_name(words, last) and (len(words.text[last]) > 3 or words.kind[last] & Is.NAME)):
            yield name_span(words, first, last)


def is_eponym(words: Words, index: int) -> bool:
    """Whether a proper name belongs to a disease, a sign or an instrument here."""
    kind, plain = words.kind[index], words.view.plain
    last = index
    while (
        last - index < 3
        and words.gap(last + 1) in ("-", " ")
        and _is_title_case(words.kind[last + 1])
        and not words.kind[last + 1] & Is.HEAD
    ):
        last += 1
    clinical = kind & (Is.EPONYM | Is.KEPT) or words.kind[last] & (Is.EPONYM | Is.KEPT) and words.gap(last) == "-"
    if (
        clinical
        and patterns.GRADE.match(plain, words.end[last])
        and not patterns.DEMOGRAPHICS.match(plain, words.end[last])
    ):
        return True
    possessive = words.text[last + 1] == "s" and words.gap(last + 1) == "'"
    head = last + 1 + possessive
    if words.gap(head) not in (" ", "' ", "-"):
        return bool(possessive and clinical)
    if kind & Is.GIVEN and kind & Is.COMMON_NAME and not clinical and (possessive or last > index):
        term = words.view.term_over(words.start[index], words.end[index])
        return term is not None and term.end > words.end[last]
    if words.kind[head] & Is.HEAD:
        return True
    qualified = words.kind[head] & (Is.ORDINARY | Is.FUNCTION | Is.PERSON_VERB) == Is.ORDINARY and not words.text[
        head
    ].endswith(("ed", "s"))
    return bool(
        qualified
        and not possessive
        and words.following(head) & Is.HEAD
        and (clinical or words.text[index - 1] in ("a", "an", "the"))
    )
