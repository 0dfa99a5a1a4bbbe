"""A split that depends on a record's id alone, so that training and measuring agree on it."""

import hashlib


def held_out(group: str, share: float) -> bool:
    """Whether a record, or a group of records that must stay together, belongs to the held-out share."""
    return int.from_bytes(hashlib.sha256(group.encode()).digest()[:4]) < share * 2**32
