"""Cohort search: its accuracy on the two judged sets, and its speed over 25,000 reports and fingerprints.

Usage: python benchmarks/search.py CORPORA
"""

import importlib
import importlib.util
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from nightrounds.jobs.search import open_search
from nightrounds.jobs.storage.output import FORMAT_VERSION
from nightrounds.models.retrieval.evaluation import DEPTH, MODELS, Judged, Measures, mean, measured, measures
from nightrounds.models.retrieval.local import read_reports, write_index
from nightrounds.models.retrieval.searcher import Searcher
from nightrounds.models.split import held_out
from nightrounds.schemas.outputs import EEG_FINGERPRINTS
from nightrounds.schemas.vocabulary import OLDEST_AGE
from nightrounds.udfs.files.jsonl import read_json_lines

REPORTS, FINGERPRINT_VALUES = 25_000, 128
SEXES = {"F": "female", "M": "male"}

Record = dict[str, Any]


def load(path: Path) -> tuple[list[Record], list[Record]]:
    """A set's documents, as the text pass reads them, and its queries."""
    records = [record for _, record in read_json_lines(path)]
    documents = [
        {"key": record["id"], "text": record["text"]}
        | ({"age": min(record["age"], OLDEST_AGE), "sex": SEXES[record["sex"]]} if "age" in record else {})
        for record in records
        if record["kind"] == "doc"
    ]
    return read_reports(documents), [record for record in records if record["kind"] == "query"]


def peer(reports: list[Record], queries: list[Judged]) -> Measures:
    """bm25s, with its English stop words and the same stemmer."""
    bm25s, stemmer = importlib.import_module("bm25s"), importlib.import_module("Stemmer").Stemmer("english")
    texts, asked = (
        bm25s.tokenize(texts, stopwords="en", stemmer=stemmer, show_progress=False)
        for texts in ([report["text"] for report in reports], [query.text for query in queries])
    )
    model = bm25s.BM25()
    model.index(texts, show_progress=False)
    found, _ = model.retrieve(asked, k=min(DEPTH, len(reports)), show_progress=False)
    ranked = [[reports[row]["key"] for row in rows] for rows in found]
    return mean([measures(keys, query.relevant) for keys, query in zip(ranked, queries, strict=True)])


def accuracy(name: str, reports: list[Record], queries: list[Record], folder: Path) -> None:
    write_index(reports, folder)
    searcher = Searcher(folder)
    for part, is_held_out in (("tuned on", False), ("held out", True)):
        judged = [Judged(q["text"], frozenset(q["relevant"])) for q in queries if held_out(q["id"], 0.5) == is_held_out]
        rows = {
            f"{model}, {'with' if dictionary else 'without'} dictionary": measured(searcher, judged, model, dictionary)
            for model in MODELS[:-1]  # These sets have no recordings, so Case 2 is Case 1.
            for dictionary in (False, True)
        }
        if importlib.util.find_spec("bm25s"):
            rows["bm25s"] = peer(reports, judged)
        print(f"\n{f'{name}: {len(judged)} queries, {part}':<46}  MAP  nDCG  P@10")
        for model, row in rows.items():
            print(f"  {model:<42}", *(f"{value:.3f}" for value in row))


def write_large(reports: list[Record], out: Path) -> None:
    """The reports over and over, each copy with a patient and a random fingerprint of its own."""
    keys = [f"{number:032x}" for number in range(REPORTS)]
    copies = [reports[n % len(reports)] | {"key": k, "patient_key": k, "eeg_keys": [k]} for n, k in enumerate(keys)]
    write_index(copies, out / "version")
    values = np.random.default_rng(0).normal(size=(REPORTS, FINGERPRINT_VALUES)).tolist()
    rows = [
        {"eeg_key": key, "patient_key": key, "note_key": key, "fingerprint": fingerprint, "version": "random"}
        for key, fingerprint in zip(keys, values, strict=True)
    ]
    folder = out / "version" / EEG_FINGERPRINTS.folder / EEG_FINGERPRINTS.name
    folder.mkdir()
    pq.write_table(pa.Table.from_pylist(rows, EEG_FINGERPRINTS.arrow), folder / "part-00000.parquet")
    (out / "manifest.json").write_text(json.dumps({"format_version": FORMAT_VERSION, "path": "version"}))


def speed(out: Path, queries: list[str]) -> None:
    searcher = open_search(out)
    print(f"\n{REPORTS:,} reports and fingerprints: the median and the slowest of {len(queries)} queries")
    for name in ("first asked", "asked again"):
        taken = []
        for query in queries:
            started = time.perf_counter()
            searcher.search(query)
            taken.append(1000 * (time.perf_counter() - started))
        print(f"  {name:<14}{statistics.median(taken):6.0f} {max(taken):6.0f} ms")
    taken = []
    for query in queries:
        started = time.perf_counter()
        command = [Path(sys.executable).with_name("nightrounds"), "search", "--out", out, query]
        subprocess.run(command, check=True, capture_output=True)
        taken.append(1000 * (time.perf_counter() - started))
    print(f"  {'as a command':<14}{statistics.median(taken):6.0f} {max(taken):6.0f} ms")


def main(corpora: Path) -> None:
    sets = {name: load(corpora / f"{name}.jsonl.gz") for name in ("search_eeg_reports", "search_medline")}
    with tempfile.TemporaryDirectory() as folder:
        for name, (reports, queries) in sets.items():
            accuracy(name, reports, queries, Path(folder, name))
        reports, queries = sets["search_eeg_reports"]
        write_large(reports, Path(folder, "large"))
        speed(Path(folder, "large"), [query["text"] for query in queries])


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
