"""A query as it was understood."""

from dataclasses import dataclass, field
from typing import Any, Literal

from ...schemas.vocabulary import OLDEST_AGE
from .phrases import Phrase

Scope = Literal["any", "history", "findings", "medications"]
# Which mentions a criterion asks for. Only `affirmed` is about what the patient has.
Stance = Literal["affirmed", "possible", "family"]

ALL_AGES = frozenset(range(OLDEST_AGE + 1))
NORMAL_EEG, ABNORMAL_EEG = "normal EEG", "abnormal EEG"


@dataclass
class Criterion:
    """A concept, or else free words. Its `sites` and `qualifiers` must be said of the same mention."""

    typed: str
    phrase: Phrase
    concept: str | None = None
    kind: str | None = None
    scope: Scope = "any"
    stance: Stance = "affirmed"
    sites: list[tuple[str, ...]] = field(default_factory=list)
    qualifiers: list["Criterion"] = field(default_factory=list)

    @property
    def is_verdict(self) -> bool:
        return self.concept in (NORMAL_EEG, ABNORMAL_EEG)

    @property
    def label(self) -> str:
        stance = {"affirmed": "", "possible": "suspected ", "family": "a relative's "}[self.stance]
        details = [*map(" ".join, self.sites), *(qualifier.label for qualifier in self.qualifiers)]
        return stance + (self.concept or f'"{self.typed}"') + (f" ({', '.join(details)})" if details else "")

    def with_qualifiers(self) -> list["Criterion"]:
        return [self, *self.qualifiers]


@dataclass
class Query:
    """A report must meet one criterion of each list in `included`, and none of `excluded`."""

    text: str
    included: list[list[Criterion]] = field(default_factory=list)
    excluded: list[Criterion] = field(default_factory=list)
    ages: frozenset[int] | None = None
    sex: str | None = None

    @property
    def wanted(self) -> list[Criterion]:
        return [part for group in self.included for criterion in group for part in criterion.with_qualifiers()]

    @property
    def free_share(self) -> float:
        """The share of what is wanted that no vocabulary has."""
        free = sum(len(criterion.phrase) for criterion in self.wanted if not criterion.concept)
        return free / max(1, free + sum(1 for criterion in self.wanted if criterion.concept))

    @property
    def age_ranges(self) -> list[tuple[int, int]] | None:
        if self.ages is None:
            return None
        lows = sorted(age for age in self.ages if age - 1 not in self.ages)
        return list(zip(lows, sorted(age for age in self.ages if age + 1 not in self.ages), strict=True))

    def as_json(self) -> dict[str, Any]:
        return {
            "included": [[_described(criterion) for criterion in group] for group in self.included],
            "excluded": [_described(criterion) for criterion in self.excluded],
            "ages": self.age_ranges,
            "sex": self.sex,
        }


def _described(criterion: Criterion) -> dict[str, Any]:
    return {"criterion": criterion.label, "concept": criterion.concept, "section": criterion.scope}
