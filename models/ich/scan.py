"""Reads what a scan shows beside the bleed: midline shift, the ventricles, signs of expansion, a cause."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from .numbers import millimetres
from .passage import Passage, Stance
from .patterns import scan as words
from .patterns.cue import Match, kind
from .readings import Findings, Moment, Reading, latest, plausible
from .timeline import Timeline

# An angiogram that finds no aneurysm answers a suspicion, so it is a scan of its own for these.
_CAUSES = ("vascular_cause", "cavernoma")


class Shift(NamedTuple):
    present: bool
    mm: float | None = None
    marked: bool = False


def read_shift(timelines: Sequence[Timeline], recitals: Container[Moment], found: Findings) -> None:
    shifts = [shift for timeline in timelines for shift in _shifts(timeline) if shift.moment not in recitals]
    newest = latest(shifts)
    found.set_any("shift", [Reading(shift.present, moment, source) for shift, moment, source in newest])
    present = [reading for reading in newest if reading.value.present]
    if newest and not present:
        found.set("shift_mm", 0.0, newest)
    elif measured := [reading for reading in present if reading.value.mm]:
        found.set("shift_mm", max(reading.value.mm or 0 for reading in measured), measured)
    elif marked := [reading for reading in present if reading.value.marked]:
        found.set("shift_marked", True, marked)
    elif present and (measured := latest([reading for reading in shifts if reading.value.mm])):
        # "The shift persists" does not make a known shift small.
        found.set("shift_mm", max(reading.value.mm or 0 for reading in measured), measured)


def _shifts(timeline: Timeline) -> Iterator[Reading[Shift]]:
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


def _shift(passage: Passage, match: Match, start: int, end: int, negated: bool) -> tuple[Shift, int] | None:
    text = passage.text
    moved = words.SHIFTED.search(text, start, end)
    lengths = [size for size in words.LENGTH.all(text, start, end) if not _is_former(text, size)]
    if not lengths and (words.CENTRAL.search(text, start, end) or words.SHIFT_DENIED.search(text, start, end)):
        return Shift(False), end
    if not moved or (match[0] == "shift" and not lengths and not negated and not words.MARKED.search(text, start, end)):
        return None
    # A denial that runs on from another finding cannot cancel a measured shift, as it does "a shift over 5 mm".
    measured = lengths and not words.ABOVE.search(text, start, lengths[0].start())
    if not measured and (negated or passage.negated(*moved.span())):
        return Shift(False), end
    following = passage.clause(end)[1]
    if not lengths and (more := words.LENGTH_GOES_ON.match(text, end, following)):
        lengths, end = list(words.LENGTH.all(text, more.end(), following))[:1], following
    if not lengths:
        return Shift(True, marked=bool(words.MARKED.search(text, start, end))), end
    after = [size for size in lengths if size.start() >= match.end()]
    length = after[0] if after else lengths[-1]
    mm = millimetres(length["size"], length["unit"])
    if words.BELOW.search(text, max(start, length.start() - 12), length.start()):
        mm = max(round(mm - 0.1, 2), 0)
    elif words.ABOVE.search(text, max(start, length.start() - 14), length.start()):
        mm = round(mm + 0.1, 2)
    return Shift(mm > 0, mm if plausible("shift_mm", mm) else None), end


def _is_former(text: str, length: Match) -> bool:
    ranged = length.start() < length.start("size")
    return not ranged and bool(words.OLD_LENGTH.search(text, max(0, length.start() - 14), length.start()))


def read_signs(
    timelines: Sequence[Timeline], ventricular: list[Reading[bool]], recitals: Container[Moment], found: Findings
) -> None:
    """Each sign stands as the latest scan that speaks of it left it."""
    signs: dict[str, list[Reading[bool]]] = defaultdict(list, ivh=list(ventricular))
    for timeline in timelines:
        for fact, reading in _signs(timeline):
            if reading.moment not in recitals:
                signs[fact].append(reading)
    blood = any(reading.value for reading in signs["ivh"])
    judged = {reading.moment for reading in signs["hydrocephalus"]}
    for timeline in timelines:
        for reading in _dilatation(timeline, blood):
            if reading.moment not in judged and reading.moment not in recitals:
                signs["hydrocephalus"].append(reading)
                signs["obstructive_hydrocephalus"].append(reading)
    for fact, readings in signs.items():
        found.set_any(fact, latest(readings))


def _signs(timeline: Timeline) -> Iterator[tuple[str, Reading[bool]]]:
    passage, text = timeline.passage, timeline.passage.text
    for match in words.SIGNS_DENIED.all(text):
        yield kind(match), passage.reading(False, timeline.scan(match.start()), *match.span())
    for fact, match in _sign_matches(passage):
        reading = timeline.statement(match)
        clause = passage.clause(match.start())
        if not reading and fact in _CAUSES and _is_suspected(passage, match):
            reading = passage.reading(True, timeline.scan(match.start()), *match.span())
        if not reading:
            continue
        if fact == "herniation":
            # A clinician's diagnosis of herniation stands, though the same note's scan does not show it.
            reading = reading._replace(moment=reading.moment._replace(start=0))
        elif fact in _CAUSES and not reading.value and words.ANGIOGRAM.search(text, *passage.sentence(match.start())):
            reading = reading._replace(moment=reading.moment._replace(start=match.start()))
        elif fact == "hydrocephalus" and words.ATROPHY.search(text, *clause):
            continue
        yield fact, reading
        if fact == "hydrocephalus":
            communicating = words.COMMUNICATING.search(text, *clause)
            yield "obstructive_hydrocephalus", reading._replace(value=reading.value and not communicating)
        elif fact == "ventricular_cast" and reading.value:
            yield "ivh", reading


def _is_suspected(passage: Passage, cause: Match) -> bool:
    """A cause is there already or not at all, so "警惕动脉瘤" is a suspicion, where "警惕脑疝" is a warning."""
    feared = passage.stance(*cause.span()) is Stance.HYPOTHETICAL and passage.section(cause.start()) != "differential"
    return feared and bool(words.SUSPICION.search(passage.text, *passage.clause(cause.start())))


def _sign_matches(passage: Passage) -> Iterator[tuple[str, Match]]:
    text = passage.text
    for match in words.SIGNS.all(text):
        yield kind(match), match
    for match in words.VENTRICLE_COMPRESSED.all(text):
        yield "ventricle_compressed", match


def _dilatation(timeline: Timeline, blood: bool) -> Iterator[Reading[bool]]:
    """Wide ventricles are hydrocephalus when blood or a mass may block them, and otherwise most often age."""
    passage, text = timeline.passage, timeline.passage.text
    for match in words.DILATED_VENTRICLES.all(text):
        sentence = passage.sentence(match.start())
        blocked = blood or any(not passage.negated(*block.span()) for block in words.OBSTRUCTED.all(text, *sentence))
        if blocked and not words.ATROPHY.search(text, *sentence) and (reading := timeline.statement(match)):
            yield reading
