"""Files and folders of a source, as DataFrames."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession

from ...schemas.errors import InputError
from ...udfs.files.names import squeezed
from ...udfs.files.streams import File
from ..frames import map_batches
from ..storage.store import Store, literal_path, store_for

FORMATS = {".parquet": "parquet", ".parq": "parquet", ".pq": "parquet", ".csv": "csv", ".tsv": "csv", ".txt": "csv"}
FORMATS |= dict.fromkeys((".jsonl", ".ndjson", ".json"), "jsonl")
_SPREADSHEETS = (".xlsx", ".xls", ".ods")
HEAD_BYTES = 16 * 2**20


def _suffix(path: str) -> str:
    return PurePosixPath(path.lower().removesuffix(".gz")).suffix


def format_of(path: str) -> str | None:
    return FORMATS.get(_suffix(path))


@dataclass(frozen=True)
class Folder:
    """The source folder. Relative paths start from it."""

    spark: SparkSession
    root: str | None

    def named_for(self, table: str) -> str | None:
        """The file or folder named for a table, in any letter case."""
        if self.root is None:
            return None
        store = self._store(self.root)
        if not store.is_folder(self.root):
            raise InputError(f"The source {self.root} is not a folder.")
        paths = [
            f"{self.root}/{name}" for name in store.names(self.root) if squeezed(name.split(".")[0]) == squeezed(table)
        ]
        found = [path for path in paths if format_of(path) or store.is_folder(path)]
        found = found or [path for path in paths if _suffix(path) in _SPREADSHEETS]
        if len(found) > 1:
            names = " and ".join(PurePosixPath(path).name for path in found)
            raise InputError(f"Both {names} could be the table {table}. Choose with `tables.{table}.path`.")
        return found[0] if found else None

    def located(self, path: str) -> str:
        path = path.removeprefix("file://").rstrip("/")
        if "://" in path or path.startswith("/"):
            return path
        if self.root is None:
            raise InputError(f"The path {path} is relative to the source, and --source names no folder.")
        return f"{self.root}/{path}"

    def files(self, path: str) -> list[str]:
        """The file itself, or all that a folder holds at any depth, less hidden files and lock files."""
        store = self._store(path)
        if not store.is_folder(path):
            if not store.exists(path):
                raise InputError(f"There is no {path}.")
            return [path]
        names = store.names(path)
        if {"_delta_log", ".hoodie"}.intersection(names):
            raise InputError(f"{path} is a lakehouse table, whose files hold deleted rows too. Read it with `sql`.")
        return [
            file for name in names if not name.startswith((".", "_", "~$")) for file in self.files(f"{path}/{name}")
        ]

    def by_format(self, path: str, stated: str | None) -> dict[str, list[str]]:
        groups: dict[str, list[str]] = {}
        for file in self.files(path):
            if not (kind := stated or format_of(file)):
                advice = "Save it as CSV" if _suffix(file) in _SPREADSHEETS else "Move it, or set `format`"
                raise InputError(f"{file} is not named as Parquet, CSV or JSON Lines. {advice}.")
            groups.setdefault(kind, []).append(file)
        return groups

    def head(self, path: str, encoding: str) -> File:
        """Enough of a file for the driver to read its header."""
        store = self._store(path)
        return File(path, encoding, None if store.local else store.read(path, HEAD_BYTES))

    def parquet(self, path: str, files: Sequence[str]) -> DataFrame:
        reader = self.spark.read.option("mergeSchema", len(files) > 1)
        partitioned = any("=" in file.removeprefix(path).rpartition("/")[0] for file in files)
        return reader.parquet(*map(literal_path, [path] if partitioned else files))

    def text(
        self, files: Collection[str], encoding: str, read: Callable[[File], Iterable[pa.RecordBatch]], schema: pa.Schema
    ) -> DataFrame:
        """Reads each file in Python on an executor.

        Spark's own readers turn undecodable bytes into U+FFFD and let an open quote swallow rows, both without a word.
        """
        paths = list(files)
        if self._store(paths[0]).local:
            tasks = min(len(paths), 8 * self.spark.sparkContext.defaultParallelism)
            listing = self.spark.range(len(paths), numPartitions=tasks)
        else:
            listing = self.spark.read.format("binaryFile").load([literal_path(path) for path in paths])
            listing = listing.select("path", "content")

        def read_files(batch: pa.RecordBatch) -> Iterator[pa.RecordBatch]:
            for row in batch.to_pylist():
                yield from read(File(paths[row["id"]] if "id" in row else row["path"], encoding, row.get("content")))

        return map_batches(listing, read_files, schema)

    def _store(self, path: str) -> Store:
        return store_for(self.spark, path)
