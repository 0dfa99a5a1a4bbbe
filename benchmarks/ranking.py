"""Cohort search on the two judged sets, beside bm25s."""

from collections.abc import Iterator, Sequence

from nightrounds.models.retrieval.evaluation import DEPTH, MODELS, Judged, mean, measured, measures
from nightrounds.models.retrieval.local import read_reports, write_index
from nightrounds.models.retrieval.searcher import Searcher
from nightrounds.models.split import held_out
from nightrounds.schemas.vocabulary import OLDEST_AGE

from . import peers
from .bench import Bench
from .corpora import Record, read, write
from .tables import Table

EEG_REPORTS = "search_eeg_reports"
SEXES = {"F": "female", "M": "male"}


def prepare(bench: Bench) -> None:
    peers.require(bench, "bm25s", "Stemmer")


def judged_set(bench: Bench, name: str) -> tuple[list[Record], list[Record]]:
    """A set's documents, as the text pass reads them, and its queries."""
    records = read(bench.corpora, name)
    documents = [
        {"key": record["id"], "text": record["text"]}
        | ({"age": min(record["age"], OLDEST_AGE), "sex": SEXES[record["sex"]]} if "age" in record else {})
        for record in records
        if record["kind"] == "doc"
    ]
    return read_reports(documents), [record for record in records if record["kind"] == "query"]


def ask_peer(bench: Bench, reports: Sequence[Record], queries: Sequence[str], depth: int) -> Record:
    given = {"texts": [report["text"] for report in reports], "queries": queries, "depth": depth}
    return peers.ask(bench, "keywords", write(bench.scratch() / "given.json", [given]))


def _rows(bench: Bench, name: str) -> Iterator[list[str]]:
    (reports, queries), folder = judged_set(bench, name), bench.scratch() / "index"
    write_index(reports, folder)
    searcher = Searcher(folder)
    for part, is_held_out in (("tuned on", False), ("held out", True)):
        judged = [Judged(q["text"], frozenset(q["relevant"])) for q in queries if held_out(q["id"], 0.5) == is_held_out]
        rows = {
            f"{model}, {'with' if dictionary else 'without'} dictionary": measured(searcher, judged, model, dictionary)
            for model in MODELS[:-1]  # These sets have no recordings, so Case 2 is Case 1.
            for dictionary in (False, True)
        }
        theirs = zip(ask_peer(bench, reports, [query.text for query in judged], DEPTH)["ranked"], judged, strict=True)
        rows["bm25s"] = mean([measures([reports[n]["key"] for n in found], query.relevant) for found, query in theirs])
        for model, figures in rows.items():
            yield [f"{len(judged)}, {part}", model, *(f"{figure:.3f}" for figure in figures)]


def measure(bench: Bench) -> Iterator[Table]:
    for name in (EEG_REPORTS, "search_medline"):
        about = "bm25s has its English stop words and the same stemmer."
        yield Table(f"Ranking on `{name}`", about, _rows(bench, name), ("Queries", "Model", "MAP", "nDCG", "P@10"))
