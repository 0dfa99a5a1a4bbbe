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
from ..schemas.models import MODELS
from ..schemas.outputs import OUTPUTS
from ..schemas.table import Table
from .frames import write_parquet
from .ledger import accounts, require_rows
from .links import accounted, published
from .run import Run
from .storage.output import Document
from .storage.store import literal_path
from .tables import output_frames

# Small tables spend their time in planning, which overlaps well.
WRITERS = 4


def publish(run: Run, summary: Summary, base: str | None, about: Document) -> None:
    """Fills in the summary as it goes, so that a failed run's record says how far it came.

    `about` says how the staged tables were made, and goes into the manifest.
    """
    output, gate, passed = run.staging.output, Gate(), False
    inputs = {name: accounted(run, name) for name in INPUTS if run.has(name)}
    try:
        _gate_inputs(run, gate, inputs, summary)
        _gate_outputs(run, gate, _write(run, output_frames(run, inputs, about["indexed_types"])), summary)
        passed = True
    finally:
        checks = [check.model_dump() for check in gate.checks]
        output.write(
            {"run_id": summary.run_id, "passed": passed, "checks": checks}, "gate_results", f"{summary.run_id}.json"
        )
    manifest = {
        "run_id": summary.run_id,
        "published_at": datetime.now(UTC).isoformat(timespec="seconds"),
        "release": summary.release,
        "key_check": run.key.check,
        **about,
        "inputs": {name: account.published for name, account in summary.inputs.items()},
        "tables": {name: {"path": _place(OUTPUTS[name]), "rows": rows} for name, rows in summary.tables.items()},
    }
    output.publish(run.staging.path("version"), manifest, base)
    summary.status = "published"


def _place(table: Table) -> str:
    return f"{table.folder}/{table.name}"


def _gate_inputs(run: Run, gate: Gate, inputs: Mapping[str, DataFrame], summary: Summary) -> None:
    summary.inputs = accounts(inputs)
    summary.notices += notices(summary.inputs)
    gate.check_counts(input_suite(summary.inputs, run.manifest.get("inputs", {}), run.settings.gates))
    leak_checks = {check.status for check in gate.checks if check.check == LEAK_CHECK}
    summary.leak_check = "failed" if "failed" in leak_checks else "passed" if leak_checks else "not checked"
    if not leak_checks:
        gate.checks.append(Check(table="notes", check=LEAK_CHECK, status="not checked", detail="none is known"))
    gate.stop_on_failure()
    require_rows(summary.inputs)


def _write(run: Run, frames: Mapping[str, DataFrame]) -> dict[str, DataFrame]:
    """Writes the version's tables, and returns them as they read back."""

    def write(table: Table) -> DataFrame:
        path = run.staging.path("version", _place(table))
        write_parquet(frames[table.name], table.arrow, path)
        return run.spark.read.parquet(literal_path(path))

    run.staging.output.store.make_folder(run.staging.path("version", "restricted"), private=True)
    with ThreadPoolExecutor(WRITERS) as pool:
        return dict(zip(OUTPUTS, pool.map(write, OUTPUTS.values()), strict=True))


def _gate_outputs(run: Run, gate: Gate, frames: Mapping[str, DataFrame], summary: Summary) -> None:
    notes, labs, eeg = (summary.inputs.get(name, Account()).published for name in ("notes", "labs", "eeg"))
    rejected = sum(account.rejected for account in summary.inputs.values())
    owed = {"notes": notes, "documents": notes, "labs": labs, "eeg_fingerprints": eeg, "rejects": rejected}
    for name, table in OUTPUTS.items():
        gate.check_schema(table, to_arrow_schema(frames[name].schema))
        summary.tables[name] = gate.check_table(table, frames, owed.get(name))
    summary.identifiers_removed = _counts(published(run, "notes").select(F.explode("removed")))
    scores = CountSuite(run.settings.gates)
    for task, model in MODELS.items():
        name = f"scores_{task}"
        headline = F.coalesce(
            F.col(model.headline).cast("string"), F.when(F.col("status") == "failed", "failed"), F.lit("unknown")
        )
        counts = summary.decisions[task] = _counts(frames[name].select(headline)) if summary.tables[name] else {}
        scores.at_most(name, "few scores failed", counts.get("failed", 0), summary.tables[name], "max_reject_rate")
    gate.check_counts(scores)
    gate.stop_on_failure()


def _counts(values: DataFrame) -> dict[str, int]:
    return dict(sorted((value, count) for value, count in values.toDF("value").groupBy("value").count().collect()))
