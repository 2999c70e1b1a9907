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
from typing import Final

from linkcrawl.analysis.facets.explore.finishing import Finisher
from linkcrawl.analysis.facets.explore.indexes import MAX_DEPTH, SMALL_MENU, Indexes
from linkcrawl.analysis.facets.explore.ledger import GroupKey, Ledger, Listing, Miss, Route
from linkcrawl.analysis.facets.explore.observation import State
from linkcrawl.analysis.facets.explore.offers import lifted, offers_of
from linkcrawl.analysis.facets.explore.opening import Opener
from linkcrawl.analysis.facets.explore.probing import BY_SCRIPT, Prober
from linkcrawl.analysis.facets.explore.splitting import Splitter
from linkcrawl.analysis.facets.plan import Plan, together
from linkcrawl.analysis.facets.profile.site import SiteProfile
from linkcrawl.analysis.facets.read.view import Group, Hint, Role

# Every category is opened before any filter is read, so that the broadest listing is known.
_NAVIGATE, _FILTER = range(2)
_NAVIGATING: Final = (Role.MENU, Role.FOOTER, Role.CARDS, Role.TAGS, Role.OTHER)


class Explorer:
    """A queue of the listings whose controls wait to be followed, the broadest first."""

    def __init__(self, profile: SiteProfile, ledger: Ledger) -> None:
        self._profile = profile
        self._ledger = ledger
        self._opener = Opener(profile, ledger)
        self._finisher = Finisher(profile, ledger, self._opener)
        self._prober = Prober(profile, ledger, self._opener, self._finisher)
        self._covering = self._prober.covering
        self._splitter = Splitter(profile, ledger, self._opener, self._finisher, self._covering)
        self._indexes = Indexes(ledger, self._prober)
        self._tasks: list[tuple[int, float, int, Callable[[], Plan[None]]]] = []
        self._order = count()
        self._menus: set[int] = set()
        self._admitted: set[Listing] = set()

    def start(self, urls: Sequence[str]) -> Plan[None]:
        for url in urls:
            listing = yield from self._opener.open(url)
            if listing.loaded and not listing.is_start:
                listing.is_start = True
                self._ledger.starts.append(listing)
                self._admitted.add(listing)
                self._schedule(_NAVIGATE, math.inf, partial(self._navigate, listing))
        if len(starts := self._ledger.starts) == 1 and starts[0] in self._opener.unfinished:
            self._profile.items.home = starts[0].query.path

    def explore(self) -> Plan[None]:
        yield from self._work()
        # What hints put last is tried only if nothing else has led to a listing.
        while not self._ledger.proven and (routes := self._indexes.take_postponed()):
            for group in routes:
                yield from self._follow(group)
            yield from self._work()

    def follow_from(self, source: Listing, groups: Sequence[Group], *, whole: bool) -> Plan[None]:
        """Follow groups that stand on no listing: those of item pages, or the user's own."""
        for routes in offers_of(self._profile, source, groups):
            yield from self._follow(routes, whole=whole)
        yield from self._work()

    def _work(self) -> Plan[None]:
        while self._tasks or self._opener.unfinished:
            while self._tasks:
                yield from heapq.heappop(self._tasks)[-1]()
            yield from together(map(self._finisher.finish, list(self._opener.unfinished)))
            yield from self._splitter.mend(
                [x for x in self._ledger.distinct() if x.routes or x.is_start]
            )
            self._opener.reopen_full_pages()
            for listing in self._ledger.distinct():
                self._schedule_tags(listing)
        self._opener.revise()

    def _schedule(self, phase: int, size: float, task: Callable[[], Plan[None]]) -> None:
        heapq.heappush(self._tasks, (phase, -size, next(self._order), task))

    def _schedule_tags(self, listing: Listing) -> None:
        if tags := listing.tags:
            listing.tags = []
            self._schedule(_NAVIGATE, 0, partial(self._sort_out, listing, listing, tags))

    def _navigate(self, listing: Listing) -> Plan[None]:
        page = yield from self._opener.page_of(listing)
        source = listing.extends or listing
        if source.has_items and self._profile.places.is_kin(source.place):
            self._ledger.misses += [
                Miss(source, GroupKey(title, "", Role.FILTER), None, State.FAILED, BY_SCRIPT)
                for title in page.closed_groups
                if not self._profile.stated.settles(title)
            ]
        yield from self._sort_out(listing, source, _titled(listing, page.groups))
        if (
            not listing.has_items
            and (turns := page.pager.turns[:1])
            and self._indexes.is_fruitful(listing)
        ):
            later = yield from self._opener.open(turns[0].url)
            later.routes, later.extends = listing.routes, listing
            self._admit([later] if later.loaded else [])

    def _sort_out(self, page: Listing, source: Listing, groups: Sequence[Group]) -> Plan[None]:
        """Follow a page's menus now, and its filters when no broader listing is waiting."""
        filters = []
        for routes in offers_of(self._profile, source, groups):
            self._ledger.offered.setdefault(source, set()).update(route.filter for route in routes)
            fresh = self._fresh(routes)
            if source.has_items and self._waits(fresh):
                filters.append(fresh)
            elif fresh and self._indexes.is_worth_trying(page, fresh):
                yield from self._follow(fresh, whole=self._is_small_menu(source, routes))
        if filters or source.has_items:
            self._schedule(_FILTER, self._breadth(source), partial(self._filter, source, filters))

    def _breadth(self, listing: Listing) -> float:
        """Of two listings that seem as large, the one with the shorter path is the broader."""
        return self._opener.likely_size(listing) + 1 / len(listing.query.segments)

    def _fresh(self, routes: list[Route]) -> list[Route]:
        """The routes to listings that have not been opened. The others only gain a label."""
        menu = hash((routes[0].group, *(route.query for route in routes)))
        if menu in self._menus:
            return []
        self._menus.add(menu)
        fresh = []
        for route in routes:
            known = self._ledger.listings.get(route.query)
            if known is not None and not (route.filters and known.has_items and not known.routes):
                self._prober.recognise(route, known)
                self._admit([known])  # It may have been opened only as a part of a capped one.
            elif not self._covering.is_within(route):
                fresh.append(route)
        return fresh

    def _waits(self, routes: list[Route]) -> bool:
        if not routes:
            return False
        narrows = routes[0].group.role not in _NAVIGATING or routes[0].filters
        return bool(narrows) or any(map(self._covering.earlier, routes))

    def _is_small_menu(self, source: Listing, routes: list[Route]) -> bool:
        """A short menu is read whole, since it mixes categories with other pages."""
        on_start = source.is_start and routes[0].group.role not in (Role.TAGS, Role.SORTING)
        is_menu = routes[0].group.role.is_menu or (on_start and not routes[0].added)
        return is_menu and len(routes) <= SMALL_MENU and (source.has_items or on_start)

    def _filter(self, source: Listing, groups: list[list[Route]]) -> Plan[None]:
        groups = [[r for r in routes if not self._covering.is_within(r)] for routes in groups]
        earlier = [pair for g in groups for r in g for pair in self._covering.earlier(r)]
        if earlier:
            needed = dict.fromkeys([source, *(route.source for route, _ in earlier)])
            needed |= dict.fromkeys(listing for route, listing in earlier if not route.added)
            yield from together(map(self._finisher.finish, needed))
            yield from self._splitter.mend([source])
        for index, routes in enumerate(groups):
            wanted = self._covering.uncovered(routes)
            wanted = [lifted(self._profile, self._ledger, route) for route in wanted]
            if wanted:
                yield from self._follow(wanted)
            if any(source.query.is_under(route.query) for route in wanted):
                # It has led to a broader listing, which is likely to offer the other groups too.
                rest = partial(self._filter, source, groups[index + 1 :])
                self._schedule(_FILTER, self._breadth(source), rest)
                return
        yield from self._finisher.finish_parts(source)

    def _follow(self, routes: list[Route], *, whole: bool = False) -> Plan[None]:
        more = [route for route in routes if route.unfolds]
        rest = [route for route in routes if not route.unfolds]
        if rest:
            for route in (route for route in rest if route.control.hint is Hint.SEARCH):
                self._indexes.postpone([route.hinted(Hint.INDEX)])
            untried = yield from self._prober.follow_group(rest, whole=whole)
            self._indexes.note_untried(self._prober.opened, untried)
        yield from together(map(self._prober.follow, more))
        opened, self._prober.opened = self._prober.opened, []
        self._admit(opened)
        for siblings in self._indexes.rewarded(routes):
            self._schedule(_NAVIGATE, math.inf, partial(self._follow, siblings))

    def _admit(self, listings: list[Listing]) -> None:
        """Schedule the pages that were just opened, if their controls are worth a look."""
        for listing in listings:
            if (
                listing in self._admitted
                or not (listing.loaded and listing.routes)
                or listing.is_item
            ):
                continue
            self._admitted.add(listing)
            if sum(1 for _ in listing.origins()) < MAX_DEPTH and self._indexes.may_offer(listing):
                size = self._opener.likely_size(listing) if listing.has_items else math.inf
                self._schedule(_NAVIGATE, size, partial(self._navigate, listing))


def _titled(page: Listing, groups: Sequence[Group]) -> Sequence[Group]:
    """A page that holds only the rest of one filter's values has that filter's title."""
    if page.extends is None or page.has_items or not page.routes[0].unfolds:
        return groups
    title = page.routes[0].group.title
    return [g if g.title or g.role.is_menu else g._replace(title=title) for g in groups]
