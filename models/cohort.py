"""How a model declares whom it is for, and which evidence it may see."""

import re
import unicodedata
from dataclasses import dataclass

_ICD10 = re.compile(r"(?<![A-Z0-9])[A-Z]\d\d\d{0,2}")


def icd_codes(cell: str) -> list[str]:
    """The ICD-10 codes in a cell, undotted and cut to five characters. A dagger and asterisk pair gives two."""
    return _ICD10.findall(unicodedata.normalize("NFKC", cell).upper().replace(".", ""))


@dataclass(frozen=True)
class Cohort:
    """Codes are undotted prefixes.

    Codes usually arrive at discharge, so an affirmed or suspected mention of one of `concepts` also admits an
    encounter, as does a label. `excluded` codes keep out all but labelled encounters. `rival` codes say that a closed
    encounter with no `included` code was for something else, whatever its notes suspected.
    """

    task: str
    included: tuple[str, ...]
    excluded: tuple[str, ...]
    rival: tuple[str, ...]
    concepts: tuple[str, ...]


@dataclass(frozen=True)
class Window:
    """A closed encounter is read up to `hours` after admission, and an open one up to now.

    A discharge summary is never read. In a closed encounter, neither is an undated note of a `late_types` type.
    """

    hours: int
    late_types: tuple[str, ...]
    analytes: tuple[str, ...]
