"""How fast 25,000 reports and fingerprints are searched, beside bm25s."""

import json
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from nightrounds.jobs.search import open_search
from nightrounds.jobs.storage.output import FORMAT_VERSION
from nightrounds.models.retrieval.local import write_index
from nightrounds.models.retrieval.searcher import Searcher
from nightrounds.schemas.outputs import EEG_FINGERPRINTS

from . import ranking
from .bench import Bench
from .corpora import Record
from .tables import Table, row, timed_row

REPORTS, FINGERPRINT_VALUES, SHOWN = 25_000, 128, 20
WARM_SECONDS, COMMAND_SECONDS = 0.05, 1.5

prepare = ranking.prepare


def _write_output(reports: Sequence[Record], out: Path) -> None:
    """It is not kept, since the index is the work of the code that is measured."""
    write_index(reports, out / "version")
    keys = [report["key"] for report in reports]
    values = np.random.default_rng(0).normal(size=(len(keys), FINGERPRINT_VALUES)).tolist()
    rows = [
        {"eeg_key": key, "patient_key": key, "note_key": key, "fingerprint": fingerprint, "version": "random"}
        for key, fingerprint in zip(keys, values, strict=True)
    ]
    folder = out / "version" / EEG_FINGERPRINTS.folder / EEG_FINGERPRINTS.name
    folder.mkdir()
    pq.write_table(pa.Table.from_pylist(rows, EEG_FINGERPRINTS.arrow), folder / "part-00000.parquet")
    (out / "manifest.json").write_text(json.dumps({"format_version": FORMAT_VERSION, "path": "version"}))


def _seconds(searcher: Searcher, query: str) -> float:
    started = time.perf_counter()
    searcher.search(query)
    return time.perf_counter() - started


def _spread(seconds: Sequence[float]) -> str:
    return f"{1000 * median(seconds):,.1f} ms (the slowest {1000 * max(seconds):,.1f})"


def _rows(bench: Bench, reports: Sequence[Record], queries: Sequence[str]) -> Iterator[list[str]]:
    _write_output(reports, out := bench.scratch())
    searcher, theirs = open_search(out), ranking.ask_peer(bench, reports, queries, SHOWN)["seconds"]
    beside = f"bm25s, with no negation, sections or signals: {_spread(theirs)}"
    yield row("A query, first asked", _spread([_seconds(searcher, query) for query in queries]), beside=beside)
    again = [_seconds(searcher, query) for query in queries]
    yield row("Asked again", _spread(again), f"{1000 * WARM_SECONDS:g} ms", median(again) <= WARM_SECONDS)
    taken = [bench.nightrounds("search", "--out", out, query).seconds for query in queries]
    yield timed_row("`search`", median(taken), COMMAND_SECONDS)
    yield timed_row("`similar`", bench.nightrounds("similar", "--out", out, reports[0]["key"]).seconds)


def measure(bench: Bench) -> Iterator[Table]:
    reports, queries = ranking.judged_set(bench, ranking.EEG_REPORTS)
    keys = [f"{number:032x}" for number in range(bench.scaled(REPORTS, len(reports)))]
    copies = [reports[n % len(reports)] | {"key": k, "patient_key": k, "eeg_keys": [k]} for n, k in enumerate(keys)]
    about = (
        f"{len(keys):,} reports, which are copies of {len(reports)}, each with a patient and a random fingerprint of "
        f"its own. Figures are the median of {len(queries)} queries."
    )
    yield Table("Search", about, _rows(bench, copies, [query["text"] for query in queries]))
