"""Finds clinical terms and names their concepts."""

from collections.abc import Iterator, Sequence
from operator import itemgetter

from ..text.batch import Batch
from ..text.options import SiteTerm
from ..text.spans import Span, Term
from .abbreviations import with_abbreviations
from .catalog import Catalog
from .entries import word_list, wordings
from .hits import ORDINARY, coverage, value_of
from .hpo import ontology
from .matcher import Matcher, Wording

_PLACE = itemgetter(0, 1)


class Lexicon:
    """A site's terms, the bilingual lexicon and HPO, in that order of precedence."""

    def __init__(self, site_terms: Sequence[SiteTerm] = ()) -> None:
        self._catalog = Catalog()
        self._matcher = Matcher(
            self._wordings(site_terms), ontology().index, value_of(self._catalog.first_of_site, False)
        )

    def _wordings(self, site_terms: Sequence[SiteTerm]) -> Iterator[Wording]:
        for term in site_terms:
            if term.term.strip() and "\0" not in term.term:
                yield Wording(term.term.strip(), value_of(self._catalog.add(term), ambiguous=False))
        for text in word_list("ordinary.txt"):
            yield _in_context(text, ORDINARY)
        for number, entry in self._catalog.entries.items():
            for written in (*wordings(entry.english), entry.concept, *wordings(entry.chinese)):
                text = written.removeprefix("?")
                yield _in_context(text, value_of(number, ambiguous=text != written))

    def match(self, batch: Batch) -> list[Term]:
        """The longest dictionary matches, which never overlap."""
        catalog = self._catalog
        return [Term(start, end, *catalog[number]) for start, end, number in self._matcher.find(batch)]

    def join(self, batch: Batch, matched: Sequence[Term], tagged: Sequence[Span]) -> list[Term]:
        """The matches, with the tagger's spans that they do not account for and the note's own abbreviations."""
        terms = sorted([*matched, *self._named(batch, _unmatched(batch, matched, tagged))], key=_PLACE)
        return sorted(with_abbreviations(batch, terms), key=_PLACE)

    def _named(self, batch: Batch, spans: Sequence[Span]) -> list[Term]:
        """The tagger vouches for these spans, so an ambiguous or derived wording may give them their concept."""
        terms = [Term(start, end, label, None, {}) for start, end, label in spans]
        texts = Batch([batch.text[start:end] for start, end, _ in spans])
        found = self._matcher.find(texts, ambiguous=True)
        for index, (_, end, number) in zip(texts.note_of([hit[0] for hit in found]).tolist(), found, strict=True):
            concept, span = self._catalog[number], spans[index]
            # Only the span's head names it: "massive vasodilation" is no mass.
            if end == texts.ends[index] and _is_problem(concept.kind) == _is_problem(span.label):
                terms[index] = Term(span.start, span.end, *concept)
        return terms

    def broader(self, concept: str) -> tuple[str, ...]:
        """All the concepts that this one is a kind of, nearest first."""
        return self._catalog.broader(concept)


def _is_problem(kind: str) -> bool:
    return kind not in ("treatment", "test")


def _unmatched(batch: Batch, matched: Sequence[Term], tagged: Sequence[Span]) -> list[Span]:
    """Spans that touch no match, and problems that only hold a test or a treatment, as "raised creatinine" does."""
    taken = coverage(batch, matched)
    problems = coverage(batch, (term for term in matched if _is_problem(term.kind)))
    return [
        span
        for span in tagged
        if taken.find(1, span.start, span.end) < 0
        or (
            _is_problem(span.label)
            and problems.find(1, span.start, span.end) < 0
            and taken.find(0, span.start, span.end) >= 0
        )
    ]


def _in_context(text: str, value: int) -> Wording:
    """Reads the square brackets that set context apart from a term."""
    if "[" not in text:
        return Wording(text, value)
    before = text.index("]") - 1 if text.startswith("[") else 0
    after = len(text) - text.rindex("[") - 2 if text.endswith("]") else 0
    return Wording(text.replace("[", "").replace("]", ""), value, (before, after))
