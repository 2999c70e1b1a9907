"""All that the site says about one page."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from linkcrawl.analysis.graph.site import LinkPath
from linkcrawl.analysis.mapping.evidence.in_links import InLink
from linkcrawl.analysis.mapping.evidence.page_keys import PageKeys

MIN_SALIENCE = 0.5  # from here on, a text is the name rather than a sentence about it


class Mention(NamedTuple):
    """A text that may name the page's subject."""

    kind: str  # one of `options.EVIDENCE_KINDS`
    text: str
    source: int  # the page that it stands on
    weight: float
    place: str = ""  # for a link, where it stands in that page's template
    is_guess: bool = False  # it counts only if it fits a record, and says nothing if not


class Card(NamedTuple):
    """The fields beside or inside a link. The first that is a name counts most."""

    fields: list[str]
    source: int
    weight: float
    kind: str = "cards"
    place: str = ""

    @property
    def joined(self) -> str:
        """The first two fields as one, since a line break may have split a name."""
        two = len(self.fields) > 1 and any(map(str.isalpha, self.fields[1]))
        return " ".join(self.fields[:2]) if two else ""


class PathAnchor(NamedTuple):
    """An anchor before the last on a path to the page."""

    text: str
    source: int
    nearness: float


@dataclass(slots=True)
class PageEvidence:
    node: int
    url: str
    offsite: bool  # beyond the crawl's scope
    apart: bool  # off-site, on another host, or in a user's folder
    fetched: bool
    gone: bool  # the server said that there is no such page
    links: list[InLink]
    mentions: list[Mention] = field(default_factory=list)
    cards: list[Card] = field(default_factory=list)
    # How strongly each page that links here calls this page somebody's own.
    pointers: dict[int, float] = field(default_factory=dict)
    # Those of them that speak for their own subject, and how strongly.
    profiles: dict[int, float] = field(default_factory=dict)
    keys: PageKeys | None = None
    paths: Sequence[LinkPath] = ()
    bag: dict[str, int] = field(default_factory=dict)  # how often each anchor is on its paths
    path_anchors: Sequence[PathAnchor] = ()

    def without_texts(self) -> PageEvidence:
        """What is still needed once its texts have been compared with the records."""
        return replace(self, mentions=[], cards=[], bag={}, path_anchors=())

    def texts(self) -> Iterator[str]:
        yield from (mention.text for mention in self.mentions)
        for card in self.cards:
            yield from (*card.fields, card.joined)
