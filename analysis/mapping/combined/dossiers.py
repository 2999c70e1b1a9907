"""Gather every text that may name a page's subject."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from linkcrawl.analysis.graph.site import LinkPath, SiteGraph
from linkcrawl.analysis.mapping.combined import addresses, cards, weights
from linkcrawl.analysis.mapping.combined.headlines import Headlines
from linkcrawl.analysis.mapping.combined.inbound import MAX_PROFILES, Inbound, InLink
from linkcrawl.analysis.mapping.combined.recognition import Recogniser
from linkcrawl.analysis.mapping.combined.weights import WEIGHTS
from linkcrawl.analysis.mapping.combined.wording import Wording, wording_of
from linkcrawl.analysis.mapping.findings import Evidence
from linkcrawl.pipelines.items import Flag

MIN_PURITY = 0.5  # from here on, a text is the name rather than a sentence about it
# A page with more "home" links than this is a list of people, not one's profile.
MAX_EXITS = 2
# A page with more unworded links off the site than this is a list as well.
MAX_UNWORDED_EXITS = 8


class Card(NamedTuple):
    fields: list[str]  # those that may be names, in order
    source: int
    weight: float
    kind: str = "cards"


@dataclass(slots=True)
class Dossier:
    node: int
    url: str
    offsite: bool  # beyond the crawl's scope
    apart: bool  # off-site, on another host, or in a user's folder
    links: list[InLink]
    mentions: list[Evidence] = field(default_factory=list)
    cards: list[Card] = field(default_factory=list)
    # How strongly each page that links here calls this page somebody's own.
    pointers: dict[int, float] = field(default_factory=dict)
    # Those of them that speak for their own subject, and how strongly.
    profiles: dict[int, float] = field(default_factory=dict)
    paths: Sequence[LinkPath] = ()

    def texts(self) -> Iterator[str]:
        yield from (mention.text for mention in self.mentions)
        for card in self.cards:
            yield from card.fields


class Collector:
    """Opens dossiers. It goes by the shape of texts, so that they can be looked up together."""

    def __init__(
        self, site: SiteGraph, inbound: Inbound, headlines: Headlines, recogniser: Recogniser
    ) -> None:
        self._site = site
        self._inbound = inbound
        self._headlines = headlines
        self._recogniser = recogniser
        self._starts = set(site.stored.starts.tolist())

    def is_name(self, text: str) -> bool:
        return any(name.purity >= MIN_PURITY for name in self._recogniser.read(text))

    def dossiers(self, pages: Sequence[int]) -> dict[int, Dossier]:
        links = self._inbound.links_to(pages)
        columns = cards.Columns(link for some in links.values() for link in some)
        dossiers = {page: self._dossier(page, links[page], columns) for page in pages}
        # Labels such as "Web:" are seen only now, and with them which pages are lists after all.
        exits = Counter(
            p for d in dossiers.values() for p, s in d.profiles.items() if s == weights.SAYS_HOME
        )
        for dossier in dossiers.values():
            dossier.profiles = {p: s for p, s in dossier.profiles.items() if exits[p] <= MAX_EXITS}
        return dossiers

    def add_opening(self, dossier: Dossier, texts: Iterable[str]) -> None:
        """Add the first of a page's opening texts that is a name."""
        if text := next(filter(self.is_full_name, texts), None):
            weight = WEIGHTS["page"] * weights.OPENING
            dossier.mentions.append(Evidence("page", text, dossier.node, weight))

    def _dossier(self, page: int, links: list[InLink], columns: cards.Columns) -> Dossier:
        url = self._site.urls[page]
        dossier = Dossier(
            page, url, bool(self._inbound.offsite[page]), bool(self._inbound.apart[page]), links
        )
        slug = addresses.slug(url)
        mentions = [Evidence("page", t, page, WEIGHTS["page"]) for t in self._headlines.of(page)]
        mentions.append(Evidence("url", slug, page, WEIGHTS["url"]))
        own_cards = {link.card for link in links}
        for link in links:
            wrapped = cards.wrapped_fields(link)
            named = bool(wrapped) or self._is_named(link)
            strength = cards.pointer_strength(link, named)
            if strength > weights.SAYS_OTHER:
                dossier.pointers[link.source] = max(strength, dossier.pointers.get(link.source, 0))
                if not named and (passed_on := self._passed_on(link, strength, dossier)):
                    dossier.profiles[link.source] = passed_on
            mentions += _anchor_mentions(link, whole=not wrapped)
            if wrapped or not named:
                positions = wrapped or cards.fields_beside(link)
                fields = {n: link.card[n] for n in positions}
                fields = {n: t for n, t in fields.items() if not columns.is_shared(n, t, own_cards)}
                dossier.cards += self._cards(link, fields, strength, bool(wrapped), columns)
        dossier.mentions = [
            m for m in mentions if self._recogniser.read(m.text) and not self._is_serial(m, url)
        ]
        return dossier

    def _is_serial(self, mention: Evidence, url: str) -> bool:
        """Whether it is the page's number rather than a name like "300"."""
        numbered = self._inbound.numbered or mention.kind == "url" or len(mention.text) < 3
        return numbered and mention.text.isdigit() and mention.text in url

    def _cards(
        self,
        link: InLink,
        fields: dict[int, str],
        strength: float,
        in_link: bool,
        columns: cards.Columns,
    ) -> Iterator[Card]:
        """The names in or beside a link, or else the one over it, but for its page's heading."""
        if self._recogniser.comparer.kind == "person" and not any(
            map(self.is_clear_name, fields.values())
        ):
            for position, name in cards.split_names(link):
                in_link |= cards.own_position(link) in (position, position + 1)
                if in_link or position in fields:
                    fields[position] = name
                    fields.pop(position + 1, None)
        before = (cards.own_position(link) or 0) - 1
        if self._recogniser.comparer.kind == "person" and before in fields:
            fields[before] = cards.name_before_bracket(fields[before])
        own = self._headlines.heading(link.source)
        texts = [t for _, t in sorted(fields.items()) if t != own and self._recogniser.read(t)]
        if in_link:
            yield Card(texts, link.source, WEIGHTS["anchors"], "anchors")
            return
        weight = WEIGHTS["cards"] * strength
        if own in fields.values() and self.is_clear_name(own):  # The card is the page's subject's.
            weight *= weights.LATER_NAME
        if texts:
            yield Card(texts, link.source, weight)
        # Where any words look like a name, "96 mins" does too, and must not hide the heading.
        any_words = self._recogniser.comparer.fits_by_chance
        unnamed = not any(map(self.is_clear_name, texts))
        if strength > weights.SAYS_OTHER and (
            unnamed or (any_words and columns.heads_one_entry(link.place.heading))
        ):
            above = dict.fromkeys((link.place.caption, link.place.heading))
            if texts := [t for t in above if t != own and t not in texts and self.is_clear_name(t)]:
                yield Card(texts, link.source, weight * weights.HEADING)

    def is_clear_name(self, text: str) -> bool:
        clarity = self._recogniser.comparer.clarity
        return any(
            name.purity >= MIN_PURITY and (name.cut or clarity(name, {}) >= MIN_PURITY)
            for name in self._recogniser.read(text)[:2]
        )

    def is_full_name(self, text: str) -> bool:
        """Whether it is a clear name, and for a person, more than initials and a surname."""
        if not self.is_clear_name(text):
            return False
        given = self._recogniser.read(text)[0].words[:-1]
        return self._recogniser.comparer.kind != "person" or any(len(word) > 1 for word in given)

    def _is_named(self, link: InLink) -> bool:
        """Whether the link's own text is a name, which then outranks whatever stands beside it."""
        peculiar = link.wording == Wording.OTHER and link.spread <= weights.MAX_SPREAD
        return peculiar and self.is_clear_name(link.anchor.text)

    def _passed_on(self, link: InLink, strength: float, dossier: Dossier) -> float:
        """How far the linking page's own subject is also this page's."""
        if link.repeats > MAX_PROFILES or link.source in self._starts:
            return 0.0
        if strength == weights.SAYS_HOME:
            return strength if self._inbound.exits[Wording.HOME][link.source] <= MAX_EXITS else 0.0
        if not dossier.apart or addresses.is_service(dossier.url):
            return 0.0
        exits = sum(int(counts[link.source]) for counts in self._inbound.exits.values())
        return strength if exits <= 1 else weights.STEP_BACK * (exits <= MAX_UNWORDED_EXITS)


def _anchor_mentions(link: InLink, whole: bool) -> Iterator[Evidence]:
    """What the link says: its `whole` text, its image's alt text and its tooltip."""
    anchor = link.anchor
    scale = weights.FRAGMENT if link.place.flags & Flag.FRAGMENT else 1.0
    # "Her" and "300" say nothing, unless they lead to just one page.
    if whole and (
        link.wording == Wording.OTHER or (link.wording == Wording.NOTHING and link.spread <= 1)
    ):
        kind = "images" if anchor.text == anchor.alt else "anchors"
        peculiar = min(1.0, weights.MAX_SPREAD / max(link.spread, 1)) ** 0.5
        if kind == "images" and link.spread > weights.MAX_SPREAD:
            peculiar = 1 / link.spread  # alt text is copied along with the markup
        yield Evidence(kind, anchor.text, link.source, WEIGHTS[kind] * scale * peculiar)
    # A tooltip often spells out a label that is cut short, but as often says something else.
    for kind, text in ("images", anchor.alt), ("anchors", anchor.title):
        if text and text != anchor.text and wording_of(text) == Wording.OTHER:
            yield Evidence(kind, text, link.source, WEIGHTS[kind] * scale * weights.HEADING)
