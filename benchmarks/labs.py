"""`run` on one and on ten million laboratory results."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from .bench import Bench
from .runs import first_run, growth, stages
from .tables import Table
from .warehouses import write_labs

ROWS = 1_000_000


def prepare(bench: Bench) -> list[Path]:
    counts = [times * bench.scaled(ROWS, 1000) for times in (1, 10)]
    return [bench.kept(f"labs-{count}", partial(write_labs, corpora=bench.corpora, count=count)) for count in counts]


def measure(bench: Bench) -> Iterator[Table]:
    small, large = (first_run(bench, warehouse) for warehouse in prepare(bench))
    about = (
        "Each row has its own id and time. Half take their name, value and unit from the MIMIC-IV demo, and half, in "
        "Chinese, from the synthetic demo, so values recur."
    )
    yield Table("`run` on laboratory results", about, growth("labs", small, large))
    yield stages("The stages of the runs on results", {f"{run.used('labs'):,} results": run for run in (small, large)})
