"""Selects a model's cohort, and gathers for each member the evidence that lies in its window."""

from functools import reduce
from operator import or_

from pyspark.sql import Column, DataFrame
from pyspark.sql import Window as Over
from pyspark.sql import functions as F

from ..models.cohort import Cohort, Window
from ..schemas.labs import RESULT
from ..schemas.limits import MAX_EPISODE_NOTES, MAX_EPISODE_ROWS
from ..schemas.staged import REJECTED
from .links import accounted, published
from .run import Run

# `episode` is the encounter's key, or "" for the notes of a patient that belong to no encounter.
_EPISODE = ["patient_key", "episode"]
_ADMITTING_TYPES = ("admission", "emergency", "consultation", "imaging", "other")
# A row with no encounter belongs to the stay that it falls in, or to one that begins this soon: the emergency room.
HOURS_BEFORE_ADMISSION = 24
# With no encounter at all, an episode reaches this far back from the last note that put the patient in the cohort.
DAYS_WITHOUT_ENCOUNTER = 14


def episodes(run: Run, cohort: Cohort, window: Window) -> DataFrame:
    """One row a member, with arrays of its `notes`, `labs` and `drugs`."""
    stays = run.staged("owners").withColumn("episode", F.col("encounter_key"))
    notes = _placed(published(run, "notes").withColumn("at", F.col("written_at")), stays)
    results = published(run, "labs").where(F.col("analyte").isin(*window.analytes))
    labs = _placed(results.withColumn("at", F.coalesce("collected_at", "resulted_at")), stays)
    members = _bounded(_members(run, cohort, notes, stays), window).localCheckpoint()

    closed = F.col("until").isNotNull() | ~F.coalesce("is_open", F.lit(True))
    late = closed & F.col("at").isNull() & F.coalesce(F.col("note_type").isin(*window.late_types), F.lit(False))
    readable = _within(notes, members, F.col("at")).where(~F.col("is_discharge") & ~late)
    reported = _within(labs, members, F.coalesce("resulted_at", "collected_at"))
    taken = run.standing("medications").where(F.col("drug").isNotNull())
    taken = taken.join(members.select(*_EPISODE, "until"), "patient_key", "inner").withColumn("at", F.col("started_at"))
    lost = accounted(run, "notes").where(F.col("status") == REJECTED)
    lost = lost.groupBy("patient_key", F.coalesce("encounter_key", F.lit("")).alias("episode"))
    parts = [
        _gathered(readable, "notes", MAX_EPISODE_NOTES, "text", "note_type", "age", "sex", "sections", "mentions"),
        _gathered(reported, "labs", MAX_EPISODE_ROWS, *(column.name for column in RESULT)),
        _gathered(taken.where(~_after(F.col("at"), F.col("until"))), "drugs", MAX_EPISODE_ROWS, "drug", "stopped_at"),
        lost.agg(F.count("*").cast("int").alias("notes_rejected")),
    ]
    whole = reduce(lambda left, right: left.join(right, _EPISODE, "left"), parts, members)
    sexes = run.standing("patients").select(F.col("key").alias("patient_key"), "sex")
    return whole.join(sexes, "patient_key", "left").fillna(0, ["notes_rejected"])


def _hours(count: int | Column) -> Column:
    return F.make_dt_interval(F.lit(0), F.lit(count))


def _after(time: Column, limit: Column) -> Column:
    return F.coalesce(time > limit, F.lit(False))


def _end_of(time: Column) -> Column:
    """Midnight usually stands for a date with no time, which may mean any hour of that day."""
    return time + _hours(F.when(F.hour(time) + F.minute(time) + F.second(time) == 0, 24).otherwise(0))


