"""Finds each mention of a bleed in a note, with its place."""

from bisect import bisect_left, insort
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from ...schemas.ich import SITES
from ..reading.cue import Match, kind
from .passage import Passage, Stance
from .patterns import bleeds as words
from .readings import Moment, Range, Reading
from .tags import as_match, missed, touches
from .timeline import Timeline


@dataclass
class Mention:
    """Blood, or a density that may be blood. One that does not count is kept so that it claims its own size."""

    start: int
    end: int
    named: Reading[str]
    counts: bool
    places: list[Reading[str]]
    side: str | None = None
    another: bool = False
    speck: bool = False
    bulky: bool = False
    concluding: bool = False
    names: frozenset[str] = frozenset()
    volumes: list[Reading[Range]] = field(default_factory=list)
    former_volumes: list[Reading[Range]] = field(default_factory=list)
    products: list[Reading[Range]] = field(default_factory=list)
    diameters: list[Reading[float]] = field(default_factory=list)
    gains: list[Reading[float]] = field(default_factory=list)

    @property
    def wording(self) -> str:
        return self.named.value

    @property
    def moment(self) -> Moment:
        return self.named.moment

    @property
    def sized(self) -> bool:
        return bool(self.volumes or self.diameters)

    @property
    def sites(self) -> list[str]:
        """Its sites in the brain substance."""
        return list(dict.fromkeys(p.value for p in self.places if p.value in SITES and p.value != "ventricle"))

    @property
    def only_ventricular(self) -> bool:
        return bool(self.places) and all(place.value == "ventricle" for place in self.places)


class Located(NamedTuple):
    """A word for a bleed with its places. The text up to `claimed` belongs to the one before it."""

    lesion: Match
    places: list[Match]
    claimed: int


def find_mentions(timeline: Timeline) -> list[Mention]:
    passage = timeline.passage
    located = list(_located(timeline))
    if sites := passage.tags.of(*SITES, prefix="site_"):
        _add_tagged_sites(passage, located, missed(sites, (place for each in located for place in each.places)))
    return [
        _mention(timeline, lesion, own, claimed)
        for lesion, places, claimed in located
        for own in _apart(passage, places)
    ]


def _lesions(passage: Passage) -> list[Match]:
    lesions = [*words.LESION.all(passage.text), *_unnamed(passage)]
    if tagged := passage.tags.of("bleed", name="named"):
        known = touches(lesion.span() for lesion in lesions)
        lesions += [lesion for lesion in tagged if not known(*lesion.span())]
    return sorted(lesions, key=lambda lesion: lesion.start())


def _add_tagged_sites(passage: Passage, located: list[Located], sites: list[Match]) -> None:
    """A site goes to a bleed of its clause, else of its sentence. With none there, it names a bleed itself."""
    starts = [each.lesion.start() for each in located]
    unnamed: dict[tuple[int, int], Located] = {}
    for site in sites:
        clause, sentence = passage.clause(site.start()), passage.sentence(site.start())
        index = bisect_left(starts, site.start())
        after, before = located[index : index + 1], located[max(index - 1, 0) : index]
        near = [(each, clause) for each in after + before] + [(each, sentence) for each in before + after]
        owner = next((each for each, (start, end) in near if start <= each.lesion.start() < end), None)
        if not owner:
            lesion = as_match(passage.text, *site.span(), "named")
            owner = unnamed.setdefault(clause, Located(lesion, [], clause[0]))
        insort(owner.places, site, key=lambda place: place.start())
    located += unnamed.values()
    located.sort(key=lambda each: each.lesion.start())


def _located(timeline: Timeline) -> Iterator[Located]:
    passage = timeline.passage
    lesions = _lesions(passage)
    claimed, any_before = 0, False
    for index, lesion in enumerate(lesions):
        if kind(lesion) != "other":
            limit = lesions[index + 1].start() if index + 1 < len(lesions) else len(passage.text)
            places = _places(passage, lesion, claimed, limit)
            if not places and any_before and words.REFERS_BACK.match(passage.text, lesion.end()):
                continue
            if not places and timeline.scan(lesion.start()).start >= 0:
                places = _loose_places(passage, lesion, claimed, limit)
            yield Located(lesion, places, claimed)
            claimed, any_before = max(claimed, places[-1].end() if places else 0), True
        claimed = max(claimed, lesion.end())


def _unnamed(passage: Passage) -> Iterator[Match]:
    """Where a site has a volume of its own, after a bleed that the same sentence has measured."""
    text = passage.text
    for match in words.UNNAMED_BLEED.all(text):
        opening, first = passage.sentence(match.start())[0], passage.clause(match.start())[0]
        last, measured = words.LESION.last(text, opening, match.start()), words.VOLUME.last(text, opening, first)
        place = words.PLACE.last(text, first, match.start())
        follows_bleed = last and measured and kind(last) == "named" and last.end() <= first
        if follows_bleed and place and kind(place) in SITES and not words.NEIGHBOUR.search(text, first, match.start()):
            yield match


def _apart(passage: Passage, places: list[Match]) -> list[list[Match]]:
    """One word names several bleeds in "thalamic and cerebellar haematomas, 5 and 12 mL respectively"."""
    if len(places) < 2 or not words.RESPECTIVELY.search(passage.text, *passage.sentence(places[0].start())):
        return [places]
    groups = [places[:1]]
    for previous, place in pairwise(places):
        if words.JOINED.search(passage.text, previous.end(), place.start()):
            groups.append([])
        groups[-1].append(place)
    return groups


