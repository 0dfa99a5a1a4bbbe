"""Chinese hospitals, employers and addresses. Each is found by its last word, and read back to where it starts."""

from collections.abc import Iterator
from functools import cache

from ...text.batch import HAN
from ...text.spans import Span
from ..lists import by_class
from ..patterns import Match
from ..patterns import chinese as patterns
from .cues import Cues

_LONGEST = 20
_DIVISIONS = "division doubtful_division"
_PLACES = "place city province"
_STOPS = "stop label role relation title resides address_label employer_label sex"


@cache
def _listed(name: str) -> frozenset[str]:
    return frozenset((by_class("chinese_cues.txt") | by_class("chinese_places.txt.gz"))[name])


def is_generic(stem: str) -> bool:
    """Whether a name is made of words such as 当地 and 上级 alone."""
    words, reached = _listed("generic"), {0}
    for end in range(1, len(stem) + 1):
        if any(start in reached and stem[start:end] in words for start in range(max(0, end - 4), end)):
            reached.add(end)
    return len(stem) in reached


class PlaceFinder:
    def __init__(self, cues: Cues) -> None:
        self._cues, self._view, self._text = cues, cues.view, cues.view.plain
        self._classes = cues.view.batch.classes.data
        self._stops, self._places, self._divisions = (cues.bits(names) for names in (_STOPS, _PLACES, _DIVISIONS))
        self._leading = cues.bits("locative resides address_label employer_label")
        self._province, self._facility, self._sure_division = (
            cues.bits(name) for name in ("province", "facility", "division")
        )

    def spans(self) -> Iterator[Span]:
        yield from self._facilities()
        yield from self._addresses()
        yield from self._listed_places()
        yield from self._fields()

    def _read_back(self, suffix: int) -> tuple[int, int, int]:
        """Where a name starts, the classes of the word before it, and those of the words inside it."""
        start, inside = suffix, 0
        while suffix - start < _LONGEST and self._classes[start - 1] == HAN:
            first, last, kind = self._cues.at(start - 1)
            # One character of a place's name may be a stop by itself, as 家 is in 钱家浜.
            enclosed = last - first == 1 and self._is_inner(first, suffix)
            if kind & self._stops and not kind & self._places and not enclosed:
                return start, kind, inside
            start, inside = first, inside | kind
        return start, 0, inside

    def _is_inner(self, at: int, suffix: int) -> bool:
        if self._classes[at - 1] != HAN or self._text[at] not in "家和天月日来前后有时行同年向":
            return False
        if self._cues.at(at - 1)[2] & self._places:
            return True
        return at + 1 == suffix and self._text[at] in "家和来" and not self._cues.at(at - 1)[2] & self._stops

    def _facilities(self) -> Iterator[Span]:
        for suffix, end in self._cues.spans("facility"):
            start, before, inside = self._read_back(suffix)
            number = self._view.before(start, 4)
            if before == 0 and 3 <= len(number) - len(number.rstrip("0123456789")) < len(number):
                start -= 3
            stem, word = self._text[start:suffix], self._text[suffix:end]
            numbered = word[0] in "一二三四五六七八九十附" and inside & (self._places | self._divisions)
            if not numbered and (len(stem) < 2 or is_generic(stem)):
                continue
            doubtful = word in ("中心", "厂") or word[0] in "一二三四五六七八九十"
            located = inside & (self._places | self._sure_division) or before & self._leading
            if doubtful and not (
                located or stem.endswith(("体检", "检验", "服务", "疾控", "医学", "医疗", "日间", "实验"))
            ):
                continue
            if not (doubtful and self._view.term_over(start, end) and not inside & self._places):
                yield Span(start, end, "ORGANIZATION")

    def _addresses(self) -> Iterator[Span]:
        cues, text = self._cues, self._text
        doubtful = set(cues.spans("doubtful_division"))
        for suffix, end in cues.spans(_DIVISIONS):
            numbered = patterns.HOUSE_NUMBER.match(text, end)
            if (suffix, end) in doubtful and not numbered and not cues.near_place(suffix):
                continue
            start, before, inside = self._read_back(suffix)
            stem = text[start:suffix]
            if (
                not stem
                or is_generic(stem)
                or (len(stem) > 5 and not inside & (self._places | self._divisions) and not numbered)
            ):
                continue
            chained = inside & (self._places | self._sure_division)
            led = before & self._leading and len(stem) > 1 and (suffix, end) not in doubtful
            followed = cues.at(end + 2)[2] & self._divisions and (suffix, end) not in doubtful and len(stem) > 1
            if (
                chained
                or numbered
                or (
                    (led or followed or text[suffix] in "县镇村乡" and 1 < len(stem) < 4)
                    and not self._view.term_over(start, end)
                )
            ):
                yield self._with_tail(start, end)

    def _with_tail(self, start: int, end: int) -> Span:
        """A province is too large to identify anyone, so it is left."""
        first, last, kind = self._cues.at(start)
        if kind & self._province and first == start and last < end:
            start = last
        tail = patterns.ADDRESS_TAIL.match(self._text, end)
        return Span(start, tail.end() if tail else end, "LOCATION")

    def _listed_places(self) -> Iterator[Span]:
        for start, end in self._cues.spans("place city"):
            term = self._view.term_over(start, end)
            if not term and (
                end - start > 2
                or self._text[start:end] not in _listed("everyday_place")
                or self._cues.at(start - 1)[2] & self._leading
            ):
                yield self._with_tail(start, end)

    def _fields(self) -> Iterator[Span]:
        cues, text = self._cues, self._text
        for classes, label in (("address_label", "LOCATION"), ("employer_label", "ORGANIZATION")):
            for _, end in cues.spans(classes):
                found = patterns.FIELD.match(text, end) or self._residence(end)
                if found and not patterns.NO_ANSWER.match(found["value"]) and found["value"] not in _listed("province"):
                    start, last = found.span("value")
                    yield self._with_tail(start, last) if label == "LOCATION" else Span(start, last, label)
        for _, end in cues.spans("resides"):
            if (found := self._residence(end)) and found["value"] not in _listed("province"):
                yield self._with_tail(*found.span("value"))

    def _residence(self, at: int) -> Match | None:
        """A place that is named with no suffix: "家住湖南浏阳"."""
        found = patterns.RESIDENCE.match(self._text, at)
        if not found:
            return None
        value = found["value"]
        _, province_end, kind = self._cues.at(found.start("value"))
        county = value[province_end - found.start("value") :] if kind & self._places else value
        return found if county[:2] in _listed("county") or (kind & self._province and 1 < len(county) < 5) else None
