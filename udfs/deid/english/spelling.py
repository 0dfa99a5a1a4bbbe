"""Tells from its spelling whether a word in no list is a technical term (normocephalic, Surgiflo) or may be a name."""

from functools import cache, lru_cache
from importlib.resources import files
from zlib import crc32

import numpy as np

from .. import lists

SLOTS = 1 << 17
# The weights are whole numbers, in this many steps to a unit of log odds.
SCALE = 32
# A word is taken for a term only at these log odds, about 12 to 1: in doubt it is a name.
_SURE = 2.5
_LONGEST = 30


def slots(word: str) -> list[int]:
    """Where the weights of a word's length and of its runs of three to five letters lie."""
    marked = f"^{word[:_LONGEST]}$".encode()
    runs = [marked[at : at + size] for size in (3, 4, 5) for at in range(len(marked) - size + 1)]
    return [crc32(run) % SLOTS for run in (*runs, b"%d" % len(marked))]


@cache
def _weights() -> list[int]:
    with files(lists).joinpath("spelling.npz").open("rb") as stream, np.load(stream) as tables:
        return tables["weights"].tolist()


@lru_cache(maxsize=1 << 16)
def looks_technical(word: str) -> bool:
    return sum(map(_weights().__getitem__, slots(word))) > _SURE * SCALE
