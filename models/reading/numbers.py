"""Reads lengths and durations."""

from .cue import Match
from .numerals import UNIT_HOURS, WORD_VALUES


def millimetres(size: str, unit: str) -> float:
    return round(number(size) * (1 if unit.startswith(("m", "毫")) else 10), 2)


def hours(duration: Match) -> float:
    """The length of a match of DURATION."""
    unit = duration["unit"]
    count = number(duration["count"]) + (0.5 if duration["half"] else 0)
    return round(count * UNIT_HOURS[unit[:2] if unit.isascii() else unit[0]], 2)


def number(text: str) -> float:
    """A number in digits, or one under a hundred in words."""
    if text in WORD_VALUES:
        return WORD_VALUES[text]
    if text.isascii():
        return float(text) if text[0].isdigit() else sum(map(number, text.replace("-", " ").split()))
    tens, ten, ones = text.partition("十")
    return 10 * WORD_VALUES.get(tens, 1) + WORD_VALUES.get(ones, 0) if ten else WORD_VALUES[text[-1]]


def first_number(match: Match) -> float:
    """The figure of a pattern that has one group in each of its branches."""
    return float(next(filter(None, match.groups())))
