"""Finds listed phrases as whole words, whatever the space or line wrapping between them."""

from collections.abc import Sequence
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
from ahocorasick_rs import AhoCorasick, MatchKind
from numpy.typing import NDArray

from .batch import DIGIT, HAN, NEWLINE, Batch, Offsets

# In a phrase, these stand for any number, for the start or end of a sentence, and for a space within Chinese.
NUMBER, EDGE, GAP = "#", "¶", "␣"

_WEIGHTS = np.random.default_rng(0).integers(1, 2**63, size=32, dtype=np.uint64) | np.uint64(1)
_FIRST_SYMBOL = 0x21
_BUCKET_BITS = 20


class Words(NamedTuple):
    """A batch's tokens less line breaks, with GAPs, and with an EDGE between sentences in place of any full stop."""

    start: Offsets
    hash: NDArray[np.uint64]
    is_edge: NDArray[np.bool_]

    def holding(self, offsets: Offsets) -> Offsets:
        """The word in which each offset lies."""
        return np.searchsorted(self.start, offsets, side="right") - 1


def _hash_of(mark: str) -> np.uint64:
    return np.uint64(ord(mark) * int(_WEIGHTS[0]) % 2**64)


def _hashed_tokens(batch: Batch) -> tuple[Offsets, Offsets, NDArray[np.uint8], NDArray[np.uint64]]:
    is_word = batch.tokens.kind != NEWLINE
    start, end, kind = batch.tokens.start[is_word], batch.tokens.end[is_word], batch.tokens.kind[is_word]
    points = batch.plain_points
    hashes = points[start] * _WEIGHTS[0]
    longer = np.arange(len(start))
    for position in range(1, len(_WEIGHTS)):
        longer = longer[start[longer] + position < end[longer]]
        if not len(longer):
            break
        hashes[longer] += points[start[longer] + position] * _WEIGHTS[position]
    hashes[kind == DIGIT] = _hash_of(NUMBER)
    return start, end, kind, hashes


def words_of(batch: Batch, sentence_starts: Offsets) -> Words:
    start, end, kind, hashes = _hashed_tokens(batch)
    ends_note = hashes == 0
    hashes[ends_note] = _hash_of(EDGE)
    is_edge = hashes == _hash_of(EDGE)
    opens = is_edge.copy()
    opens[np.searchsorted(start, sentence_starts).clip(max=len(start) - 1)] = True
    closes = (hashes == _hash_of(".")) | (hashes == _hash_of("。"))
    closes[:-1] &= opens[1:]
    hashes[closes] = _hash_of(EDGE)
    opens[1:] &= ~(closes | is_edge)[:-1]
    opens &= ~is_edge
    opens[ends_note] = opens[0] = True  # Two edges end a note, since a scope may cross one.
    follows_gap = np.zeros_like(opens)
    follows_gap[1:] = (kind[1:] == HAN) & (kind[:-1] == HAN) & (start[1:] > end[:-1])
    follows_gap[follows_gap] = batch.plain_points[start[follows_gap] - 1] != ord("\n")
    places = np.flatnonzero(opens | follows_gap)
    hashes = np.insert(hashes, places, np.where(opens[places], _hash_of(EDGE), _hash_of(GAP)))
    return Words(np.insert(start, places, start[places]), hashes, hashes == _hash_of(EDGE))


class PhraseMatcher:
    """Writes each word as one character, so that a string search matches whole words only."""

    def __init__(self, phrases: Sequence[str]) -> None:
        batch = Batch(phrases)
        hashes = _hashed_tokens(batch)[3]
        self._vocabulary = np.unique(hashes)
        self._may_be_listed = np.zeros(2**_BUCKET_BITS, dtype=bool)
        self._may_be_listed[_bucket(self._vocabulary)] = True
        spelled = self._spelled(hashes)
        cuts = [-1, *np.flatnonzero(hashes == 0).tolist()]
        patterns = [spelled[before + 1 : end] for before, end in pairwise(cuts)]
        self._matcher = AhoCorasick(patterns, matchkind=MatchKind.LeftmostLongest)

    def find(self, words: Words) -> Offsets:
        """Rows of phrase index, first word and end word. Of phrases that overlap, the first and longest is kept."""
        matches = self._matcher.find_matches_as_indexes(self._spelled(words.hash))
        return np.fromiter(chain.from_iterable(matches), dtype=np.int64, count=3 * len(matches)).reshape(-1, 3)

    def _spelled(self, hashes: NDArray[np.uint64]) -> str:
        symbols = np.full(len(hashes), ord(" "), dtype=np.uint32)
        candidates = np.flatnonzero(self._may_be_listed[_bucket(hashes)])
        places = np.searchsorted(self._vocabulary, hashes[candidates])
        is_listed = self._vocabulary.take(places, mode="clip") == hashes[candidates]
        symbols[candidates[is_listed]] = places[is_listed] + _FIRST_SYMBOL
        return symbols.tobytes().decode("utf-32-le")


def _bucket(hashes: NDArray[np.uint64]) -> Offsets:
    return (hashes >> np.uint64(64 - _BUCKET_BITS)).astype(np.int64)
