"""Puts a test and its value together. What a cell such as "-", "190/110" or "3.1 L" means depends on the test."""

import math
from functools import lru_cache
from typing import NamedTuple

from .analytes import QUALITATIVE, Conversion, Measure
from .identify import Test, identify
from .units import cells_counted, is_blank
from .values import Reading, read_value

_QUANTITIES = ("number", "range")
_BEST_GCS = 15


class Result(NamedTuple):
    """The published columns before arithmetic, then what the arithmetic needs."""

    analyte: str | None
    specimen: str | None
    value: float | None
    second_value: float | None
    comparator: str | None
    result: str | None
    flag: str | None
    unit: str | None
    name_status: str
    specimen_status: str
    unit_status: str
    value_status: str
    factor: float
    zero: float
    low: float
    high: float


def _with_inner_unit(name: str, loinc: str, specimen: str, unit: str, reading: Reading) -> tuple[Test, Reading]:
    """Takes in a unit that stands in the value cell. If the unit column says otherwise, neither is believed."""
    test = identify(name, loinc, specimen, unit)
    if reading.has_power and (cells_counted(unit) or 1) > 1:
        return test._replace(conversion=None), reading
    if not reading.unit:
        return test, reading
    inner = identify(name, loinc, specimen, reading.unit)
    agrees = is_blank(unit) or (inner.measure, inner.conversion) == (test.measure, test.conversion)
    if reading.unit == "L" and not (inner.conversion and agrees):
        return test, reading._replace(flag="low", unit="")
    return inner if agrees else test._replace(conversion=None), reading


def _pair(reading: Reading, measure: Measure) -> Reading:
    first, second = reading.value or 0, reading.second_value or 0
    if measure.analyte == "systolic_bp":
        return reading._replace(status="number") if first >= second else Reading("ambiguous")
    if measure.unit == QUALITATIVE and first == 1:
        return reading._replace(status="titre", value=second, second_value=None)
    if measure.analyte == "gcs" and second == _BEST_GCS:
        return reading._replace(status="number", second_value=None)
    return Reading("text")


def _in_context(reading: Reading, test: Test, unit: str) -> Reading:
    measure = test.measure
    match reading.status:
        case "pair":
            return _pair(reading, measure) if measure else Reading("text")
        case "gcs":
            return reading._replace(status="number") if measure and measure.analyte == "gcs" else Reading("text")
        case "dash":
            negative = test.specimen in ("urine", "stool") or (measure and measure.unit == QUALITATIVE)
            return Reading("qualitative", result="negative") if negative else Reading("missing")
        case "thousands" if cells_counted(reading.unit or unit) == 1:
            return reading._replace(status="number")
        case "thousands":
            return Reading("ambiguous", flag=reading.flag)
        case "number" | "range" if measure and measure.form == "pair":
            return Reading("ambiguous", flag=reading.flag)
    return reading


def _unit_status(test: Test, reading: Reading) -> str:
    if reading.status not in _QUANTITIES:
        return "not_applicable"
    if test.conversion:
        return "canonical"
    return "unknown" if test.has_unit else "missing"


def _is_dipstick(test: Test, reading: Reading) -> bool:
    """Glucose "2+" with no specimen comes from a strip, so it must not be assumed to be blood."""
    measured = test.measure is not None and test.measure.unit != QUALITATIVE
    from_strip = reading.status == "grade" or (
        reading.value is None and reading.result in ("positive", "negative", "trace")
    )
    return measured and from_strip and (test.specimen, test.specimen_status) == ("blood", "assumed")


@lru_cache(maxsize=65536)
def read_result(name: str, loinc: str, specimen: str, unit: str, value: str) -> Result:
    test, reading = _with_inner_unit(name, loinc, specimen, unit, read_value(value))
    reading = _in_context(reading, test, unit)
    if _is_dipstick(test, reading):
        test = test._replace(specimen=None, specimen_status="unknown")
    unit_status = _unit_status(test, reading)
    converted = test.measure if unit_status == "canonical" else None
    return Result(
        test.measure and test.measure.analyte,
        test.specimen,
        reading.value,
        reading.second_value,
        reading.comparator,
        reading.result,
        reading.flag,
        converted and converted.unit,
        test.name_status,
        test.specimen_status,
        unit_status,
        reading.status,
        *((converted and test.conversion) or Conversion()),
        *(converted.limits if converted else (-math.inf, math.inf)),
    )
