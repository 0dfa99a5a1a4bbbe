"""Reads the package's sites and paraphrases."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from ...udfs.search.terms import CONCEPT
from ...udfs.text.wordlists import phrases

SITE = "@"


class Part(NamedTuple):
    """Wordings or `=concepts`, of which one must be said, at `site` if there is one."""

    choices: tuple[str, ...]
    site: str | None


# The parts must share a sentence. The first is the one that is asserted or denied.
Paraphrase = tuple[Part, ...]


class Site(NamedTuple):
    axis: str
    words: list[str]
    also: list[str]
    rivals: list[str]


@cache
def data_file(name: str) -> dict[str, Any]:
    return tomllib.loads(files(__name__.rpartition(".")[0]).joinpath(name).read_text(encoding="utf-8"))


@cache
def sites() -> dict[str, Site]:
    return {
        name: Site(site["axis"], phrases(site["words"]), phrases(site["also"]), site["rivals"])
        for name, site in data_file("sites.toml").items()
    }


def context(about: str) -> tuple[str, ...]:
    return tuple(phrases(data_file("context.toml")[about]))


@cache
def paraphrased() -> dict[str, dict[str, str]]:
    """Each concept's table."""
    return data_file("conditions.toml") | data_file("findings.toml")


def kind(concept: str) -> str:
    """For a concept that the lexicon does not have."""
    return "eeg_pattern" if concept in data_file("findings.toml") else "symptom"


@cache
def paraphrases(concept: str, role: str) -> list[Paraphrase]:
    """`role` is a key of the concept's table: means, in_history, in_findings, suggests or unless."""
    listing = paraphrased().get(concept, {}).get(role, "")
    return [tuple(map(_part, entry.split(" + "))) for entry in re.split(r"[|\n]", listing) if entry.strip()]


def _part(written: str) -> Part:
    choices, _, site = written.partition(f" {SITE} ")
    return Part(tuple(phrases(choices)), site.strip() or None)


def plain_choices(concept: str, role: str = "means") -> list[str]:
    """The choices that say the concept with nothing beside them."""
    alone = (parts[0] for parts in paraphrases(concept, role) if len(parts) == 1 and not parts[0].site)
    return [choice for part in alone for choice in part.choices]


def synonyms(concept: str) -> list[str]:
    return [choice for choice in plain_choices(concept) if not choice.startswith(CONCEPT)]


def all_wordings() -> list[str]:
    """Every wording of the files, so that they can be cut into terms in one batch."""
    concepts = paraphrased()
    parts = (part for name, roles in concepts.items() for role in roles for p in paraphrases(name, role) for part in p)
    found = {choice for part in parts for choice in part.choices} | set(concepts)
    found |= {word for site in sites().values() for word in (*site.words, *site.also)}
    found |= {word for about in data_file("context.toml") for word in context(about)}
    return sorted(word for word in found if not word.startswith((CONCEPT, SITE)))
