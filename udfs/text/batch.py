"""Many notes as one string, so that each step of the text pass pays Python's overhead once a batch."""

import unicodedata
from collections.abc import Sequence
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
import opencc
from numpy.typing import NDArray

# Stands between notes. No pattern, term or scope may cross a NUL.
SEPARATOR = "\n\0\n"

SPACE, LETTER, DIGIT, HAN, NEWLINE, OTHER = range(6)

Offsets = NDArray[np.int64]
Points = NDArray[np.uint32]

_PLANE = 0x10000
_HAN = range(0x3400, 0xA000)


class _Tables(NamedTuple):
    folded: Points
    plain: Points
    classes: NDArray[np.uint8]


def _class_of(character: str) -> int:
    if character == "\n":
        return NEWLINE
    if character.isspace():
        return SPACE
    if "0" <= character <= "9":
        return DIGIT
    return LETTER if unicodedata.category(character) in ("Lu", "Ll", "Lt", "Mn") else OTHER


@cache
def _tables() -> _Tables:
    folded = np.arange(_PLANE, dtype=np.uint32)
    folded[0xFF01:0xFF5F] -= 0xFEE0
    for characters, plain_form in (("\u00a0\u2002\u2003\u2009\u202f\u3000", " "), ("‐‑‒–−", "-"), ("‘’ʼ", "'")):
        folded[points_of(characters)] = ord(plain_form)
    alphabets = [chr(point) for point in range(0x2100)]
    plain = np.arange(_PLANE, dtype=np.uint32)
    plain[: len(alphabets)] = [ord(character.lower()[0]) for character in alphabets]
    simplified = opencc.OpenCC("t2s").convert("\n".join(map(chr, _HAN))).split("\n")
    plain[_HAN.start : _HAN.stop] = [ord(character[0]) for character in simplified]
    classes = np.full(_PLANE, OTHER, dtype=np.uint8)
    classes[: len(alphabets)] = [_class_of(character) for character in alphabets]
    classes[_HAN.start : _HAN.stop] = classes[0xF900:0xFB00] = HAN
    return _Tables(folded, plain, classes)


def points_of(text: str) -> Points:
    """The code points of a text."""
    return np.frombuffer(text.encode("utf-32-le", "replace"), dtype=np.uint32)


def _text_of(points: Points) -> str:
    return points.tobytes().decode("utf-32-le")


def _mapped(points: Points, table: Points) -> Points:
    return np.where(points < _PLANE, table.take(points, mode="clip"), points)


class Tokens(NamedTuple):
    """Runs of letters, runs of digits, and single Chinese characters, marks and line breaks."""

    start: Offsets
    end: Offsets
    kind: NDArray[np.uint8]


class Batch:
    """Notes joined by SEPARATOR. Every view has the length of `text`, so one offset indexes them all."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.texts = texts
        self.text = SEPARATOR.join(texts) + SEPARATOR
        lengths = np.fromiter(map(len, texts), dtype=np.int64, count=len(texts))
        self.ends: Offsets = np.cumsum(lengths + len(SEPARATOR)) - len(SEPARATOR)
        self.starts: Offsets = self.ends - lengths

    @cached_property
    def folded_points(self) -> Points:
        return _mapped(points_of(self.text), _tables().folded)

    @cached_property
    def plain_points(self) -> Points:
        return _mapped(self.folded_points, _tables().plain)

    @cached_property
    def folded(self) -> str:
        """The text with full-width forms, spaces, hyphens and apostrophes as ASCII. Case is kept."""
        return _text_of(self.folded_points)

    @cached_property
    def plain(self) -> str:
        """`folded` in lower case and simplified characters."""
        return _text_of(self.plain_points)

    @cached_property
    def classes(self) -> NDArray[np.uint8]:
        """SPACE, LETTER, DIGIT, HAN, NEWLINE or OTHER for each code point."""
        points = self.folded_points
        classes = _tables().classes.take(points, mode="clip")
        classes[(points >= 0x20000) & (points < 0x40000)] = HAN
        return classes

    @cached_property
    def tokens(self) -> Tokens:
        classes = self.classes
        joined = (classes[1:] == classes[:-1]) & (classes[1:] <= DIGIT)
        start = np.flatnonzero(np.concatenate(([True], ~joined)))
        end = np.append(start[1:], len(classes))
        kind = classes[start]
        kept = kind != SPACE
        return Tokens(start[kept], end[kept], kind[kept])

    def note_of(self, offsets: Offsets | Sequence[int]) -> Offsets:
        """The index of the note in which each offset lies."""
        return np.searchsorted(self.starts, offsets, side="right") - 1


def plain(text: str) -> str:
    """A term or a name as it stands in `Batch.plain`."""
    return Batch([text]).plain[: len(text)]
