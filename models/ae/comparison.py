"""The study's descriptive tables: the two cohorts compared, and how often each has each symptom."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import stats

from ...schemas.card import FEWEST_PATIENTS, Cell, Listing
from ..training.learner import Sample
from .reading import Reading

_FLAGS = {
    "Male": "male",
    "Pleocytosis": "csf_pleocytosis",
    "Oligoclonal bands": "csf_oligoclonal_bands",
    "Abnormal MRI": "mri_abnormal",
    "Abnormal EEG": "eeg_abnormal",
}
_LEAST_EXPECTED = 5
_MOST_TERMS = 40

# How many have it, of how many.
Share = tuple[int, int]
# Mean, standard deviation and count.
Spread = tuple[float, float, int]


def share_p(first: Share, second: Share) -> float | None:
    """Pearson's χ², with Yates's correction where an expected count is under 5."""
    table = np.array([[hits, total - hits] for hits, total in (first, second)])
    if not table.sum(axis=0).all() or not table.sum(axis=1).all():
        return None
    is_small = bool(stats.contingency.expected_freq(table).min() < _LEAST_EXPECTED)
    result: Any = stats.chi2_contingency(table, correction=is_small)
    return float(result.pvalue)


def mean_p(first: Spread, second: Spread) -> float | None:
    """Student's t, with pooled variance."""
    return float(stats.ttest_ind_from_stats(*first, *second).pvalue) if first[1] or second[1] else None


def listings(sample: Sample[Reading], terms: Sequence[str]) -> list[Listing]:
    """`terms` are the vocabulary, commonest first."""
    cohorts = [sample.take(np.flatnonzero(sample.labels == label)).rows for label in (0, 1)]
    columns = [*(f"{name} ({len(rows):,})" for name, rows in zip(sample.classes, cohorts, strict=True)), "p"]
    compared = [_ages([[row.facts["age"] for row in rows] for rows in cohorts])]
    compared += [
        _shares(name, [[row.facts[fact] for row in rows] for rows in cohorts]) for name, fact in _FLAGS.items()
    ]
    affirmed = [term for term in terms if not term.startswith("no ")][:_MOST_TERMS]
    symptoms = [_shares(term, [[term in row.bag for row in rows] for rows in cohorts]) for term in affirmed]
    return [
        Listing(title="The cohorts, among cases with a value", columns=["Variable", *columns], rows=compared),
        Listing(title="Symptom frequencies", columns=["Symptom", *columns], rows=symptoms),
    ]


def _shares(name: str, cohorts: Sequence[Sequence[bool | None]]) -> list[Cell]:
    shares = [(values.count(True), len(values) - values.count(None)) for values in cohorts]
    return [
        name,
        *(f"{hits}/{total} ({hits / total:.1%})" if total else None for hits, total in shares),
        share_p(*shares),
    ]


def _ages(cohorts: Sequence[Sequence[int | None]]) -> list[Cell]:
    known = [[age for age in ages if age is not None] for ages in cohorts]
    if min(map(len, known)) < FEWEST_PATIENTS:
        return ["Age", None, None, None]
    spreads = [(float(np.mean(ages)), float(np.std(ages, ddof=1)), len(ages)) for ages in known]
    return ["Age", *(f"{mean:.1f} ± {deviation:.1f}" for mean, deviation, _ in spreads), mean_p(*spreads)]
