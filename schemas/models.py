"""The clinical models, by the columns that each publishes."""

from collections.abc import Sequence
from typing import NamedTuple

from . import ae, fuo, ich
from .table import Column


class Declared(NamedTuple):
    """`headline` names the column of `decision` by which a run's summary counts the scores."""

    cohort: str
    facts: Sequence[Column]
    decision: Sequence[Column]
    headline: str


MODELS = {
    "ich": Declared("intracerebral haemorrhage", ich.FACTS, ich.DECISION, "plan"),
    "ae": Declared("encephalitis", ae.FACTS, ae.DECISION, "result"),
    "fuo": Declared("fever", fuo.FACTS, fuo.DECISION, "cause"),
}
