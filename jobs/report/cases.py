"""A scored encounter as a sample case: its decision, the reasons, and the words that they were read from."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from ...models.training.wording import text_of
from .cohorts import outcome_name, outcome_order
from .excerpts import Piece, excerpt
from .measures import CRITERIA

Row = Mapping[str, Any]

_MOST_NOTES = 6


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


def sample_of(row: Row, notes: Sequence[Row]) -> Sample:
    task, spans = row["task"], defaultdict(list)
    for item in row["evidence"]:
        if item["start"] is not None:
            spans[item["note_key"]].append((item["start"], item["end"], _worded(item["fact"])))
    quoted = sorted((note for note in notes if note["key"] in spans), key=_chronological)[:_MOST_NOTES]
    reasons = [*_REASONS[task](row[task]), ("From the results", _from_labs(row))]
    return Sample(
        outcome=outcome_name(task, row["headline"]),
        key=row["encounter_key"] or row["patient_key"],
        is_open=row["is_open"],
        reasons=[(heading, items) for heading, items in reasons if items],
        quotes=[Quote(note["note_type"], note["lang"], excerpt(note["text"], spans[note["key"]])) for note in quoted],
    )


def _chronological(note: Row) -> tuple[datetime, str]:
    return note["written_at"] or datetime.min, note["key"]


def _worded(name: str) -> str:
    return name.replace("_", " ")


def _from_labs(row: Row) -> list[str]:
    facts = row[row["task"]]
    read = dict.fromkeys(item["fact"] for item in row["evidence"] if item["lab_key"] and item["fact"] in facts)
    return [f"{_worded(fact)}: {_value(facts[fact])}" for fact in read]


def _value(value: Any) -> str:
    return "unknown" if value is None else "yes" if value is True else "no" if value is False else text_of(value)


def _criteria(task: str, decision: Row) -> list[str]:
    return [title for column, title in CRITERIA[task].items() if decision[column]]


def _ich(decision: Row) -> Iterator[tuple[str, list[str]]]:
    for heading, column in (("Rules that hold", "rules_fired"), ("Flags", "flags"), ("Not known", "facts_missing")):
        yield heading, list(map(_worded, decision[column] or ()))


def _ae(decision: Row) -> Iterator[tuple[str, list[str]]]:
    if decision["probability"] is not None:
        yield "The model", [f"autoimmune {decision['probability']:.0%}"]
    terms = decision["top_terms"] or ()
    yield "For autoimmune", [each["term"] for each in terms if each["contribution"] > 0]
    yield "Against", [each["term"] for each in terms if each["contribution"] < 0]
    yield "Criteria met", _criteria("ae", decision)
    yield "Not known", [test.upper() for test in decision["tests_missing"] or ()]


def _fuo(decision: Row) -> Iterator[tuple[str, list[str]]]:
    yield "The model", [f"{each['label']} {each['probability']:.0%}" for each in (decision["probabilities"] or ())[:2]]
    features = decision["contributions"] or ()
    yield "For it", [_feature(each) for each in features if each["contribution"] > 0]
    yield "Against", [_feature(each) for each in features if each["contribution"] < 0]
    yield "Criteria met", _criteria("fuo", decision)


def _feature(feature: Row) -> str:
    return f"{_worded(feature['name'])} = {_value(feature['category'] or feature['value'])}"


_REASONS = {"ich": _ich, "ae": _ae, "fuo": _fuo}
