"""The stages that read the source. Each writes its own staged tables and no others."""

from functools import partial

from ..schemas.staged import STAGED
from .frames import map_batches
from .ich import score_ich
from .links import contested, owners
from .run import Run
from .steps.context import read_diagnoses, read_encounters, read_labels, read_medications
from .steps.labs import ReadLabs
from .steps.notes import ReadNotes
from .steps.settle import Step, settle

NOTES_AT_A_TIME = 256
ROWS_AT_A_TIME = 10_000


def notes(run: Run) -> None:
    types = {theirs.strip().lower(): ours for theirs, ours in run.settings.note_types.items()}
    _stage_table(run, "notes", ReadNotes(run.key, run.options, types), NOTES_AT_A_TIME)


def labs(run: Run) -> None:
    _stage_table(run, "labs", ReadLabs(run.key, run.options))


def score(run: Run) -> None:
    _stage_table(run, "patients", lambda _: {})
    _stage_table(run, "encounters", partial(read_encounters, options=run.options))
    _stage_table(run, "diagnoses", read_diagnoses)
    _stage_table(run, "medications", read_medications)
    _stage_table(run, "labels", read_labels)
    run.stage("owners", owners(run))
    run.stage("contested", contested(run))
    run.stage("ich", score_ich(run))


def _stage_table(run: Run, name: str, step: Step, rows: int = ROWS_AT_A_TIME) -> None:
    if name not in run.records.warehouse.tables:
        return run.stage(name, None)
    frame, schema = run.records.shifted(name), STAGED[name]
    if "patient_key" in frame.columns:  # A step then prepares each patient's identifiers once, not once a row.
        frame = frame.sortWithinPartitions("patient_key")
    return run.stage(name, map_batches(frame, partial(settle, step=step, schema=schema, rows=rows), schema))
