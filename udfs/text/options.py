"""A site's choices for the text pass. They hold contents and no paths, since executors need not see the driver's disk."""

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
