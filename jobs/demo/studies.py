"""EEG studies: a report and a recording that show the same pattern, and the queries that should find them."""

import json
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from .chart import Chart, Study
from .wording import read_data


class Query(NamedTuple):
    """Every study with one of `patterns` answers it."""

    text: str
    language: str
    patterns: list[str]


def queries() -> list[Query]:
    return [Query(**query) for query in read_data("studies.toml")["queries"]]


def add_study(chart: Chart, pattern: str, hours: float) -> None:
    """Every third recording does not name its report, and is linked to it by its encounter."""
    words = read_data("studies.toml")[chart.language]
    chart.words |= words["frame"] | words[pattern]
    chart.note("eeg_report", hours)
    eeg_id, note_id = f"G{chart.number:07}", chart.rows["notes"][-1]["note_id"]
    chart.study = Study(pattern, note_id, f"recordings/{eeg_id}.edf")
    named = note_id if chart.number % 3 else None
    chart.rows["eeg"].append({"eeg_id": eeg_id, **chart.owner, "note_id": named, "path": chart.study.path})


def write_judgments(path: Path, charts: Iterable[Chart]) -> None:
    """The reports that answer each query, as `evaluate search` reads them."""
    reports = defaultdict(list)
    for study in filter(None, (chart.study for chart in charts)):
        reports[study.pattern].append(study.note_id)
    lines = (
        {"query": query.text, "relevant": [note for pattern in query.patterns for note in reports[pattern]]}
        for query in queries()
    )
    path.write_text("".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines), encoding="utf-8")
