"""What a listing offers: those of its links that could lead to other listings."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import replace

from linkcrawl.analysis.facets import words
from linkcrawl.analysis.facets.exploring.coverage import Coverage
from linkcrawl.analysis.facets.listings.controls import Control, controls_of
from linkcrawl.analysis.facets.listings.listing import Listing, ListingReader
from linkcrawl.analysis.facets.listings.pager import pager_of
from linkcrawl.analysis.facets.lists import in_chrome
from linkcrawl.analysis.facets.plan import Plan, fetch
from linkcrawl.analysis.facets.queries import query_of
from linkcrawl.pipelines.items import Flag, Link, Page

_COUNT_AT_END = re.compile(r" ?[(\[]\d[^()\[\]]*[)\]]$")


class Offers:
    """Asks for a listing's first page again when it needs it, so that no links are held."""

    def __init__(self, reader: ListingReader, coverage: Coverage, starts: list[Listing]) -> None:
        self._reader = reader
        self._coverage = coverage
        self._starts = starts
        self.extends: dict[Listing, Listing] = {}  # a "more..." page -> the listing that it is of

    def groups_of(self, listing: Listing) -> Plan[list[list[Control]]]:
        """The links of a listing's first page that could lead to other listings."""
        page = yield from fetch(listing.url)
        if page is None:
            return []
        items, links = yield from self._reader.finder.split(page)
        pager = pager_of(page.url, links, 1).targets
        cards = {link.card for _, link in items} - {()}
        links = [link for link in links if link.target not in pager]
        labels = _field_labels([link for link in links if link.card in cards], len(cards))
        links = [_untitled(link, labels) if link.card in cards else link for link in links]
        links += (_untitled(link, labels) for link in listing.card_links)
        listing.card_links = []
        source = self.extends.get(listing, listing)
        links = _past_chosen(links, _chosen(source))
        if listing in self.extends and listing.sightings and not (listing.twin or listing.items):
            page, links = replace(page, heading=""), self._titled(listing, links)
            for group in controls_of(page, links, source.query).values():
                if len(group) > 2:
                    self._reader.inert |= frozenset.intersection(*(c.added for c in group))
        groups = controls_of(page, links, source.query, self._reader.inert).values()
        kept = ([c for c in group if self._leads_on(source, c)] for group in groups)
        return [group for group in kept if group and not _is_lone_icon(page, group)]

    def search_pages(self, listing: Listing) -> Plan[list[Listing]]:
        """The pages called "Search" that a listing links to, whose forms may hold its filters."""
        page = yield from fetch(listing.url)
        links = (yield from self._reader.finder.split(page))[1] if page else []
        targets = dict.fromkeys(k.target for k in links if words.SEARCH.fullmatch(k.anchor.text))
        forms = [Listing(url, query_of(url), found=True) for url in targets]
        self.extends.update(dict.fromkeys(forms, listing))
        return forms

    def _titled(self, page: Listing, links: list[Link]) -> list[Link]:
        """Give the links of a bare "more..." page the title of the list that they continue."""
        title = page.sightings[0].control.group.title
        known = self._coverage.offered[self.extends[page]]
        titles = {group.title for group in known if group.title}
        return [
            link
            if in_chrome(link.place.path) or link.place.caption in titles or not title
            else link._replace(place=link.place._replace(caption=title))
            for link in links
        ]

    def _leads_on(self, source: Listing, control: Control) -> bool:
        """False for a link that undoes a choice, whose label says nothing of where it leads."""
        own, target = source.query, control.query
        if target == own:
            return source in self._starts and bool(control.label)
        if control.added and control.added <= self._reader.inert and not control.more:
            return False
        if hash(target) in self._reader.later_pages:
            return False
        chosen = _chosen(source)
        dropped = own.tokens - target.tokens
        if target.path == own.path and dropped:
            if not control.added:
                broader = source in self._starts and words.EVERYTHING.fullmatch(control.label)
                return bool(broader) or "breadcrumb" in control.link.place.path
            switches = {name for name, _ in control.added} <= {name for name, _ in dropped}
            if not switches and control.link.place.flags & Flag.FORM:
                return False  # a form that spells the same query another way
        if self._reader.listings.get(target) in list(source.ancestors()):
            return False
        if any(c.key == control.key for c in chosen) and not control.parent:
            return target in self._reader.listings  # The chosen value's own link switches it off.
        said = control.label.casefold().split(": ")
        undoing = bool(dropped) or set(target.segments) < set(own.segments)
        return not (undoing and any(c.label and c.label.casefold() in said for c in chosen))


def _is_lone_icon(page: Page, group: list[Control]) -> bool:
    """Such a link is a tool, and may switch something on for the rest of the session."""
    control = group[0]
    anchor, flags = control.link.anchor, control.link.place.flags
    unseen = anchor.text == anchor.title and anchor.text not in page.text
    called = words.INDEX.fullmatch(anchor.text) or words.EVERYTHING.fullmatch(anchor.text)
    return len(group) == 1 and unseen and not (control.added or called or flags & Flag.IMAGE)


def _chosen(listing: Listing) -> list[Control]:
    """The links that led to a listing."""
    return [s.control for x in (listing, *listing.ancestors()) for s in x.sightings[:1]]


def _past_chosen(links: list[Link], chosen: list[Control]) -> list[Link]:
    """A chosen value that is plain text is no caption of the values that follow it."""
    titles: dict[str, str] = {}
    for control in chosen:
        if (control.added or control.link.place.caption) and (title := control.group.title):
            label = control.label.casefold()
            titles |= {label: title, f"{title.casefold()}: {label}": title}
    retitled = []
    for link in links:
        title = titles.get(_COUNT_AT_END.sub("", link.place.caption).casefold(), "")
        retitled.append(link._replace(place=link.place._replace(caption=title)) if title else link)
    return retitled


def _field_labels(links: list[Link], cards: int) -> set[str]:
    """The captions that the template prints in most cards, unlike an item's own name or date."""
    counts = Counter(caption for caption, _ in {(k.place.caption, k.card) for k in links})
    return {caption for caption, count in counts.items() if 2 * count > cards}


def _untitled(link: Link, labels: set[str]) -> Link:
    """Neither the heading over the results nor an item's name names the tags in its card."""
    caption = link.place.caption
    labelled = caption in labels or caption.endswith(":") or words.INDEX.fullmatch(caption)
    caption = caption if labelled and caption != link.place.heading else ""
    return link._replace(place=link.place._replace(heading="", caption=caption))
