"""A scored encounter as a sample case: its decision, the reasons, and the words that they were read from."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from ...models.training.wording import text_of
from .cohorts import outcome_name, outcome_order
from .excerpts import Fact, Piece, excerpt
from .measures import CRITERIA
from .words import FACT_UNITS, printed_unit, share, worded

Row = Mapping[str, Any]
Reasons = Iterator[tuple[str, list[str]]]

_MOST_NOTES = 6
_AE_GROUNDS = {"model_says_ae": "the model", "core_symptom": "a core symptom", "abnormal_test": "an abnormal test"}


class Quote(NamedTuple):
    note_type: str | None
    language: str
    pieces: list[Piece]


class Sample(NamedTuple):
    """`reasons` are (heading, items). `key` is the encounter's pseudonym, or else the patient's."""

    outcome: str
    key: str
    is_open: bool | None
    reasons: list[tuple[str, list[str]]]
    quotes: list[Quote]


def varied(candidates: Sequence[Row], wanted: int) -> list[Row]:
    """Each next case is of the outcome, and then the language, that has been shown least."""
    left, chosen = list(candidates), list[Row]()

    def shown(row: Row) -> tuple[Any, ...]:
        alike = (sum(row[column] == other[column] for other in chosen) for column in ("headline", "lang"))
        return *alike, row["place"], not row["is_open"], outcome_order(row["task"], row["headline"]), row["patient_key"]

    while left and len(chosen) < wanted:
        chosen.append(min(left, key=shown))
        left.remove(chosen[-1])
    return chosen


def sample_of(row: Row, notes: Sequence[Row], lab_units: Mapping[str, str | None]) -> Sample:
    """`notes` and `lab_units`, which is by key, hold at least those that the row's evidence cites."""
    task, spans = row["task"], defaultdict(list)
    for item in row["evidence"]:
        if item["start"] is not None:
            spans[item["note_key"]].append((item["start"], item["end"], _fact(item["fact"], row[task])))
    quoted = sorted((note for note in notes if note["key"] in spans), key=_chronological)[:_MOST_NOTES]
    units = {item["fact"]: lab_units.get(item["lab_key"]) for item in row["evidence"] if item["lab_key"]}
    results = [_fact(name, row[task]).said for name in units if name in row[task]]
    reasons = [*_REASONS[task](row[task], units), ("From the results", results)]
    return Sample(
        outcome=outcome_name(task, row["headline"]),
        key=row["encounter_key"] or row["patient_key"],
        is_open=row["is_open"],
        reasons=[(heading, items) for heading, items in reasons if items],
        quotes=[Quote(note["note_type"], note["lang"], excerpt(note["text"], spans[note["key"]])) for note in quoted],
    )


def _chronological(note: Row) -> tuple[datetime, str]:
    return note["written_at"] or datetime.min, note["key"]


def _fact(name: str, facts: Row) -> Fact:
    """Evidence names a column of the facts, or else a model's own feature, such as `term: no fever`."""
    if isinstance(value := facts.get(name), bool | int | float | str):
        return Fact(f"{worded(name)}: {_value(value, FACT_UNITS.get(name))}", absent=not value)
    return Fact(worded(name), absent=": no " in name)


def _value(value: Any, unit: str | None) -> str:
    if value is None or isinstance(value, bool):
        return {None: "unknown", True: "yes", False: "no"}[value]
    # UCUM writes a plain number's unit as 1, or in braces.
    return (
        text_of(value) if not unit or unit == "1" or unit.startswith("{") else f"{text_of(value)} {printed_unit(unit)}"
    )


def _holding(titles: Mapping[str, str], decision: Row) -> list[str]:
    return [title for column, title in titles.items() if decision[column]]


def _ich(decision: Row, _: Row) -> Reasons:
    for heading, column in (("Rules that hold", "rules_fired"), ("Flags", "flags"), ("Not known", "facts_missing")):
        yield heading, list(map(worded, decision[column] or ()))


def _ae(decision: Row, _: Row) -> Reasons:
    yield "Grounds for suspicion", _holding(_AE_GROUNDS, decision)
    if decision["probability"] is not None:
        yield "The model", [f"autoimmune {share(decision['probability'])}"]
    terms = decision["top_terms"] or ()
    yield "For autoimmune", [each["term"] for each in terms if each["contribution"] > 0]
    yield "Against", [each["term"] for each in terms if each["contribution"] < 0]
    yield "Criteria met", _holding(CRITERIA["ae"], decision)
    yield "Not known", list(map(worded, decision["tests_missing"] or ()))


def _fuo(decision: Row, units: Row) -> Reasons:
    def said(feature: Row) -> str:
        name = feature["name"]
        return f"{worded(name)}: {feature['category'] or _value(feature['value'], units.get(name))}"

    causes, features = decision["probabilities"] or (), decision["contributions"] or ()
    yield "The model", [f"{each['label']} {share(each['probability'])}" for each in causes[:2]]
    yield "For it", [said(each) for each in features if each["contribution"] > 0]
    yield "Against", [said(each) for each in features if each["contribution"] < 0]
    yield "Criteria met", _holding(CRITERIA["fuo"], decision)


_REASONS = {"ich": _ich, "ae": _ae, "fuo": _fuo}
