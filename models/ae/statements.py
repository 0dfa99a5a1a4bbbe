"""Cuts a note into what it says of each test, so that a blood count is never taken for the CSF's."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..reading.cue import Match, kind
from .passage import Passage
from .patterns import results as words
from .symptoms import HISTORY

_RESULT_SECTIONS = ("investigations", "imaging")
_REPORT_SECTIONS = ("findings", "description", "impression")
_SILENT_SECTIONS = (
    *("past_medical_history", "surgical_history", "family_history", "social_history"),
    *("differential_diagnosis", "clinical_correlation", "technique", "introduction"),
)
_LEAD_IN = 40


class Statement(NamedTuple):
    """Part of a sentence. Its result lies from `start`; from `lead` come words such as "awaiting".

    `is_named` is false where the test is only carried over from an earlier sentence.
    """

    test: str
    lead: int
    start: int
    end: int
    is_named: bool


class _Subject(NamedTuple):
    """Tests that share what is said of them: "MRI and EEG were normal"."""

    tests: list[str]
    start: int
    end: int


def statements_in(passage: Passage) -> Iterator[Statement]:
    names = list(words.TOPIC.all(passage.text))
    starts, reported = [name.start() for name in names], _reported(passage, names)
    # What stands before a report's findings is the reason for the request.
    body = (
        _REPORT_SECTIONS if any(each.label in _REPORT_SECTIONS for each in passage.note.sections) else (None, "other")
    )
    carried: Sequence[str] = ()
    previous = None
    for start, end in passage.sentences():
        section = passage.section(start)
        own = names[bisect_left(starts, start) : bisect_left(starts, end)]
        if reported and section in body:
            carried = [reported]
        elif carried and (section not in (previous, *_RESULT_SECTIONS) or not _goes_on(passage, section, start)):
            carried = ()
        previous = section
        if (own or carried) and section not in _SILENT_SECTIONS:
            subjects = _subjects(passage.text, start, own)
            yield from (each for each in _split(passage.text, start, end, subjects, carried) if each.test != "other")
            carried = subjects[-1].tests if subjects else carried


def _reported(passage: Passage, names: Sequence[Match]) -> str | None:
    """The test that the whole note is a report of."""
    note, labels = passage.note, {section.label for section in passage.note.sections}
    if note.note_type == "eeg":
        return "eeg"
    looks_like_one = (
        note.note_type in (None, "other") and labels.isdisjoint(HISTORY) and not labels.isdisjoint(_REPORT_SECTIONS)
    )
    if note.note_type != "imaging" and not looks_like_one:
        return None
    return next((kind(name) for name in names if passage.section(name.start()) != "clinical_history"), None)


def _goes_on(passage: Passage, section: str | None, start: int) -> bool:
    return section in _RESULT_SECTIONS or bool(words.GOES_ON.match(passage.text, start))


def _subjects(text: str, first: int, names: Sequence[Match]) -> list[_Subject]:
    subjects: list[_Subject] = []
    for name in names:
        test, (start, end) = kind(name), name.span()
        last = subjects[-1] if subjects else None
        if not last:
            subjects.append(_Subject([test], start, end))
        elif last.tests == [test] or not text[last.end : start].strip() or _in_brackets(text, last.end, start):
            # "Serum oligoclonal bands" are the serum's, and "(blood 5.5)" does not change the subject.
            subjects[-1] = last._replace(end=end)
        elif _joined(text, first, last, start):
            subjects[-1] = _Subject([*last.tests, test], last.start, end)
        else:
            subjects.append(_Subject([test], start, end))
    return subjects


def _in_brackets(text: str, start: int, end: int) -> bool:
    return text.rfind("(", start, end) > text.rfind(")", start, end)


def _joined(text: str, first: int, subject: _Subject, start: int) -> bool:
    """A bare comma joins only a list that opens its clause, unlike that of "normal MRI, EEG slow"."""
    link = words.JOINED.match(text, subject.end, start)
    if not link or link.end() < start:
        return False
    return not link["comma"] or bool(words.OPENS_CLAUSE.search(text[first : subject.start]))


def _split(
    text: str, first: int, last: int, subjects: Sequence[_Subject], carried: Sequence[str]
) -> Iterator[Statement]:
    leads = [
        _lead(text, subjects[place - 1].end if place else first, subject, place == 0)
        for place, subject in enumerate(subjects)
    ]
    for test in carried:
        yield Statement(test, first, first, leads[0] if leads else last, is_named=False)
    for place, (subject, lead, end) in enumerate(zip(subjects, leads, [*leads[1:], last], strict=False)):
        near = max(lead, subject.start - _LEAD_IN)
        if words.RESULT_BEFORE.search(text, near, subject.start):
            start = lead = lead if place else first
        else:
            adjective = words.ADJECTIVE_BEFORE.search(text, near, subject.start)
            start = adjective.start() if adjective else subject.start
        yield from (Statement(test, lead, start, end, is_named=True) for test in dict.fromkeys(subject.tests))


def _lead(text: str, after: int, subject: _Subject, is_first: bool) -> int:
    """Where a subject's words begin. A figure before its name is the last subject's, unless it reads "2 in the CSF"."""
    cut = words.CUT.last(text, after, subject.start)
    lead = cut.end() if cut else after if is_first else subject.start
    has_figure = not is_first and words.FIGURE.search(text, lead, subject.start)
    return subject.start if has_figure and not words.RESULT_BEFORE.search(text, lead, subject.start) else lead
