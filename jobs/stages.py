"""The stages that read the source. Each writes its own staged tables and no others, and returns what it counted."""

from collections.abc import Callable
from functools import partial

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from ..schemas.staged import PUBLISHED, STAGED
from .episodes import episodes
from .frames import map_batches, side_by_side, spread
from .links import contested, owners
from .reuse import digested, marked, merged, with_earlier_scores
from .run import Run
from .site import eeg_weights
from .steps.context import read_diagnoses, read_encounters, read_labels, read_medications
from .steps.eeg import RESULTS, ReadRecordings
from .steps.labs import ReadLabs
from .steps.notes import ReadNotes
from .steps.scores import score_batch
from .steps.settle import Step, settle
from .storage.store import s3_options

Counts = dict[str, int]

NOTES_AT_A_TIME = 500
ROWS_AT_A_TIME = 10_000


def notes(run: Run) -> Counts:
    if "notes" not in run.records.warehouse.tables:
        run.stage("notes", None)
        return {}
    types = {theirs.strip().lower(): ours for theirs, ours in run.settings.note_types.items()}
    step = ReadNotes(run.key, run.options, types, run.settings.spark_nlp.labels)
    rows, chunked = digested(run.records.shifted("notes"), run.reading), run.pipelines.with_chunks
    if run.had("notes"):
        earlier = run.earlier("notes")
        fresh = run.kept("notes", _stepped(chunked(marked(rows, earlier)), "notes", step, NOTES_AT_A_TIME))
        run.stage("notes", merged(fresh, earlier))
    else:
        run.stage("notes", _stepped(chunked(rows), "notes", step, NOTES_AT_A_TIME))
        fresh = run.staged("notes")
    return {"notes_read": fresh.where(F.col("status") == PUBLISHED).count()}


def labs(run: Run) -> Counts:
    run.stage("labs", _table(run, "labs", ReadLabs(run.key, run.options)))
    return {}


def eeg(run: Run) -> Counts:
    earlier = run.earlier("eeg").where(F.col("status") == PUBLISHED)

    def with_earlier(rows: DataFrame) -> DataFrame:
        return spread(rows.join(earlier.select("key", F.struct("digest", *RESULTS).alias("earlier")), "key", "left"))

    step = ReadRecordings(run.key, run.settings.source, eeg_weights(run.settings), s3_options(run.spark))
    run.stage("eeg", _table(run, "eeg", step, with_earlier))
    if not run.has("eeg"):
        return {}
    return {"recordings_read": run.standing("eeg").join(earlier, ["key", "digest"], "left_anti").count()}


def score(run: Run) -> Counts:
    steps: dict[str, Step] = {
        "patients": lambda _: {},
        "encounters": partial(read_encounters, options=run.options),
        "diagnoses": read_diagnoses,
        "medications": read_medications,
        "labels": partial(read_labels, options=run.options),
    }
    frames = {name: _table(run, name, step) for name, step in steps.items()}
    side_by_side(partial(run.stage, name, frame) for name, frame in frames.items())
    run.stage("owners", owners(run))
    run.stage("contested", contested(run))
    scorers = {name: task.scorer for name, task in run.tasks.items()}
    earlier = run.earlier("scores")
    gathered = with_earlier_scores(episodes(run), earlier) if run.had("scores") else episodes(run)
    gathered = gathered.repartition("digest")  # Tasks would otherwise be sized by the list of members, which is small.
    run.stage("scores", map_batches(gathered, partial(score_batch, scorers=scorers), STAGED["scores"]))
    changed = run.staged("scores").join(earlier, ["task", "patient_key", "digest"], "left_anti")
    return {"episodes_scored": changed.count()}


def _table(
    run: Run, name: str, step: Step, prepare: Callable[[DataFrame], DataFrame] = lambda rows: rows
) -> DataFrame | None:
    present = name in run.records.warehouse.tables
    return _stepped(prepare(run.records.shifted(name)), name, step, ROWS_AT_A_TIME) if present else None


def _stepped(rows: DataFrame, name: str, step: Step, size: int) -> DataFrame:
    if "patient_key" in rows.columns:  # A step then prepares each patient's identifiers once, not once a row.
        rows = rows.sortWithinPartitions("patient_key")
    return map_batches(rows, partial(settle, step=step, schema=STAGED[name], size=size), STAGED[name])
