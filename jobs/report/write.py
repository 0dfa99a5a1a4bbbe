"""Writes `<out>/report.html`."""

from html import escape

from ...schemas.ledger import Summary
from ..run import Run


def write_report(run: Run, summary: Summary) -> None:
    output = run.staging.output
    page = f"<!doctype html><meta charset=utf-8><pre>{escape(summary.model_dump_json(indent=2))}</pre>"
    output.store.write(output.path("report.html"), page.encode())
