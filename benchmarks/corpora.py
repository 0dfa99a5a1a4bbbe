"""The corpora as the benchmarks read them, and the command line as they call it."""

import gzip
import json
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from nightrounds.models.split import held_out

Record = dict[str, Any]

COMMAND = str(Path(sys.executable).with_name("nightrounds"))
# The tagger learns from these, less a fifth. Of every other set, half is kept unseen.
TRAINED_ON = (
    "ner_maccrobat",
    "ner_bc5cdr_disease",
    "deid_asq_phi",
    "ner_cehr_zh",
    "ner_cmedqa_zh",
    "assertion_cmdd_zh",
)


def read(corpora: Path, name: str) -> list[Record]:
    with gzip.open(corpora / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def part(corpora: Path, name: str, unseen: bool) -> list[Record]:
    share = 0.2 if name in TRAINED_ON else 0.5
    return [each for each in read(corpora, name) if held_out(str(each.get("group", each["id"])), share) == unseen]


def write(path: Path, records: Iterable[Record]) -> Path:
    path.write_text("".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records), encoding="utf-8")
    return path


def printed(*command: str | Path) -> list[Record]:
    """The JSON Lines that a command prints."""
    return [
        json.loads(line) for line in subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.splitlines()
    ]
