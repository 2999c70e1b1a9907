"""The guided crawl: read each filter once, from the broadest listing that offers it.

The same plan drives a live crawl and, replayed on the store, the analysis of any crawl. Its
requests grow with the number of filter values, never with their combinations.
"""

from __future__ import annotations

import heapq
import math
from collections.abc import Callable, Sequence
from functools import partial
from itertools import count

from linkcrawl.analysis.facets import words
from linkcrawl.analysis.facets.exploring.follower import SMALL_MENU, Follower
from linkcrawl.analysis.facets.exploring.indexes import is_aside, is_empty
from linkcrawl.analysis.facets.exploring.offers import Offers
from linkcrawl.analysis.facets.exploring.splitter import Splitter
from linkcrawl.analysis.facets.item_rule import ItemRule
from linkcrawl.analysis.facets.items.finder import ItemFinder
from linkcrawl.analysis.facets.listings.controls import Control, controls_of
from linkcrawl.analysis.facets.listings.listing import Listing, ListingReader
from linkcrawl.analysis.facets.listings.pager import pager_of
from linkcrawl.analysis.facets.lists import in_chrome
from linkcrawl.analysis.facets.plan import MAX_BATCH, Plan, fetch, loaded
from linkcrawl.analysis.facets.queries import query_of
from linkcrawl.pipelines.urls import Scope

MAX_INDEX_DEPTH = 3  # pages without items in a row, such as Home, Brands, B
MAX_DEPTH = 8
# Indexes are searched until this many pages, and this share of all, have led nowhere.
_BARREN_PAGES = 40
_BARREN_SHARE = 0.2
# Every category is found before any filter is read, so that the broadest listing is known.
_NAVIGATE, _FILTER = range(2)


def plan(
    start_urls: Sequence[str], scope: Scope, rule: ItemRule, *, item_pages: bool
) -> Plan[Exploration]:
    exploration = Exploration(scope, rule)
    yield from exploration.start(start_urls)
    yield from exploration.explore()
    if item_pages:
        yield from exploration.read_item_pages()
    return exploration


