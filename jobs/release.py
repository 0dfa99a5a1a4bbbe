"""Which code this is."""

import hashlib
from functools import cache
from importlib.metadata import version
from pathlib import Path


def release() -> str:
    return version("nightrounds")


@cache
def code_digest(*folders: str) -> str:
    """Changes with any rule, vocabulary or weight, so that no result is reused across a change of them."""
    digest, root = hashlib.sha256(release().encode()), Path(__file__).parents[1]
    for folder in folders:
        for path in sorted((root / folder).rglob("*")):
            if path.is_file() and path.suffix != ".pyc":
                digest.update(path.read_bytes())
    return digest.hexdigest()
