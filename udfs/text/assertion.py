"""Decides what a note asserts of each term."""

from collections.abc import Sequence

from .batch import Batch
from .spans import Mention, Span, Term


def assert_terms(
    batch: Batch, terms: Sequence[Term], sentences: Sequence[tuple[int, int]], sections: Sequence[Span]
) -> list[Mention]:
    return [Mention(*term, "present", None) for term in terms]
