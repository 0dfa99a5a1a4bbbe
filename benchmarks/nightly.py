"""A full run over a large copy of the demo's warehouse, and the next night's, after 1% of its notes are amended."""

from collections.abc import Iterator
from pathlib import Path

import pyarrow.json
import pyarrow.parquet as pq
from nightrounds.jobs.demo.warehouse import write_warehouse

from .bench import Bench
from .runs import first_run, increment, stages
from .tables import Table, timed_row

ADMISSIONS = 10_000


def prepare(bench: Bench) -> Path:
    count = bench.scaled(ADMISSIONS, 100)

    def make(folder: Path) -> None:
        write_warehouse(folder, count, recordings=False)
        (folder / "notes").mkdir()
        notes = pyarrow.json.read_json(folder / "notes.jsonl")
        pq.write_table(notes, folder / "notes" / "first.parquet", row_group_size=5000)
        (folder / "notes.jsonl").unlink()

    return bench.kept(f"admissions-{count}", make)


def measure(bench: Bench) -> Iterator[Table]:
    full = first_run(bench, prepare(bench))
    amended, line = increment(bench, full)
    about = (
        f"The demo's synthetic warehouse, at {full.used('encounters'):,} admissions with {full.used('notes'):,} short "
        f"notes and {full.used('labs'):,} results. Most admissions are in a cohort, so scoring weighs more than in a "
        "hospital. The target is set for 200,000 notes: with fewer, Spark's fixed cost is a larger share."
    )
    yield Table("A night's run with every table", about, [timed_row("The first run", full.seconds), line])
    yield stages("The stages of the two nights", {"The first run": full, "1% amended": amended})
