"""The seam between Spark and our Arrow functions."""

from collections.abc import Callable, Iterable, Iterator
from functools import reduce

import pyarrow as pa
from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import from_arrow_schema
from pyspark.sql.types import StructType

from .failures import sealed
from .storage.store import literal_path, spark_path


def spark_schema(schema: pa.Schema) -> StructType:
    """Times have no zone: they are the hospital's wall clock, shifted."""
    return from_arrow_schema(schema, prefer_timestamp_ntz=True)


def empty(spark: SparkSession, schema: pa.Schema) -> DataFrame:
    nulls = [F.lit(None).cast(field.dataType).alias(field.name) for field in spark_schema(schema)]
    return spark.range(0).select(*nulls).limit(0)


def map_batches(
    frame: DataFrame, function: Callable[[pa.RecordBatch], Iterable[pa.RecordBatch]], schema: pa.Schema
) -> DataFrame:
    """`mapInArrow`, with any failure stripped of its message before Spark logs it."""

    def over(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        return sealed(result for batch in batches for result in function(batch))

    return frame.mapInArrow(over, spark_schema(schema))


def named(name: str) -> Column:
    """A column whose name may hold dots or spaces."""
    return F.col("`" + name.replace("`", "``") + "`")


def union(frames: Iterable[DataFrame]) -> DataFrame:
    return reduce(lambda first, second: first.unionByName(second), frames)


def write_parquet(frame: DataFrame, schema: pa.Schema, path: str) -> None:
    """Writes the schema's columns and no others."""
    columns = [named(field.name).cast(field.dataType) for field in spark_schema(schema)]
    writer = frame.select(*columns).write.mode("overwrite")
    writer.option("mapreduce.fileoutputcommitter.marksuccessfuljobs", "false").parquet(spark_path(path))


def read_parquet(spark: SparkSession, schema: pa.Schema, path: str) -> DataFrame:
    return spark.read.schema(spark_schema(schema)).parquet(literal_path(path))


def spread(frame: DataFrame) -> DataFrame:
    """For rows that are small to Spark and costly to us, which it would otherwise gather into one task."""
    return frame.repartition(4 * frame.sparkSession.sparkContext.defaultParallelism, "key")
