"""The rule table as a Scorer."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..episode import Episode
from ..task import Assessment
from .assess import assess
from .rules import RuleTable


@dataclass(frozen=True)
class RuleScorer:
    rules: RuleTable

    @property
    def version(self) -> str:
        return self.rules.version

    def score(self, episodes: Sequence[Episode]) -> list[Assessment]:
        return [assess(episode, self.rules) for episode in episodes]
