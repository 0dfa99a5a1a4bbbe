"""Gathers for each member of a cohort the evidence that lies in its window."""

from collections.abc import Callable
from functools import reduce
from operator import or_

from pyspark.sql import Column, DataFrame
from pyspark.sql import Window as Over
from pyspark.sql import functions as F

from ..models.cohort import Window
from ..schemas.limits import MAX_EPISODE_NOTES, MAX_EPISODE_ROWS
from ..schemas.staged import EPISODE, GATHERED, REJECTED
from .cohorts import STAY, after, members, placed
from .links import accounted, published
from .run import Run
from .vectors import with_vectors

_MEMBER = ["task", *STAY]


def episodes(run: Run) -> DataFrame:
    """One row a task and a member of its cohort, with its `episode`."""
    notes = placed(run, published(run, "notes"), F.col("written_at"))
    cohorts = run.kept("members", members(run, notes))
    labs = placed(run, published(run, "labs"), F.coalesce("collected_at", "resulted_at"))
    readable = _within(notes, cohorts, F.col("at")).where(_by_task(run, _reads_note))
    timed = F.when(~_by_task(run, _is_endless), F.coalesce("resulted_at", "collected_at"))
    reported = _within(labs, cohorts, timed).where(_by_task(run, _reads_lab))
    taken = run.standing("medications").where(F.col("drug").isNotNull()).withColumn("at", F.col("started_at"))
    taken = taken.join(cohorts.select(*_MEMBER, "until"), "patient_key", "inner")
    parts = [
        _gathered(with_vectors(run, readable), "notes", MAX_EPISODE_NOTES),
        _gathered(reported, "labs", MAX_EPISODE_ROWS),
        _gathered(taken.where(~after(F.col("at"), F.col("until"))), "drugs", MAX_EPISODE_ROWS),
    ]
    whole = reduce(lambda left, right: left.join(right, _MEMBER, "left"), parts, cohorts)
    sexes = run.standing("patients").select(F.col("key").alias("patient_key"), "sex")
    whole = (
        whole.join(sexes, "patient_key", "left").join(_lost(run, cohorts), STAY, "left").fillna(0, ["notes_rejected"])
    )
    names = [field.name for field in EPISODE]
    return whole.withColumn("episode", F.struct(*names)).drop(*names)


def _by_task(run: Run, reads: Callable[[Window], Column]) -> Column:
    return reduce(or_, ((F.col("task") == name) & reads(task.window) for name, task in run.tasks.items()))


def _reads_note(window: Window) -> Column:
    kind = F.col("note_type")
    late = F.col("bounded") & F.col("at").isNull() & kind.isin(*window.late_types)
    return ~F.col("is_discharge") & (kind.isNull() | (kind.isin(*window.note_types) & ~late))


def _reads_lab(window: Window) -> Column:
    return F.lit(True) if window.analytes is None else F.col("analyte").isin(*window.analytes)


def _is_endless(window: Window) -> Column:
    return F.coalesce(F.col("analyte").isin(*window.endless), F.lit(False))


def _within(rows: DataFrame, cohorts: DataFrame, time: Column) -> DataFrame:
    theirs = rows.join(cohorts.select(*_MEMBER, "since", "until", "bounded"), STAY, "inner")
    return theirs.where(~after(time, F.col("until")) & ~after(F.col("since"), time))


def _gathered(rows: DataFrame, name: str, limit: int) -> DataFrame:
    """Each member's rows as one array. Past the limit the middle goes, so that no stay outgrows an executor."""
    ordered = Over.partitionBy(*_MEMBER).orderBy("at", "key")
    place, count = F.row_number().over(ordered), F.count("*").over(Over.partitionBy(*_MEMBER))
    ends = rows.withColumn("kept", F.least(place, count - place + 1) <= limit // 2).where("kept")
    evidence = F.struct("key", "at", *(field for field, _ in GATHERED[name]))
    return ends.groupBy(*_MEMBER).agg(F.collect_list(evidence).alias(name))


def _lost(run: Run, cohorts: DataFrame) -> DataFrame:
    """A rejected note keeps no time, so one with no encounter may belong to any of its patient's stays."""
    rejected = accounted(run, "notes").where(F.col("status") == REJECTED).select("patient_key", "encounter_key")
    theirs = rejected.join(cohorts.select(*STAY).distinct(), "patient_key", "inner")
    theirs = theirs.where(F.coalesce(F.col("encounter_key") == F.col("stay"), F.lit(True)))
    return theirs.groupBy(*STAY).agg(F.count("*").cast("int").alias("notes_rejected"))
