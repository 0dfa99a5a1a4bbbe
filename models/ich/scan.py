"""Reads what a scan shows beside the bleed and the midline: the ventricles, herniation, signs of expansion, a cause."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from itertools import chain

from ..reading.cue import Match, kind
from .passage import Passage, Stance
from .patterns import scan as words
from .patterns.bleeds import LESION
from .readings import Findings, Moment, Reading, latest
from .tags import as_match, missed
from .timeline import Timeline

# An angiogram that finds no aneurysm answers a suspicion, so it is a scan of its own for these.
_CAUSES = ("vascular_cause", "cavernoma")
_HYDROCEPHALUS = ("hydrocephalus", "obstructive_hydrocephalus")
_TAGGED = (
    *("ivh", "ventricular_cast", "ventricle_compressed", "hydrocephalus", "brainstem_compression", "herniation"),
    *("spot_sign", "blend_sign", "black_hole_sign", "island_sign", *_CAUSES),
)
_SAID_OF_VENTRICLES = (words.BESIDE_VENTRICLES, words.ATROPHY, words.DILATED_VENTRICLES, words.SIGNS)

# None stands for wording that is not understood.
Sign = Reading[bool | None]


def read_signs(
    timelines: Sequence[Timeline],
    ventricular: list[Reading[bool]],
    cerebellar: bool,
    recitals: Container[Moment],
    found: Findings,
) -> None:
    """Each sign stands as the latest scan that speaks of it left it."""
    signs: dict[str, list[Sign]] = defaultdict(list)
    signs["ivh"] += ventricular
    blood = {(reading.moment.note, reading.source.start) for reading in ventricular}
    for timeline in timelines:
        for fact, reading in chain(_signs(timeline), _unread(timeline, blood)):
            if reading.moment not in recitals:
                signs[fact].append(reading)
    may_block = any(reading.value for reading in signs["ivh"]) or cerebellar
    judged = {reading.moment for reading in signs["hydrocephalus"] if reading.value is not None}
    for timeline in timelines:
        for reading in _dilatation(timeline, may_block):
            if reading.moment not in judged and reading.moment not in recitals:
                for fact in _HYDROCEPHALUS:
                    signs[fact].append(reading)
    for fact, readings in signs.items():
        known = latest([reading for reading in readings if reading.value is not None])
        if any(reading.value for reading in known):
            found.set_any(fact, known)
        elif fact != "ventricular_cast" or known or found.values.get("ivh") is not False:
            found.set_any(fact, latest(readings))


def _unread(timeline: Timeline, blood: Container[tuple[int, int | None]]) -> Iterator[tuple[str, Sign]]:
    """The signs that a clause may report in unknown wording. `blood` holds the ventricles named as a bleed's place."""
    passage = timeline.passage
    for subject, understood, facts in (
        (words.VENTRICLES, _SAID_OF_VENTRICLES, ("ivh", "ventricular_cast", *_HYDROCEPHALUS)),
        (words.HERNIATING_PARTS, (words.SIGNS, LESION), ("herniation",)),
    ):
        for match in passage.once_a_clause(subject):
            start, end = passage.clause(match.start())
            bloody = ((passage.index, at) in blood for at in range(start, end))
            if timeline.shows(match.start()) and timeline.unread(match, *understood) and not any(bloody):
                reading = passage.reading(None, timeline.scan(match.start()), start, end)
                yield from ((fact, reading) for fact in facts)


def _signs(timeline: Timeline) -> Iterator[tuple[str, Sign]]:
    passage, text = timeline.passage, timeline.passage.text
    for match in words.SIGNS_DENIED.all(text):
        yield kind(match), passage.reading(False, timeline.scan(match.start()), *match.span())
    for fact, match, affirmed in _sign_matches(passage):
        reading: Sign | None = timeline.statement(match)
        clause = passage.clause(match.start())
        if not reading and fact in _CAUSES and _is_suspected(passage, match):
            reading = passage.reading(True, timeline.scan(match.start()), *match.span())
        if not reading:
            continue
        reading = reading._replace(value=reading.value and affirmed)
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


def _sign_matches(passage: Passage) -> Iterator[tuple[str, Match, bool | None]]:
    """Each sign that is named, and the value that it has unless the words around it deny it."""
    text = passage.text
    signs = list(words.SIGNS.all(text))
    signs += (as_match(text, *match.span(), "ventricle_compressed") for match in words.VENTRICLE_COMPRESSED.all(text))
    for match in signs:
        yield kind(match), match, True
    for match in missed(passage.tags.of(*_TAGGED), chain(signs, words.SIGNS_DENIED.all(text))):
        yield kind(match), match, passage.plainly(match)


def _dilatation(timeline: Timeline, may_block: bool) -> Iterator[Sign]:
    """Wide ventricles are hydrocephalus if blood or a mass may block them, and with no word of atrophy they may be."""
    passage, text = timeline.passage, timeline.passage.text
    for match in words.DILATED_VENTRICLES.all(text):
        sentence = passage.sentence(match.start())
        if not words.ATROPHY.search(text, *sentence) and (reading := timeline.statement(match)):
            blocks = (block for block in words.OBSTRUCTED.all(text, *sentence) if not passage.negated(*block.span()))
            if may_block or not reading.value or any(blocks):
                yield reading
            elif not words.SLIGHT.search(text, *passage.clause(match.start())):
                yield Reading(None, reading.moment, reading.source)
