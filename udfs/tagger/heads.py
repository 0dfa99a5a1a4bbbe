"""The tagger's two sets of labels, and how its scores become spans."""

from typing import NamedTuple

import numpy as np

from ..text.batch import NEWLINE, OTHER, Batch
from ..text.spans import Span
from .weights import Floats

# A token starts a new span when "begins" is so many times likelier than "continues".
SPLIT = 3


class Head(NamedTuple):
    """A set of labels. Its tags are "outside", then "begins" for each label, then "continues" for each.

    A token joins a span with a chance above `joining`. The span is kept when one of its tokens is inside with a chance
    above `peak`, and one begins it with a chance above `beginning`, which drops the stray tail of a span not found.
    """

    labels: tuple[str, ...]
    joining: float
    peak: float
    beginning: float

    @property
    def size(self) -> int:
        return 1 + 2 * len(self.labels)


# A leaked name costs more than a masked word, hence the low bar for identifiers.
IDENTIFIERS = Head(("NAME", "LOCATION", "ORGANIZATION"), joining=0.2, peak=0.3, beginning=0)
FINDINGS = Head(("symptom", "disease", "treatment", "test"), joining=0.2, peak=0.65, beginning=0.2)


def decode(batch: Batch, scores: Floats, head: Head) -> list[Span]:
    """The spans that a head's logits give. None holds a line break, and none starts or ends with a mark."""
    start, end, kind = batch.tokens
    chances = np.exp(scores - scores.max(axis=0))
    chances /= chances.sum(axis=0)
    tokens = np.flatnonzero((chances[0] < 1 - head.joining) & (kind != NEWLINE))
    begins, continues = np.split(chances[1:, tokens], 2)
    opens = (np.diff(tokens, prepend=-2) > 1) | (begins.sum(axis=0) > SPLIT * continues.sum(axis=0))
    runs = np.flatnonzero(opens)
    is_word = kind[tokens] != OTHER
    is_sure = np.maximum.reduceat((1 - chances[0, tokens]) * is_word, runs) > head.peak
    kept = is_sure & (np.maximum.reduceat(begins.sum(axis=0), runs) > head.beginning)
    firsts = np.minimum.reduceat(np.where(is_word, tokens, len(start)), runs)[kept]
    lasts = np.maximum.reduceat(tokens * is_word, runs)[kept]
    labels = np.add.reduceat(begins + continues, runs, axis=1).argmax(axis=0)[kept]
    return list(map(Span, start[firsts].tolist(), end[lasts].tolist(), [head.labels[label] for label in labels]))
