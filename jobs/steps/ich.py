"""The ICH step: a gathered episode in, its facts and plan out."""

from collections.abc import Iterator
from typing import Any

import pyarrow as pa

from ...models.ich.assess import assess
from ...models.ich.rules import RuleTable
from ...schemas.staged import STAGED
from .episode import as_of, episode_of

_KEPT = ("patient_key", "encounter_key", "cohort_basis", "department", "is_open", "notes_rejected")
EPISODES_AT_A_TIME = 200


def assess_batch(batch: pa.RecordBatch, rules: RuleTable) -> Iterator[pa.RecordBatch]:
    for start in range(0, len(batch), EPISODES_AT_A_TIME):
        rows = batch.slice(start, EPISODES_AT_A_TIME).to_pylist()
        scored = [{name: row[name] for name in _KEPT} | _assessed(row, rules) for row in rows]
        yield pa.RecordBatch.from_pylist(scored, STAGED["ich"])


def _assessed(row: dict[str, Any], rules: RuleTable) -> dict[str, Any]:
    episode = episode_of(row)
    stamp = {"as_of": as_of(episode), "model_version": rules.version}
    try:
        result = assess(episode, rules)
    except Exception:  # One record must not stop the night's run. Its status shows, and the gate counts it.
        return stamp | {"status": "failed"}
    status = "scored" if episode.notes else "no_notes"
    return result.facts | result.decision | stamp | {"status": status, "evidence": result.evidence}
