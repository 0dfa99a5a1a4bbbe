"""Splits notes into sentences."""

import re
from collections.abc import Sequence

from .batch import Batch
from .spans import Span


def split_sentences(batch: Batch, sections: Sequence[Span]) -> list[tuple[int, int]]:
    return [match.span() for match in re.finditer(r"[^\s\0](?:[^\n。\0]*[^\s\0])?", batch.folded)]
