"""The publish stage: gate the inputs, write the tables, gate those, and only then make them current."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import to_arrow_schema

from ..expectations.gate import Gate
from ..expectations.suites import LEAK_CHECK, CountSuite, input_suite
from ..schemas.advice import notices
from ..schemas.inputs import INPUTS
from ..schemas.ledger import Account, Check, Summary
from ..schemas.outputs import OUTPUTS
from ..schemas.table import Table
from .frames import write_parquet
from .ledger import accounts, require_rows
from .links import accounted, published
from .run import Run
from .storage.store import literal_path
from .tables import output_frames

# Small tables spend their time in planning, which overlaps well.
WRITERS = 4


def publish(run: Run, summary: Summary, base: str | None) -> None:
    """Fills in the summary as it goes, so that a failed run's record says how far it came."""
    output, gate = run.staging.output, Gate()
    inputs = {name: accounted(run, name) for name in INPUTS if run.has(name)}
    try:
        _gate_inputs(run, gate, inputs, summary)
        frames = _write(run, inputs)
        _gate_outputs(run, gate, frames, summary)
    finally:
        results = {"run_id": summary.run_id, "passed": bool(summary.tables) and not gate.failures}
        output.write(
            results | {"checks": [c.model_dump() for c in gate.checks]}, "gate_results", f"{summary.run_id}.json"
        )
    manifest = {
        "run_id": summary.run_id,
        "published_at": datetime.now(UTC).isoformat(timespec="seconds"),
        "release": summary.release,
        "key_check": run.key.check,
        "real_dates": run.settings.keep_real_dates,
        "inputs": {name: account.published for name, account in summary.inputs.items()},
        "tables": {name: {"path": _place(OUTPUTS[name]), "rows": rows} for name, rows in summary.tables.items()},
    }
    output.publish(run.staging.path("version"), manifest, base)


def _place(table: Table) -> str:
    return f"{table.folder}/{table.name}"


def _gate_inputs(run: Run, gate: Gate, inputs: Mapping[str, DataFrame], summary: Summary) -> None:
    summary.inputs = accounts(inputs)
    summary.notices = list(notices(summary.inputs))
    before = (run.staging.output.manifest() or {}).get("inputs", {})
    gate.check_counts(input_suite(summary.inputs, before, run.settings.gates))
    leak_checks = {check.status for check in gate.checks if check.check == LEAK_CHECK}
    summary.leak_check = min(leak_checks, default="not checked")
    if not leak_checks:
        gate.checks.append(
            Check(table="notes", check=LEAK_CHECK, status="not checked", detail="no identifier is known")
        )
    gate.stop_on_failure()
    require_rows(summary.inputs)


def _write(run: Run, inputs: Mapping[str, DataFrame]) -> dict[str, DataFrame]:
    """Writes the version, and returns its tables as they read back."""
    store, frames = run.staging.output.store, output_frames(run, inputs)
    store.remove(run.staging.path("version"))
    store.make_folder(run.staging.path("version", "restricted"), private=True)

    def write(table: Table) -> DataFrame:
        path = run.staging.path("version", _place(table))
        write_parquet(frames[table.name], table.arrow, path)
        return run.spark.read.parquet(literal_path(path))

    with ThreadPoolExecutor(WRITERS) as pool:
        return dict(zip(OUTPUTS, pool.map(write, OUTPUTS.values()), strict=True))


def _gate_outputs(run: Run, gate: Gate, frames: Mapping[str, DataFrame], summary: Summary) -> None:
    notes, labs = (summary.inputs.get(name, Account()).published for name in ("notes", "labs"))
    rejected = sum(account.rejected for account in summary.inputs.values())
    owed = {"notes": notes, "documents": notes, "labs": labs, "rejects": rejected}
    for name, table in OUTPUTS.items():
        gate.check_schema(table, to_arrow_schema(frames[name].schema))
        summary.tables[name] = gate.check_table(table, frames, owed.get(name))
    summary.identifiers_removed = _counts(published(run, "notes").select(F.explode("removed")))
    summary.plans = _counts(frames["scores_ich"].select(F.coalesce("plan", "status")))
    scores = CountSuite(run.settings.gates)
    failed, total = summary.plans.get("failed", 0), summary.tables["scores_ich"]
    scores.at_most("scores_ich", "few scores failed", failed, total, "max_reject_rate")
    gate.check_counts(scores)
    gate.stop_on_failure()


def _counts(values: DataFrame) -> dict[str, int]:
    return dict(sorted((value, count) for value, count in values.toDF("value").groupBy("value").count().collect()))
