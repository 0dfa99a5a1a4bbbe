"""The corpora as the benchmarks read them, and JSON Lines to and from commands."""

import gzip
import json
import subprocess
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from nightrounds.models.split import held_out

Record = dict[str, Any]

# Whole notes as hospitals write them.
REAL_NOTES = {"en": "notes_mtsamples", "zh": "sections_msdiagnosis_zh"}
LANGUAGES = {"en": "English", "zh": "Chinese"}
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


def real_notes(corpora: Path, language: str, unseen: bool = True) -> list[str]:
    return [record["text"] for record in part(corpora, REAL_NOTES[language], unseen)]


def index_of(folder: Path) -> list[Record]:
    return [json.loads(line) for line in (folder / "index.jsonl").read_text(encoding="utf-8").splitlines()]


def write(path: Path, records: Iterable[Record]) -> Path:
    path.write_text("".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records), encoding="utf-8")
    return path


def printed(*command: str | Path) -> list[Record]:
    """The JSON Lines that a command prints."""
    return [
        json.loads(line) for line in subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.splitlines()
    ]
