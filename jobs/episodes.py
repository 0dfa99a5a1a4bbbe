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
from .frames import content_hash
from .links import accounted, published
from .run import Run
from .vectors import with_vectors

MEMBER = ["task", *STAY]


def episodes(run: Run) -> DataFrame:
    """One row a task and a member of its cohort, with its `episode`, and a `digest` of what its score rests on."""
    notes, labs = placed(
        run,
        published(run, "notes").withColumn("at", F.col("written_at")),
        published(run, "labs").withColumn("at", F.coalesce("collected_at", "resulted_at")),
    )
    cohorts = run.kept("members", _described(run, members(run, notes)))
    readable = _within(notes, cohorts, F.col("at")).where(_by_task(run, _reads_note))
    timed = F.when(~_by_task(run, _is_endless), F.coalesce("resulted_at", "collected_at"))
    reported = _within(labs, cohorts, timed).where(_by_task(run, _reads_lab))
    taken = run.standing("medications").where(F.col("drug").isNotNull()).withColumn("at", F.col("started_at"))
    taken = taken.join(cohorts.select(*MEMBER, "until"), "patient_key", "inner")
    parts = [
        _gathered(with_vectors(run, readable), "notes", MAX_EPISODE_NOTES),
        _gathered(reported, "labs", MAX_EPISODE_ROWS),
        _gathered(taken.where(~after(F.col("at"), F.col("until"))), "drugs", MAX_EPISODE_ROWS),
    ]
    whole = reduce(lambda left, right: left.join(right, MEMBER, "left"), parts, cohorts)
    names = [field.name for field in EPISODE]
    content = content_hash(f"{name}_hash" if name in GATHERED else name for name in names)
    made = {"episode": F.struct(*names), "digest": F.xxhash64(content, F.lit(run.scoring))}
    return whole.withColumns(made).drop(*names)


def _described(run: Run, cohorts: DataFrame) -> DataFrame:
    """Adds `sex` and `notes_rejected`. A rejected note keeps no time, so one with no encounter counts for all stays."""
    sexes = run.standing("patients").select(F.col("key").alias("patient_key"), "sex")
    rejected = accounted(run, "notes").where(F.col("status") == REJECTED)
    lost = rejected.groupBy("patient_key", F.coalesce("encounter_key", F.lit("")).alias("stay")).count()
    own = lost.where(F.col("stay") != "").withColumnRenamed("count", "own")
    loose = lost.where(F.col("stay") == "").select("patient_key", F.col("count").alias("loose"))
    found = cohorts.join(own, STAY, "left").join(loose, "patient_key", "left").fillna(0, ["own", "loose"])
    found = found.withColumn("notes_rejected", (F.col("own") + F.col("loose")).cast("int")).drop("own", "loose")
    return found.join(sexes, "patient_key", "left")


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
    theirs = rows.join(cohorts.select(*MEMBER, "since", "until", "bounded"), STAY, "inner")
    return theirs.where(~after(time, F.col("until")) & ~after(F.col("since"), time))


def _gathered(rows: DataFrame, name: str, limit: int) -> DataFrame:
    """Each member's rows as one array. Past the limit the middle goes, so that no stay outgrows an executor."""
    ordered = Over.partitionBy(*MEMBER).orderBy("at", "key")
    place, count = F.row_number().over(ordered), F.count("*").over(Over.partitionBy(*MEMBER))
    ends = rows.withColumn("kept", F.least(place, count - place + 1) <= limit // 2).where("kept")
    fields = ["key", "at", *(field for field, _ in GATHERED[name])]
    content = content_hash(["key", "at", "digest"] if name == "notes" else fields)
    gathered = F.collect_list(F.struct(*fields)).alias(name)
    return ends.groupBy(*MEMBER).agg(gathered, F.bit_xor(content).alias(f"{name}_hash"))
