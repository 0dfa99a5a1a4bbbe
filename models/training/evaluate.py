"""Measures decisions that were already made, against their labels."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ...schemas.card import Performance
from .learner import UNDECIDED, Answer, Prediction
from .performance import Truth, compare


class Answered(NamedTuple):
    """A labelled case, and what each model or rule said of it."""

    patient: str
    label: str
    answers: Mapping[str, Answer]


def evaluate(cases: Sequence[Answered], classes: Sequence[str], positive: str | None = None) -> list[Performance]:
    """Each name that any case has, and then the baseline. A case that lacks a name counts as undecided for it."""
    places = {label: place for place, label in enumerate(classes)}
    labels = np.array([places[case.label] for case in cases])
    truth = Truth(labels, classes, len({case.patient for case in cases}), positive)
    fullest_first = sorted((case.answers for case in cases), key=len, reverse=True)
    names = dict.fromkeys(name for answers in fullest_first for name in answers)
    answers = {name: [case.answers.get(name, Answer(None)) for case in cases] for name in names}
    return compare(truth, {name: [_prediction(given, places)] for name, given in answers.items()})


def _prediction(answers: Sequence[Answer], places: Mapping[str, int]) -> Prediction:
    labels = np.array([places.get(answer.label or "", UNDECIDED) for answer in answers])
    if not any(answer.scores for answer in answers):
        return Prediction(labels)
    even = dict.fromkeys(places, 1 / len(places))
    scores = [[(answer.scores or even).get(label, 0.0) for label in places] for answer in answers]
    return Prediction(labels, np.array(scores, np.float64))
