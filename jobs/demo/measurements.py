"""Vital signs and lab panels, with each language's usual names and units. Ranges are given in SI units."""

import csv
from collections.abc import Mapping, Sequence
from functools import cache

from .chart import Chart, Row
from .wording import read_text

Ranges = Mapping[str, Sequence[float]]


@cache
def _panel(name: str) -> list[Row]:
    return [test for test in csv.DictReader(read_text("panels.csv").splitlines()) if test["panel"] == name]


def _shown(value: float, test: Row, language: str) -> str:
    if language == "zh":
        return f"{value:.{test['decimals']}f}"
    if test["key"] == "temperature":
        return f"{value * 9 / 5 + 32:.1f}"
    return f"{value * float(test['en_factor']):.{test['en_decimals']}f}"


def measure(chart: Chart, panels: Sequence[str], hours: float, abnormal: Ranges) -> None:
    """Adds each test of the panels, normal unless `abnormal` has its key, and lets the notes quote it by that key."""
    language = chart.language
    for test in (test for panel in panels for test in _panel(panel)):
        low, high = float(test["low"]), float(test["high"])
        value = chart.rng.uniform(*abnormal.get(test["key"], (low, high)))
        shown = chart.words[test["key"]] = _shown(value, test, language)
        if language == "zh" and test["specimen"]:
            shown += "↑" if value > high else "↓" if value < low else ""
        specimen = chart.words["specimens"].get(test["specimen"], "")
        loinc = test["loinc"] if language == "en" else ""
        chart.lab(test[f"{language}_name"], shown, hours, test[f"{language}_unit"], specimen, loinc)


def report(chart: Chart, test: str, result: str, hours: float, specimen: str) -> None:
    """Adds a qualitative test. `test` and `result` name phrases."""
    chart.lab(chart.say(test), chart.say(result), hours, specimen=chart.words["specimens"][specimen])
