"""The flags that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

Config = Annotated[Path | None, Option("--config", metavar="FILE", help="A settings file; see `init`.")]
Source = Annotated[str | None, Option("--source", metavar="DIR", help="The warehouse: a folder or a Hadoop URI.")]
Out = Annotated[str | None, Option("--out", metavar="DIR", help="The output folder.")]
Layout = Annotated[str | None, Option("--layout", metavar="native|omop|fhir", help="How the source is laid out.")]
Encoding = Annotated[str | None, Option("--encoding", metavar="NAME", help="Of text files; utf-8 unless told.")]
Master = Annotated[str | None, Option("--master", metavar="URL", help="Spark's master; all local cores unless told.")]
Records = Annotated[Path, Argument(metavar="FILE", help="A text file, or JSON Lines with `id` and `text`; .gz too.")]
