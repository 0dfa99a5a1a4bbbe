"""Chinese names. Each reading of a few characters as a name gets log odds against reading them as ordinary text.

The odds add up the context before, the shape of the name, its characters and the context after, less the
cohesion that the characters have with each other and with their neighbours in ordinary text.
"""

from collections.abc import Iterator
from functools import cache

import numpy as np

from ...text.batch import HAN, NEWLINE, SPACE, Offsets, points_of
from ...text.spans import Span
from ..lists import by_class
from ..patterns import chinese as patterns
from ..view import among
from .cues import Cues
from .model import PLANE, Scores, name_model, symbols

# Log odds that a name starts in running text, after a mark, after a space, and after each class of cue.
_PRIOR = {"text": -9.0, "mark": -7.0, "space": -5.5}
_PRIOR_AFTER = {"link": -6.0, "department": -5.5, "role": -3.5, "relation": -1.5, "label": 0.5}
_COLON = 2.5
# What the next thing adds. A title follows a surname alone, and "familiar" words follow one character.
_ENDING = {"text": -0.5, "mark": 0.0, "space": 1.5}
_ENDING_BEFORE = {"link": 0.5, "action": 2.0, "title": 4.5}
_AGE_AND_SEX = 7.0
_TITLED, _FAMILIAR = 7.5, 3.0
# Log shares of the shapes of a name.
_THREE, _TWO, _FOUR, _GIVEN_ONLY, _DOUBLED, _PET = -0.5, -1.2, -5.0, -3.0, -3.5, -2.5
_COMPOUND = 11.0
_THRESHOLD = -1.0
# No pair of characters repels by more than this, or a misprint would pass for a name.
_LEAST_COHESION = -1.0
# A reading this sure stands even where the lexicon sees a term.
_SURE = 7.0


@cache
def _compound_surnames() -> Offsets:
    pairs = np.array([points_of(name) for name in by_class("chinese_names.txt")["compound_surname"]], dtype=np.int64)
    return pairs[:, 0] * PLANE + pairs[:, 1]


class Context:
    """What the text around each offset says of a name that starts or ends there."""

    def __init__(self, cues: Cues) -> None:
        view = cues.view
        classes, points = view.batch.classes, view.batch.plain_points
        self.chinese = classes == HAN
        blank = (classes == SPACE) | (classes == NEWLINE)
        self.prior = np.roll(self._by_class(blank, _PRIOR), 1)
        self.ending = self._by_class(blank, _ENDING)
        for name, odds in _PRIOR_AFTER.items():
            self._raise_after(cues.end[cues.having(name)], odds, points, name != "link")
        for name, odds in _ENDING_BEFORE.items():
            at = cues.start[cues.having(name)]
            self.ending[at] = np.maximum(self.ending[at], odds)
        for at in cues.start[cues.having("sex")].tolist():
            end = (
                at
                - len(window := view.before(at, 7))
                + len(window.removesuffix(":").removesuffix("性别").rstrip(" ,(|/"))
            )
            if patterns.AGE_AND_SEX.match(view.plain, end):
                self.ending[end] = _AGE_AND_SEX
        self.titled = np.full(len(points), -np.inf, dtype=np.float32)
        self.titled[cues.start[cues.having("familiar")]] = _FAMILIAR
        self.titled[cues.start[cues.having("title")]] = _TITLED

    def _by_class(self, blank: np.ndarray, odds: dict[str, float]) -> Scores:
        marks = np.where(blank, np.float32(odds["space"]), np.float32(odds["mark"]))
        return np.where(self.chinese, np.float32(odds["text"]), marks)

    def _raise_after(self, at: Offsets, odds: float, points: np.ndarray, across_marks: bool) -> None:
        gained = np.full(len(at), odds, dtype=np.float32)
        for _ in range(4 if across_marks else 1):
            self.prior[at] = np.maximum(self.prior[at], gained)
            parted = among(points[at], ' :(“"|')
            gained = np.where(points[at] == ord(":"), gained + _COLON, gained)[parted]
            at = at[parted] + 1


