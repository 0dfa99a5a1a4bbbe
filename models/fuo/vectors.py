"""BERT vectors for episodes that are held in memory, as those of `assess` and of training are."""

from collections.abc import Sequence

import numpy as np

from ...udfs.vectors.bert import note_vectors
from ..episode import Episode
from .notes import allowed_notes

_SAME = 1e-3


def with_vectors(episodes: Sequence[Episode], bert: str) -> list[Episode]:
    """Vectors that a run has published are kept, unless one of them shows that another model made them."""
    notes = [note for episode in episodes for note in allowed_notes(episode)]
    vectors = {note.text: note.vector for note in notes if note.vector is not None}
    if vectors and not _made_by(*next(iter(vectors.items())), bert):
        vectors = {}
    wanted = sorted({note.text for note in notes} - vectors.keys())
    vectors |= dict(zip(wanted, note_vectors(wanted, bert), strict=True)) if wanted else {}
    return [
        each._replace(notes=[note._replace(vector=vectors.get(note.text)) for note in each.notes]) for each in episodes
    ]


def _made_by(text: str, vector: Sequence[float], bert: str) -> bool:
    fresh = note_vectors([text], bert)[0]
    return len(fresh) == len(vector) and np.allclose(fresh, vector, atol=_SAME)
