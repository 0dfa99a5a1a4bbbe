"""Maps a site's label names to the product's classes."""

import re
import tomllib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from ...schemas.errors import SettingsError
from ...schemas.ich import ICH_ENTITIES
from ...schemas.vocabulary import ASSERTIONS, IDENTIFIER_LABELS, MENTION_KINDS
from ...udfs.text.sections import SECTION_LABELS
from ...udfs.text.wordlists import phrases

IDENTIFIERS, FINDINGS, ENTITIES, SECTIONS = "identifiers", "findings", "entities", "sections"

# A gold that does not tell these classes apart has them scored as one.
BROAD_CLASSES = {"identifier": IDENTIFIER_LABELS, "finding": ("symptom", "disease"), "section": SECTION_LABELS}


class Class(NamedTuple):
    task: str
    name: str


IGNORED = Class("", "ignore")
_NARROWED = {"identifier": "ID", "finding": "symptom"}


def _key(label: str) -> str:
    return re.sub(r"[\W_]+", "", label.casefold())


@cache
def _spellings() -> dict[str, dict[str, str]]:
    return tomllib.loads(files(__name__.rpartition(".")[0]).joinpath("labels.toml").read_text(encoding="utf-8"))


@cache
def _classes() -> dict[str, Class]:
    """Later entries win, so `diagnosis` is a finding, and the section is `section:diagnosis`."""
    classes = {_key(IGNORED.name): IGNORED}
    classes |= {_key(f"section:{name}"): Class(SECTIONS, name) for name in SECTION_LABELS}
    classes |= {_key(name): Class(ENTITIES, name) for name in ICH_ENTITIES}
    named_sections = [name for name in SECTION_LABELS if name != "other"]
    for task, names in ((SECTIONS, named_sections), (IDENTIFIERS, IDENTIFIER_LABELS), (FINDINGS, MENTION_KINDS)):
        classes |= {_key(name): Class(task, name) for name in names}
        for name, listing in _spellings()[task].items():
            classes |= {_key(spelling): Class(task, name) for spelling in (name, *phrases(listing))}
    return classes


@cache
def _assertions() -> dict[str, str]:
    spellings = _spellings()["assertions"]
    return {_key(spelling): name for name in ASSERTIONS for spelling in (name, *phrases(spellings[name]))}


def pass_label(label: Class | None) -> str | None:
    """The label under which a span of this class enters the text pass, if it does."""
    if label is None or label.task not in (IDENTIFIERS, FINDINGS, ENTITIES):
        return None
    return _NARROWED.get(label.name, label.name)


class Labels:
    """The built-in spellings, under a site's own mapping of its labels and assertion values to ours.

    With `own`, a label that maps to none of ours is an entity under its own name.
    """

    def __init__(self, mapping: Mapping[str, str], own: bool = False) -> None:
        self._own = own
        for theirs, ours in mapping.items():
            if _key(ours) not in _classes() and _key(ours) not in _assertions():
                raise SettingsError(
                    f"The label {theirs!r} is mapped to {ours!r}, which is no class or assertion. Use one such as "
                    "NAME, symptom, ich_volume, section:impression or absent, or ignore."
                )
        self._mapping = {_key(theirs): _key(ours) for theirs, ours in mapping.items()}

    def class_of(self, label: str) -> Class | None:
        return _classes().get(self._ours(label), Class(ENTITIES, label) if self._own else None)

    def assertion_of(self, value: str) -> str | None:
        return _assertions().get(self._ours(value))

    def _ours(self, label: str) -> str:
        return self._mapping.get(_key(label), _key(label))
