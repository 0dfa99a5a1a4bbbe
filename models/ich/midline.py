"""Reads midline shift at the latest scan that speaks of it."""

from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from ..reading.cue import Match
from ..reading.numbers import millimetres
from .passage import Passage, Stance
from .patterns import scan as words
from .readings import Findings, Moment, Reading, latest, plausible
from .tags import spans_of, touches
from .timeline import Timeline


class Shift(NamedTuple):
    """`present` is None if the wording is not understood. `unread_figure` marks a figure that may be its size."""

    present: bool | None
    mm: float | None = None
    marked: bool = False
    unread_figure: bool = False


def read_shift(timelines: Sequence[Timeline], recitals: Container[Moment], found: Findings) -> None:
    shifts = [shift for timeline in timelines for shift in _shifts(timeline) if shift.moment not in recitals]
    newest = latest(shifts)
    found.set_any("shift", [Reading(shift.present, moment, source) for shift, moment, source in newest])
    present = [reading for reading in newest if reading.value.present]
    if "shift" in found.unread:
        found.set_unread("shift_mm", newest)
    elif newest and not present:
        found.set("shift_mm", 0.0, newest)
    elif measured := [reading for reading in present if reading.value.mm]:
        found.set("shift_mm", max(reading.value.mm or 0 for reading in measured), measured)
    elif marked := [reading for reading in present if reading.value.marked]:
        found.set("shift_marked", True, marked)
    elif unread := [reading for reading in present if reading.value.unread_figure]:
        found.set_unread("shift_mm", unread)
    elif present and (measured := latest([reading for reading in shifts if reading.value.mm])):
        # "The shift persists" does not make a known shift small.
        found.set("shift_mm", max(reading.value.mm or 0 for reading in measured), measured)


def _shifts(timeline: Timeline) -> list[Reading[Shift]]:
    shifts = list(_worded_shifts(timeline))
    return shifts + list(_tagged_shifts(timeline, shifts)) if timeline.passage.tags else shifts


def _tagged_shifts(timeline: Timeline, worded: list[Reading[Shift]]) -> Iterator[Reading[Shift]]:
    """An entity adds a shift where the patterns read none, or read one but not its size."""
    passage, text = timeline.passage, timeline.passage.text
    known = touches(spans_of(r for r in worded if r.value.present is False or r.value.mm))
    for entity in passage.tags.of("shift"):
        start, end = entity.span()
        if known(start, end) or passage.stance(start, end) is not Stance.AFFIRMED:
            continue
        last = max(passage.clause(end - 1)[1], end)
        topic = words.OTHER_TOPIC.search(text, end, last)
        last = topic.start() if topic else last
        lengths = [size for size in words.LENGTH.all(text, start, last) if not _is_former(text, size)]
        if not passage.plainly(entity):
            shift = Shift(None)
        elif lengths:
            shift, end = _measured(text, passage.clause(start)[0], lengths[0]), max(end, lengths[0].end())
        else:
            shift = _unmeasured(passage, start, last)
        yield passage.reading(shift, timeline.scan(start), start, end)


def _worded_shifts(timeline: Timeline) -> Iterator[Reading[Shift]]:
    passage, text = timeline.passage, timeline.passage.text
    read = 0
    for match in words.MIDLINE.all(text):
        if match.start() < read or (stance := passage.stance(*match.span())) not in (Stance.AFFIRMED, Stance.NEGATED):
            continue
        clause_start, clause_end = passage.clause(match.start())
        topics = [topic.span() for topic in words.OTHER_TOPIC.all(text, clause_start, clause_end)]
        start = max([clause_start, *(end for _, end in topics if end <= match.start())])
        read = end = min([clause_end, *(start for start, _ in topics if start >= match.end())])
        if end == clause_end and not words.SHIFTED.search(text, start, end) and words.MOVES_NEXT.match(text, end):
            read = end = passage.clause(end)[1]
        if shift := _shift(passage, match, start, end, stance is Stance.NEGATED):
            value, last = shift
            yield passage.reading(value, timeline.scan(match.start()), start, last)
        elif match[0] != "shift" and timeline.shows(match.start()) and timeline.unread(match, words.LANDMARK):
            yield passage.reading(Shift(None), timeline.scan(match.start()), start, end)


def _shift(passage: Passage, match: Match, start: int, end: int, negated: bool) -> tuple[Shift, int] | None:
    text = passage.text
    moved = words.SHIFTED.search(text, start, end)
    lengths = [size for size in words.LENGTH.all(text, start, end) if not _is_former(text, size)]
    if not lengths and (words.CENTRAL.search(text, start, end) or words.SHIFT_DENIED.search(text, start, end)):
        return Shift(False), end
    qualified = lengths or negated or any(cue.search(text, start, end) for cue in (words.MARKED, words.OF_SHIFT))
    if not moved or (match[0] == "shift" and not qualified):
        return None
    # A denial that runs on from another finding cannot cancel a measured shift, as it does "a shift over 5 mm".
    measured = lengths and not words.ABOVE.search(text, start, lengths[0].start())
    if not measured and (negated or passage.negated(*moved.span())):
        return Shift(False), end
    following = passage.clause(end)[1]
    if not lengths and (more := words.LENGTH_GOES_ON.match(text, end, following)):
        lengths, end = list(words.LENGTH.all(text, more.end(), following))[:1], following
    if not lengths:
        return _unmeasured(passage, start, end), end
    after = [size for size in lengths if size.start() >= match.end()]
    return _measured(text, start, after[0] if after else lengths[-1]), end


def _unmeasured(passage: Passage, start: int, end: int) -> Shift:
    text = passage.text
    if bare := words.BARE_SHIFT.search(text, start, end):
        return _of_size(float(bare[1]))
    last = max(passage.sentence(start)[1], end)
    topic = words.OTHER_TOPIC.search(text, end, last)
    figure = words.FIGURE.search(text, start, end) or words.LENGTH.search(text, end, topic.start() if topic else last)
    return Shift(True, marked=bool(words.MARKED.search(text, start, end)), unread_figure=bool(figure))


def _measured(text: str, start: int, length: Match) -> Shift:
    mm = millimetres(length["size"], length["unit"])
    if words.BELOW.search(text, max(start, length.start() - 12), length.start()):
        mm = max(round(mm - 0.1, 2), 0)
    elif words.ABOVE.search(text, max(start, length.start() - 14), length.start()):
        mm = round(mm + 0.1, 2)
    return _of_size(mm)


def _of_size(mm: float) -> Shift:
    return Shift(mm > 0, mm) if plausible("shift_mm", mm) else Shift(True, unread_figure=True)


def _is_former(text: str, length: Match) -> bool:
    ranged = length.start() < length.start("size")
    return not ranged and bool(words.OLD_LENGTH.search(text, max(0, length.start() - 14), length.start()))
