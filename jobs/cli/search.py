"""The commands that search a published output, with no Spark."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from .flags import Config, Encoding, Out

_SHOWN, _PRINTED = 20, 100

AsJson = Annotated[bool, Option("--json", help="Print JSON Lines.")]


def search(
    query: Annotated[list[str], Argument(metavar="QUERY", help="A sentence in English or Chinese.")],
    out: Out = None,
    top: Annotated[
        int | None,
        Option("--top", min=1, metavar="N", help=f"How many patients: {_SHOWN} unless told, or {_PRINTED} as JSON."),
    ] = None,
    as_json: AsJson = False,
    cohort: Annotated[
        Path | None,
        Option("--cohort", metavar="FILE", help="Write Parquet too. With no --top, every full match and neighbour."),
    ] = None,
    exact: Annotated[bool, Option("--exact", help="Leave out partial matches and signal neighbours.")] = False,
    config: Config = None,
) -> None:
    """Find the patients whose reports answer a query, best first."""
    from ...schemas.settings import load_settings
    from ..search import open_search, write_cohort
    from . import search_view, terminal

    settings = load_settings(config, out=out)
    searcher = open_search(settings.location("out"), settings)
    is_whole = cohort is not None and top is None
    most = None if is_whole else top or (_PRINTED if as_json else _SHOWN)
    results = searcher.search(" ".join(query), most, neighbours=not exact, partial=not (exact or is_whole))
    if cohort:
        write_cohort(results.hits, cohort)
    search_view.show_reading(searcher, results, to_stderr=as_json)
    if as_json:
        terminal.print_lines(search_view.as_json(results, hit) for hit in results.hits)
    else:
        search_view.show_hits(results, top or _SHOWN)
    search_view.show_totals(searcher, results, cohort, to_stderr=as_json)


def similar(
    like: Annotated[str, Argument(metavar="EEG_KEY|FILE", help="A stored recording's key, or an EDF or BDF file.")],
    out: Out = None,
    top: Annotated[int, Option("--top", min=1, metavar="N", help="How many recordings.")] = 10,
    as_json: AsJson = False,
    config: Config = None,
) -> None:
    """Find the recordings whose signals are nearest to one recording's."""
    from ...schemas.settings import load_settings
    from ..search import similar_recordings
    from . import search_view, terminal

    recordings = similar_recordings(load_settings(config, out=out), like, top)
    if as_json:
        terminal.print_lines(recording._asdict() | {"score": recording.similarity} for recording in recordings)
    else:
        search_view.show_recordings(recordings)


def evaluate_search(
    judgments: Annotated[
        Path,
        Argument(metavar="JUDGMENTS", help="JSON Lines with `query` and `relevant`, or CSV with query and note_id."),
    ],
    out: Out = None,
    as_json: AsJson = False,
    config: Config = None,
    encoding: Encoding = None,
) -> None:
    """MAP, nDCG and P@10 of five rankings, with and without the concept dictionary."""
    from ...models.retrieval.evaluation import MODELS, measured
    from ...schemas.settings import load_settings
    from ..search import open_search, read_judgments
    from . import search_view, terminal

    settings = load_settings(config, out=out, encoding=encoding)
    searcher = open_search(settings.location("out"), settings)
    judged = read_judgments(judgments, searcher.index, settings)
    rows = [
        {"model": model, "dictionary": dictionary} | measured(searcher, judged.queries, model, dictionary)._asdict()
        for model in MODELS
        for dictionary in (True, False)
    ]
    if as_json:
        terminal.print_lines(rows)
    else:
        search_view.show_measures(rows)
    search_view.show_judgments(searcher, judged, to_stderr=as_json)
