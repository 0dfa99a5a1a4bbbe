"""Finds lay descriptions of symptoms. The patterns are too many for `re`, which tries each at every character."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

import re2

from . import narrative_en, narrative_zh

_WORDS = r"(?:[\w'-]+ ){0,3}"
_CHARACTERS = "[^,。;:!?\\n不无没未否]{0,4}"
_PROSE = {False: re.compile("[a-z] [a-z0-9]"), True: re.compile("[一-鿿]")}
_MID_WORD = re.compile("[a-z0-9]{2}")
_CONCEPTS = tuple(narrative_en.NARRATIVE | narrative_zh.NARRATIVE)


def described(text: str) -> Iterator[tuple[int, int, str]]:
    """The start, end and concept of each description in a plain text."""
    for chinese in (is_chinese for is_chinese, prose in _PROSE.items() if prose.search(text)):
        for concept in _CONCEPTS:
            for match in _compiled(concept, chinese).finditer(text):
                start, end = match.span()
                if chinese or not _MID_WORD.match(text, end - 1):
                    yield start, end, concept


@cache
def _compiled(concept: str, chinese: bool) -> Any:
    options = re2.Options()
    options.never_capture = True
    options.longest_match = True
    options.log_errors = False
    if chinese:
        return re2.compile("|".join(narrative_zh.NARRATIVE[concept]).replace("~", _CHARACTERS), options)
    return re2.compile(rf"\b(?:{'|'.join(narrative_en.NARRATIVE[concept])})".replace("~", _WORDS), options)
