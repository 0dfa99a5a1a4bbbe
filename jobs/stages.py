"""The stages that read the source. Each writes its own staged tables and no others, and returns what it counted."""

from collections.abc import Callable
from functools import partial

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from ..schemas.staged import PUBLISHED, STAGED
from .episodes import episodes
from .frames import map_batches, spread
from .links import contested, owners
from .reuse import digested, marked, merged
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

NOTES_AT_A_TIME = 256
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
    _stage_table(run, "labs", ReadLabs(run.key, run.options))
    return {}


def eeg(run: Run) -> Counts:
    earlier = run.earlier("eeg").where(F.col("status") == PUBLISHED)

    def with_earlier(rows: DataFrame) -> DataFrame:
        return spread(rows.join(earlier.select("key", F.struct("digest", *RESULTS).alias("earlier")), "key", "left"))

    step = ReadRecordings(run.key, run.settings.source, eeg_weights(run.settings), s3_options(run.spark))
    _stage_table(run, "eeg", step, with_earlier)
    if not run.has("eeg"):
        return {}
    return {"recordings_read": run.standing("eeg").join(earlier, ["key", "digest"], "left_anti").count()}


def score(run: Run) -> Counts:
    _stage_table(run, "patients", lambda _: {})
    _stage_table(run, "encounters", partial(read_encounters, options=run.options))
    _stage_table(run, "diagnoses", read_diagnoses)
    _stage_table(run, "medications", read_medications)
    _stage_table(run, "labels", partial(read_labels, options=run.options))
    run.stage("owners", owners(run))
    run.stage("contested", contested(run))
    scorers = {name: task.scorer for name, task in run.tasks.items()}
    run.stage("scores", map_batches(episodes(run), partial(score_batch, scorers=scorers), STAGED["scores"]))
    return {}


def _stage_table(
    run: Run, name: str, step: Step, prepare: Callable[[DataFrame], DataFrame] = lambda rows: rows
) -> None:
    present = name in run.records.warehouse.tables
    run.stage(name, _stepped(prepare(run.records.shifted(name)), name, step, ROWS_AT_A_TIME) if present else None)


def _stepped(rows: DataFrame, name: str, step: Step, size: int) -> DataFrame:
    if "patient_key" in rows.columns:  # A step then prepares each patient's identifiers once, not once a row.
        rows = rows.sortWithinPartitions("patient_key")
    return map_batches(rows, partial(settle, step=step, schema=STAGED[name], size=size), STAGED[name])
