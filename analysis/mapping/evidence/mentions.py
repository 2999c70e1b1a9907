"""Collect every text that may name a page's subject, going by the shape of texts alone."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from linkcrawl.analysis.graph.site import SiteGraph
from linkcrawl.analysis.mapping import weights
from linkcrawl.analysis.mapping.evidence import cards, url_clues
from linkcrawl.analysis.mapping.evidence.headlines import Headlines
from linkcrawl.analysis.mapping.evidence.in_links import MAX_PROFILES, InLink, InLinks
from linkcrawl.analysis.mapping.evidence.link_wording import Wording, wording_of
from linkcrawl.analysis.mapping.evidence.lookup import NameLookup
from linkcrawl.analysis.mapping.evidence.page_evidence import (
    MIN_SALIENCE,
    Card,
    Mention,
    PageEvidence,
)
from linkcrawl.analysis.mapping.weights import MENTIONS
from linkcrawl.pipelines.items import Flag

# A page with more "home" links than this is a list of people, not one's profile.
MAX_EXITS = 2
# A page with more unworded links off the site than this is a list as well.
MAX_UNWORDED_EXITS = 8
MIN_NUMERIC_NAME = 3  # digits


class MentionCollector:
    def __init__(
        self,
        site: SiteGraph,
        in_links: InLinks,
        headlines: Headlines,
        columns: cards.Columns,
        lookup: NameLookup,
    ) -> None:
        self._in_links = in_links
        self._headlines = headlines
        self._lookup = lookup
        self._personal = lookup.domain.personal
        self._columns = columns
        self._starts = set(site.starts)
        self._clear: dict[str, bool] = {}

    def collect(self, pages: Sequence[PageEvidence]) -> None:
        """Fill in the mentions, cards, pointers and profiles of pages that have their links."""
        for page in pages:
            self._read_page(page)
        # Labels such as "Web:" are seen only now, and with them which pages are lists after all.
        profiles = sorted({profile for page in pages for profile in page.profiles})
        exits = self._in_links.links_from(profiles)
        lists = {profile for profile in profiles if self._is_list(exits[profile])}
        for page in pages:
            page.profiles = {p: strength for p, strength in page.profiles.items() if p not in lists}

    def add_own_names(self, page: PageEvidence, texts: Iterable[str], scale: float = 1.0) -> None:
        """Add names that the page gives itself elsewhere than in its title and heading."""
        weight = MENTIONS["page"] * scale
        page.mentions += [Mention("page", t, page.node, weight) for t in texts if self.is_name(t)]

    def add_maker(self, page: PageEvidence, maker: str) -> None:
        """A table may have the brand in its names, where the page gives it apart."""
        names = dict.fromkeys(m.text for m in page.mentions if m.kind == "page")
        page.mentions += [
            Mention("page", f"{maker} {name}", page.node, MENTIONS["page"], is_guess=True)
            for name in names
            if maker.lower() not in name.lower()
        ]

    def is_name(self, text: str) -> bool:
        return any(name.salience >= MIN_SALIENCE for name in self._lookup.read(text))

    def may_name(self, anchor: str) -> bool:
        """Also true of a link that opens with a name, since it may wrap a whole card."""
        return self.is_name(anchor) or any(
            anchor.startswith(n.text) for n in self._lookup.read(anchor)
        )

    def is_clear_name(self, text: str) -> bool:
        if text not in self._clear:
            plausibility = self._lookup.domain.plausibility
            self._clear[text] = any(
                n.salience >= MIN_SALIENCE and (n.cut or plausibility(n, {}) >= MIN_SALIENCE)
                for n in self._lookup.read(text)[:2]
            )
        return self._clear[text]

    def is_full_name(self, text: str) -> bool:
        """Whether it is a clear name, and for a person, more than initials and a surname."""
        if not self.is_clear_name(text):
            return False
        given = self._lookup.read(text)[0].words[:-1]
        return not self._personal or any(len(word) > 1 for word in given)

    def _read_page(self, page: PageEvidence) -> None:
        node = page.node
        mentions = [Mention("page", t, node, MENTIONS["page"]) for t in self._headlines.of(node)]
        mentions.append(
            Mention("url", url_clues.slug(page.url), node, MENTIONS["url"], is_guess=True)
        )
        own_cards = {link.card for link in page.links}
        for link in page.links:
            wrapped = cards.wrapped_fields(link)
            named = bool(wrapped) or self._is_named(link)
            strength = cards.pointer_strength(link, named)
            self._note_pointer(page, link, strength, named)
            mentions += _anchor_mentions(link, whole=not wrapped)
            has_surroundings = link.card or strength > weights.SAYS_OTHER
            if wrapped or (has_surroundings and not named):
                fields = self._columns.own_fields(link, wrapped, own_cards)
                page.cards += self._cards(link, fields, strength, bool(wrapped))
        page.mentions = [
            m for m in mentions if self._lookup.read(m.text) and not self._is_serial(m, page.url)
        ]

    def _note_pointer(self, page: PageEvidence, link: InLink, strength: float, named: bool) -> None:
        if strength > weights.SAYS_OTHER:
            page.pointers[link.source] = max(strength, page.pointers.get(link.source, 0))
            if not named and (passed_on := self._passed_on(link, strength, page)):
                page.profiles[link.source] = passed_on

    def _is_list(self, exits: Sequence[InLink]) -> bool:
        homes = {
            link.target
            for link in exits
            if cards.pointer_strength(link, named=False) == weights.SAYS_HOME
            and not self._is_named(link)
        }
        return len(homes) > MAX_EXITS

    def _is_serial(self, mention: Mention, url: str) -> bool:
        """Whether it is the page's number rather than a name like "300"."""
        short = len(mention.text) < MIN_NUMERIC_NAME
        numbered = self._in_links.numbered or mention.kind == "url" or short
        return numbered and mention.text.isdigit() and mention.text in url

    def _cards(
        self, link: InLink, fields: dict[int, str], strength: float, in_link: bool
    ) -> Iterator[Card]:
        """The names in or beside a link, or else the one over it, but for its page's heading."""
        if self._personal:
            in_link |= self._join_names(link, fields, in_link)
        own = self._headlines.heading(link.source)
        texts = [t for _, t in sorted(fields.items()) if t != own and self._lookup.read(t)]
        if in_link:
            yield Card(texts, link.source, MENTIONS["anchors"], "anchors", link.place.path)
            return
        weight = MENTIONS["cards"] * strength
        if own in fields.values() and self.is_clear_name(own):  # The card is the page's subject's.
            weight *= weights.LATER_NAME
        if texts:
            yield Card(texts, link.source, weight)
        if strength > weights.SAYS_OTHER and (above := self._names_above(link, texts, own)):
            yield Card(above, link.source, weight * weights.HEADING)

    def _join_names(self, link: InLink, fields: dict[int, str], in_link: bool) -> bool:
        """Put together a name that has two fields. True if the link is one half of it."""
        own = cards.own_position(link)
        halves = () if any(map(self.is_clear_name, fields.values())) else cards.split_names(link)
        for position, name in halves:
            in_link |= own in (position, position + 1)
            if in_link or position in fields:
                fields[position] = name
                fields.pop(position + 1, None)
        if own and own - 1 in fields:
            fields[own - 1] = cards.name_before_bracket(fields[own - 1])
        return in_link

    def _names_above(self, link: InLink, beside: list[str], page_heading: str) -> list[str]:
        # Where any words look like a name, "96 mins" does too, and must not hide the heading.
        is_own = not self._personal and self._columns.heads_one_entry(link.place.heading)
        if not is_own and any(map(self.is_clear_name, beside)):
            return []
        above = dict.fromkeys((link.place.caption, link.place.heading))
        return [t for t in above if t != page_heading and t not in beside and self.is_clear_name(t)]

    def _is_named(self, link: InLink) -> bool:
        """Whether the link's own text is a name, which then outranks whatever stands beside it."""
        peculiar = link.wording == Wording.OTHER and link.spread <= weights.MAX_SPREAD
        return peculiar and self.is_clear_name(link.anchor.text)

    def _passed_on(self, link: InLink, strength: float, page: PageEvidence) -> float:
        """How far the linking page's own subject is also this page's."""
        exits = self._in_links.exits
        if link.repeats > MAX_PROFILES or link.source in self._starts:
            return 0.0
        if strength == weights.SAYS_HOME:
            return strength if exits[Wording.HOME][link.source] <= MAX_EXITS else 0.0
        if not page.apart or url_clues.is_service(page.url):
            return 0.0
        count = sum(int(counts[link.source]) for counts in exits.values())
        return strength if count <= 1 else weights.STEP_BACK * (count <= MAX_UNWORDED_EXITS)


def _anchor_mentions(link: InLink, whole: bool) -> Iterator[Mention]:
    """What the link says: its `whole` text, its image's alt text and its tooltip."""
    anchor, source, place = link.anchor, link.source, link.place.path
    scale = weights.FRAGMENT if link.place.flags & Flag.FRAGMENT else 1.0
    # "Her" and "300" say nothing, unless they lead to just one page.
    if whole and (
        link.wording == Wording.OTHER or (link.wording == Wording.NOTHING and link.spread <= 1)
    ):
        kind = "images" if anchor.text == anchor.alt else "anchors"
        peculiar = min(1.0, weights.MAX_SPREAD / max(link.spread, 1)) ** 0.5
        if kind == "images" and link.spread > weights.MAX_SPREAD:
            peculiar = 1 / link.spread  # alt text is copied along with the markup
        yield Mention(kind, anchor.text, source, MENTIONS[kind] * scale * peculiar, place)
    # A tooltip often spells out a label that is cut short, but as often says something else.
    for kind, text in ("images", anchor.alt), ("anchors", anchor.title):
        if text and text != anchor.text and wording_of(text) == Wording.OTHER:
            yield Mention(kind, text, source, MENTIONS[kind] * scale * weights.HEADING, place)
