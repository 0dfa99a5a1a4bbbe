"""Cuts text into terms: stems of words, numbers, and Chinese characters alone and in pairs."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
import Stemmer

from ..concepts.words import lemma
from ..text.batch import DIGIT, HAN, LETTER, Batch, Offsets

# These open the terms that are no words. No word holds either.
CONCEPT, FACT = "=", "#"
LENGTH, NORMAL, ABNORMAL = f"{FACT}length", f"{FACT}normal", f"{FACT}abnormal"

_STOP_WORDS = frozenset(
    """a an the and or nor of in on at to by for from with without as is are was were be been being has have had do does
    did it its this that these those there he she his her him they their them we our you i s which who whom whose than
    then but if not no also into such so can may will would should could""".split()  # noqa: SIM905
)
_LONGEST_WORD = 40
_WEIGHTS = np.random.default_rng(0).integers(1, 2**63, size=_LONGEST_WORD, dtype=np.uint64) | np.uint64(1)
_STEMMER = Stemmer.Stemmer("english", 0)


class Terms(NamedTuple):
    """Occurrences, in no order. `number` indexes `names`."""

    start: Offsets
    end: Offsets
    number: Offsets
    names: list[str]
    is_pair: np.ndarray


@lru_cache(maxsize=1 << 18)
def stem(word: str) -> str:
    """The term for a word in plain form. A stop word has the empty one."""
    if word in _STOP_WORDS:
        return ""
    return _STEMMER.stemWord(lemma(word)) if word.isalpha() and word < "\u3400" else word


def terms_of(batch: Batch) -> Terms:
    start, end, kind = batch.tokens
    single = ((kind == LETTER) | (kind == DIGIT) | (kind == HAN)) & (end - start <= _LONGEST_WORD)
    pairs = np.flatnonzero((kind[:-1] == HAN) & (kind[1:] == HAN) & (end[:-1] == start[1:]))
    start, end = np.concatenate((start[single], start[pairs])), np.concatenate((end[single], end[pairs + 1]))
    is_pair = np.arange(len(start)) >= len(start) - len(pairs)
    distinct, spelling = np.unique(_hashes(batch, start, end), return_inverse=True)
    example = np.empty(len(distinct), dtype=np.int64)
    example[spelling] = np.arange(len(start))
    text, numbers = batch.plain, {"": 0}
    places = zip(start[example].tolist(), end[example].tolist(), strict=True)
    stems = [numbers.setdefault(stem(text[a:b]), len(numbers)) for a, b in places]
    number = np.array(stems, dtype=np.int64)[spelling]
    kept = number > 0
    return Terms(start[kept], end[kept], number[kept] - 1, list(numbers)[1:], is_pair[kept])


def _hashes(batch: Batch, start: Offsets, end: Offsets) -> np.ndarray:
    points = batch.plain_points
    hashes = points[start] * _WEIGHTS[0]
    longer = np.arange(len(start))
    for place in range(1, _LONGEST_WORD):
        longer = longer[start[longer] + place < end[longer]]
        if not len(longer):
            break
        hashes[longer] += points[start[longer] + place] * _WEIGHTS[place]
    return hashes
