"""What a person sees of a run: progress on standard error, and a closing summary on standard output."""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from pyspark.sql import SparkSession
from rich import box
from rich.console import Console
from rich.table import Table

from ...schemas.advice import notices
from ...schemas.ledger import Account, Summary
from ...schemas.outputs import OUTPUTS
from ...schemas.settings import Settings
from ...schemas.staged import STATUSES
from ...udfs.keys import load_key
from .. import pipeline, session

_out = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
_progress = Console(stderr=True, markup=False, highlight=False)


def say(line: str) -> None:
    _out.print(line)


@contextmanager
def step(name: str) -> Iterator[None]:
    started = time.monotonic()
    with _progress.status(name):
        yield
    _progress.print(f"✓ {name} ({time.monotonic() - started:.0f} s)")


@contextmanager
def spark(master: str | None, folder: str | None) -> Iterator[SparkSession]:
    with step("Spark"):
        started = session.start(master, small=session.is_small(folder))
    with started, session.configured(started):
        yield started


def run(settings: Settings, master: str | None, stage: str | None = None, run_id: str | None = None) -> None:
    out = settings.location("out")
    load_key(settings.key_file)  # Before Spark, which takes seconds to start.
    with spark(master, settings.source) as started:
        summary = pipeline.run(started, settings, stage=stage, run_id=run_id, progress=step)
    if summary.status == "published":
        _show_summary(summary, out)
    else:
        say(f"Staged {stage} of run {summary.run_id}.")


def show_check(accounts: Mapping[str, Account]) -> None:
    _show_accounts(accounts)
    for notice in notices(accounts):
        say(notice)


def _show_accounts(accounts: Mapping[str, Account]) -> None:
    shown = [
        fate for place, fate in enumerate(STATUSES) if place < 4 or any(getattr(a, fate) for a in accounts.values())
    ]
    table = _table("Input", "rows", "used", *shown[1:])
    for name, account in accounts.items():
        table.add_row(name, *(f"{getattr(account, count):,}" for count in ("rows", *shown)))
    _out.print(table)


def _show_summary(summary: Summary, out: str) -> None:
    version = f"{out}/versions/{summary.run_id}" if "://" in out else f"{out}/current"
    _show_accounts(summary.inputs)
    table = _table("Output", "rows")
    for name, rows in summary.tables.items():
        table.add_row(f"{OUTPUTS[name].folder}/{name}", f"{rows:,}")
    _out.print(table)
    decisions = [(task.upper(), counts) for task, counts in summary.decisions.items()]
    for title, counts in (("Identifiers removed", summary.identifiers_removed), *decisions):
        say(f"{title}: {', '.join(f'{name} {count:,}' for name, count in counts.items()) or 'none'}.")
    say(f"Gates passed. Leak check: {summary.leak_check}.")
    for notice in summary.notices:
        say(notice)
    say(f"\nPublished run {summary.run_id}:")
    say(f"  {version}/tables      for dashboards: Parquet with no free text")
    say(f"  {version}/restricted  de-identified text, for its owner only")
    say(f"  {out}/runs and gate_results  this summary and every check, as JSON")


def _table(title: str, *columns: str) -> Table:
    table = Table(title, box=box.SIMPLE_HEAD, pad_edge=False)
    for column in columns:
        table.add_column(column, justify="right")
    return table
