"""The main job: `run(spark, settings)`."""

import hashlib
import re
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from datetime import UTC, datetime
from importlib.metadata import version

from pyspark.sql import SparkSession
from pyspark.sql import functions as F

from ..schemas.errors import NightroundsError, SettingsError
from ..schemas.ledger import Summary
from ..schemas.settings import Settings
from ..udfs.keys import load_key
from . import stages
from .failures import explained
from .run import Run
from .session import configured
from .storage.output import Output, OvertakenError
from .storage.staging import Staging, sweep
from .storage.store import store_for

_READERS = {"notes": stages.notes, "labs": stages.labs, "score": stages.score}
STAGES = (*_READERS, "publish")
_NEEDS = {"score": ("notes", "labs"), "publish": ("notes", "labs", "score")}

# Given a stage's name, gives a context that lasts as long as the stage.
Progress = Callable[[str], AbstractContextManager[object]]


def run(
    spark: SparkSession,
    settings: Settings,
    *,
    stage: str | None = None,
    run_id: str | None = None,
    progress: Progress = nullcontext,
) -> Summary:
    """Runs every stage, or one stage of the run `run_id`. Raises NightroundsError, whose message is safe to log."""
    _check_request(stage, run_id)
    now = datetime.now(UTC)
    run_id = run_id or f"{now:%Y%m%dT%H%M%SZ}-{secrets.token_hex(3)}"
    summary = Summary(run_id=run_id, release=version("nightrounds"), started_at=now.isoformat(timespec="seconds"))
    out = settings.location("out")
    try:
        job = Run(spark, settings, load_key(settings.key_file), Staging(Output(store_for(spark, out), out), run_id))
        with configured(spark):
            return _run(job, summary, stage, progress)
    except Exception as error:
        failure = explained(error)
    raise failure  # Out here, so that a traceback does not show the original beside it.


def _check_request(stage: str | None, run_id: str | None) -> None:
    if stage is not None and stage not in STAGES:
        raise SettingsError(f"--stage must be one of {', '.join(STAGES)}.")
    if stage and not run_id:
        raise SettingsError("--stage needs --run-id, the same for every stage of one run.")
    if run_id is not None and not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9._-]{0,99}", run_id):
        raise SettingsError("--run-id takes up to 100 letters, digits, dots, hyphens and underscores.")


def _run(job: Run, summary: Summary, stage: str | None, progress: Progress) -> Summary:
    output, signature = job.staging.output, _signature(job)
    output.refuse_foreign()
    manifest = output.manifest(job.key) or {}
    output.recover()
    earlier = output.read("runs", f"{summary.run_id}.json") or {}
    if stage and summary.run_id == manifest.get("run_id"):  # A retried task changes nothing.
        return Summary.model_validate(summary.model_dump() | earlier | {"status": "published"})
    if summary.run_id in (manifest.get("run_id"), manifest.get("previous")) or earlier.get("status") == "published":
        raise SettingsError(f"Run {summary.run_id} has been published. Use a new --run-id.")
    sweep(output)
    base = job.staging.begin(signature)
    with _recorded(job, summary, base), nullcontext() if stage else job.staging.held():
        for name in [stage] if stage else STAGES:
            with progress(name):
                _run_stage(job, name, summary, base, alone=stage is not None)
    if summary.status == "published":
        sweep(output)
    return summary


def _signature(job: Run) -> str:
    """What the stages of one run must agree on. Gates may be loosened between them."""
    shaping = job.settings.model_dump_json(exclude={"gates", "key_file", "out"})
    parts = (shaping, version("nightrounds"), job.options, job.rules.version)
    return job.key.pseudonym("run", hashlib.sha256(repr(parts).encode()).hexdigest())


@contextmanager
def _recorded(job: Run, summary: Summary, base: str | None) -> Iterator[None]:
    """Writes the run's record, whether it succeeds or fails."""
    output = job.staging.output
    try:
        yield
    except Exception as error:
        # The run that overtook this one may have swept its files away, which would be a puzzling way to hear of it.
        overtaken = output.current_run() not in (base, summary.run_id)
        failure: NightroundsError = OvertakenError() if overtaken else explained(error)
        summary.status, summary.error = "failed", str(failure)
        with suppress(Exception):  # On a full disk, the first error is the one to report.
            output.write(summary.model_dump(), "runs", f"{summary.run_id}.json")
        raise failure from None
    finally:
        job.release()
    output.write(summary.model_dump(), "runs", f"{summary.run_id}.json")


def _run_stage(job: Run, name: str, summary: Summary, base: str | None, alone: bool) -> None:
    staging, started = job.staging, time.monotonic()
    read = _finished_before(staging, name, summary)
    if name == "publish":
        from .publish import publish  # Great Expectations takes seconds to import, and only this stage needs it.

        publish(job, summary, base)
        summary.status = "published"
    else:
        staging.start_stage(name)
        _READERS[name](job)
        digest = _digest(job, name) if alone and name != "score" else None
        staging.finish_stage(name, {"seconds": round(time.monotonic() - started, 1), "digest": digest, "read": read})
        summary.status = "staged"
    summary.seconds[name] = round(time.monotonic() - started, 1)


def _finished_before(staging: Staging, name: str, summary: Summary) -> list[int | None]:
    """Checks that the stages before this one have run, in order, and returns the digests of notes and labs."""
    records = {}
    for need in _NEEDS.get(name, ()):
        if (record := staging.finished(need)) is None:
            raise SettingsError(f"Run the stage {need} of run {staging.run_id} before {name}.")
        records[need] = record
        summary.seconds[need] = record["seconds"]
    digests = [record["digest"] for need, record in records.items() if need != "score"]
    if "score" in records and records["score"]["read"] != digests:
        raise SettingsError(f"The notes or labs of run {staging.run_id} have changed. Run the stage score again.")
    return digests


def _digest(job: Run, table: str) -> int | None:
    return job.staged(table).agg(F.bit_xor(F.xxhash64("*"))).collect()[0][0]
