"""`assess`: each record of a file as an episode of one note, through the same scorer as the score stage."""

from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa

from ..models.episode import Episode, EpisodeDrug, EpisodeLab, EpisodeNote
from ..models.ich.drugs import recognise_drug
from ..models.task import Evidence
from ..schemas.errors import InputError
from ..schemas.settings import Settings
from ..udfs.files.names import squeezed
from ..udfs.intake.cells import BadCell, parse_age, parse_sex
from ..udfs.labs.normalise import normalise_labs
from ..udfs.text.annotation import Annotation
from .records import RECORDS_AT_A_TIME, Record, annotated
from .steps.episode import lab_of
from .tasks import load_task

_LAB_CELLS = pa.schema([(name, pa.string()) for name in ("name", "loinc", "specimen", "value", "unit")])


def assessed(task: str, path: Path, settings: Settings) -> Iterator[dict[str, Any]]:
    scorer, records = load_task(task, settings).scorer, annotated(path, settings)
    while group := [(record, found.published()) for record, found in islice(records, RECORDS_AT_A_TIME)]:
        episodes = [_episode(record, found) for record, found in group]
        for (record, found), episode, result in zip(group, episodes, scorer.score(episodes), strict=True):
            yield {
                "id": record.id,
                **result.decision,
                "facts": result.facts,
                "evidence": [_evidence(item, found) for item in result.evidence],
                "labs_not_read": [int(lab.key) for lab in episode.labs if lab.value is None and not lab.result],
                "model_version": scorer.version,
            }


def _episode(record: Record, found: Annotation) -> Episode:
    age, drugs = _field(record, "age", parse_age), record.fields.get("medications") or []
    if not isinstance(drugs, list) or not all(isinstance(name, str) for name in drugs):
        raise InputError(f"{record.place}: `medications` must be a list of the names of current drugs.")
    return Episode(
        notes=[EpisodeNote("", found.text, None, None, found.sections, found.mentions)],
        labs=_labs(record),
        drugs=[EpisodeDrug(drug) for drug in map(recognise_drug, drugs) if drug],
        age=found.age if age is None else age,
        sex=_field(record, "sex", parse_sex) or found.sex,
    )


def _field(record: Record, name: str, parse: Callable[[str], Any]) -> Any:
    try:
        return parse(str(record.fields.get(name)))
    except BadCell:
        raise InputError(f"{record.place}: `{name}` cannot be read.") from None


def _labs(record: Record) -> list[EpisodeLab]:
    """A result's key is its place among the record's labs, which are a list of rows or a mapping of name to value."""
    given = record.fields.get("labs") or []
    if isinstance(given, dict):
        given = [{"name": name} | (cell if isinstance(cell, dict) else {"value": cell}) for name, cell in given.items()]
    if not isinstance(given, list) or not all(isinstance(row, dict) for row in given):
        raise InputError(f"{record.place}: `labs` must be a list of objects with `name`, `value` and `unit`.")
    if not given:
        return []
    cells = [{squeezed(name): str(cell) for name, cell in row.items() if cell is not None} for row in given]
    results = normalise_labs(pa.RecordBatch.from_pylist(cells, _LAB_CELLS)).to_pylist()
    return [lab_of(result | {"key": str(place), "at": None}) for place, result in enumerate(results)]


def _evidence(item: Evidence, found: Annotation) -> dict[str, Any]:
    """Offsets index the input, as those of `annotate` do. The quote is de-identified."""
    if item.start is None or item.end is None:
        return {"fact": item.fact} | ({"lab": int(item.lab_key)} if item.lab_key else {})
    start, end = found.offsets.span(item.start, item.end)
    return {"fact": item.fact, "start": start, "end": end, "quote": found.text[item.start : item.end]}
