"""The leak check: is a patient's own name or identifier still in what is about to be published?

It shares no matching code with the scrubber, so that one fault cannot blind both.
"""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from ..udfs.text.spans import Known

MIN_CHARACTERS = 6
# From this many digits on, a number is the same however it is grouped. Fewer could be two measurements side by side.
MIN_REGROUPED_DIGITS = 9

_HAN = "\u3400-\u9fff\U00020000-\U0003ffff"
_PARTS = re.compile(rf"[{_HAN}]|[^\W\d_{_HAN}]+|\d+")
_CHINESE = re.compile(rf"[{_HAN}]+")
_GAP = r"[ \t\n,.()/_·'-]{0,3}"
_NAME_FOLLOWS = re.compile(r"(?:\b(?:mrs?|ms|miss|name)\b\.?|姓名|患者|患儿|病人)[ :]*$")
_NAME_PRECEDES = re.compile(r" ?(?:先生|女士|[,(] ?[男女])")

# Ordinary in a note, though Jieba takes them for names or does not know them.
_CLINICAL_WORDS = re.compile(
    "张力|高峰|高热|高烧|黄染|黄斑|黄体|白带|白斑|白质|安宁|安康|康复|宁静|余无|周期|文静|石蜡|张开|张口|陈旧|包块|胡言"
)


class _Target(NamedTuple):
    probe: str
    pattern: str
    doubtful: bool


def _normal(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


class Watch:
    """One patient's full names, and identifiers of six or more characters."""

    def __init__(self, known: Iterable[Known]) -> None:
        self._targets = [target for label, value in known for target in _targets(label, _normal(value))]

    def __bool__(self) -> bool:
        return bool(self._targets)

    def hits(self, text: str) -> bool:
        text = _normal(text)
        return any(
            not target.doubtful or _names_someone(text, match)
            for target in self._targets
            if target.probe in text
            for match in re.finditer(target.pattern, text)
        )


def _targets(label: str, value: str) -> Iterable[_Target]:
    parts = _PARTS.findall(value)
    whole = "".join(parts)
    if label == "NAME" and len(whole) > 1:
        if _CHINESE.fullmatch(whole):
            return [_Target(whole[0] if " " in value else whole, " ?".join(whole), doubtful=len(whole) < 3)]
        words = [word for word in re.split(r"[\s,^]+", value) if word]
        orders = {(*words,), (*words[1:], words[0]), (words[-1], *words[:-1])}
        spellings = [_PARTS.findall(" ".join(order)) for order in sorted(orders)]
        return [_spelled(spelling, doubtful=len(parts) == 1) for spelling in spellings]
    if label == "DATE" or len(whole) < MIN_CHARACTERS:
        return []
    if whole.isdigit() and len(whole) >= MIN_REGROUPED_DIGITS:
        return [_Target(whole[-2:], rf"(?<!\d){'[ ().-]{0,2}'.join(whole)}(?!\d)", doubtful=False)]
    return [_spelled(parts, doubtful=False)]


def _spelled(parts: list[str], doubtful: bool) -> _Target:
    """The parts in order, not as a piece of a longer word or number."""
    before = r"(?<!\d)(?<!\d\.)" if parts[0].isdigit() else "" if _CHINESE.match(parts[0]) else "(?<![a-z])"
    after = r"(?!\.?\d)" if parts[-1].isdigit() else "" if _CHINESE.match(parts[-1]) else "(?![a-z])"
    return _Target(max(parts, key=len), before + _GAP.join(map(re.escape, parts)) + after, doubtful)


def _names_someone(text: str, match: re.Match[str]) -> bool:
    """For a name that may be an ordinary word (May, 张力), or may only straddle two words."""
    start, end = match.span()
    before, after = text[max(0, start - 12) : start], text[end : end + 12]
    if _NAME_PRECEDES.match(after) or (_NAME_FOLLOWS.search(before) and not _CHINESE.match(after)):
        return True
    if not _CHINESE.match(match[0]) or _CLINICAL_WORDS.fullmatch(match[0]):
        return False
    import rjieba  # Its dictionary takes a while to load, and a hit is rare.

    words = rjieba.tag(match[0], hmm=False)
    if len(words) == 1 and not words[0][1].startswith("nr"):
        return False
    edges = {edge for _, *span in rjieba.tokenize(before + match[0] + after, hmm=False) for edge in span}
    return {len(before), len(before) + end - start} <= edges
