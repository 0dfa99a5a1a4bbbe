"""The card of a tagger that a site has trained."""

from datetime import date
from typing import Literal

from pydantic import BaseModel, ConfigDict

CARD = "tagger.json"
Kind = Literal["bilstm", "bert", "spark-nlp-crf", "spark-nlp-bert"]


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Figure(_Part):
    """Held-out precision, recall and F1 of one label, or of all."""

    label: str
    match: str
    gold: int
    precision: float | None
    recall: float | None
    f1: float | None


class Trial(_Part):
    """The mean exact F1 over the folds, for one choice of hyper-parameters at its best epoch."""

    options: dict[str, float]
    f1: float


class TaggerCard(_Part):
    """`restricted` says that the weights and the vocabulary come from raw notes, and may give back identifiers."""

    format_version: Literal[1] = 1
    kind: Kind
    version: str
    trained_on: date
    restricted: bool
    labels: list[str]
    base: str | None
    options: dict[str, float]
    notes: int
    spans: int
    held_out_notes: int
    figures: list[Figure]
    trials: list[Trial]
    files: list[str]
