"""The word lists. A `[heading]` names one or more classes, and the words under it belong to each."""

import gzip
from functools import cache
from importlib.resources import files


def parse(name: str) -> list[tuple[list[str], list[str]]]:
    """A file's parts, as (classes, words). An underscore in a word stands for a space."""
    raw = files(__name__).joinpath(name).read_bytes()
    text = (gzip.decompress(raw) if name.endswith(".gz") else raw).decode()
    parts = (part.partition("]") for part in text.split("\n[")[1:])
    # What follows a heading on its line is a comment.
    return [(classes.split(), body.partition("\n")[2].split()) for classes, _, body in parts]


@cache
def by_class(name: str) -> dict[str, list[str]]:
    """The words of each class in a file, in the file's order."""
    classes: dict[str, list[str]] = {}
    for names, words in parse(name):
        for class_name in names:
            classes.setdefault(class_name, []).extend(word.replace("_", " ") for word in words)
    return classes
