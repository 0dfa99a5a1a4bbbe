"""Which code this is."""

import hashlib
from functools import cache
from importlib.metadata import version
from pathlib import Path


def release() -> str:
    return version("nightrounds")


@cache
def code_digest() -> str:
    """Changes with any rule, vocabulary or weight, so that no result is reused across a change of them."""
    digest, jobs = hashlib.sha256(release().encode()), Path(__file__).parent
    for folder in (jobs.parent / "udfs", jobs.parent / "expectations", jobs / "steps"):
        for path in sorted(folder.rglob("*")):
            if path.is_file() and path.suffix != ".pyc":
                digest.update(path.read_bytes())
    return digest.hexdigest()
