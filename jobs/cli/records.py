"""The commands that read a file of records, with no Spark and no key."""

import json
import sys
from collections.abc import Iterable
from typing import Any

import typer

from .flags import Config, Encoding, Records

assess = typer.Typer(help="Decide each record of a file, with its evidence.", no_args_is_help=True)


def annotate(file: Records, config: Config = None, encoding: Encoding = None) -> None:
    """De-identify and read each record of a file. Prints JSON Lines."""
    from ...schemas.settings import load_settings
    from ..records import annotated

    found = annotated(file, load_settings(config, encoding=encoding))
    _print({"id": record.id} | annotation.as_json() for record, annotation in found)


@assess.command()
def ich(file: Records, config: Config = None, encoding: Encoding = None) -> None:
    """The treatment plan for an intracerebral haemorrhage. Records may also have `age`, `sex` and `labs`."""
    from ...schemas.settings import load_settings
    from ..assess import assess_ich

    _print(assess_ich(file, load_settings(config, encoding=encoding)))


def _print(lines: Iterable[dict[str, Any]]) -> None:
    encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
    sys.stdout.buffer.writelines(f"{encode(line)}\n".encode() for line in lines)
    sys.stdout.flush()
