"""Joins the mentions of all notes into the patient's bleeds."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from .lesions import Mention, find_mentions
from .patterns import bleeds as words
from .readings import Findings, Reading
from .sizes import Sizer
from .timeline import Timeline

SUPRATENTORIAL = ("basal_ganglia", "thalamus", "lobar")
# Radiologists name one deep bleed by either.
_DEEP = {"basal_ganglia", "thalamus"}
# No report lists more, and the bound keeps the joining linear.
_MOST_BLEEDS = 12


@dataclass
class Bleed:
    """One haematoma. It lies in all of `sites`, or else, if the record conflicts, in one of `rival_sites`."""

    sites: list[str]
    last: Mention
    mentions: list[Mention] = field(default_factory=list)
    rival_sites: list[str] = field(default_factory=list)
    side: str | None = None
    measured: Mention | None = None

    def add(self, mention: Mention) -> None:
        self.mentions.append(mention)
        self.last = mention
        self.side = self.side or mention.side
        self.measured = mention if mention.sized else self.measured

    def gathered(self, name: str) -> list[Reading[Any]]:
        return [reading for mention in self.mentions for reading in getattr(mention, name)]

    def site_choices(self) -> list[list[str]]:
        """Each way in which the record can be read."""
        if self.sites:
            return [self.sites, *([site] for site in self.rival_sites)]
        above_tentorium = any(place.value == "hemisphere" for place in self.gathered("places"))
        return [[site] for site in SUPRATENTORIAL + (() if above_tentorium else ("cerebellum", "brainstem"))]


def read_bleeds(timelines: Sequence[Timeline], found: Findings) -> tuple[list[Bleed], list[Reading[bool]]]:
    """The bleeds, and the statements that there is blood in a ventricle."""
    bleeds: list[Bleed] = []
    ventricular: list[tuple[Mention, bool]] = []
    injuries: list[Reading[bool]] = []
    for timeline in timelines:
        passage = timeline.passage
        mentions = find_mentions(timeline)
        Sizer(timeline, mentions).measure()
        injuries += [reading for reading in timeline.stated(words.TRAUMATIC, "traumatic") if reading.value]
        injured = any(mention.wording == "dense" for mention in mentions) and bool(words.INJURY.search(passage.text))
        for mention in (mention for mention in mentions if mention.counts):
            if _is_contusion(mention, injured):
                injuries.append(passage.reading(True, mention.moment, mention.start, mention.end))
                continue
            if any(place.value == "ventricle" for place in mention.places):
                ventricular.append((mention, injured and mention.wording == "dense"))
            if not mention.only_ventricular:
                _join(bleeds, mention)
    found.set_any("traumatic", injuries)
    primary = [mention for mention, seeped in ventricular if not seeped]
    if primary and not any(bleed.sites or bleed.measured for bleed in bleeds):
        bleeds = [Bleed(["ventricle"], primary[-1], primary)]
    places = [place for mention, _ in ventricular for place in mention.places if place.value == "ventricle"]
    return _confirmed(bleeds), [Reading(True, place.moment, place.source) for place in places]


def _is_contusion(mention: Mention, injured: bool) -> bool:
    """Small cortical patches beside a fracture or blood outside the brain are contusions, though not so named."""
    patchy = mention.wording == "dense" and not mention.bulky and not mention.sized
    return mention.wording == "contusion" or (injured and patchy and mention.sites[:1] == ["lobar"])


def _join(bleeds: list[Bleed], mention: Mention) -> None:
    bleed = next((bleed for bleed in reversed(bleeds) if _is_same(bleed, mention)), None)
    if bleed:
        if mention.sized and mention.sites and not set(mention.sites) & set(bleed.sites):
            bleed.sites = []
        bleed.sites += [site for site in mention.sites if site not in bleed.sites]
    elif mention.concluding and len(bleeds) == 1 and not mention.another and _restates(bleeds[0], mention):
        bleed = bleeds[0]
        bleed.rival_sites += [site for site in mention.sites if site not in bleed.rival_sites]
    else:
        bleed = Bleed(mention.sites, mention) if len(bleeds) < _MOST_BLEEDS else bleeds.pop()
        bleeds.append(bleed)
    bleed.add(mention)


def _is_same(bleed: Bleed, mention: Mention) -> bool:
    concluding = mention.concluding
    if not bleed.sites or not mention.sites:
        return True
    shared = bool(set(bleed.sites) & set(mention.sites))
    if mention.another and not concluding and (bleed.last.moment == mention.moment or not shared):
        return False
    if not (mention.sized and bleed.measured):
        return shared
    if {bleed.side, mention.side} == {"left", "right"} and not concluding:
        return False
    if bleed.measured.moment != mention.moment:
        return shared or {*bleed.sites, *mention.sites} == _DEEP
    # One scan that measures a frontal and a temporal bleed has two lobar bleeds, not two opinions of one.
    two_lobes = mention.sites == ["lobar"] and bleed.measured.sites and not bleed.measured.names & mention.names
    return shared and (concluding or not two_lobes)


def _restates(bleed: Bleed, mention: Mention) -> bool:
    """A conclusion that names another site for the only bleed, and not that bleed too, contradicts the findings."""
    same_size = bleed.measured and {v.value for v in mention.volumes} == {v.value for v in bleed.measured.volumes}
    return bool(bleed.measured) and not bleed.last.concluding and (not mention.sized or bool(same_size))


def _confirmed(bleeds: list[Bleed]) -> list[Bleed]:
    """A site that was only guessed or passed on, with no size, yields to a later scan that measures another."""
    measured = [bleed.measured.moment for bleed in bleeds if bleed.measured]
    return [bleed for bleed in bleeds if bleed.measured or not measured or bleed.last.moment >= min(measured)]
