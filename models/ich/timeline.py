"""Says to which scan or examination a statement belongs, and when that was."""

from bisect import bisect_left, bisect_right
from collections.abc import Container, Iterator

from ..reading.cue import Cue, Match, kind
from .passage import Passage, Stance
from .patterns import context, scan
from .readings import ARRIVAL, EARLIER, LATER, PLAIN, THEN, Moment, Reading
from .tags import joined

_WHEN = {"earlier": EARLIER, "arrival": ARRIVAL, "here": PLAIN, "then": THEN, "later": LATER}
# What these notes say of the arrival is their own finding. Other notes recite it.
_FIRST_HAND = ("admission", "emergency")
# A shorter sentence, such as "GCS 15.", recurs without having been copied.
_COPIED_LENGTH = 16
# Readings this near to "the two disagree" are rival accounts of one moment, not a change.
_DISPUTED = 120
_DAY = 24 * 60


class Timeline:
    """`seen` holds the sentences of earlier notes, so that text copied forward is not taken for news."""

    def __init__(self, passage: Passage, seen: Container[str]) -> None:
        self.passage = passage
        self._seen = seen
        self._cues = list(context.TIME.all(passage.text))
        self._cue_starts = [cue.start() for cue in self._cues]
        self._exam_start = next((header.start() for header in passage.headers if kind(header) == "exam"), 0)
        repeats = (cue.start() for cue in self._cues if kind(cue) == "later" and cue.end() >= self._exam_start - 1)
        self._first_repeat = next(repeats, len(passage.text))
        self._disputes = [match.start() for match in context.DISPUTE.all(passage.text)]
        self._clocks = dict(self._read_clocks())
        self.scans: list[Reading[bool]] = []
        self._scans = [Moment(passage.index, PLAIN, -1)]
        for start, end, when in self._find_scans():
            inherited = LATER if when in (PLAIN, THEN) and self._scans[-1].when == LATER else when
            self._scans.append(Moment(passage.index, inherited, self._scan_start(start), self._clock(start)))
            self.scans.append(passage.reading(True, self._scans[-1], start, end))
        self._scan_starts = [moment.start for moment in self._scans]

    def _read_clocks(self) -> Iterator[tuple[int, int]]:
        """The clock time of each clause that has one. A step back is the next day if it is long or is said to be."""
        passage, last = self.passage, 0
        for cue in self._cues:
            if clock := context.CLOCK.match(passage.text, cue.start()):
                clause = passage.clause(cue.start())
                minutes = last // _DAY * _DAY + 60 * int(clock["hour"]) + int(clock["minute"])
                if minutes < last and (last - minutes > _DAY / 3 or context.LATER_DAY.search(passage.text, *clause)):
                    minutes += _DAY
                last = minutes
                yield clause[0], minutes

    def _clock(self, at: int) -> int:
        return self._clocks.get(self.passage.clause(at)[0], -1)

    def _scan_start(self, at: int) -> int:
        """A scan's account begins with its clause ("a 12 mL bleed on the outside CT"), unless another shares that."""
        start = self.passage.clause(at)[0]
        return start if start > self._scans[-1].start else at

    def statement(self, match: Match) -> Reading[bool] | None:
        """Whether the note affirms or denies a finding. None if it is old, a relative's or only feared."""
        stance = self.passage.stance(*match.span())
        if stance not in (Stance.AFFIRMED, Stance.NEGATED):
            return None
        return self.passage.reading(stance is Stance.AFFIRMED, self.scan(match.start()), *match.span())

    def stated(self, finding: Cue, field: str) -> list[Reading[bool]]:
        """What the note says of a finding, in the pattern's wording or in a tagger's entities of this field."""
        matches = joined(finding.all(self.passage.text), self.passage.tags.of(field))
        return [reading for match in matches if (reading := self.statement(match))]

    def unread(self, subject: Match, *understood: Cue) -> bool:
        """Whether the clause about this subject neither calls it normal nor says anything else that is understood."""
        passage = self.passage
        start, end = passage.clause(subject.start())
        if context.LIST_OPENS.match(passage.text, subject.end()) and subject.start() - start <= len(" the lateral "):
            # The subject opens a list: "The ventricles, cisterns and midline are normal".
            end = max(end, passage.sentence(start)[1])
        if passage.stance(*subject.span()) is not Stance.AFFIRMED:
            return False
        return not any(cue.search(passage.text, start, end) for cue in (context.UNREMARKABLE, *understood))

    def shows(self, at: int) -> bool:
        """Whether this place can be in the account of a scan. A bare report never names one."""
        return (not self.scans or self.scan(at).start >= 0) and self.passage.section(at) != "plan"

    def scan(self, at: int) -> Moment:
        return self._recited(self._scans[bisect_right(self._scan_starts, at) - 1], at)

    def exam(self, start: int, end: int) -> Moment:
        """A cue holds to the end of its sentence. After "repeat" or "now", what follows stays as late."""
        cue = self._cue_after(end) or self._cue_before(start)
        when, begins = (_WHEN[kind(cue)], cue.start()) if cue else (PLAIN, 0)
        if cue and cue.start() < self.passage.sentence(start)[0] and when < THEN:
            when, begins = PLAIN, cue.end()
        dates_it = cue and when >= THEN and not cue.end() + 1 < self._exam_start <= start
        clock = self._clock(cue.start()) if cue and dates_it else -1
        if start < self._exam_start:
            # "Now" in a history is still before the examination.
            when = min(when, THEN)
        elif begins < self._exam_start:
            when, begins = when if cue and cue.end() >= self._exam_start - 1 else PLAIN, self._exam_start
        if when >= PLAIN and start > self._first_repeat:
            when = LATER
        return self._recited(Moment(self.passage.index, when, begins, clock), start)

    def _cue_before(self, at: int) -> Match | None:
        index = bisect_left(self._cue_starts, at)
        return self._cues[index - 1] if index else None

    def _cue_after(self, end: int) -> Match | None:
        """English may put the time last: "GCS 14 at the scene", "GCS 9 now"."""
        index = bisect_left(self._cue_starts, end)
        if index < len(self._cues) and scan.TIME_LINK.match(self.passage.text, end, self._cue_starts[index]):
            return self._cues[index]
        return None

    def _recited(self, moment: Moment, at: int) -> Moment:
        passage = self.passage
        index = bisect_left(self._disputes, at - _DISPUTED // 2)
        if moment.when in (ARRIVAL, PLAIN) and index < len(self._disputes) and self._disputes[index] - at <= _DISPUTED:
            moment = Moment(moment.note, PLAIN, max(0, self._disputes[index] - _DISPUTED))
        if passage.index == 0:
            return moment
        start, end = passage.sentence(at)
        if end - start >= _COPIED_LENGTH and passage.text[start:end].strip() in self._seen:
            return moment._replace(when=min(moment.when, ARRIVAL))
        if moment.when == PLAIN and passage.section(at) == "history":
            return moment._replace(when=ARRIVAL)
        if moment.when == ARRIVAL and passage.note.note_type in _FIRST_HAND:
            return moment._replace(when=PLAIN)
        return moment

    def _find_scans(self) -> Iterator[tuple[int, int, int]]:
        passage, text = self.passage, self.passage.text
        compared = False
        for match in joined(scan.SCAN.all(text), passage.tags.of("scan")):
            start, end = match.span()
            clause_start, clause_end = passage.clause(start)
            if scan.COMPARED_WITH.search(text, clause_start, start):
                if not compared and scan.OPENS_COMPARISON.search(text, clause_start, start):
                    compared = True
                    yield start, end, LATER if self._scans[-1].when < PLAIN else PLAIN
                continue
            if scan.NOT_YET.search(text, clause_start, start) and not scan.SHOWS.match(text, end):
                continue
            if (
                not scan.NO_RESULT.match(text, end, max(clause_end + 12, end))
                and passage.frame(start, end) is Stance.AFFIRMED
            ):
                compared = False
                yield start, end, self._scan_time(start, end)

    def _scan_time(self, start: int, end: int) -> int:
        passage, text = self.passage, self.passage.text
        clause_start, clause_end = passage.clause(start)
        shows = scan.SHOWS.search(text, end, clause_end)
        label_end = shows.start() if shows else end
        cues = self._cues[bisect_left(self._cue_starts, clause_start) : bisect_left(self._cue_starts, label_end)]
        times = {_WHEN[kind(cue)] for cue in cues if not scan.COMPARED_WITH.search(text, clause_start, cue.start())}
        if {EARLIER, PLAIN} <= times and scan.OWN_HOSPITAL.search(text, clause_start, label_end):
            times.remove(EARLIER)
        for when in (EARLIER, LATER, ARRIVAL, THEN, PLAIN):
            if when in times:
                return when
        before = self._cue_before(start)
        return _WHEN[kind(before)] if before and before.start() >= passage.sentence(start)[0] else PLAIN
