"""Turns English words into numbers that are equal when the words differ only in form."""

import unicodedata
from functools import lru_cache
from hashlib import blake2b
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..text.batch import DIGIT, LETTER, NEWLINE, Batch, Offsets
from . import word_forms as forms

Keys = NDArray[np.uint64]

WORD, DETERMINER, LINK, MODIFIER, ORDERED, CONJUNCTION, JOINER, COMMA, MARK = range(9)
PLAIN, ADJECTIVE, PLACED, HANDLED = range(4)

_ROLES = {
    word: role
    for role, words in (
        (DETERMINER, forms.DETERMINERS),
        (LINK, forms.LINKS),
        (MODIFIER, forms.MODIFIERS),
        (ORDERED, forms.ORDERED),
        (CONJUNCTION, forms.CONJUNCTIONS),
    )
    for word in words
}
_SHORTEST_STEM = 4
_LONGEST_WORD = 40
_SPREAD = np.uint64(0x9E3779B97F4A7C15)
_RECORD = np.dtype([("lemma", "<u8"), ("stem", "<u8"), ("role", "u1"), ("usage", "u1")])


def _by_last_letter(rules: tuple[tuple[str, str], ...]) -> dict[str, list[tuple[str, str]]]:
    return {ending[-1]: [rule for rule in rules if rule[0][-1] == ending[-1]] for ending, _ in rules}


_INFLECTIONS = _by_last_letter(forms.INFLECTIONS)
_DERIVATIONS = _by_last_letter(forms.DERIVATIONS)


def _without_ending(word: str, rules: dict[str, list[tuple[str, str]]], shortest: int) -> str:
    for ending, replacement in rules.get(word[-1], ()):
        if word.endswith(ending) and len(word) - len(ending) + len(replacement) >= shortest:
            return word[: -len(ending)] + replacement
    return word


def lemma(word: str) -> str:
    """One form for a word's singular and plural, in British and American spelling."""
    if word in forms.INVARIANT:
        return word
    if not word.isascii():
        word = "".join(letter for letter in unicodedata.normalize("NFD", word) if letter.isalpha()) or word
    if len(word) > _SHORTEST_STEM:
        word = word[:-1] if word.endswith("ae") else word
        for british, american in forms.SPELLINGS:
            word = word.replace(british, american)
    return forms.IRREGULAR.get(word) or _without_ending(word, _INFLECTIONS, 3)


_EQUIVALENT = {lemma(word): line.split()[0] for line in forms.EQUIVALENTS for word in line.split()}


def stem(base: str) -> str:
    """One form for a lemma's relatives and equivalents."""
    if base in forms.UNDERIVED:
        return base
    return _without_ending(_EQUIVALENT.get(base, base), _DERIVATIONS, _SHORTEST_STEM)


def _hashed(word: str) -> bytes:
    return blake2b(word.encode(), digest_size=8).digest()


_WEIGHTS = np.frombuffer(b"".join(_hashed(str(place)) for place in range(_LONGEST_WORD)), dtype=np.uint64)


def _usage(word: str, base: str) -> int:
    if word.endswith(forms.ADJECTIVE_ENDINGS) and word not in forms.NOT_ADJECTIVES:
        return ADJECTIVE
    return PLACED if base in forms.PLACED else HANDLED if base in forms.HANDLED else PLAIN


@lru_cache(maxsize=1 << 17)
def _record(word: str) -> bytes:
    base = lemma(word)
    return _hashed(base) + _hashed(stem(base)) + bytes([_ROLES.get(word, WORD), _usage(word, base)])


class Words(NamedTuple):
    """A batch's tokens, with each run of Chinese characters cut down to one mark."""

    start: Offsets
    end: Offsets
    lemma: Keys
    stem: Keys
    role: NDArray[np.uint8]
    usage: NDArray[np.uint8]


def _records(batch: Batch, start: Offsets, end: Offsets) -> NDArray[np.void]:
    """Looks each distinct word up once. Words are told apart by a hash of their letters."""
    lengths = np.minimum(end - start, _LONGEST_WORD)
    firsts = np.cumsum(lengths) - lengths
    place = np.arange(lengths.sum()) - np.repeat(firsts, lengths)
    hashes = np.add.reduceat(batch.plain_points[np.repeat(start, lengths) + place] * _WEIGHTS[place], firsts)
    distinct, word = np.unique(hashes, return_inverse=True)
    example = np.zeros(len(distinct), dtype=np.int64)
    example[word] = np.arange(len(word))
    text, spans = batch.plain, zip(start[example].tolist(), (start + lengths)[example].tolist(), strict=True)
    return np.frombuffer(b"".join([_record(text[a:b]) for a, b in spans]), dtype=_RECORD)[word]


def words_of(batch: Batch) -> Words:
    start, end, kind = batch.tokens
    is_word = (kind == LETTER) | (kind == DIGIT)
    near_word = is_word | np.roll(is_word, 1) | np.roll(is_word, -1) | (batch.plain_points[start] == 0)
    start, end, kind, is_word = start[near_word], end[near_word], kind[near_word], is_word[near_word]
    found = np.zeros(len(start), dtype=_RECORD)
    found["lemma"] = found["stem"] = (batch.plain_points[start].astype(np.uint64) + np.uint64(1)) * _SPREAD
    found["role"] = np.where(batch.plain_points[start] == ord(","), COMMA, MARK)
    found[is_word] = _records(batch, start[is_word], end[is_word])
    role = found["role"].copy()
    role[_joiners(batch, start, end, kind)] = JOINER
    return Words(start, end, found["lemma"].copy(), found["stem"].copy(), role, found["usage"].copy())


def _joiners(batch: Batch, start: Offsets, end: Offsets, kind: NDArray[np.uint8]) -> NDArray[np.bool_]:
    """Hyphens between words, possessives, and line breaks that only wrap a sentence."""
    points = batch.folded_points
    first, following = points[start], points.take(end, mode="clip")
    after_word = batch.classes[start - 1] == LETTER
    inside = (after_word | (batch.classes[start - 1] == DIGIT)) & np.isin(
        batch.classes.take(end, mode="clip"), (LETTER, DIGIT)
    )
    apostrophe = (first == ord("'")) & after_word
    possessive = np.roll(apostrophe, 1) & (batch.plain_points[start] == ord("s")) & (end - start == 1)
    wrap = (kind == NEWLINE) & (np.roll(kind, 1) == LETTER) & (following >= ord("a")) & (following <= ord("z"))
    return ((first == ord("-")) & inside) | apostrophe | possessive | wrap
