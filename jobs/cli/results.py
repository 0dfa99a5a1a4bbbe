"""What a person sees of training and evaluation: progress on standard error, and tables on standard output."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Table

from ...models.training.wording import classes_table, confusion_table, measures_table, method_of, text_of
from ...schemas.card import BASELINE, MEASURES, Card, Cell, Evaluation, Listing, Performance

_MOST_CLASSES_ACROSS = 5


@contextmanager
def step(name: str) -> Iterator[None]:
    console = Console(stderr=True, markup=False, highlight=False)
    with console.status(name):
        yield
    console.print(f"✓ {name}")


def show_card(card: Card, folder: Path, as_json: bool = False) -> None:
    if as_json:
        print(f"Wrote {card.version} to {folder}.", file=sys.stderr)
        sys.stdout.buffer.write(f"{card.model_dump_json()}\n".encode())
        return
    data = card.data
    _say(f"{data.cases:,} cases of {data.patients:,} patients; {method_of(card.validation)}.")
    _show(card.performance)
    _say(*card.notices, "")
    _say(f"Wrote {card.version} ({card.features.variant}) to {folder}. Its card is {folder / 'card.md'}.")
    _say(f'To score with it, put model = "{folder.absolute()}" under [{card.task}] in the settings.')


def show_evaluation(evaluation: Evaluation, as_json: bool = False) -> None:
    if as_json:
        sys.stdout.buffer.write(f"{evaluation.model_dump_json()}\n".encode())
        return
    _say(f"{evaluation.cases:,} cases, scored by {', '.join(evaluation.model_versions)}.")
    _show(evaluation.performance)
    _say(*evaluation.notices)


def _show(performance: Sequence[Performance]) -> None:
    model, baseline = performance[0], next(each for each in performance if each.name == BASELINE)
    rows: list[list[Cell]] = [
        [name, *(str(each.measures.get(key, "")) for each in (model, baseline))]
        for key, name in MEASURES.items()
        if key in model.measures
    ]
    positive = f"{model.positive} is positive" if model.positive else "Measure"
    _print(
        Listing(title="Against the baseline, with 95% intervals", columns=[positive, model.name, BASELINE], rows=rows)
    )
    comparable = [each for each in performance if each.positive == model.positive]
    if len(comparable) > 2:
        _print(measures_table(comparable, ("sensitivity", "specificity") if model.positive else ("accuracy", "top_2")))
    # The first performance for each set of classes, since the plans of ICH have two sets.
    for each in reversed({len(each.classes): each for each in reversed(performance)}.values()):
        if len(each.classes) > 2:
            _print(classes_table(each))
        if len(each.classes) <= _MOST_CLASSES_ACROSS:
            _print(confusion_table(each))
    if model.undecided:
        _say(f"{model.undecided:,.0f} cases have no answer, and count as wrong.")


def _print(listing: Listing) -> None:
    table = Table(*listing.columns, box=box.SIMPLE_HEAD, pad_edge=False)
    for row in listing.rows:
        table.add_row(*map(text_of, row))
    _say("", listing.title)
    Console(markup=False, highlight=False, emoji=False).print(table)


def _say(*lines: str) -> None:
    print(*lines, sep="\n")
