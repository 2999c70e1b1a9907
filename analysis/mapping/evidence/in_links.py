"""The distinct links that lead to each page, and how peculiar each is to that page."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from linkcrawl.analysis.graph.adjacency import Ints, distinct, offsets_of, run_starts, spans
from linkcrawl.analysis.graph.site import SiteGraph
from linkcrawl.analysis.mapping.evidence import url_clues
from linkcrawl.analysis.mapping.evidence.headlines import Headlines
from linkcrawl.analysis.mapping.evidence.link_wording import (
    Wording,
    is_address_of,
    is_home_of,
    wording_of,
)
from linkcrawl.analysis.mapping.evidence.sites import Sites
from linkcrawl.analysis.sharing.packed import Packed
from linkcrawl.pipelines.items import Anchor, Flag, Place
from linkcrawl.pipelines.urls import split

# A page's subject is plain from this many different links; a hub has thousands.
MAX_LINKS_PER_PAGE = 24
# A "home page" link that more pages than this repeat leads to the site's home, not to theirs.
MAX_PROFILES = 12  # a film may have that many tabs
MAX_LINKS_PER_TEXT = 4
# With this many different numbers for anchors, a site numbers its rows or pages.
MIN_SERIAL_NUMBERS = 8
_WORDINGS = tuple(Wording)  # by number


class InLink(NamedTuple):
    source: int
    target: int
    anchor: Anchor
    place: Place
    card: tuple[str, ...]
    turn: int  # how many links of the same text stand before it in its card
    wording: Wording
    spread: int  # how many pages links with this text lead to
    repeats: int  # how many pages link here with this text


class InLinks:
    """Counts over all the site's links, made once with NumPy.

    An entry stands for one text that one page links to another with. They are sorted by target.
    """

    def __init__(self, site: SiteGraph, sites: Sites, headlines: Headlines) -> None:
        self._site = site
        self._texts, self._text_of_anchor = _distinct_texts(site)
        # Another site, though it may be crawled: a host of its own, or a user's folder.
        hosts = {split(site.urls[node])[1] for node in site.starts}
        self.apart = sites.offsite | np.array(
            [url.split("/", 3)[2] not in hosts or "/~" in url for url in site.urls], bool
        )
        self._count_entries()
        self._index_by_source()
        self._wordings = self._read_wordings(headlines)
        self.numbered = sum(map(str.isdigit, self._texts)) >= MIN_SERIAL_NUMBERS
        self.exits = self._count_exits()

    def named_among(self, pages: Sequence[int], is_name: Callable[[str], bool]) -> set[int]:
        """The pages with a link whose text is a name, or is so empty that it may pass one on."""
        entries = _rows(self._target_offsets, pages)
        texts = distinct(self._text[entries])
        worded = texts[self._wordings[texts] == Wording.OTHER].tolist()
        unwanted = [text for text in worded if not is_name(self._texts[text])]
        return set(self._target[entries[~np.isin(self._text[entries], unwanted)]].tolist())

    def links_to(self, pages: Sequence[int]) -> dict[int, list[InLink]]:
        """The most telling links to each page: a few for each text, "home" links first."""
        chosen = _rows(self._target_offsets, pages)
        # A blog's listings reprint a profile, and must not hide the profile's own link.
        leads_on = self._wordings[self._text[chosen]] >= Wording.ADDRESS
        chosen = chosen[self._nth[chosen] < np.where(leads_on, MAX_PROFILES, MAX_LINKS_PER_TEXT)]
        ties = self._site.precedence[self._source[chosen]]
        priority = (-self._repeats[chosen], self._nth[chosen], -self._wordings[self._text[chosen]])
        chosen = chosen[np.lexsort((self._entries[chosen], ties, *priority, self._target[chosen]))]
        targets = self._target[chosen]
        rank = np.arange(len(chosen)) - np.searchsorted(targets, targets)
        found: dict[int, list[InLink]] = {page: [] for page in pages}
        for link in self._links(chosen[rank < MAX_LINKS_PER_PAGE]):
            found[link.target].append(link)
        return found

    def links_from(self, pages: Sequence[int]) -> dict[int, list[InLink]]:
        """Each page's links, less those that many pages share."""
        found: dict[int, list[InLink]] = {page: [] for page in pages}
        for link in self._links(self._by_source[_rows(self._source_offsets, list(found))]):
            found[link.source].append(link)
        return found

    def _count_entries(self) -> None:
        site = self._site
        text = self._text_of_anchor[site.stored.anchor_ids[site.links]]
        order = np.lexsort((text, site.targets)).astype(np.int32)
        new_pair = run_starts(text[order]) | run_starts(site.targets[order])
        kept = new_pair | run_starts(site.sources[order])
        order, firsts = order[kept], np.flatnonzero(new_pair[kept]).astype(np.int32)
        sizes = np.diff(firsts, append=np.int32(len(order)))
        self._entries, self._text = order, text[order]
        self._source, self._target = site.sources[order], site.targets[order]
        self._target_offsets = offsets_of(self._target, site.size)
        self._repeats = np.repeat(sizes, sizes)
        self._nth = np.arange(len(order), dtype=np.int32) - np.repeat(firsts, sizes)
        whole = site.flags[site.stored.place_ids[site.links[order[firsts]]]] & Flag.FRAGMENT == 0
        self._spread = np.bincount(self._text[firsts][whole], minlength=len(self._texts))

    def _index_by_source(self) -> None:
        """Of the entries that few pages share."""
        entries = np.flatnonzero(self._repeats <= MAX_PROFILES).astype(np.int32)
        self._by_source = entries[np.argsort(self._source[entries], kind="stable")]
        self._source_offsets = offsets_of(self._source[entries], self._site.size)

    def _read_wordings(self, headlines: Headlines) -> NDArray[np.int8]:
        """Some wordings depend on the link's ends, so one link of each text is looked at."""
        sources, targets = np.zeros((2, len(self._texts)), np.int64)
        sources[self._text], targets[self._text] = self._source, self._target

        def wording(text: str, source: int, target: int) -> Wording:
            if ("'" in text or "’" in text) and is_home_of(text, " ".join(headlines.of(source))):
                return Wording.HOME
            return Wording.ADDRESS if is_address_of(text, urls[target]) else wording_of(text)

        urls = self._site.urls
        return np.fromiter(map(wording, self._texts, sources.tolist(), targets.tolist()), np.int8)

    def _links(self, chosen: Ints) -> list[InLink]:
        site, stored = self._site, self._site.stored
        links, text = site.links[self._entries[chosen]], self._text[chosen]
        columns = (
            links, self._source[chosen], self._target[chosen], self._wordings[text],
            self._spread[text], self._repeats[chosen],
        )  # fmt: skip
        found = []
        for anchor, place, card, (link, source, target, wording, *counts) in zip(
            site.anchors.take(stored.anchor_ids[links].tolist()),
            site.places.take(stored.place_ids[links].tolist()),
            stored.cards.take(stored.card_ids[links].tolist()),
            zip(*(column.tolist() for column in columns), strict=True),
            strict=True,
        ):
            turn = self._turn(link) if card.count(anchor.text) > 1 else 0
            found.append(
                InLink(source, target, anchor, place, card, turn, _WORDINGS[wording], *counts)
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
        site, wordings = self._site, self._wordings[self._text]
        peculiar = self._repeats <= MAX_LINKS_PER_TEXT
        unworded = (wordings == Wording.NOTHING) | (wordings == Wording.ADDRESS)
        leaving = self.apart.copy()
        for node in np.flatnonzero(leaving).tolist():
            url = site.urls[node]
            leaving[node] = not url_clues.is_service(url) and not url_clues.is_file(url)

        def count(wanted: NDArray[np.bool_]) -> Ints:
            pairs = self._source[wanted].astype(np.int64) * site.size + self._target[wanted]
            return np.bincount(distinct(pairs) // site.size, minlength=site.size)

        return {
            Wording.HOME: count(peculiar & (wordings == Wording.HOME)),
            Wording.ADDRESS: count(peculiar & unworded & leaving[self._target]),
        }


def _distinct_texts(site: SiteGraph) -> tuple[Packed[str], Ints]:
    """The texts of the site's anchors, and which of them each anchor has."""
    numbers: dict[str, int] = {}
    by_anchor = [numbers.setdefault(anchor.text, len(numbers)) for anchor in site.anchors]
    return Packed(str, numbers), np.array(by_anchor, np.int32)


def _rows(offsets: Ints, pages: Sequence[int]) -> Ints:
    nodes = np.array(pages, np.int64)
    return spans(offsets[nodes], offsets[nodes + 1])
