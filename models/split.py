"""A split that depends on a record's id alone, so that training and measuring agree on it."""

import hashlib


def held_out(group: str, share: float) -> bool:
    """Whether a record, or a group of records that must stay together, belongs to the held-out share."""
    return place_of(group) < share


def place_of(group: str) -> float:
    """A number from 0 to 1 that shuffles groups in the same way everywhere."""
    return int.from_bytes(hashlib.sha256(group.encode()).digest()[:4]) / 2**32
