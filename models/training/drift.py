"""How far the rows being scored have moved from those that a model was trained on."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...schemas.card import FEWEST_PATIENTS, Profile
from .learner import shared

LARGE_PSI = 0.25
_MOST_FACTS = 300
_MOST_BINS = 10
_SIGNIFICANCE = 0.01

Facts = Mapping[str, Any]
# A fact's name, and its value in a row that lacks it.
_Key = tuple[str, float | None]


def profile(rows: Sequence[Facts], patients: Sequence[Hashable]) -> list[Profile]:
    """The spread of each fact that ten patients share."""
    flat = [dict(_flattened(row)) for row in rows]
    profiles = []
    for (name, default), owners in list(shared(flat, patients).items())[:_MOST_FACTS]:
        values = _column(flat, (name, default))
        edges = _edges(values[~np.isnan(values)], owners)
        shares = _counts(values, edges) / len(values)
        profiles.append(Profile(name=name, edges=edges, shares=shares.round(4).tolist(), default=default))
    return profiles


def drift(profiles: Sequence[Profile], rows: Sequence[Facts], trained_on: int) -> list[dict[str, Any]]:
    """Each fact's population stability index and missingness, worst first.

    A small sample has a high index by chance, so `drifted` also asks that the difference be significant.
    """
    from scipy.stats import chi2

    if not rows:
        return []
    flat, found = [dict(_flattened(row)) for row in rows], []
    for fact in profiles:
        counts = _counts(_column(flat, (fact.name, fact.default)), fact.edges)
        # An empty bin would make the index infinite. It gets half a case of the smaller sample, on either side.
        floor = 0.5 / min(trained_on, len(rows))
        then, now = np.maximum(fact.shares, floor), np.maximum(counts / len(rows), floor)
        psi = float(((now - then) * np.log(now / then)).sum())
        by_chance = chi2.isf(_SIGNIFICANCE / len(profiles), len(counts) - 1) * (1 / trained_on + 1 / len(rows))
        found.append(
            {
                "feature": fact.name,
                "psi": round(psi, 4),
                "missing_in_training": fact.shares[-1],
                "missing_now": round(float(counts[-1]) / len(rows), 4),
                "drifted": bool(psi > max(LARGE_PSI, by_chance)),
            }
        )
    return sorted(found, key=lambda fact: (-fact["psi"], fact["feature"]))


def _flattened(row: Facts) -> Iterator[tuple[_Key, float]]:
    """Numbers and flags as they are, a text as a flag, and a list of structs by `name` and `category` or `value`."""
    for column, cell in row.items():
        for item in cell if isinstance(cell, list) else [cell]:
            name = column
            if isinstance(item, Mapping):
                name, item = f"{column}: {item.get('name')}", item.get("category") or item.get("value")
            if isinstance(item, str):
                yield (f"{name}: {item}", 0.0), 1.0
            elif isinstance(item, int | float):
                yield (name, None), float(item)


def _column(flat: Sequence[Mapping[_Key, float]], key: _Key) -> NDArray[np.float64]:
    return np.array([row.get(key, key[1]) for row in flat], np.float64)


def _edges(values: NDArray[np.float64], owners: int) -> list[float]:
    """Inner quantiles, rounded, so that the card holds no patient's extreme."""
    if np.isin(values, (0, 1)).all():
        return [0.5]
    bins = min(_MOST_BINS, owners // FEWEST_PATIENTS)
    return sorted({float(f"{edge:.3g}") for edge in np.quantile(values, np.arange(1, bins) / bins)})


def _counts(values: NDArray[np.float64], edges: Sequence[float]) -> NDArray[np.intp]:
    places = np.where(np.isnan(values), len(edges) + 1, np.searchsorted(edges, values))
    return np.bincount(places, minlength=len(edges) + 2)
