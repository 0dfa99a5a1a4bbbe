"""Regular expressions. Each is tried at a candidate or on a short window, and each repeat is bounded."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property

Match = re.Match[str]

# Any letter beyond the alphabets of Europe. A range of Chinese characters takes a millisecond to compile.
HAN = r"[^\W\x00-\u024f]"


class Pattern:
    """A verbose pattern, compiled at first use so that a single note pays only for the patterns it needs."""

    def __init__(self, source: str) -> None:
        self.source = source

    @cached_property
    def _compiled(self) -> re.Pattern[str]:
        return re.compile(self.source, re.VERBOSE)

    @cached_property
    def match(self) -> Callable[..., Match | None]:
        return self._compiled.match

    @cached_property
    def fullmatch(self) -> Callable[..., Match | None]:
        return self._compiled.fullmatch

    @cached_property
    def search(self) -> Callable[..., Match | None]:
        return self._compiled.search

    @cached_property
    def finditer(self) -> Callable[..., Iterator[Match]]:
        return self._compiled.finditer
