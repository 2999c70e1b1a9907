"""Recover what a capped or broken listing does not show, by reading it in parts."""

from __future__ import annotations

from typing import Final

from linkcrawl.analysis.facets.explore.covering import Covering
from linkcrawl.analysis.facets.explore.finishing import Finisher
from linkcrawl.analysis.facets.explore.item_set import ItemSet
from linkcrawl.analysis.facets.explore.ledger import Ledger, Listing, Route
from linkcrawl.analysis.facets.explore.observation import DRIFT, State
from linkcrawl.analysis.facets.explore.offers import offers_of
from linkcrawl.analysis.facets.explore.opening import Opener
from linkcrawl.analysis.facets.plan import Plan, together
from linkcrawl.analysis.facets.profile.site import SiteProfile
from linkcrawl.analysis.facets.read.view import Hint, Role

MAX_FILTERS: Final = (
    3  # tried on one listing, since each misses the items that have none of its values
)
MAX_DEPTH: Final = 3


class Splitter:
    def __init__(
        self,
        profile: SiteProfile,
        ledger: Ledger,
        opener: Opener,
        finisher: Finisher,
        covering: Covering,
    ) -> None:
        self._profile = profile
        self._ledger = ledger
        self._opener = opener
        self._finisher = finisher
        self._covering = covering
        self._done: set[Listing] = set()

    def mend(self, listings: list[Listing]) -> Plan[None]:
        """Split the listings that are short, the narrowest first, since their wholes gain by it."""
        self._find_hidden_cap(listings)
        for listing in sorted(listings, key=lambda each: each.observation.size or 0):
            yield from self._split(listing, 0, frozenset())
            self._absorb(listing)

    def _find_hidden_cap(self, listings: list[Listing]) -> None:
        """A site with no totals caps its listings if a part of its longest has other items."""
        for listing in listings:
            for route in listing.routes:
                whole = route.source.observation
                beyond = len(listing.items - whole.items) > max(2, DRIFT * len(listing.items))
                untold = whole.total is None and whole.state is State.COMPLETE
                spare = len(whole.items) - len(listing.items)
                # One page proves less: it may just apply a choice by default.
                is_full = spare >= 0 if whole.pages > 1 else spare == 0
                if route.filters and untold and beyond and is_full:
                    self._ledger.cap = len(whole.items)
        for listing in self._ledger.distinct() if self._ledger.cap else ():
            seen = listing.observation
            if (
                seen.total is None
                and len(seen.items) == self._ledger.cap
                and listing not in self._done
            ):
                listing.update(
                    state=State.PARTIAL,
                    reason=f"the site shows at most {len(seen.items):,} results",
                )

    def _split(self, listing: Listing, depth: int, used: frozenset[str]) -> Plan[None]:
        self._absorb(listing)
        if listing in self._done or depth >= MAX_DEPTH or not self._is_short(listing):
            return
        self._done.add(listing)
        page = yield from self._opener.page_of(listing)
        used |= {route.group.title for route in listing.routes if route.refines}
        groups = [
            parts
            for routes in offers_of(self._profile, listing, page.groups)
            if routes[0].group.title not in used - {""} and (parts := self._parts(routes))
        ]
        for routes in sorted(groups, key=lambda routes: self._cost(listing, routes))[:MAX_FILTERS]:
            before = len(listing.items)
            yield from self._read_parts(listing, routes, depth, used | {routes[0].group.title})
            if listing.observation.total is None and len(listing.items) == before:
                return
            if not self._is_short(listing):
                return

    def _read_parts(
        self, listing: Listing, routes: list[Route], depth: int, used: frozenset[str]
    ) -> Plan[None]:
        urls = [r.control.urls[0] for r in routes if r.control.count != self._seen(listing, r)]
        parts = yield from together(self._opener.open(url, lists=True) for url in urls)
        yield from together(self._finisher.finish(part) for part in parts)
        for part in parts:
            yield from self._split(part, depth + 1, used)
        self._take(listing, ItemSet.union(part.items for part in parts))

    def _parts(self, routes: list[Route]) -> list[Route]:
        """The routes that narrow their source: by their URL, or as they have done elsewhere."""
        key = routes[0].group
        if key not in self._ledger.proven and key.role is not Role.FILTER:
            return []
        return [
            route
            for route in routes
            if route.control.url
            and route.control.hint is Hint.NONE
            and (route.refines or self._is_in_context(route))
        ]

    def _is_in_context(self, route: Route) -> bool:
        earlier = self._covering.earlier(route)
        return bool(earlier) and all(other.query != route.query for other, _ in earlier)

    def _absorb(self, listing: Listing) -> None:
        """A listing has the items of every listing that adds to its parameters."""
        if self._is_short(listing):
            own = listing.query
            parts = (x for x in self._ledger.listings.values() if x.query.path == own.path)
            self._take(listing, ItemSet.union(x.items for x in parts if self._narrows(x, listing)))

    def _narrows(self, part: Listing, whole: Listing) -> bool:
        names = {name for name, _ in whole.query.tokens}
        added = part.query.tokens - whole.query.tokens
        return part.query.is_under(whole.query) and names.isdisjoint(name for name, _ in added)

    def _take(self, listing: Listing, items: ItemSet) -> None:
        listing.update(items=listing.items | items)
        total = listing.observation.total
        if total is not None and len(listing.items) >= total:
            listing.update(state=State.COMPLETE, reason="")

    def _is_short(self, listing: Listing) -> bool:
        seen = listing.observation
        if seen.state is not State.PARTIAL or listing.same_as or listing in self._opener.unfinished:
            return False
        drifted = not self._ledger.steady and len(seen.items) >= (1 - DRIFT / 4) * (
            seen.total or 1e9
        )
        return not drifted

    def _seen(self, listing: Listing, route: Route) -> int:
        others = self._covering.earlier(route)
        return max((len(listing.items & other.items) for _, other in others), default=0)

    def _cost(self, listing: Listing, routes: list[Route]) -> tuple[float, float]:
        """First the share of items that a filter leaves out, then the items to be read."""
        seen = listing.observation
        counts = [route.control.count for route in routes]
        counted = seen.total is not None and None not in counts
        total = (seen.total if counted else len(seen.items)) or 1
        sizes = [(r.control.count or 0) if counted else self._seen(listing, r) for r in routes]
        shown = len(seen.items)
        reading = sum(size + len(seen.first) + (size if size > shown else 0) for size in sizes)
        undivided = max(sizes) >= total
        return round(max(0.0, 1 - sum(sizes) / total), 1) + undivided, reading
