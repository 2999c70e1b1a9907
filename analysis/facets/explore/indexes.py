"""How far to search pages without items, such as a list of brands, for the listings behind them."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import takewhile
from typing import Final

from linkcrawl.analysis.facets.explore.ledger import Ledger, Listing, Route
from linkcrawl.analysis.facets.explore.probing import Prober
from linkcrawl.analysis.facets.read.view import Hint, How

MAX_DEPTH: Final = 8
MAX_INDEX_DEPTH: Final = 3  # pages without items in a row, such as Home, Brands, B
SMALL_MENU: Final = 20
# Indexes are searched until this many pages, and this share of all, have led nowhere.
_BARREN_PAGES: Final = 40
_BARREN_SHARE: Final = 0.2
_LEADS_ON: Final = (Hint.INDEX, Hint.MORE, Hint.EVERYTHING, Hint.SEARCH)


class Indexes:
    def __init__(self, ledger: Ledger, prober: Prober) -> None:
        self._ledger = ledger
        self._prober = prober
        self._postponed: list[list[Route]] = []
        self._untried: dict[Listing, list[Route]] = {}  # the links beside that to a page
        self._fruitful: set[Listing] = set()
        self._choosy = True

    def may_offer(self, listing: Listing) -> bool:
        """Whether a page's own controls could lead to anything new."""
        route = listing.routes[0]
        if listing.extends is not None:
            return True
        if listing.same_as or (route.filters and listing.items == route.source.items):
            # A site may show its filters only on request, on a page with the same items.
            self.postpone([route.hinted(Hint.MORE)])
            return False
        if listing.has_items:
            return True
        is_empty_result = route.filters and not route.group.role.is_menu
        barren = takewhile(lambda origin: not origin.has_items, listing.origins())
        is_index = not is_empty_result or route.control.hint in _LEADS_ON
        return is_index and sum(1 for _ in barren) < MAX_INDEX_DEPTH

    def is_worth_trying(self, page: Listing, routes: list[Route]) -> bool:
        first = routes[0]
        if first.source.has_items or first.source.is_start:
            return True
        if first.group in self._ledger.proven or first.control.count is not None:
            return True
        if self._prober.barren > _BARREN_PAGES + _BARREN_SHARE * self._ledger.pages_read:
            return False
        below = (
            not first.added and first.query.is_under(page.query) and len(page.query.segments) > 1
        )
        if len(routes) == 1 and not (below or first.control.hint in _LEADS_ON):
            return False
        if self._choosy and not (below or self._looks_like_an_index(page, routes)):
            self.postpone(routes)
            return False
        return True

    def postpone(self, routes: list[Route]) -> None:
        if routes and self._choosy:
            self._postponed.append(routes)

    def take_postponed(self) -> list[list[Route]]:
        postponed, self._postponed, self._choosy = self._postponed, [], False
        return postponed

    def note_untried(self, opened: list[Listing], untried: list[Route]) -> None:
        if untried:
            self._untried.update({page: untried for page in opened if not page.has_items})

    def is_fruitful(self, page: Listing) -> bool:
        return (page.extends or page) in self._fruitful

    def rewarded(self, routes: list[Route]) -> Iterator[list[Route]]:
        """If an index has led to listings, the links to the indexes beside it and its own."""
        source = routes[0].source
        if source.has_items or routes[0].group not in self._ledger.proven:
            return
        for page in takewhile(lambda each: not each.has_items, (source, *source.origins())):
            self._fruitful.add(page)
            if untried := self._untried.pop(page, None):
                self._ledger.proven.add(untried[0].group)
                yield untried

    def _looks_like_an_index(self, page: Listing, routes: list[Route]) -> bool:
        """Lists on the pages of a site's menus are mostly of help pages and tools."""
        first, way = routes[0], page.routes[0] if page.routes else None
        if way is None or first.control.hint is Hint.INDEX:
            return True
        if first.group.role.is_menu or first.control.how is not How.LINK:
            return not first.group.role.is_menu and way.control.hint is Hint.INDEX
        called = any(route.control.hint in _LEADS_ON for route in page.routes)
        apart = first.family != way.family
        return not way.group.role.is_menu or called or apart or first.control.pictured
