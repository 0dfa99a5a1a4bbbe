"""How a model declares whom it is for, and which evidence it may see."""

import re
import unicodedata
from dataclasses import dataclass

from ..schemas.vocabulary import NOTE_TYPES

_ICD10 = re.compile(r"(?<![A-Z0-9])[A-Z]\d\d\d{0,2}")


def icd_codes(cell: str) -> list[str]:
    """The ICD-10 codes in a cell, undotted and cut to five characters. A dagger and asterisk pair gives two."""
    return _ICD10.findall(unicodedata.normalize("NFKC", cell).upper().replace(".", ""))


@dataclass(frozen=True)
class Cohort:
    """Codes are undotted prefixes.

    Codes usually arrive at discharge, so an affirmed or suspected mention of one of `concepts` also admits an
    encounter, as does a label. `excluded` codes keep out all but labelled encounters. `rival` codes say that a closed
    encounter with no `included` code was for something else, whatever its notes suspected. With `sections`,
    only a mention in one of them admits.
    """

    task: str
    included: tuple[str, ...]
    excluded: tuple[str, ...]
    rival: tuple[str, ...]
    concepts: tuple[str, ...]
    sections: tuple[str, ...] = ()


@dataclass(frozen=True)
class Window:
    """An encounter is read up to `hours` after admission or, if it is open and `follows_open`, up to now.

    Untyped notes and those of `note_types` are read, but never a discharge summary. Where the window has an end, an
    undated note of `late_types` is taken to be past it. `analytes` None reads every result, recognised or not.
    Results of `endless` analytes are read however late they come, so they must never be features.
    """

    hours: int
    late_types: tuple[str, ...] = ()
    analytes: tuple[str, ...] | None = None
    note_types: tuple[str, ...] = NOTE_TYPES
    follows_open: bool = False
    endless: tuple[str, ...] = ()
