"""Symptoms and results that are drawn by chance, so that no class can be told from any one of them."""

from collections.abc import Collection, Mapping, Sequence

from .chart import Chart
from .wording import fill

_MOST_DENIED = 2


def draw(chart: Chart, rates: Mapping[str, float]) -> list[str]:
    return [trait for trait, rate in rates.items() if chart.rng.random() < rate]


def deranged(chart: Chart, labs: Mapping[str, Sequence[float]]) -> dict[str, Sequence[float]]:
    """Of tests given as (low, high, rate), the ranges of those that are abnormal in this patient."""
    return {test: labs[test][:2] for test in draw(chart, {test: rate for test, (_, _, rate) in labs.items()})}


def narrate(chart: Chart, table: str, traits: Collection[str]) -> str:
    """The phrases that a table of the chart's words has for the traits, in any order, and a denial of some others."""
    phrases, denials = chart.words[table], chart.words["denials"]
    told = [phrases[trait] for trait in phrases if trait in traits]
    chart.rng.shuffle(told)
    absent = [denials[trait] for trait in phrases if trait in denials and trait not in traits]
    if denied := chart.rng.sample(absent, min(len(absent), chart.rng.randint(1, _MOST_DENIED))):
        told.append(chart.words["denial"].replace("{denied}", chart.words["between_items"].join(denied)))
    return fill(chart.words["between_phrases"].join(told), chart.words, chart.rng)
