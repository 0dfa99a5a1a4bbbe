"""The fused text pass. `annotate`, `assess` and the notes stage all call this one class."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import TypeVar

from ..concepts.lexicon import Lexicon
from ..deid.scrubber import Scrubber
from ..tagger.tagger import Tagger
from .annotation import Annotation, OffsetMap
from .assertion import assert_terms
from .batch import Batch
from .demographics import age_and_sex
from .language import languages
from .marks import apart, entities_of, site_marks
from .options import TextOptions
from .sections import find_sections
from .sentences import split_sentences
from .spans import Entity, Mention, Note, Span

# Large enough to spread the cost of a call, small enough to keep a batch's arrays near the processor.
BATCH_CHARACTERS = 200_000

_Found = TypeVar("_Found", bound=tuple)


class Annotator:
    """Reads notes. A note's result does not depend on the notes that are read with it."""

    def __init__(self, options: TextOptions) -> None:
        self.tagger = Tagger(options.base_tagger)
        self.lexicon = Lexicon(options.terms)
        self.scrubber = Scrubber(options)
        self._site_taggers = options.taggers

    def annotate(self, notes: Sequence[Note]) -> list[Annotation]:
        return [annotation for group in _groups(notes) for annotation in self._annotate(group)]

    def _annotate(self, notes: Sequence[Note]) -> Iterator[Annotation]:
        batch = Batch([note.text for note in notes])
        tags, marks = self.tagger.tag(batch), site_marks(batch, notes, self._site_taggers)
        matched = self.lexicon.match(batch)
        sections = find_sections(batch)
        phi = self.scrubber.find(batch, notes, tags.identifiers, matched, marks.identifiers)
        sentences = split_sentences(batch, sections)
        tagged = sorted([*marks.findings, *apart(tags.findings, marks.findings)])
        # A term inside an identifier would give the identifier away through its concept.
        terms = apart(self.lexicon.join(batch, matched, tagged), phi)
        mentions = assert_terms(batch, terms, sentences, sections)
        entities = entities_of(batch, apart(marks.others, phi), terms, sentences, sections)
        for note, lang, at, end in zip(
            notes, languages(batch), batch.starts.tolist(), batch.ends.tolist(), strict=True
        ):
            own_phi = [Span(a - at, b - at, label) for a, b, label in _between(phi, at, end)]
            text, offsets = _replaced(note.text, own_phi, self.scrubber.replacements(note, own_phi))
            yield Annotation(
                lang,
                text,
                own_phi,
                [Span(a - at, b - at, label) for a, b, label in _between(sections, at, end)],
                [(a - at, b - at) for a, b in _between(sentences, at, end)],
                [Mention(m[0] - at, m[1] - at, *m[2:]) for m in _between(mentions, at, end)],
                *age_and_sex(batch.plain[at:end]),
                offsets,
                [Entity(e[0] - at, e[1] - at, *e[2:]) for e in _between(entities, at, end)],
            )


@lru_cache(maxsize=2)
def load_annotator(options: TextOptions) -> Annotator:
    """The annotator for these options, built once a process."""
    return Annotator(options)


def _groups(notes: Sequence[Note]) -> Iterator[Sequence[Note]]:
    first = size = 0
    for index, note in enumerate(notes, 1):
        size += len(note.text)
        if size >= BATCH_CHARACTERS or index == len(notes):
            yield notes[first:index]
            first, size = index, 0


def _between(found: Sequence[_Found], start: int, end: int) -> Sequence[_Found]:
    return found[bisect_left(found, (start,)) : bisect_left(found, (end,))]


def _replaced(text: str, phi: Sequence[Span], replacements: Sequence[str]) -> tuple[str, OffsetMap]:
    pieces: list[str] = []
    stretches: list[tuple[int, int, int, int]] = []
    read = written = 0
    for (start, end, _), replacement in zip(phi, replacements, strict=True):
        pieces += text[read:start], replacement
        written += start - read + len(replacement)
        stretches.append((start, end, written - len(replacement), written))
        read = end
    return "".join(pieces) + text[read:], OffsetMap(stretches)
