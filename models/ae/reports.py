"""Reads MRI and EEG results. A test that is pending, failed or unmentioned gives nothing, and stays unknown."""

from collections.abc import Iterator, Sequence

from ..reading.cue import Cue, Match
from .found import Found
from .passage import Passage, Stretch
from .patterns import results as words
from .statements import Statement


def from_mri(passage: Passage, statements: Sequence[Statement]) -> Iterator[Found]:
    inflamed: list[tuple[Match, Stretch]] = []
    for stretch in _with_results(passage, statements):
        named = _own(passage, words.MRI_FINDING, stretch)
        seen = [each for each in named if not passage.denied(*each.span()) and not _is_incidental(passage, each)]
        inflamed += [(each, stretch) for each in seen]
        found = _verdict(passage, "mri_abnormal", stretch, seen, named or _own(passage, words.MRI_INCIDENTAL, stretch))
        if found:
            yield found
            if not found.value:
                yield found.to("mri_limbic", False)
    if inflamed:
        # The site may stand before the name of the sequence: 双侧海马FLAIR信号增高.
        clauses = {(min(start, passage.clause(finding.start())[0]), end) for finding, (start, end) in inflamed}
        yield passage.found("mri_limbic", _is_limbic(passage, clauses), *inflamed[0][1])


def from_eeg(passage: Passage, statements: Sequence[Statement]) -> Iterator[Found]:
    for stretch in _with_results(passage, statements):
        named = _own(passage, words.EEG_FINDING, stretch)
        seen = [each for each in named if not passage.denied(*each.span()) and not _is_benign(passage, each)]
        if found := _verdict(passage, "eeg_abnormal", stretch, seen, named):
            yield found
            # "Abnormal EEG" does not say where.
            if seen or not found.value:
                yield found.to("eeg_temporal", bool(seen and _affirmed(passage, words.TEMPORAL, stretch)))


def _with_results(passage: Passage, statements: Sequence[Statement]) -> Iterator[Stretch]:
    """What follows "deferred" is the reason, and no result, until something is shown."""
    text = passage.text
    for _, lead, start, end, _ in statements:
        if missing := words.NO_RESULT.search(text, lead, end):
            yield start, max(start, missing.start())
            shown = words.SHOWS.search(text, max(start, missing.end()), end)
            start = shown.end() if shown else end
        if start < end:
            yield start, end


def _own(passage: Passage, cue: Cue, stretch: Stretch) -> list[Match]:
    return [match for match in cue.all(passage.text, *stretch) if not passage.frame(*match.span())]


def _affirmed(passage: Passage, cue: Cue, stretch: Stretch) -> list[Match]:
    return [match for match in _own(passage, cue, stretch) if not passage.denied(*match.span())]


def _verdict(
    passage: Passage, fact: str, stretch: Stretch, seen: Sequence[Match], dismissed: Sequence[Match]
) -> Found | None:
    """The bare word "abnormal" decides only where no finding is named."""
    if seen or (not dismissed and _affirmed(passage, words.ABNORMAL, stretch)):
        return passage.found(fact, True, *stretch)
    if dismissed or _own(passage, words.NORMAL, stretch) or _own(passage, words.ABNORMAL, stretch):
        return passage.found(fact, False, *stretch)
    return None


def _is_incidental(passage: Passage, finding: Match) -> bool:
    start, end = passage.clause(finding.start())
    explained = words.EXPLAINS.match(passage.text, end)
    clause = start, passage.clause(end)[1] if explained else end
    return bool(_affirmed(passage, words.MRI_INCIDENTAL, clause)) and not _affirmed(passage, words.MRI_INFLAMED, clause)


def _is_benign(passage: Passage, finding: Match) -> bool:
    text, clause = passage.text, passage.clause(finding.start())
    return bool(words.EEG_BENIGN.search(text, *clause)) and not words.EEG_CERTAIN.search(text, *clause)


def _is_limbic(passage: Passage, stretches: set[Stretch]) -> bool:
    def named(cue: Cue, stretch: Stretch) -> bool:
        return bool(_affirmed(passage, cue, stretch))

    is_medial = any(named(words.MEDIAL_TEMPORAL, each) and named(words.BOTH_SIDES, each) for each in stretches)
    return is_medial and not any(named(words.BEYOND_LIMBIC, each) for each in stretches)
