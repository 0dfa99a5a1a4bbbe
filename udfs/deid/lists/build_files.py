"""Where the builders read and write."""

import gzip
import json
from collections.abc import Collection, Iterable, Iterator, Mapping
from importlib.util import find_spec
from pathlib import Path

HERE = Path(__file__).parent


def package(name: str) -> Path:
    """A package's folder, found without importing it."""
    spec = find_spec(name)
    if spec is None or spec.origin is None:
        raise SystemExit(f"Install {name} first: SOURCES.md lists the packages.")
    return Path(spec.origin).parent


def texts(folder: Path, corpora: Iterable[str]) -> Iterator[str]:
    for corpus in corpora:
        with gzip.open(folder / f"{corpus}.jsonl.gz", "rt", encoding="utf-8") as lines:
            yield from (json.loads(line)["text"] for line in lines)


def write_list(name: str, parts: Mapping[str, Collection[str]]) -> None:
    body = "".join(f"\n[{heading}]\n" + "\n".join(sorted(parts[heading])) for heading in sorted(parts))
    (HERE / name).write_bytes(gzip.compress(f"# Made by build.py{body}\n".encode(), mtime=0))
