"""Tables that are files, folders or SQL over them: the native layout, and any mapping onto it."""

from collections.abc import Iterator, Sequence
from functools import partial

from pyspark.errors import AnalysisException
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from ...schemas.errors import SettingsError
from ...schemas.inputs import InputTable
from ...schemas.settings import Files, TableSource
from ...udfs.files.names import column_name, squeezed
from ...udfs.files.records import MALFORMED, file_batches, file_columns, text_schema
from ..frames import empty, named
from .columns import as_native, check_mapping, expected_columns, require_columns
from .files import Folder


class Mapped:
    def __init__(self, folder: Folder, encoding: str) -> None:
        self._folder = folder
        self._encoding = encoding

    def table(self, table: InputTable, source: TableSource) -> Iterator[DataFrame]:
        """The source's rows in the table's columns: one frame for each format that its files are in."""
        check_mapping(table, source)
        path = self._folder.located(source.path) if source.path else self._folder.named_for(table.name)
        if path is None:
            return
        expected = expected_columns(table, source)
        for kind, files in self._folder.by_format(path, source.format).items():
            if kind == "parquet":
                frame = self._folder.parquet(path, files)
                headers = {path: frame.columns}
            else:
                headers = self._headers(kind, files, source, expected)
                further = [name for names in headers.values() for name in names] if table.name == "patients" else []
                frame = self._text(kind, files, source, [*expected, *further], expected)
            for place, names in headers.items():
                if names:  # A night with nothing to export may leave an empty file.
                    require_columns(table, source, names, place, asked=kind != "jsonl")
            yield as_native(frame, table, source)

    def input(self, path: str, source: Files, expected: Sequence[str] = ()) -> DataFrame:
        """A file or folder with all its columns, named for SQL. The expected ones are null where it lacks them."""
        frames: list[DataFrame] = []
        for kind, files in self._folder.by_format(path, source.format).items():
            if kind == "parquet":
                frames.append(self._folder.parquet(path, files))
            else:
                found = [name for names in self._headers(kind, files, source, expected).values() for name in names]
                frames.append(self._text(kind, files, source, expected or found, expected))
        whole = empty(self._folder.spark, text_schema([]))
        for frame in frames:
            names = [name if name == MALFORMED else column_name(name) for name in frame.columns]
            renamed = frame.select(*(named(old).alias(new) for old, new in zip(frame.columns, names, strict=True)))
            whole = whole.unionByName(renamed, allowMissingColumns=True)
        return whole.withColumns({name: F.lit(None).cast("string") for name in expected if name not in whole.columns})

    def query(self, table: InputTable, source: TableSource, inputs: dict[str, DataFrame]) -> DataFrame:
        """The rows of a SQL query, which sees the inputs by their names, and the catalog."""
        check_mapping(table, source)
        spark = self._folder.spark
        for name, frame in inputs.items():
            frame.createOrReplaceTempView(name)
        try:
            result = spark.sql(source.sql or "")
        except AnalysisException as error:  # Raised before any row is read, so it can quote only the query.
            raise SettingsError(f"`tables.{table.name}.sql`: {str(error).partition(';')[0].strip()}") from None
        finally:
            for name in inputs:
                spark.catalog.dropTempView(name)
        require_columns(table, source, result.columns, f"`tables.{table.name}.sql`", asked=True)
        return as_native(result, table, source)

    def _headers(self, kind: str, files: Sequence[str], source: Files, expected: Sequence[str]) -> dict[str, list[str]]:
        encoding = source.encoding or self._encoding
        return {file: file_columns(self._folder.head(file, encoding), kind, expected) for file in files}

    def _text(
        self, kind: str, files: Sequence[str], source: Files, names: Sequence[str], expected: Sequence[str]
    ) -> DataFrame:
        columns = list({squeezed(name): name for name in reversed(names)}.values())
        read = partial(file_batches, kind=kind, columns=columns, expected=expected)
        return self._folder.text(files, source.encoding or self._encoding, read, text_schema(columns))
