"""Decides which analyte and specimen a row holds, from its name, LOINC code, specimen and unit together."""

from functools import lru_cache
from typing import NamedTuple

from .analytes import QUALITATIVE, Conversion, Measure
from .names import Candidates, read_loinc, read_name, read_specimen
from .units import is_blank


class Test(NamedTuple):
    name_status: str
    measure: Measure | None = None
    specimen: str | None = None
    specimen_status: str = "unknown"
    conversion: Conversion | None = None
    has_unit: bool = False


def _fits(measure: Measure, unit: str) -> bool:
    return is_blank(unit) if measure.unit == QUALITATIVE else measure.conversion(unit) is not None


def _narrow(candidates: Candidates, unit: str, has_specimen: bool) -> list[Measure]:
    """The unit tells a count from a percentage, and a specimen tells a blood gas from a pulse oximeter."""
    measures = [measure for measure in candidates if _fits(measure, unit)]
    measures = measures or [measure for measure, sure in candidates.items() if sure]
    return [measure for measure in measures if measure.has_specimen == has_specimen] or measures


def _stated_specimens(named: frozenset[str], column: str | None) -> frozenset[str]:
    if column is None:
        return named
    if column == "other":
        # An unlisted specimen may be any fluid, so a name or a code borrowed from blood must not make it blood.
        return named - {"blood"} or frozenset([column])
    return named | {column}


def _specimen(stated: frozenset[str], measures: list[Measure]) -> tuple[str | None, str]:
    if measures and not measures[0].has_specimen:
        return None, "not_applicable"
    if stated:
        return min(stated), "stated"
    usual = next((measure.usual_specimen for measure in measures if measure.usual_specimen), None)
    return usual, "assumed" if usual else "unknown"


@lru_cache(maxsize=16384)
def identify(name: str, loinc: str, specimen: str, unit: str) -> Test:
    named, coded = read_name(name), read_loinc(loinc)
    if not named.candidates and read_specimen(specimen) in ("urine", "csf"):
        # Some names mean something only on their own sheet: "Blood" in urine, 压力 in CSF.
        named = read_name(f"{specimen} {name}")
    unit = named.unit if is_blank(unit) else unit
    has_unit = not is_blank(unit)
    stated = _stated_specimens(named.specimens | coded.specimens, read_specimen(specimen))

    candidates = named.candidates or coded.candidates
    if named.candidates and coded.candidates:
        shared = {m.analyte for m in named.candidates} & {m.analyte for m in coded.candidates}
        # The name's rows come first: "systolic" under the code of the whole panel is still one number.
        candidates = {m: True for m in (*named.candidates, *coded.candidates) if m.analyte in shared}
        if not candidates:
            return Test("conflict", has_unit=has_unit)
    measures = _narrow(candidates, unit, bool(stated))
    is_vital_sign = any(not measure.has_specimen for measure in measures)
    if len(stated) > 1 or (is_vital_sign and stated - {"blood", "other"}):
        return Test("conflict", has_unit=has_unit)
    if len({measure.analyte for measure in measures}) != 1:
        return Test("ambiguous" if candidates else "unknown", None, *_specimen(stated, []), has_unit=has_unit)

    # Urea named as urea and coded as urea nitrogen differs twofold in mg/dL.
    conversions = {measure.conversion(unit) for measure in measures}
    if len(conversions) > 1:
        return Test("conflict", has_unit=has_unit)
    return Test("known", measures[0], *_specimen(stated, measures), conversions.pop(), has_unit)
