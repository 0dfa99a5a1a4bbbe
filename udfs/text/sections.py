"""Finds a note's sections."""

from .batch import Batch
from .spans import Span


def find_sections(batch: Batch) -> list[Span]:
    return []
