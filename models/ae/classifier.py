"""A fitted naive Bayes or SVM as plain arrays, so that scoring needs neither scikit-learn nor a pickle."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

FILE = "classifier.json"

Numbers = NDArray[np.float64]
Bag = Mapping[str, int]


def counted(bags: Sequence[Bag], places: Mapping[str, int]) -> Numbers:
    """A row a bag and a column a term. Other terms are left out."""
    counts = np.zeros((len(bags), len(places)))
    for row, bag in zip(counts, bags, strict=True):
        for term in bag.keys() & places.keys():
            row[places[term]] = bag[term]
    return counts


def weighted(counts: Numbers, idf: Numbers | None) -> Numbers:
    """TF-IDF at unit length or, with no `idf`, the counts."""
    if idf is None:
        return counts
    scaled = counts * idf
    return scaled / np.maximum(np.linalg.norm(scaled, axis=-1, keepdims=True), 1e-12)


@dataclass(frozen=True)
class Classifier:
    """Calibrated log-odds of AE. `weights` has one a term or, for an RBF kernel, one a row of `support`."""

    terms: Sequence[str]
    idf: Numbers | None
    weights: Numbers
    intercept: float
    support: Numbers | None = None
    gamma: float = 0.0

    @cached_property
    def places(self) -> dict[str, int]:
        return {term: place for place, term in enumerate(self.terms)}

    @cached_property
    def _squared_lengths(self) -> Numbers:
        return np.zeros(0) if self.support is None else np.square(self.support).sum(axis=1)

    def knows(self, bag: Bag) -> bool:
        return not self.places.keys().isdisjoint(bag)

    def explain(self, bag: Bag) -> tuple[float, dict[str, float]]:
        """The probability, and each term's value times the slope of the log-odds along it.

        One bag at a time, since the last digits of a matrix product depend on the rows that share it.
        """
        row = weighted(counted([bag], self.places)[0], self.idf)
        used = np.flatnonzero(row)
        values = row[used]
        if self.support is None:
            slopes = self.weights[used]
            margin = slopes @ values
        else:
            support = self.support[:, used]
            pulls = self.weights * np.exp(
                -self.gamma * (self._squared_lengths - 2 * support @ values + values @ values)
            )
            slopes, margin = 2 * self.gamma * pulls @ (support - values), pulls.sum()
        probability = float(0.5 + 0.5 * np.tanh((margin + self.intercept) / 2))
        return probability, dict(
            zip((self.terms[place] for place in used.tolist()), (slopes * values).tolist(), strict=True)
        )

    def to_json(self) -> bytes:
        parts = {field.name: getattr(self, field.name) for field in fields(self)}
        return json.dumps(parts, default=np.ndarray.tolist).encode()

    @classmethod
    def from_json(cls, content: bytes) -> "Classifier":
        parts = json.loads(content)
        arrays = {name: np.array(parts[name]) for name in ("idf", "weights", "support") if parts[name] is not None}
        return cls(**parts | arrays)
