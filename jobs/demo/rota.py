"""Takes things in turn, each as often as its share, so that even a small warehouse has the stated mix."""

from functools import cache


@cache
def rota(shares: tuple[int, ...]) -> tuple[int, ...]:
    """One round, as places in `shares`. Each one's turns are spread evenly through it."""
    turns = sorted(((turn + 0.5) / share, place) for place, share in enumerate(shares) for turn in range(share))
    return tuple(place for _, place in turns)