class Exploration:
    """The listings read so far, and a queue of the pages whose links wait, broadest first."""

    def __init__(self, scope: Scope, rule: ItemRule) -> None:
        self.finder = ItemFinder(scope, rule)
        self.reader = ListingReader(self.finder)
        self.follower = Follower(self.reader)
        self.starts: list[Listing] = []
        self.offers = Offers(self.reader, self.follower.coverage, self.starts)
        self.splitter = Splitter(self.follower, self.offers)
        self._tasks: list[tuple[int, float, int, Callable[[], Plan[None]]]] = []
        self._order = count()
        self._depth: dict[Listing, tuple[int, int]] = {}  # in all, and in pages without items
        self._untried: dict[Listing, tuple[Listing, list[Control]]] = {}
        self._menus: set[int] = set()
        self._choosy = True
        self._asides: list[tuple[Listing, Listing, list[list[Control]]]] = []

    def start(self, start_urls: Sequence[str]) -> Plan[None]:
        pages = [page for page in (yield list(start_urls)).values() if page and loaded(page)]
        yield from self.finder.survey(pages)
        if not (self.finder.shapes or self.finder.has_pattern):
            return
        for page in pages:
            listing = Listing(page.url, query_of(page.url))
            if self.reader.listings.setdefault(listing.query, listing) is listing:
                yield from self.reader.read(listing, None, None)
                self.starts.append(listing)
                self._depth[listing] = (0, 0)
                self._schedule(_NAVIGATE, math.inf, partial(self._navigate, listing))
        self.finder.closed = all(listing.pages > 1 for listing in self.starts)

    def explore(self) -> Plan[None]:
        yield from self._work()
        if not self.follower.proven:
            self._choosy = False
            for aside in self._asides:
                self._schedule(_NAVIGATE, 0, partial(self._follow, *aside))
            # A site may show its filters only on request, on pages with the same items.
            for listing in list(self.reader.listings.values()):
                source = listing.sightings[0].source if listing.sightings else listing
                if source in self.starts and listing.repeats:
                    self.offers.extends.setdefault(listing, source)
                    self._depth.setdefault(listing, (1, 1))
                    self._schedule(_NAVIGATE, 0, partial(self._navigate, listing))
            yield from self._work()
        if not self.follower.proven:
            for start in self.starts:
                for form in (yield from self.offers.search_pages(start)):
                    self._depth[form] = (1, 1)
                    self._schedule(_NAVIGATE, 0, partial(self._navigate, form))
            yield from self._work()

    def read_item_pages(self) -> Plan[None]:
        """Fetch each item's page, and follow the tags that only those pages link to."""
        linked = self.finder.register.linked
        listed = sorted(self.listed_items())
        groups: dict[object, dict[str, Control]] = {}
        for first in range(0, len(listed), MAX_BATCH):
            pages = yield [linked[item] for item in listed[first : first + MAX_BATCH]]
            for page in pages.values():
                if page is None or not loaded(page):
                    continue
                own = query_of(page.url)
                links = self.finder.unknown_links(page, self.reader.listings)
                for key, controls in controls_of(page, links, own).items():
                    group = groups.setdefault(key, {})
                    for control in controls:
                        if not control.query.is_under(own) and control.query.path != own.path:
                            group.setdefault(control.url, control)
        source = Listing("", query_of("http://item.invalid/"))
        self._depth[source] = (MAX_DEPTH - 2, MAX_INDEX_DEPTH)
        # A link that every item has to itself is no tag.
        shared = [list(g.values()) for g in groups.values() if 1 < len(g) < 0.8 * len(listed)]
        yield from self._follow(source, source, shared)
        yield from self._work()

    def listed_items(self) -> set[int]:
        return set().union(*(listing.items for listing in self.reader.listings.values()))

    def _work(self) -> Plan[None]:
        while self._tasks:
            while self._tasks:
                yield from heapq.heappop(self._tasks)[-1]()
            yield from self.splitter.mend(list(self.reader.listings.values()))
            self._admit(None)

    def _schedule(self, phase: int, size: float, task: Callable[[], Plan[None]]) -> None:
        heapq.heappush(self._tasks, (phase, -size, next(self._order), task))

    def _navigate(self, page: Listing) -> Plan[None]:
        """Follow a page's menus now, and its filters when no broader listing is waiting."""
        source = self.offers.extends.get(page, page)
        menus, filters = [], []
        for group in (yield from self.offers.groups_of(page)):
            query = group[0].query
            lists = source.items and (source.proven or query.path == source.query.path)
            if group[0].added and query.tokens >= source.query.tokens and lists:
                fresh = [c for c in group if not self.follower.coverage.implied(source, c)]
                self.follower.coverage.offered[source].add(group[0].group)
                filters += [fresh] if fresh else []
            elif (menu := hash(tuple((c.key, c.url) for c in group))) not in self._menus:
                self._menus.add(menu)
                menus.append(group)
        yield from self._follow(page, source, menus)
        if filters:
            self._schedule(_FILTER, len(source.items), partial(self._filter, page, source, filters))

    def _filter(self, page: Listing, source: Listing, groups: list[list[Control]]) -> Plan[None]:
        # Counted filters come first: they teach how to see at once that a link changes nothing.
        groups.sort(key=lambda group: group[0].number is None)
        known = len(self.reader.listings)
        yield from self._follow(page, source, groups)
        if len(self.reader.listings) > known:
            yield from self.splitter.mend(list(self.reader.listings.values())[known:])
            self._admit(page)

    def _follow(self, page: Listing, source: Listing, groups: list[list[Control]]) -> Plan[None]:
        follower = self.follower
        is_index = not source.items and source not in self.starts
        for group in groups:
            # Known listings cost no request, and a picture's link leaves them without a label.
            costly = is_index and any(c.query not in self.reader.listings for c in group)
            if costly and not self._worth_trying(source, group):
                continue
            if costly and self._choosy and is_aside(page, group):
                self._asides.append((page, source, [group]))
                continue
            first = group[0]
            in_row = "tbody/tr" in first.link.place.path and len(first.link.card) > 2
            on_start = page in self.starts and not (first.added or in_row)
            in_menu = on_start or in_chrome(first.link.place.path)
            whole = in_menu and len(group) <= SMALL_MENU and not is_index
            rest = [control for control in group if not control.more]
            untried = (yield from follower.group(source, rest, whole=whole)) if rest else []
            for control in (control for control in group if control.more):
                yield from follower.group(source, [control], whole=True)
            for listing in follower.new:
                if untried and listing.found and not listing.proven:
                    self._untried[listing] = (page, untried)
            if is_index and any(listing.proven for listing in follower.new):
                yield from self._reward(page)
            self._admit(page)

    def _worth_trying(self, index: Listing, group: list[Control]) -> bool:
        if group[0].group in self.follower.proven or group[0].number is not None:
            return True
        if self.follower.barren > _BARREN_PAGES + _BARREN_SHARE * self.reader.pages_read:
            return False
        label = group[0].label
        called = words.INDEX.fullmatch(label) or words.EVERYTHING.fullmatch(label)
        below = not group[0].added and group[0].query.is_under(index.query)
        return len(group) > 1 or bool(called) or (below and len(index.query.segments) > 1)

    def _reward(self, index: Listing) -> Plan[None]:
        """An index has led to listings, so read its next page, and the indexes beside it."""
        if (page := (yield from fetch(index.url)) if index.url else None) is not None:
            _, links = yield from self.finder.split(page)
            for turn in pager_of(page.url, links, index.pages).turns[:1]:
                later = Listing(turn.url, query_of(turn.url), found=True, pages=index.pages + 1)
                if self.reader.listings.setdefault(later.query, later) is later:
                    later.sightings = index.sightings
                    self._depth[later] = self._depth[index]
                    self._schedule(_NAVIGATE, math.inf, partial(self._navigate, later))
        if index in self._untried:
            above, controls = self._untried.pop(index)
            self.follower.proven.add(controls[0].group)
            self._schedule(_NAVIGATE, math.inf, partial(self._follow, above, above, [controls]))
            if not above.items:
                yield from self._reward(above)

    def _admit(self, origin: Listing | None) -> None:
        """Schedule the pages that were just read, if their links are worth a look."""
        depth, index_depth = self._depth[origin] if origin else (MAX_DEPTH - 2, 0)
        for listing in self.follower.new:
            if not (listing.sightings and listing.found) or listing.is_item or depth >= MAX_DEPTH:
                continue
            control, source = listing.sightings[0]
            self._depth[listing] = (depth + 1, 0 if listing.proven else index_depth + 1)
            same = listing.twin is not None or listing.repeats
            if control.more and (same or not listing.proven):
                self.offers.extends[listing] = source
                if same and listing.query.path == source.query.path:
                    self.reader.inert |= control.added
            elif listing.twin or (control.added and source.items and (same or is_empty(listing))):
                continue
            if self._depth[listing][1] <= MAX_INDEX_DEPTH:
                size = len(listing.items) if listing.proven else math.inf
                self._schedule(_NAVIGATE, size, partial(self._navigate, listing))
        self.follower.new = []
