"""What became of each input table's rows, and what a run reports of itself."""

from typing import Any

from pydantic import BaseModel

from .staged import LEAK


class Account(BaseModel):
    """One input table. `rows` is the sum of the fates that follow it."""

    rows: int = 0
    published: int = 0
    superseded: int = 0
    deleted: int = 0
    rejected: int = 0
    deferred: int = 0
    erased: int = 0
    reasons: dict[str, int] = {}
    watched: int = 0
    unlinked: dict[str, int] = {}
    empty_columns: list[str] = []

    @property
    def leaks(self) -> int:
        return self.reasons.get(LEAK, 0)


class Check(BaseModel):
    """One expectation's result. It holds counts, and never a value from a row."""

    table: str
    check: str
    status: str
    detail: str = ""


class Summary(BaseModel):
    """A run's record, kept as `runs/<run id>.json`."""

    run_id: str
    status: str = "running"
    release: str
    started_at: str
    seconds: dict[str, float] = {}
    inputs: dict[str, Account] = {}
    tables: dict[str, int] = {}
    identifiers_removed: dict[str, int] = {}
    decisions: dict[str, dict[str, int]] = {}
    distributions: dict[str, dict[str, int]] = {}
    drift: dict[str, list[dict[str, Any]]] = {}
    counts: dict[str, int] = {}
    leak_check: str | None = None
    notices: list[str] = []
    error: str | None = None