def _mention(timeline: Timeline, lesion: Match, places: list[Match], claimed: int) -> Mention:
    passage, text = timeline.passage, timeline.passage.text
    first = min(max(passage.clause(lesion.start())[0], claimed), lesion.start())
    start, end = min([lesion.start(), *(p.start() for p in places)]), max([lesion.end(), *(p.end() for p in places)])
    moment = timeline.scan(lesion.start())
    kinds = [_place_kind(place, lesion) for place in places]
    outside = bool(kinds) and _is_outside(kinds, places, lesion)
    side = words.SIDE.last(text, min(first, start), places[0].start()) if places else None
    mention = Mention(
        start,
        end,
        passage.reading(kind(lesion), moment, *lesion.span()),
        not outside and passage.stance(*lesion.span()) is Stance.AFFIRMED,
        [passage.reading(name, moment, *p.span()) for name, p in zip(kinds, places, strict=True) if name != "outside"],
        kind(side) if side else None,
        another=bool(words.ANOTHER.search(text, first, lesion.start())),
        speck=bool(words.SPECK.search(text, first, lesion.start())),
        bulky=bool(words.BULKY.search(text, first, lesion.start())),
        concluding=passage.section(start) in ("conclusion", "plan"),
        names=frozenset(place[0][:4] if place[0].isascii() else place[0][0] for place in places),
    )
    if mention.wording == "contusion":
        mention.counts &= bool(mention.sites or words.OF_BRAIN.search(text, first, lesion.start()))
    elif mention.wording == "dense":
        mention.counts &= bool(mention.places) and not _is_calcium(passage, mention)
    elif not mention.places and mention.wording == "named":
        in_brain = words.IN_BRAIN.search(text, first, lesion.end())
        mention.counts &= bool(in_brain) or moment.start >= 0 or lesion[0] not in ("blood", "bleeding", "出血", "clot")
    if mention.sites and (reached := _brainstem_reached(passage, lesion)):
        mention.places.append(passage.reading("brainstem", moment, *reached.span()))
    return mention


def _brainstem_reached(passage: Passage, lesion: Match) -> Match | None:
    """Spread into the brainstem makes a brainstem bleed. Spread elsewhere leaves the site as it is."""
    spread = words.SPREADS.search(passage.text, lesion.end(), passage.sentence(lesion.start())[1])
    place = spread and words.PLACE.search(passage.text, spread.end(), passage.clause(spread.start())[1])
    return place if place and kind(place) == "brainstem" and not passage.negated(*place.span()) else None


def _place_kind(place: Match, lesion: Match) -> str:
    """ "额部" is a region of the head: a haematoma there is lobar, but a bare density may lie anywhere."""
    if kind(place) == "region":
        return "outside" if kind(lesion) == "dense" else "lobar"
    return kind(place)


def _is_outside(kinds: list[str], places: list[Match], lesion: Match) -> bool:
    """The place nearest to the word decides: "temporal subdural haematoma", "颞叶脑沟内高密度影"."""
    return kinds[-1 if places[0].start() < lesion.start() else 0] == "outside"


def _is_calcium(passage: Passage, mention: Mention) -> bool:
    paired = mention.side == "both" and mention.sites == ["basal_ganglia"]
    return (paired and not mention.bulky) or mention.speck or bool(words.CALCIFIED.match(passage.text, mention.end))


def _places(passage: Passage, lesion: Match, claimed: int, limit: int) -> list[Match]:
    """Its places: before it in its clause, else tied to it from behind."""
    text = passage.text
    clause_start, clause_end = passage.clause(lesion.start())
    before = list(_places_before(text, max(clause_start, claimed), lesion.start()))
    if before and kind(before[-1]) != "hemisphere":
        return before
    link = words.PLACE_FOLLOWS.match(text, lesion.end(), min(limit, passage.sentence(lesion.start())[1]))
    if link and words.NEIGHBOUR.search(text, *link.span()):
        link = None
    link = link or words.INTO.match(text, lesion.end()) or words.IT_LIES.match(text, clause_end)
    link = link or words.PLACE_LABEL.search(text, lesion.end(), min(limit, clause_end + 40))
    return (link and _places_after(passage, link.end(), limit)) or before


def _loose_places(passage: Passage, lesion: Match, claimed: int, limit: int) -> list[Match]:
    """The last resort: a site in the brain that the same sentence names, and says nothing else of."""
    text = passage.text
    (sentence_start, sentence_end), (start, end) = passage.sentence(lesion.start()), passage.clause(lesion.start())
    following, leading = passage.clause(end)[1], passage.clause(start - 1)[0]
    stretches = [(lesion.end(), end)]
    stretches += (
        [(end, following)] if end < sentence_end and not words.NEIGHBOUR.search(text, lesion.end(), end) else []
    )
    stretches += [(leading, start)] if max(sentence_start, claimed) <= leading < start else []
    for first, last in stretches:
        if last <= limit and not words.SPARED.search(text, first, last):
            places = [p for p in _places_after(passage, first, last) if kind(p) in SITES and kind(p) != "ventricle"]
            if places and not passage.negated(*places[0].span()):
                return places
    return []


def _places_before(text: str, start: int, end: int) -> Iterator[Match]:
    spared = words.SPARED.last(text, start, end)
    places = [
        place for place in words.PLACE.all(text, spared.end() if spared else start, end + 2) if place.end() <= end
    ]
    for place in places:
        adjoins = kind(place) in ("outside", "ventricle") and place is places[-1] and place.end() >= end - 2
        if adjoins or not words.NEIGHBOUR.search(text, places[0].end(), place.start()):
            yield place


def _places_after(passage: Passage, start: int, limit: int) -> list[Match]:
    end = min(limit, passage.clause(start)[1])
    neighbour = words.NEIGHBOUR.search(passage.text, start, end)
    return list(words.PLACE.all(passage.text, start, neighbour.start() if neighbour else end))
