"""Arithmetic on spans."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence

from ..text.spans import Span


def merged(spans: Iterable[Span]) -> list[Span]:
    """Spans that overlap become one, with the label of the longest, or of the first given if several are as long."""
    result: list[Span] = []
    longest = 0
    for span in sorted(spans, key=lambda span: span.start):
        size = span.end - span.start
        if result and (span.start < result[-1].end or _goes_on(result[-1], span)):
            start, end, label = result[-1]
            result[-1] = Span(start, max(end, span.end), span.label if size > longest else label)
            longest = max(longest, size)
        else:
            result.append(span)
            longest = size
    return result


def _goes_on(before: Span, after: Span) -> bool:
    """The pieces of an address are one place, but two names or dates side by side are still two."""
    return before.end == after.start and before.label == after.label == "LOCATION"


def not_within(spans: Iterable[Span], covers: Sequence[Span]) -> list[Span]:
    """The spans that no cover holds whole. `covers` are merged."""
    return [
        span
        for span in spans
        if (index := bisect_left(covers, (span.start + 1,))) == 0 or covers[index - 1].end < span.end
    ]


def uncovered(span: Span, covers: Sequence[Span]) -> Iterator[Span]:
    """The pieces of a span that lie outside every cover. `covers` are merged."""
    start = span.start
    for index in range(max(0, bisect_left(covers, (span.start,)) - 1), bisect_left(covers, (span.end,))):
        if start < covers[index].start:
            yield span._replace(start=start, end=covers[index].start)
        start = max(start, covers[index].end)
    if start < span.end:
        yield span._replace(start=start)
