"""Comparing fingerprints: the cosine, after each value is standardised over the corpus."""

import numpy as np
from numpy.typing import ArrayLike

# Below this a deviation is rounding error, which standardising would blow up into a feature.
CONSTANT = 1e-6


def standardised(matrix: ArrayLike, reference: ArrayLike | None = None) -> np.ndarray:
    """Fingerprints (one a row, or a single one) as z-scores over `reference`, or over themselves, with unit length.

    A value that never varies in the reference counts for nothing, and a row at the reference's mean stays all zeros.
    """
    rows = np.asarray(matrix, dtype=np.float32)
    corpus = np.atleast_2d(rows if reference is None else np.asarray(reference, dtype=np.float32))
    if not rows.size or not corpus.size:
        return np.zeros_like(rows)
    deviation = corpus.std(axis=0, dtype=np.float64)
    weight = np.divide(1, deviation, out=np.zeros_like(deviation), where=deviation > CONSTANT)
    scores = (rows - corpus.mean(axis=0, dtype=np.float64).astype(np.float32)) * weight.astype(np.float32)
    length = np.linalg.norm(scores, axis=-1, keepdims=True)
    return scores / np.where(length > 0, length, np.float32(1))


def nearest(unit_matrix: np.ndarray, unit_vector: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """The `k` rows closest to a vector, best first, and their cosines. Of equals, the earlier row comes first."""
    k = min(k, len(unit_matrix))
    if k <= 0:
        return np.empty(0, np.intp), np.empty(0, np.float32)
    cosines = unit_matrix @ unit_vector
    close = np.flatnonzero(cosines >= np.partition(cosines, -k)[-k])
    best = close[np.argsort(-cosines[close], kind="stable")[:k]]
    return best, cosines[best]
