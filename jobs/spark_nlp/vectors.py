"""A note as the mean of the word vectors that a saved Spark NLP pipeline gives it."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F

from .pipelines import Pipeline, text_frame


@lru_cache(maxsize=1)
def _loaded(spark: SparkSession, path: str) -> Pipeline:
    """A session's models end with it."""
    return Pipeline(path)


def with_vector(notes: DataFrame, path: str) -> DataFrame:
    """Adds `vector`. A note with no word is read as a full stop, so that every note has one."""
    text = F.when(F.col("text").rlike(r"[\p{L}\p{N}]"), F.col("text")).otherwise(".")
    pipeline = _loaded(notes.sparkSession, path)
    notes = pipeline.annotations(notes, text, "word_embeddings", lambda column, _: column["embeddings"])

    def added(total: Column, vector: Column) -> Column:
        return F.zip_with(total, vector, lambda one, other: F.coalesce(one, F.lit(0.0)) + other)

    total = F.aggregate("found", F.array().cast("array<double>"), added)
    mean = F.transform(total, lambda value: (value / F.size("found")).cast("float"))
    return notes.withColumn("vector", mean).drop("found")


def note_vectors(spark: SparkSession, path: str, texts: Sequence[str]) -> NDArray[np.float32]:
    """For texts that are in this process."""
    found = dict(with_vector(text_frame(spark, texts), path).select("place", "vector").collect())
    return np.array([found[place] for place in range(len(texts))], np.float32)