class Readings:
    """The scores of the stretches that may be names."""

    def __init__(self, cues: Cues) -> None:
        self.model = model = name_model()
        self.context = Context(cues)
        self.symbols = np.pad(symbols(cues.view.batch), (0, 4), constant_values=ord(","))
        chinese = np.pad(self.context.chinese, (0, 4))
        self.surname = np.where(chinese, model.surname[self.symbols], -np.inf)
        self.given = np.where(chinese, model.given[self.symbols], -np.inf)

    def scored(self) -> Iterator[tuple[float, int, int]]:
        """(odds, start, end) of each reading that passes."""
        prior = self.context.prior
        size = len(prior)
        # Most offsets start no name of any shape.
        at = np.flatnonzero(prior + np.maximum(self.surname, self.given)[:size] > -9)
        for length, odds in self._shapes(at):
            passing = np.flatnonzero(odds + prior[at] > _THRESHOLD - 2)
            start = at[passing]
            odds = odds[passing] + prior[start] - self._cohesion(start, length)
            kept = odds > _THRESHOLD
            yield from zip(odds[kept].tolist(), start[kept].tolist(), (start[kept] + length).tolist(), strict=True)

    def _shapes(self, at: Offsets) -> Iterator[tuple[int, Scores]]:
        first, second, third = (self.symbols[at + step] for step in range(3))
        surname, rarity = self.surname[at], self.model.rarity
        given = [self.given[at + step] for step in range(4)]
        ending = [self.context.ending.take(at + step, mode="clip") for step in range(5)]
        titled = [self.context.titled.take(at + step, mode="clip") for step in range(3)]
        compound = np.where(np.isin(first * PLANE + second, _compound_surnames()), _COMPOUND, -np.inf)
        pet = np.where(
            among(first, "小老阿"), rarity[first] + _PET - 1 + np.maximum(self.surname[at + 1], given[1]), -np.inf
        )
        doubled = np.where(first == second, given[0] + rarity[second] + _DOUBLED, -np.inf)
        hidden = np.where(second == ord("某"), surname + 9, -np.inf)
        yield 1, np.maximum(surname, given[0] - 3 - 3 * (titled[1] > _FAMILIAR)) + titled[1]
        two = np.maximum.reduce(
            [surname + given[1] + _TWO, given[0] + given[1] + _GIVEN_ONLY, pet, doubled, hidden, compound - 4]
        )
        yield 2, np.maximum(two + ending[2], compound + titled[2])
        three = np.maximum(surname + given[1] + _THREE, compound + _TWO) + given[2]
        repeated = np.where(second == third, surname + given[1] + rarity[third] + _DOUBLED, -np.inf)
        yield 3, np.maximum.reduce([three, repeated, np.where(third == ord("某"), hidden + 4, -np.inf)]) + ending[3]
        yield 4, np.maximum(compound, surname + self.surname[at + 1] + _FOUR) + given[2] + given[3] + ending[4]

    def _cohesion(self, start: Offsets, length: int) -> Scores:
        total = np.zeros(len(start), dtype=np.float32)
        for step in range(-1, length):
            pair = self.model.cohesion(self.symbols[start + step], self.symbols[start + step + 1])
            total += np.maximum(pair, _LEAST_COHESION)
        return total


def chinese_names(cues: Cues) -> Iterator[Span]:
    view = cues.view
    taken: set[int] = set()
    for odds, start, end in sorted(Readings(cues).scored(), reverse=True):
        if taken.isdisjoint(range(start, end)) and (odds > _SURE or not view.term_over(start, end)):
            taken.update(range(start, end))
            yield Span(start, end, "NAME")
    yield from _transliterated(cues)


def _transliterated(cues: Cues) -> Iterator[Span]:
    """Uyghur, Tibetan, Mongolian and foreign names, known by the dot inside them or by a cue before."""
    view, text = cues.view, cues.view.plain
    characters = _transliterating_characters()
    for at in view.places_of("·•・"):
        before = view.before(at, 6)
        start = at - len(before) + len(before.rstrip(characters))
        end = _run_end(text, at + 1, characters)
        if start < at and end > at + 1:
            yield Span(start, end, "NAME")
    for _, end in cues.spans("label relation role"):
        start = end + len(window := text[end : end + 3]) - len(window.lstrip(" :"))
        if text[start : start + 1] in characters and (last := _run_end(text, start, characters)) - start > 2:
            if not view.term_over(start, last) and (last - start > 3 or view.batch.classes[last] != HAN):
                yield Span(start, last, "NAME")


@cache
def _transliterating_characters() -> str:
    return "".join(by_class("chinese_names.txt")["transliterated"])


def _run_end(text: str, start: int, characters: str) -> int:
    window = text[start : start + 8]
    return start + len(window) - len(window.lstrip(characters))


def labelled_names(cues: Cues) -> Iterator[Span]:
    """A short field after "姓名:" is a name, however unlikely its characters."""
    for _, end in cues.spans("label"):
        found = patterns.FIELD.match(cues.view.plain, end)
        if found and found[0].lstrip().startswith(":") and len(found["value"]) <= 4 and found["value"].isalpha():
            _, cue_end, kind = cues.at(found.start("value"))
            described = kind & cues.bits("role relation action") and cue_end - found.start("value") > 1
            if not described and not patterns.NO_ANSWER.match(found["value"]) and cues.view.plain[found.end()] != ":":
                yield Span(*found.span("value"), "NAME")
