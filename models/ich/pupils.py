"""Reads the size and light reaction of each pupil at the latest examination."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from ..reading.cue import Match, kind
from ..reading.numbers import millimetres
from .passage import Passage, Stance
from .patterns import bedside as words
from .patterns.bleeds import SIDE
from .patterns.context import TIME
from .readings import Findings, Reading, latest, plausible
from .tags import joined
from .timeline import Timeline

_SIDES = {"left": ("left",), "right": ("right",), "both": ("left", "right"), "one": ("unnamed",)}
_TAGGED = ("unequal", "fixed", "dilated")
_DILATED_MM = 5
_UNEQUAL_MM = 1
_SIZE = re.compile(r"([\d.]+) ?(.*)")


@dataclass
class Pupils:
    """`explained` holds the sides whose findings come from the eye itself: a prosthesis, surgery, drops."""

    sizes: dict[str, float] = field(default_factory=dict)
    fixed: dict[str, bool] = field(default_factory=dict)
    dilated: set[str] = field(default_factory=set)
    unequal: bool = False
    light_tested: bool = False
    explained: set[str] = field(default_factory=set)

    def update(self, other: "Pupils") -> None:
        self.sizes |= other.sizes
        self.fixed |= other.fixed
        self.dilated |= other.dilated
        self.unequal |= other.unequal
        self.light_tested |= other.light_tested
        self.explained |= other.explained

    @property
    def says_anything(self) -> bool:
        return bool(self.sizes or self.fixed or self.dilated or self.unequal)

    def is_dilated(self, side: str) -> bool:
        size = self.sizes.get(side, 0)
        larger = size >= 4 and size - min(self.sizes.values()) >= _UNEQUAL_MM
        return side in self.dilated or size >= _DILATED_MM or larger


def read_pupils(timelines: Sequence[Timeline], found: Findings) -> None:
    readings = latest([reading for timeline in timelines for reading in _accounts(timeline)])
    if not readings:
        return
    pupils = Pupils()
    for reading in readings:
        pupils.update(reading.value)
    if not pupils.says_anything:
        for fact in ("pupils_unequal", "fixed_pupils", "fixed_dilated_pupils"):
            found.set_unread(fact, readings)
        return
    for side in ("left", "right"):
        if side in pupils.sizes:
            found.set(f"pupil_{side}_mm", pupils.sizes[side], readings)
    sizes = pupils.sizes.values()
    differ = (len(sizes) > 1 and round(max(sizes) - min(sizes), 2) >= _UNEQUAL_MM) or len(pupils.dilated) == 1
    found.set("pupils_unequal", (pupils.unequal or differ) and not pupils.explained, readings)
    fixed = [side for side, is_fixed in pupils.fixed.items() if is_fixed and side not in pupils.explained][:2]
    found.set("fixed_pupils", len(fixed), readings)
    unread = {*pupils.sizes, *pupils.dilated} - {*pupils.fixed, *pupils.explained} if pupils.light_tested else ()
    if (blown := sum(map(pupils.is_dilated, fixed))) or not any(map(pupils.is_dilated, unread)):
        found.set("fixed_dilated_pupils", blown, readings)
    else:
        found.set_unread("fixed_dilated_pupils", readings)


def _accounts(timeline: Timeline) -> Iterator[Reading[Pupils]]:
    """An empty account stands for wording that is not understood."""
    passage = timeline.passage
    known = {side for match in words.PROSTHESIS.all(passage.text) for side in _eye_of(passage, match)}
    findings = passage.tags.of(*_TAGGED, prefix="pupils_")
    starts, read = [finding.start() for finding in findings], 0
    for match in joined(words.PUPIL.all(passage.text), passage.tags.of("pupils") + findings):
        if match.start() < read or (stance := passage.frame(*match.span())) not in (Stance.AFFIRMED, Stance.OLD):
            continue
        start, read = _extent(passage, match)
        pupils = _described(passage, start, read, findings[bisect_left(starts, start) : bisect_left(starts, read)])
        if pupils.says_anything:
            pupils.explained = known | _explained(passage, start, read)
            if stance is Stance.OLD:
                known = pupils.explained
            else:
                yield passage.reading(pupils, timeline.exam(*match.span()), start, read)
        elif timeline.unread(match, words.OTHER_PUPILS, words.EYE_CAUSE) and passage.section(start) != "plan":
            yield passage.reading(pupils, timeline.exam(*match.span()), start, read)


def _extent(passage: Passage, match: Match) -> tuple[int, int]:
    """From the pupil's clause on, for as long as the clauses are about pupils."""
    text = passage.text
    start, end = passage.clause(match.start())
    if other := words.NOT_PUPIL.last(text, start, match.start()):
        start = other.end()
    if other := words.NOT_PUPIL.search(text, match.end(), end):
        return start, other.start()
    end, last = max(end, match.end()), passage.sentence(match.start())[1]
    while end < last or (end < len(text) and text[end - 1] == ";" and end - start < 120):
        following = passage.clause(end)[1]
        if words.NOT_PUPIL.search(text, end, following) or not words.OF_PUPILS.search(text, end, following):
            break
        if (cue := TIME.search(text, end, following)) and kind(cue) == "later":
            break
        end, last = following, max(last, passage.sentence(end)[1] if text[end - 1] == ";" else last)
    return start, end


