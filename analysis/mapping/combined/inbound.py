"""The distinct links that lead to each page, and how peculiar each is to that page."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from linkcrawl.analysis.graph.adjacency import Ints, distinct, run_starts, spans
from linkcrawl.analysis.graph.site import SiteGraph
from linkcrawl.analysis.mapping.combined import addresses
from linkcrawl.analysis.mapping.combined.wording import (
    Wording,
    is_address_of,
    is_home_of,
    wording_of,
)
from linkcrawl.pipelines.items import Anchor, Flag, Place
from linkcrawl.pipelines.urls import Scope, split

# A page's subject is plain from this many different links; a hub has thousands.
MAX_LINKS_PER_PAGE = 24
# A "home page" link that more pages than this repeat leads to the site's home, not to theirs.
MAX_PROFILES = 12  # a film may have that many tabs
MAX_LINKS_PER_TEXT = 4
# With this many different numbers for anchors, a site numbers its rows or pages.
MIN_SERIAL_NUMBERS = 8


class InLink(NamedTuple):
    source: int
    anchor: Anchor
    place: Place
    card: tuple[str, ...]
    turn: int  # how many links of the same text stand before it in its card
    wording: Wording
    spread: int  # how many pages links with this text lead to
    repeats: int  # how many pages link here with this text


class Inbound:
    """Counts over all the site's links, made once with NumPy."""

    def __init__(self, site: SiteGraph, scope: Scope, title_of: Callable[[int], str]) -> None:
        self._site = site
        numbers: dict[str, int] = {}
        by_anchor = [numbers.setdefault(anchor.text, len(numbers)) for anchor in site.anchors]
        self.texts = list(numbers)
        self._text_of_anchor = np.array(by_anchor, np.int32)
        self.wordings = np.array([wording_of(text) for text in self.texts], np.int8)
        self.offsite = np.array([url not in scope for url in site.urls], bool)
        # Another site, though it may be crawled: a host of its own, or a user's folder.
        hosts = {split(site.urls[node])[1] for node in site.stored.starts.tolist()}
        self.apart = np.array(
            [url.split("/", 3)[2] not in hosts or "/~" in url for url in site.urls], bool
        )

        # One entry for each text that a page links to another page with.
        text = self._text_of_anchor[site.stored.anchor_ids[site.links]]
        key = site.targets.astype(np.int64) * len(self.texts) + text
        order = np.argsort(key, kind="stable")
        order = order[run_starts(key[order]) | run_starts(site.sources[order])]
        firsts = np.flatnonzero(run_starts(key[order]))
        sizes = np.diff(firsts, append=len(order))
        self._entries, self._text, self._target = order, text[order], site.targets[order]
        self._repeats = np.repeat(sizes, sizes)
        self._nth = np.arange(len(order)) - np.repeat(firsts, sizes)
        whole = site.flags[site.stored.place_ids[site.links[order[firsts]]]] & Flag.FRAGMENT == 0
        self.spread = np.bincount(self._text[firsts][whole], minlength=len(self.texts))
        a_target = np.zeros(len(self.texts), np.int64)
        a_target[self._text] = self._target
        for number, (said, target) in enumerate(zip(self.texts, a_target.tolist(), strict=True)):
            if is_address_of(said, site.urls[target]):
                self.wordings[number] = Wording.ADDRESS
        a_source = np.zeros(len(self.texts), np.int64)
        a_source[self._text] = site.sources[order]
        for number, said in enumerate(self.texts):
            if ("'" in said or "’" in said) and is_home_of(said, title_of(int(a_source[number]))):
                self.wordings[number] = Wording.HOME
        self.numbered = sum(map(str.isdigit, self.texts)) >= MIN_SERIAL_NUMBERS
        self.exits = self._count_exits()

    def pages_linked_by(self, wanted_texts: NDArray[np.bool_]) -> Ints:
        return distinct(self._target[wanted_texts[self._text]])

    def links_to(self, pages: Sequence[int]) -> dict[int, list[InLink]]:
        """The most telling links to each page: a few for each text, "home" links first."""
        site, stored = self._site, self._site.stored
        nodes = np.array(pages, np.int64)
        chosen = spans(*(np.searchsorted(self._target, nodes, side) for side in ("left", "right")))
        # A blog's listings reprint a profile, and must not crowd out the profile's own link.
        leads_on = self.wordings[self._text[chosen]] >= Wording.ADDRESS
        chosen = chosen[self._nth[chosen] < np.where(leads_on, MAX_PROFILES, MAX_LINKS_PER_TEXT)]
        text = self._text[chosen]
        priority = (-self._repeats[chosen], self._nth[chosen], -self.wordings[text])
        chosen = chosen[np.lexsort((*priority, self._target[chosen]))]
        targets = self._target[chosen]
        rank = np.arange(len(chosen)) - np.searchsorted(targets, targets)
        chosen = chosen[rank < MAX_LINKS_PER_PAGE]

        entries, text = self._entries[chosen], self._text[chosen]
        links = site.links[entries]
        columns = (
            self._target[chosen], site.sources[entries], links, stored.anchor_ids[links],
            stored.place_ids[links], self.wordings[text], self.spread[text], self._repeats[chosen],
        )  # fmt: skip
        found: dict[int, list[InLink]] = {page: [] for page in pages}
        rows = zip(
            stored.cards.take(stored.card_ids[links]), *(c.tolist() for c in columns), strict=True
        )
        for card, target, source, link, anchor_id, place, wording, spread, repeats in rows:
            anchor = site.anchors[anchor_id]
            turn = self._turn(link) if card.count(anchor.text) > 1 else 0
            found[target].append(
                InLink(
                    source,
                    anchor,
                    site.places[place],
                    card,
                    turn,
                    Wording(wording),
                    spread,
                    repeats,
                )
            )
        return found

    def _turn(self, link: int) -> int:
        stored = self._site.stored
        text, turn = self._text_of_anchor[stored.anchor_ids[link]], 0
        for earlier in range(link - 1, -1, -1):
            if stored.card_ids[earlier] != stored.card_ids[link]:
                break
            turn += int(self._text_of_anchor[stored.anchor_ids[earlier]] == text)
        return turn

    def _count_exits(self) -> dict[Wording, Ints]:
        """By page: how many "home" links it has, and how many unworded ones that leave the site.

        Links that many pages share, and links to the big services, are not counted.
        """
        site, wordings = self._site, self.wordings[self._text]
        peculiar = self._repeats <= MAX_LINKS_PER_TEXT
        unworded = (wordings == Wording.NOTHING) | (wordings == Wording.ADDRESS)
        leaving = self.apart.copy()
        for node in np.flatnonzero(leaving).tolist():
            url = site.urls[node]
            leaving[node] = not addresses.is_service(url) and not addresses.is_file(url)

        def count(wanted: NDArray[np.bool_]) -> Ints:
            pairs = site.sources[self._entries[wanted]].astype(np.int64) * site.size
            return np.bincount(
                distinct(pairs + self._target[wanted]) // site.size, minlength=site.size
            )

        return {
            Wording.HOME: count(peculiar & (wordings == Wording.HOME)),
            Wording.ADDRESS: count(peculiar & unworded & leaving[self._target]),
        }
