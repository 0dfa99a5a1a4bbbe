"""A site's choices for the text pass. They hold contents, since executors need not see the driver's disk."""

from dataclasses import dataclass
from typing import Literal, NamedTuple


class SiteTerm(NamedTuple):
    """A row of a site's vocabulary. `code` is published under the code system `site`."""

    term: str
    concept: str
    kind: str
    code: str | None = None


@dataclass(frozen=True)
class TextOptions:
    """`tagger` holds the weights of a site's own tagger, or None for the shipped one."""

    mode: Literal["mask", "surrogate"] = "mask"
    allow: tuple[str, ...] = ()
    deny: tuple[str, ...] = ()
    strip_age_sex: bool = False
    terms: tuple[SiteTerm, ...] = ()
    tagger: bytes | None = None

    def __hash__(self) -> int:
        """Caches ask for it once a label, and a vocabulary may have 200,000 terms."""
        return hash((self.mode, self.strip_age_sex, len(self.allow), len(self.deny), len(self.terms)))
