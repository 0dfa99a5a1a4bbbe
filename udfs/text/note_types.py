"""Note types."""

from collections.abc import Sequence

from .spans import Span


def note_type(label: str | None) -> str | None:
    return label or None


def is_discharge_summary(text: str, sections: Sequence[Span]) -> bool:
    return False