def _described(passage: Passage, start: int, end: int, tagged: list[Match]) -> Pupils:
    text, pupils = passage.text, Pupils()
    if pair := words.PUPIL_PAIR.search(text, start, end):
        order = ("left", "right") if pair["first"] in "左l" else ("right", "left")
        for side, size in zip(order, (pair["a"], pair["b"]), strict=True):
            _note_size(pupils, (side,), size, pair["unit"])
    elif pair := words.UNSIDED_PAIR.search(text, start, end):
        # "4/2" may also be one size before and after the light, but then the pupils are called equal.
        equal = any(kind(token) == "equal" for token in words.PUPIL_WORD.all(text, start, end))
        for side, size in zip(("first", "second"), pair.groups(), strict=True):
            _note_size(pupils, (side,), pair[1] if equal else size, "mm")
    tokens = [
        t for t in words.PUPIL_WORD.all(text, start, end) if not (pair and pair.start() <= t.start() < pair.end())
    ]
    for token, sides in _with_sides(passage, joined(tokens, tagged)):
        name = kind(token)
        # In "左6mm，右3mm，对光反射消失" the last clause is of both.
        if name in ("fixed", "reactive") and len(pupils.sizes) == 2 and not pupils.fixed:
            sides = sides if SIDE.search(text, *passage.clause(token.start())) else _SIDES["both"]
        if name == "size" and (size := _SIZE.fullmatch(token[0])):
            _note_size(pupils, sides, *size.groups())
        elif name == "reactive" or (name == "fixed" and _denied(passage, token)):
            pupils.fixed |= dict.fromkeys(sides, False)
        elif name == "light":
            pupils.light_tested = True
        elif name == "equal":
            pupils.fixed = dict.fromkeys(sides, False) | pupils.fixed
        elif not _denied(passage, token):
            pupils.unequal |= name in ("unequal", "larger")
            pupils.fixed |= dict.fromkeys(sides if name in ("fixed", "blown") else (), True)
            wide = name in ("dilated", "blown") or (name == "larger" and len(sides) == 1)
            pupils.dilated.update(sides if wide else ())
    return pupils


def _denied(passage: Passage, token: Match) -> bool:
    if kind(token) in ("unequal", "larger"):
        return passage.negated(*token.span())
    return bool(words.JUST_DENIED.search(passage.text, max(0, token.start() - 24), token.start()))


def _with_sides(passage: Passage, tokens: Iterable[Match]) -> Iterator[tuple[Match, tuple[str, ...]]]:
    """A side holds for what follows it, or for what it closes: "6 mm and fixed on the left", "a blown right pupil"."""
    sides, pending, named = _SIDES["both"], [], False
    for token in tokens:
        if kind(token) not in _SIDES:
            pending.append(token)
            continue
        closes = words.SIDE_FOLLOWS.search(passage.text, max(0, token.start() - 8), token.start())
        leads = not named and words.SIDE_OF_PUPIL.match(passage.text, token.end())
        if closes or leads or token[0] in ("bilaterally", "bilat"):
            clause_start = 0 if leads else passage.clause(token.start())[0]
            yield from ((word, _SIDES[kind(token)] if word.start() >= clause_start else sides) for word in pending)
        else:
            yield from ((word, sides) for word in pending)
        sides, pending, named = _SIDES[kind(token)], [], True
    yield from ((word, sides) for word in pending)


def _note_size(pupils: Pupils, sides: tuple[str, ...], size: str, unit: str | None) -> None:
    mm = millimetres(size, unit or "mm")
    if plausible("pupil_left_mm", mm):
        pupils.sizes |= dict.fromkeys(sides, mm)


def _explained(passage: Passage, start: int, end: int) -> set[str]:
    """Surgery on both eyes does not explain one blown pupil, so it excuses neither side."""
    first = passage.clause(max(passage.sentence(start)[0], passage.clause(start)[0] - 1))[0]
    last = passage.clause(min(end, passage.sentence(end - 1)[1] - 1))[1]
    causes = [cause for cause in words.EYE_CAUSE.all(passage.text, first, last) if not passage.negated(*cause.span())]
    eyes = [_eye_of(passage, cause) for cause in causes]
    return {eye[0] if len(eye) == 1 else "both" for eye in eyes}


def _eye_of(passage: Passage, cause: Match) -> tuple[str, ...]:
    """The side named in the cause's clause, else the last one named before it."""
    start, end = passage.clause(cause.start())
    side = SIDE.last(passage.text, start, cause.start()) or SIDE.search(passage.text, cause.end(), end)
    side = side or SIDE.last(passage.text, passage.sentence(cause.start())[0], cause.start())
    return _SIDES[kind(side) if side else "one"]
