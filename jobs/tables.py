"""The published tables, as views of the staged ones."""

from collections.abc import Mapping

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from ..schemas.staged import PUBLISHED, REJECTED
from .frames import union
from .ledger import every_row
from .links import published
from .run import Run

UNMAPPED_TERMS = 1000


def output_frames(run: Run, inputs: Mapping[str, DataFrame]) -> dict[str, DataFrame]:
    """`inputs` holds every row of each input table, with its final status."""
    notes = published(run, "notes").withColumnRenamed("key", "note_key")
    labs = published(run, "labs").withColumnRenamed("key", "lab_key")
    rows = every_row(inputs)

    def nested(column: str) -> DataFrame:
        return notes.select("note_key", "patient_key", "encounter_key", F.inline(column))

    unmapped = nested("unmapped").groupBy("term", "kind").agg(F.count_distinct("patient_key").alias("patients"))
    return {
        "patients": _patients(run, rows),
        "encounters": run.staged("owners"),
        "documents": notes,
        "sections": nested("sections"),
        "sentences": nested("sentences"),
        "mentions": nested("mentions"),
        "labs": labs,
        "features_ich": run.staged("ich"),
        "scores_ich": run.staged("ich"),
        "rejects": rows.where(F.col("status") == REJECTED),
        "notes": notes,
        "lab_texts": labs.where(F.col("text").isNotNull()),
        "unmapped_terms": unmapped.orderBy(F.desc("patients"), "term", "kind").limit(UNMAPPED_TERMS),
    }


def _patients(run: Run, rows: DataFrame) -> DataFrame:
    listed = run.standing("patients").select(F.col("key").alias("patient_key"), "sex")
    named = rows.where((F.col("status") == PUBLISHED) & F.col("patient_key").isNotNull())
    named = named.select("patient_key", F.lit(None).cast("string").alias("sex"))
    return union([listed, named]).groupBy("patient_key").agg(F.max("sex").alias("sex"))
