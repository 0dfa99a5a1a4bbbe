"""The table of analytes, and the conversion of each to its canonical unit."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from .data import alternatives, read_csv
from .units import is_blank, read_unit

QUALITATIVE = "qualitative"
NO_SPECIMEN = "none"

_UNITLESS = ("fraction", "label")


class Conversion(NamedTuple):
    """canonical = (given - zero) * factor"""

    factor: float = 1.0
    zero: float = 0.0


@dataclass(frozen=True, eq=False)
class Measure:
    """A row of analytes.csv. An analyte has several when its names convert differently (urea, urea nitrogen)."""

    analyte: str
    usual_specimen: str | None
    unit: str
    factors: dict[str, float]
    limits: tuple[float, float]
    form: str
    names: list[str]

    @property
    def has_specimen(self) -> bool:
        return self.usual_specimen != NO_SPECIMEN

    def conversion(self, unit: str) -> Conversion | None:
        """None when the unit is missing, unrecognised or of another kind of quantity."""
        if is_blank(unit):
            return Conversion() if "label" in self.factors else None
        for dimension, size in read_unit(unit):
            if dimension == "fahrenheit" and "celsius" in self.factors:
                return Conversion(5 / 9, 32)
            if dimension in self.factors:
                return Conversion(float(f"{size * self.factors[dimension]:.12g}"))
        return None


def _factors(row: dict[str, str]) -> dict[str, float]:
    """For each dimension that converts, the canonical value of a unit of size one."""
    if row["unit"] == QUALITATIVE:
        return {}
    canonical = read_unit(row["unit"])[0]
    if canonical.dimension in _UNITLESS:
        return dict.fromkeys(_UNITLESS, 1.0)
    factors = {canonical.dimension: 1 / canonical.size}
    if canonical.dimension == "percent":
        factors["fraction"] = 100.0
    if row["molar_mass"]:
        factors["mass/volume"] = 1 / float(row["molar_mass"]) / canonical.size
    for entry in filter(None, alternatives(row["factors"])):
        spelling, factor = entry.split("=")
        unit = read_unit(spelling)[0]
        factors[unit.dimension] = float(factor) / unit.size
    return factors


def _measures() -> list[Measure]:
    rows = read_csv("analytes.csv")
    borrowed = {f"@{row['analyte']}": row["names"] for row in rows}
    measures = []
    for row in rows:
        low, high = map(float, row["limits"].split() or (0, math.inf))
        names = alternatives(borrowed.get(row["names"], row["names"]))
        measures.append(
            Measure(
                row["analyte"], row["specimen"] or None, row["unit"], _factors(row), (low, high), row["form"], names
            )
        )
    return measures


MEASURES = _measures()
