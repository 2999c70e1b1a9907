"""Which items each value has been tried on, so that no filters are combined without need."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable
from typing import Final

from linkcrawl.analysis.facets.explore.item_set import ItemSet
from linkcrawl.analysis.facets.explore.ledger import Ledger, Listing, Route
from linkcrawl.analysis.facets.explore.observation import DRIFT
from linkcrawl.analysis.facets.read.view import Fetch, Role

MAX_FAILURES: Final = 5  # of one value, on different listings, before it is given up
_SLACK_ITEMS: Final = 2


class Covering:
    """A value is followed again only from a listing with items that its earlier sources lacked."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._followed: dict[Hashable, list[tuple[Route, Listing]]] = defaultdict(list)
        self._bands: dict[str, list[tuple[Listing, Listing]]] = defaultdict(list)

    def record(self, route: Route, listing: Listing) -> None:
        if listing.fetch is Fetch.ABSENT:
            return  # An archive that lacks this page may have the value within another listing.
        if route.control.is_band:
            self._bands[route.group.title].append((route.source, listing))
        for key in (*_keys(route), route.control.label.casefold()):
            self._followed[key].append((route, listing))

    def earlier(self, route: Route) -> list[tuple[Route, Listing]]:
        """The times that the same value was followed from another page."""
        pairs = [pair for key in _keys(route) for pair in self._followed.get(key, ())]
        if not pairs and route.control.label:
            # On a filtered page the chosen value, in plain text, may be taken for its list's title.
            origins = set(route.source.origins())
            same = self._followed.get(route.control.label.casefold(), ())
            untitled = not route.group.title or route.group.title.casefold() in self._followed
            pairs = [
                pair
                for pair in same
                if (pair[0].source in origins and (untitled or not pair[0].added))
                or (untitled and pair[0].group.role.is_menu)
            ]
        return [pair for pair in pairs if pair[0].source is not route.source]

    def is_within(self, route: Route) -> bool:
        """Whether a route's URL only combines the source's choice with one that has been read."""
        source = route.source
        if route.added:
            wider = (other.source.query for other, _ in self.earlier(route) if other.added)
            return any(source.query.is_under(q) and source.query.path == q.path for q in wider)
        chosen = (
            source.routes[0].added if source.routes and source.routes[0].filters else frozenset()
        )
        bare = route.query._replace(tokens=route.query.tokens - chosen)
        wider_listing = self._ledger.listings.get(bare) if bare != route.query else None
        return wider_listing is not None and wider_listing.fetch is not Fetch.ABSENT

    def uncovered(self, routes: list[Route]) -> list[Route]:
        """The routes that could tell something new. Their source must be finished."""
        wanted = []
        for route in routes:
            if not self._covers(route):
                wanted.append(route)
            elif (earlier := self.earlier(route)) and not all(
                map(self._followed.get, _keys(route)[:1])
            ):
                self.record(route, earlier[0][1])  # It is now known by this group's words too.
        return wanted

    def _covers(self, route: Route) -> bool:
        earlier, source = self.earlier(route), route.source
        if sum(not listing.loaded for _, listing in earlier) >= MAX_FAILURES:
            return True
        if route.control.is_band and self._is_banded(route):
            return True
        if not earlier or not source.has_items:
            return False
        if _is_second_value(route, [other for other, _ in earlier]):
            return True
        shared = source.items & ItemSet.union(listing.items for _, listing in earlier)
        if shared and any(_is_site_wide(other) for other, _ in earlier):
            return True
        if not (shared or route.added) and (route.control.count or not _is_filtered(source)):
            return False  # The same label over other items: Men's and Women's "Shirts".
        tried = ItemSet.union(other.source.items for other, _ in earlier)
        size = len(source.items)
        slack = 0 if self._ledger.steady else min(max(_SLACK_ITEMS, DRIFT * size), size - 1)
        return len(source.items - tried) <= slack

    def _is_banded(self, route: Route) -> bool:
        """A shop may cut new price bands for each listing. One band for each item is enough."""
        bands = self._bands[route.group.title]
        banded = ItemSet.union(band.items for source, band in bands if source is not route.source)
        return route.source.items <= banded


def _keys(route: Route) -> list[Hashable]:
    """A value by its words, and by what it changes in the URL, should either vary."""
    title, label = route.group.title.casefold(), route.control.label.casefold()
    keys: list[Hashable] = [(title or route.group.place, label)] if label else []
    return [*keys, (route.added, label.rstrip("0123456789 "))] if route.added else keys


def _is_filtered(listing: Listing) -> bool:
    chosen = listing.routes[0].group.role is Role.FILTER if listing.routes else False
    return bool(listing.query.tokens) or chosen


def _is_site_wide(route: Route) -> bool:
    return not route.source.has_items or route.group.role.is_menu


def _is_second_value(route: Route, earlier: list[Route]) -> bool:
    """Whether it would add a second value of a filter that is spelled in the path."""
    ways, origins = route.source.routes, set(route.source.origins())
    is_chosen = bool(ways) and ways[0].group == route.group and not route.added
    return is_chosen and any(other.source in origins for other in earlier)
