"""Tables that are files, folders, a database's tables or SQL over them: the native layout, and any mapping onto it."""

from collections.abc import Iterator, Sequence
from functools import partial
from zoneinfo import ZoneInfo

from pyspark.errors import AnalysisException
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from ...schemas.errors import InputError, SettingsError
from ...schemas.inputs import InputTable
from ...schemas.settings import Files, Settings, TableSource
from ...udfs.files.names import column_name, squeezed
from ...udfs.files.records import MALFORMED, file_batches, file_columns, text_schema
from ..frames import empty, named
from .columns import as_native, check_mapping, expected_columns, require_columns
from .files import Folder
from .jdbc import Database, TextWindow


def is_database(source: str | None) -> bool:
    return source is not None and source.startswith("jdbc:")


class Mapped:
    """`windowed` says that the text of notes outside the settings' window will not be used."""

    def __init__(self, folder: Folder, settings: Settings, windowed: bool = False) -> None:
        self._folder = folder
        self._encoding = settings.encoding
        self._source_is_database = is_database(settings.source)
        url = settings.source if self._source_is_database else settings.jdbc.url
        self._database = Database(folder.spark, url, settings.jdbc) if url else None
        edges, zone = (settings.since, settings.until) if windowed else (None, None), ZoneInfo(settings.timezone)
        self._since, self._until = (edge and edge.replace(tzinfo=edge.tzinfo or zone) for edge in edges)

    def located(self, name: str, source: Files) -> Files | None:
        """The source, with its full `path` or its `table`. One that gives neither is whatever is named for `name`."""
        if source.table:
            return source
        if source.path:
            place = {"path": self._folder.located(source.path)}
        elif self._database and self._source_is_database:
            place = {"table": self._database.named_for(name)}
        else:
            place = {"path": self._folder.named_for(name)}
        return source.model_copy(update=place) if any(place.values()) else None

    def text_window(self, times: Sequence[str], texts: Sequence[str]) -> TextWindow:
        return TextWindow(self._since, self._until, times, texts)

    def table(self, table: InputTable, source: TableSource) -> Iterator[DataFrame]:
        """The source's rows in the table's columns: one frame for each format that its files are in."""
        check_mapping(table, source)
        origin = self.located(table.name, source)
        if origin and origin.table:
            yield self._from_table(origin.table, table, source)
        elif origin and origin.path:
            yield from self._from_files(origin.path, table, source)

    def _from_table(self, name: str, table: InputTable, source: TableSource) -> DataFrame:
        def theirs(*ours: str) -> list[str]:
            return [source.columns.get(column, column) for column in ours]

        window = self.text_window(theirs("updated_at", "written_at"), [*theirs("text"), *source.sections])
        frame = self._read_table(name, theirs(*table.key, *table.names)[0], window if table.name == "notes" else None)
        require_columns(table, source, frame.columns, f"The table {name}", asked=True)
        return as_native(frame, table, source)

    def _read_table(self, name: str, key: str, window: TextWindow | None) -> DataFrame:
        if self._database:
            return self._database.read(name, key, window)
        try:
            return self._folder.spark.table(name)
        except AnalysisException:
            raise InputError(f"Spark's catalog has no table {name}. For a database's, set `jdbc.url`.") from None

    def _from_files(self, path: str, table: InputTable, source: TableSource) -> Iterator[DataFrame]:
        expected = expected_columns(table, source)
        for kind, files in self._folder.by_format(path, source.format).items():
            if kind == "parquet":
                for frame in self._folder.parquet(path, files):
                    require_columns(table, source, frame.columns, path, asked=True)
                    yield as_native(frame, table, source)
                continue
            # A key that only a late line has may be the identifier that matters.
            headers = self._headers(kind, files, source, expected, whole=table.name == "patients")
            for place, names in headers.items():
                if names:  # A night with nothing to export may leave an empty file.
                    require_columns(table, source, names, place, asked=kind != "jsonl")
            further = [name for names in headers.values() for name in names] if table.name == "patients" else []
            yield as_native(self._text(kind, files, source, [*expected, *further], expected), table, source)

    def input(
        self, name: str, source: Files, expected: Sequence[str] = (), window: TextWindow | None = None
    ) -> DataFrame:
        """A source with all its columns, named for SQL. The expected ones are null where it lacks them."""
        origin = self.located(name, source)
        if origin is None:
            raise InputError(f"The source has nothing named for the input {name}. Set its `path` or `table`.")
        if origin.table:
            frames = [self._read_table(origin.table, f"{name}_id", window)]
        else:
            frames = self._whole_files(origin.path or "", source, expected)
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

    def _whole_files(self, path: str, source: Files, expected: Sequence[str]) -> Iterator[DataFrame]:
        for kind, files in self._folder.by_format(path, source.format).items():
            if kind == "parquet":
                yield from self._folder.parquet(path, files)
            else:
                found = [name for names in self._headers(kind, files, source, expected).values() for name in names]
                yield self._text(kind, files, source, expected or found, expected)

    def _headers(
        self, kind: str, files: Sequence[str], source: Files, expected: Sequence[str], whole: bool = False
    ) -> dict[str, list[str]]:
        encoding = source.encoding or self._encoding
        return {file: file_columns(self._folder.head(file, encoding, whole), kind, expected, whole) for file in files}

    def _text(
        self, kind: str, files: Sequence[str], source: Files, names: Sequence[str], expected: Sequence[str]
    ) -> DataFrame:
        columns = list({squeezed(name): name for name in reversed(names)}.values())
        read = partial(file_batches, kind=kind, columns=columns, expected=expected)
        return self._folder.text(files, source.encoding or self._encoding, read, text_schema(columns))
