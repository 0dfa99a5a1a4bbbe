"""Reads an episode. Training, the score stage and `assess` all come through `read`."""

from collections import Counter
from typing import Any, NamedTuple

from ...schemas.ae import FACTS, SYMPTOMS
from ..episode import Episode
from ..task import Evidence
from .found import highest
from .labs import from_labs

# Raise it with any change that would give a trained model other terms for the same history.
FEATURE_VERSION = 1

_FALSE_UNLESS_FOUND = (*(column.name for column in SYMPTOMS), "known_epilepsy", "teratoma", "cancer")
_UNREAD = dict.fromkeys(column.name for column in FACTS) | dict.fromkeys(_FALSE_UNLESS_FOUND, False)


class Reading(NamedTuple):
    """`bag` counts the history's terms, and `sources` has the first place of each."""

    facts: dict[str, Any]
    infection_evidence: bool | None
    evidence: list[Evidence]
    bag: Counter[str]
    sources: dict[str, Evidence]


def read(episode: Episode) -> Reading:
    found = highest(from_labs(episode.labs))
    facts = _UNREAD | {fact: each.value for fact, each in found.items()} | {"symptoms": []}
    return Reading(facts, facts.pop("infection_evidence", None), [each.where for each in found.values()], Counter(), {})
