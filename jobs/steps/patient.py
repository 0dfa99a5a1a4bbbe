"""What a step knows of each row's patient: the identifiers to remove, and to check for afterwards."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import pyarrow as pa

from ...expectations.leaks import Watch
from ...udfs.arrays import each_distinct
from ...udfs.intake.known import known_identifiers
from ...udfs.text.annotator import load_annotator
from ...udfs.text.batch import Batch
from ...udfs.text.options import TextOptions
from ...udfs.text.spans import Known, Note

# Past this length a name or a unit is prose, which has no place in a dashboard's table.
MAX_PUBLISHED_LABEL = 120


class Patient(NamedTuple):
    known: Sequence[Known]
    watch: Watch
    watched: bool
    name_words: frozenset[str]


@lru_cache(maxsize=4096)
def _patient(patient_id: str, rows: str | None) -> Patient:
    known = known_identifiers(rows.split("\n") if rows else ())
    own = [*known, Known("ID", patient_id)]
    return Patient(
        own, Watch(own), bool(Watch(known)), _words(" ".join(value for label, value in known if label == "NAME"))
    )


@lru_cache(maxsize=65536)
def _words(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"[^\W\d_]{2,}", text.casefold()))


def patients_of(batch: pa.RecordBatch) -> list[Patient]:
    return list(map(_patient, batch["patient_id"].to_pylist(), batch["known"].to_pylist()))


def scrubbed_labels(labels: pa.Array, options: TextOptions, patients: Sequence[Patient] = ()) -> pa.Array:
    """Short labels, such as a test's name, with identifiers masked by rule. The tagger needs sentences."""
    scrubbed = each_distinct(labels, lambda label: _scrubbed(label, options, ()), pa.string()).to_pylist()
    for place, (label, patient) in enumerate(zip(scrubbed, patients, strict=False)):
        if label and not patient.name_words.isdisjoint(_words(label)):
            scrubbed[place] = _scrubbed(label, options, tuple(patient.known))
    return pa.array(scrubbed, pa.string())


@lru_cache(maxsize=65536)
def _scrubbed(label: str, options: TextOptions, known: tuple[Known, ...]) -> str | None:
    if len(label) > MAX_PUBLISHED_LABEL:
        return None
    found = load_annotator(options).scrubber.find(Batch([label]), [Note(label, known)], (), ())
    for start, end, kind in reversed(found):
        label = f"{label[:start]}[{kind}]{label[end:]}"
    return label
