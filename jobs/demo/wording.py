"""Fills the templates of the demo's data files.

`{name}` is a fact or another phrase, and may itself be a template. A phrase that is a list gives one of its items,
and `<a|b>` gives a or b.
"""

import re
import tomllib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from random import Random
from typing import Any

_CHOICE = re.compile(r"<([^<>]*)>")
_SLOT = re.compile(r"\{(\w+)\}")


def read_text(path: str) -> str:
    return files(__package__ or "").joinpath(path).read_text(encoding="utf-8")


@cache
def read_data(path: str) -> dict[str, Any]:
    return tomllib.loads(read_text(path))


def fill(template: Any, words: Mapping[str, Any], rng: Random) -> str:
    text = str(rng.choice(template) if isinstance(template, list) else template)
    if "<" in text:
        text = _CHOICE.sub(lambda choice: rng.choice(choice[1].split("|")), text)
    if "{" in text:
        text = _SLOT.sub(lambda slot: fill(words[slot[1]], words, rng), text)
    return text
