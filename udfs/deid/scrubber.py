"""Finds the identifiers in a batch of notes, and says what replaces each."""

from collections.abc import Sequence

from ..text.batch import Batch, plain
from ..text.options import TextOptions
from ..text.spans import Note, Span, Term


class Scrubber:
    def __init__(self, options: TextOptions) -> None:
        self._options = options

    def find(self, batch: Batch, notes: Sequence[Note], tagged: Sequence[Span], terms: Sequence[Term]) -> list[Span]:
        found = list(tagged)
        for note, start, end in zip(notes, batch.starts.tolist(), batch.ends.tolist(), strict=True):
            for label, value in note.known:
                needle = plain(value)
                at = (
                    batch.plain.find(needle, start, end)
                    if len(needle) > 5 or (label == "NAME" and len(needle) > 1)
                    else -1
                )
                while at >= 0:
                    found.append(Span(at, at + len(needle), label))
                    at = batch.plain.find(needle, at + len(needle), end)
        merged: list[Span] = []
        for span in sorted(found):
            if merged and span.start < merged[-1].end:
                merged[-1] = merged[-1]._replace(end=max(span.end, merged[-1].end))
            else:
                merged.append(span)
        return merged

    def replacements(self, note: Note, spans: Sequence[Span]) -> list[str]:
        return [f"[{span.label}]" for span in spans]
