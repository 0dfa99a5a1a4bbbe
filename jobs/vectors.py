"""BERT vectors for the notes that the FUO model reads, computed on the executors once a note."""

from collections.abc import Iterator

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from ..schemas.staged import STAGED
from .frames import map_batches, spread
from .run import Run
from .steps.settle import conformed


def with_vectors(run: Run, notes: DataFrame) -> DataFrame:
    bert = run.settings.fuo.bert
    run.stage("vectors", _vectors(run, notes.where(F.col("task") == "fuo"), bert) if bert else None)
    return notes.join(run.staged("vectors").select("key", "vector"), "key", "left")


def _vectors(run: Run, notes: DataFrame, bert: str) -> DataFrame:
    def compute(batch: pa.RecordBatch) -> Iterator[pa.RecordBatch]:
        from ..udfs.vectors.bert import note_vectors

        vectors = note_vectors(list(map(str, batch["text"].to_pylist())), bert)
        yield conformed(batch, {"vector": list(vectors)}, STAGED["vectors"])

    wanted = notes.select("key", "patient_key", "text", F.sha2(F.concat("digest", F.lit(bert)), 256).alias("digest"))
    earlier, pair = run.earlier("vectors"), ["key", "digest"]
    fresh = map_batches(spread(wanted.join(earlier, pair, "left_anti")), compute, STAGED["vectors"])
    return fresh.unionByName(earlier.join(wanted, pair, "left_semi"))
