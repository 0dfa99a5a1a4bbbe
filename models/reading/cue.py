"""A pattern in two languages."""

import re
import sys
from collections.abc import Iterator, Mapping
from functools import cached_property

Match = re.Match[str]

LOOKAHEAD = 12


class Cue:
    """Chinese or symbolic wording, and English wording, which matches whole words only.

    Patterns compile on first use, and a text in ASCII skips the Chinese wording.
    """

    def __init__(self, chinese: str = "", english: str = "", symbols: str = "") -> None:
        self._chinese = chinese
        self._latin = [pattern for pattern in (symbols, english and rf"\b(?:{english})(?![a-z])") if pattern]

    @cached_property
    def _both(self) -> re.Pattern[str]:
        return re.compile("|".join(filter(None, [self._chinese, *self._latin])), re.ASCII)

    @cached_property
    def _ascii(self) -> re.Pattern[str]:
        return re.compile("|".join(self._latin) or "(?!)", re.ASCII)

    def all(self, text: str, start: int = 0, end: int = sys.maxsize) -> Iterator[Match]:
        return (self._ascii if text.isascii() else self._both).finditer(text, start, end)

    def search(self, text: str, start: int = 0, end: int = sys.maxsize) -> Match | None:
        return (self._ascii if text.isascii() else self._both).search(text, start, end)

    def match(self, text: str, start: int = 0, end: int = sys.maxsize) -> Match | None:
        return (self._ascii if text.isascii() else self._both).match(text, start, end)

    def last(self, text: str, start: int, end: int) -> Match | None:
        """The last match that ends by `end`. It may look past `end`, so that "无" sees the "力" of "无力"."""
        found = None
        for match in self.all(text, start, end + LOOKAHEAD):
            if match.end() <= end:
                found = match
        return found


class Kinds(Cue):
    """Several kinds of wording in one pass. `kind` tells which one a match is; the first listed wins a tie."""

    def __init__(self, kinds: Mapping[str, tuple[str, str]]) -> None:
        # The name closes an empty group after the wording, so that `re` can still skip a branch by its first letter.
        super().__init__(
            "|".join(f"(?:{chinese})(?P<{kind}_zh>)" for kind, (chinese, _) in kinds.items() if chinese),
            "|".join(f"(?:{english})(?P<{kind}_en>)" for kind, (_, english) in kinds.items() if english),
        )


def kind(match: Match) -> str:
    return (match.lastgroup or "")[:-3]
