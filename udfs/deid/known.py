"""Finds the values that the warehouse holds for a note, and the names already found in it, wherever they recur."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from ..text.batch import DIGIT, HAN, LETTER
from ..text.spans import Known, Span
from .chinese.model import WORD_COHESION, cohesions, is_surname
from .codes import has_decimals, is_measured
from .english.eponyms import is_eponym
from .english.names import first_word, last_word, name_span
from .english.words import Is, Words
from .lists import by_class
from .needles import Haystack
from .patterns import chinese as patterns
from .spellings import Form, Spelling, spellings

_WIDEST_GAP = 4


class Recurrences:
    def __init__(self, words: Words) -> None:
        self._words, self._view = words, words.view
        self._classes = words.view.batch.classes.data

    @cached_property
    def _haystack(self) -> Haystack:
        return Haystack(self._view.batch)

    def find(self, note: int, values: Iterable[Known]) -> Iterator[tuple[Span, bool]]:
        """Each place where a value stands, and whether it is the whole of the value."""
        wanted: dict[str, Spelling] = {}
        for value in values:
            for spelling in spellings(value):
                if spelling.needle not in wanted or spelling.form is Form.WHOLE:
                    wanted[spelling.needle] = spelling
        for needle, start, end in self._haystack.find(note, wanted) if wanted else ():
            spelling = wanted[needle]
            if end - start <= len(needle) * _WIDEST_GAP and (span := self._judged(spelling, start, end)):
                yield span, spelling.form in (Form.WHOLE, Form.CHINESE)

    def _judged(self, spelling: Spelling, start: int, end: int) -> Span | None:
        needle, form, label = spelling
        if form is Form.SURNAME:
            return self._titled_surname(start, end)
        if form is Form.CHINESE:
            return Span(start, end, label) if self._reads_as_name(needle, start, end) else None
        if self._cuts_token(start) or self._cuts_token(end):
            return None
        if form is Form.WORD:
            return self._word(start, end, label)
        text = self._view.plain
        if form is Form.SHORT:
            valued = is_measured(self._view, end) or has_decimals(self._view, end) or text[start - 1] == "."
            return None if valued or not text[start:end].replace("-", "").isalnum() else Span(start, end, label)
        return Span(start - (text[start - 1] == "(" and ")" in text[start:end]), end, label)

    def _cuts_token(self, at: int) -> bool:
        return (
            self._classes[at] == self._classes[at - 1]
            and self._classes[at] in (LETTER, DIGIT)
            and not "\u0300" <= self._view.plain[at] < "\u0370"
        )

    def _word(self, start: int, end: int, label: str) -> Span | None:
        words, written = self._words, self._view.plain[start:end]
        if not set(written).isdisjoint(" \n,./"):
            return None
        index = words.between(start, end).start
        if words.start[index] != start or words.end[index] < end:
            return Span(start, end, label)
        kind = words.kind[index]
        if kind & (Is.KEPT | Is.EPONYM | Is.ORDINARY) and is_eponym(words, index):
            return None
        if (kind & Is.MEANINGFUL or len(written) < 3) and not _stands_as_name(words, index):
            return None
        if label != "NAME" or not kind & Is.CAPITAL:
            return Span(start, end, label)
        return name_span(words, first_word(words, index), last_word(words, index))

    def _titled_surname(self, start: int, end: int) -> Span | None:
        text = self._view.plain
        if found := patterns.AFTER_SURNAME.match(text, end):
            return Span(start, found.end("hidden") if found["hidden"] else end, "NAME")
        if text[start - 1] not in "小老阿" or not is_surname(text[start]) or self._view.term_over(start - 1, end):
            return None
        # 老年 and 小于 are words, though 小张 is in the dictionary too.
        is_word = text[start - 1 : end] in by_class("chinese_names.txt")["word"]
        return (
            None
            if is_word or cohesions(self._view.batch, start, end + 1)[0] > WORD_COHESION
            else Span(start - 1, end, "NAME")
        )

    def _reads_as_name(self, needle: str, start: int, end: int) -> bool:
        view = self._view
        if view.plain[start:end].replace(" ", "") != needle:
            return False
        everyday = needle in by_class("chinese_names.txt")["word"]
        left, *inner, right = (
            cohesions(self._view.batch, start - 1, end + 1) if end - start == len(needle) else (0, 0, 0)
        )
        term = view.term_over(start, end)
        if not everyday and not term and max(inner) < WORD_COHESION:
            return True
        if patterns.AFTER_NAME.match(view.plain, end) or patterns.BEFORE_NAME.search(view.before(start, 8)):
            return True
        alone = self._classes[start - 1] != HAN and self._classes[end] != HAN
        return not term and (alone or (not everyday and max(left, right) < WORD_COHESION))


def _stands_as_name(words: Words, index: int) -> bool:
    """For a name that is also a word: "May is tired" and "Mrs MAY", but not "may have" or "May need"."""
    kind = words.kind[index]
    before = words.kind[index - 1] if words.gap(index) in (" ", ". ", ": ", ":", ".") else 0
    after = words.following(index)
    acts = after & Is.PERSON_VERB or (words.text[index + 1] == "s" and words.gap(index + 1) == "'")
    if before & (Is.TITLE | Is.NAMING) and not (
        words.gap(index) == ". " and before & Is.ORDINARY and len(words.text[index - 1]) > 3
    ):
        return True
    if kind & Is.CASE != Is.CAPITAL:
        alone = not after and not words.previous(index) and kind & Is.CAPITAL and words.mark_after(index) != ":"
        return bool(
            alone
            or (before & Is.ROLE and not kind & Is.FUNCTION)
            or (acts and not after & Is.FUNCTION and not kind & Is.FUNCTION)
        )
    if not words.opens_sentence(index):
        return not (kind & Is.CLINICAL and after & Is.CAPITAL and after & Is.CLINICAL and not after & Is.NAME)
    if kind & Is.FUNCTION:
        return bool(acts and kind & Is.COMMON_NAME and len(words.text[index]) > 2) or not after
    return bool(acts) or not after & Is.ORDINARY or bool(after & Is.FUNCTION) or not kind & Is.CLINICAL
