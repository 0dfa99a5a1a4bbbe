"""Measures the study's five rankings against judgments. A cohort is of patients, so each counts once."""

import math
from collections.abc import Collection, Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from .parser import parse
from .phrases import phrases_of
from .places import Places, union
from .scoring import BASELINES, baseline_ranking
from .searcher import Searcher

DEPTH = 1000
MODELS = (*BASELINES, "Case 1", "Case 2")


class Judged(NamedTuple):
    """A query, and the keys of the patients who answer it."""

    text: str
    relevant: frozenset[str]


class Measures(NamedTuple):
    map: float
    ndcg: float
    p_at_10: float


def measures(ranked: Sequence[str], relevant: Collection[str]) -> Measures:
    ranks = [rank for rank, key in enumerate(ranked[:DEPTH], 1) if key in relevant]
    ideal = sum(1 / math.log2(rank + 1) for rank in range(1, min(len(relevant), DEPTH) + 1))
    return Measures(
        sum(found / rank for found, rank in enumerate(ranks, 1)) / len(relevant),
        sum(1 / math.log2(rank + 1) for rank in ranks) / ideal,
        sum(rank <= 10 for rank in ranks) / 10,
    )


def mean(measured: Sequence[Measures]) -> Measures:
    return Measures._make(map(fmean, zip(*measured, strict=True)))


def ranked_patients(searcher: Searcher, text: str, model: str, dictionary: bool) -> list[str]:
    if model in BASELINES:
        order = baseline_ranking(searcher.index, model, list(_terms(searcher, text, dictionary)))
        return list(dict.fromkeys(searcher.index.patient_keys[report] for report in order.tolist()))
    results = searcher.search(text, DEPTH, neighbours=model == "Case 2", dictionary=dictionary)
    return [hit.patient_key for hit in results.hits]


def _terms(searcher: Searcher, text: str, dictionary: bool) -> Iterator[Places]:
    """A baseline takes every word, excluded or not. The dictionary adds each concept as one more term."""
    yield from (searcher.index.places(word.term) for word in phrases_of([text])[0])
    if dictionary:
        query = parse(text, searcher.vocabulary)
        for criterion in (*query.wanted, *query.excluded):
            family = searcher.vocabulary.family(criterion.concept) if criterion.concept else ()
            yield union([searcher.index.places(f"={name}") for name in family])


def measured(searcher: Searcher, queries: Sequence[Judged], model: str, dictionary: bool) -> Measures:
    return mean([measures(ranked_patients(searcher, text, model, dictionary), relevant) for text, relevant in queries])
