"""A full run over a synthetic warehouse, and the next night's, after 1% of its notes are amended.

python benchmarks/nightly.py FOLDER [--patients N]
"""

import argparse
import json
import os
import secrets
import subprocess
import time
from pathlib import Path

from corpora import COMMAND, write
from nightrounds.jobs.demo.warehouse import write_warehouse


def run(source: Path, out: Path, run_id: str) -> float:
    started = time.perf_counter()
    command = [COMMAND, "run", "--source", source, "--out", out, "--run-id", run_id]
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    seconds, record = time.perf_counter() - started, json.loads((out / "runs" / f"{run_id}.json").read_text())
    rows = {name: account["published"] for name, account in record["inputs"].items()}
    print(f"{run_id}: {seconds:.0f} s {record['seconds']}, read {record['counts']['notes_read']:,} notes, used {rows}")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--patients", type=int, default=70_000)
    arguments = parser.parse_args()
    os.environ["NIGHTROUNDS_KEY"] = secrets.token_hex(32)
    source, out = arguments.folder / "warehouse", arguments.folder / "out"
    write_warehouse(source, arguments.patients, recordings=False)
    exports = source / "notes"
    exports.mkdir()
    first = (source / "notes.jsonl").rename(exports / "first.jsonl")
    print(f"{first.stat().st_size / 1e6:.0f} MB of notes as JSON Lines")
    full = run(source, out, "full")
    with first.open(encoding="utf-8") as lines:
        amended = [json.loads(line) for place, line in enumerate(lines) if place % 100 == 0]
    write(
        exports / "second.jsonl",
        (note | {"text": f"{note['text']}\nSeen again.", "updated_at": "2030-06-01"} for note in amended),
    )
    print(f"The increment took {run(source, out, 'increment') / full:.0%} of the full run's time.")


if __name__ == "__main__":
    main()