def _placed(rows: DataFrame, stays: DataFrame) -> DataFrame:
    loose = rows.where(F.col("encounter_key").isNull()).select("key", "patient_key", "at")
    near = loose.join(stays.select(*_EPISODE, "admitted_at", "discharged_at"), "patient_key", "inner")
    begun = F.col("at") >= F.col("admitted_at")
    during = near.where(F.col("at") >= F.col("admitted_at") - _hours(HOURS_BEFORE_ADMISSION))
    during = during.where(~_after(F.col("at"), _end_of(F.col("discharged_at"))))
    homes = during.groupBy("key").agg(F.max(F.struct(begun, "admitted_at", "episode"))["episode"].alias("home"))
    return rows.join(homes, "key", "left").withColumn("episode", F.coalesce("encounter_key", "home", F.lit("")))


def _has_code(prefixes: tuple[str, ...]) -> Column:
    return F.max(F.exists("codes", lambda code: reduce(or_, map(code.startswith, prefixes), F.lit(False))))


def _members(run: Run, cohort: Cohort, notes: DataFrame, stays: DataFrame) -> DataFrame:
    def named(mention: Column) -> Column:
        return mention["concept"].isin(*cohort.concepts) & mention["assertion"].isin("present", "possible")

    admitting = F.coalesce("note_type", F.lit("other")).isin(*_ADMITTING_TYPES) & ~F.col("is_discharge")
    says = F.coalesce(admitting & F.exists("mentions", named), F.lit(False))
    written = notes.groupBy(*_EPISODE).agg(
        F.max(says).alias("by_text"),
        F.max(F.when(says, F.col("at"))).alias("last_said_at"),
        F.min("at").alias("first_note_at"),
        F.max("is_discharge").alias("summarised"),
    )
    codes = {"by_code": cohort.included, "excluded": cohort.excluded, "rival": cohort.rival}
    coded = run.standing("diagnoses").groupBy("encounter_key").agg(*(_has_code(v).alias(k) for k, v in codes.items()))
    labelled = run.standing("labels").where(F.col("task") == cohort.task).select("encounter_key").distinct()
    found = stays.join(written, _EPISODE, "full").join(coded, "encounter_key", "left")
    found = found.join(labelled.withColumn("by_label", F.lit(True)), "encounter_key", "left")
    found = found.fillna(False, [*codes, "by_text", "by_label", "summarised"])
    # Where the source does not say whether a stay has ended, a discharge summary does.
    found = found.withColumn("is_open", F.coalesce("is_open", F.when(F.col("summarised"), False)))
    outdone = F.col("rival") & ~F.coalesce("is_open", F.lit(True))
    basis = (
        F.when(F.col("by_code") & ~F.col("excluded"), "code")
        .when(F.col("by_text") & ~F.col("excluded") & ~outdone, "text")
        .when(F.col("by_label"), "label")
    )
    return found.withColumn("cohort_basis", basis).where(F.col("cohort_basis").isNotNull())


def _bounded(members: DataFrame, window: Window) -> DataFrame:
    """`since` and `until`, each null where the window has no such edge."""
    loose = F.col("episode") == ""
    admitted = F.coalesce("admitted_at", F.when(loose, F.col("last_said_at")).otherwise(F.col("first_note_at")))
    return members.select(
        *(*_EPISODE, "encounter_key", "cohort_basis", "department", "is_open", "age", "admitted_at"),
        F.when(loose, F.col("last_said_at") - _hours(24 * DAYS_WITHOUT_ENCOUNTER)).alias("since"),
        F.when(~F.col("is_open"), _end_of(admitted) + _hours(window.hours)).alias("until"),
    )


def _within(rows: DataFrame, members: DataFrame, time: Column) -> DataFrame:
    theirs = rows.join(members.select(*_EPISODE, "since", "until", "is_open"), _EPISODE, "inner")
    return theirs.where(~_after(time, F.col("until")) & ~_after(F.col("since"), time))


def _gathered(rows: DataFrame, name: str, limit: int, *columns: str) -> DataFrame:
    """The latest rows of each episode as one array, so that no stay can outgrow an executor's memory."""
    place = F.row_number().over(Over.partitionBy(*_EPISODE).orderBy(F.col("at").desc_nulls_first(), "key"))
    latest = rows.withColumn("place", place).where(F.col("place") <= limit)
    return latest.groupBy(*_EPISODE).agg(F.collect_list(F.struct("key", "at", *columns)).alias(name))
