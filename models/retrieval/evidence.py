"""Where the reports speak of a concept, a site or some words, whatever they assert."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from ...schemas.search import FIELDS
from ...udfs.search.polarity import TIERS
from ...udfs.search.terms import CONCEPT
from . import wordings
from .index import Index
from .phrases import Phrase, phrase_places, phrases_of
from .places import FAR, NOWHERE, Places, Weights, distance, union
from .vocabulary import Vocabulary
from .wordings import SITE, Paraphrase

# Strengths. A cohort takes what is 0.7 or more, and an exclusion rejects from 0.6.
_SUGGESTED = 0.5
_OUT_OF_PLACE = 0.65
_SITE_UNSAID, _SITE_IN_SENTENCE = 0.4, 0.9

_PARTS_APART = 100
_KEPT = 1024


def _is_composed(paraphrase: Paraphrase) -> bool:
    return paraphrase[0].site is not None or len(paraphrase) > 1


def _names_concepts(paraphrase: Paraphrase) -> bool:
    return any(choice.startswith(CONCEPT) for part in paraphrase for choice in part.choices)


def apart_from(places: Places, others: Places) -> Places:
    return places.where(distance(places, others) > 0) if len(others.at) else places


class Evidence:
    """Each result is kept, since queries share most of their concepts and sites."""

    def __init__(self, index: Index, vocabulary: Vocabulary | None) -> None:
        self.index, self.vocabulary = index, vocabulary
        for name in ("concept", "site", "context", "unless", "_rivals", "_plainly", "_surely", "_choices", "wording"):
            setattr(self, name, lru_cache(_KEPT)(getattr(self, name)))

    def concept(self, name: str, is_finding: bool) -> Places:
        """`is_finding` asks what the recording showed: epilepsy counts for "seizures" only in a history."""
        suggested = self._any_of(wordings.paraphrases(name, "suggests"))
        if is_finding:
            own = self._any_of(wordings.paraphrases(name, "in_findings"))
            own = own.scaled(np.where(own.field == FIELDS.index("other"), _OUT_OF_PLACE, 1))
            suggested = apart_from(suggested, self.unless(name))
        else:
            own = self._any_of(wordings.paraphrases(name, "in_history"))
            own = own.scaled(np.where(own.field <= FIELDS.index("history"), 1, _OUT_OF_PLACE))
            suggested = suggested.where(suggested.field != FIELDS.index("description"))
        return union([self._surely(name), apart_from(own, self.unless(name)), suggested.scaled(_SUGGESTED)])

    def unless(self, name: str) -> Places:
        """The wordings that hold the concept's words and mean something else."""
        choices = wordings.plain_choices(name, "unless")
        concepts = (choice[1:] for choice in choices if choice.startswith(CONCEPT))
        words = (self.wording(choice) for choice in choices if not choice.startswith(CONCEPT))
        return union([*map(self._mentions, concepts), *words])

    def context(self, about: str) -> Places:
        places = self._choices(wordings.context(about))
        return places.where(distance(places, self.context("compares")) == FAR) if about == "findings" else places

    def site(self, name: str) -> Places:
        site = wordings.sites()[name]
        concepts = [self._mentions(choice[1:]) for choice in site.also if choice.startswith(CONCEPT)]
        words = self._choices(tuple(choice for choice in (*site.words, *site.also) if not choice.startswith(CONCEPT)))
        return union([*concepts, apart_from(words, self.context("side"))])

    def at_site(self, places: Places, name: str) -> Weights:
        """How surely each place lies at a site: by its own clause first, and else by what its sentence says nearest."""
        site, rivals = self.site(name), self._rivals(name)
        own, other = distance(places, site), distance(places, rivals)
        in_sentence = np.where(own < other, _SITE_IN_SENTENCE, np.where(other < FAR, 0, _SITE_UNSAID))
        weights = np.where(distance(places, rivals, by_clause=True) < FAR, 0, in_sentence)
        return np.where(distance(places, site, by_clause=True) < FAR, 1, weights).astype(np.float32)

    def together(self, phrase: Phrase) -> Places:
        """The phrase's words in one sentence, in any order."""
        return _near([self.index.places(word.term) for word in reversed(phrase)]) if phrase else NOWHERE

    def _rivals(self, name: str) -> Places:
        return union([self.site(rival) for rival in wordings.sites()[name].rivals])

    def _family(self, name: str) -> list[str]:
        return self.vocabulary.family(name) if self.vocabulary else []

    def _mentions(self, name: str) -> Places:
        return union([self.index.places(CONCEPT + member) for member in self._family(name)])

    def _meant(self, name: str, by_concepts: bool) -> list[Places]:
        """The paraphrases of each concept that counts for this one: those built on other concepts, or the rest."""
        found = []
        for member in self._family(name):
            listed = wordings.paraphrases(member, "means")
            if by_concepts:
                said = [self._said(parts) for parts in listed if _is_composed(parts) and _names_concepts(parts)]
            else:
                said = [self._said(parts) for parts in listed if _is_composed(parts) and not _names_concepts(parts)]
                said += map(self.wording, wordings.synonyms(member))
            found += [apart_from(union(said), self.unless(member))] if said else []
        return found

    def _plainly(self, name: str) -> Places:
        """What a paraphrase means by `=name`. It rests on no other paraphrase's concepts, so there is no cycle."""
        return apart_from(union([self._mentions(name), *self._meant(name, by_concepts=False)]), self.unless(name))

    def _surely(self, name: str) -> Places:
        return union([self._plainly(name), *self._meant(name, by_concepts=True)])

    def _any_of(self, paraphrases: Iterable[Paraphrase]) -> Places:
        return union([self._said(parts) for parts in paraphrases])

    def _said(self, paraphrase: Paraphrase) -> Places:
        places = _near([self._choices(part.choices) for part in paraphrase])
        site = paraphrase[0].site
        return places.where(self.at_site(places, site) >= _SITE_IN_SENTENCE) if site and len(places.at) else places

    def _choices(self, choices: tuple[str, ...]) -> Places:
        return union([self._choice(choice) for choice in choices])

    def _choice(self, choice: str) -> Places:
        if choice.startswith(CONCEPT):
            return self._plainly(choice[1:])
        return self.site(choice[1:]) if choice.startswith(SITE) else self.wording(choice)

    def wording(self, text: str) -> Places:
        return phrase_places(self.index, self.vocabulary.phrases[text] if self.vocabulary else phrases_of([text])[0])


def _near(parts: list[Places]) -> Places:
    """The places of the first part that have each of the others, not denied, close by in their sentence."""
    places, *others = parts
    for other in sorted(others, key=lambda other: len(other.at)):
        if len(places.at):
            places = places.where(distance(places, other.where(other.tier != TIERS["absent"])) <= _PARTS_APART)
    return places
