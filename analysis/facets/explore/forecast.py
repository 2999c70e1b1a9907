"""How many requests a guided crawl will take, by what its first pages have shown."""

from __future__ import annotations

from collections import Counter

from linkcrawl.analysis.facets.explore.ledger import Ledger, Listing
from linkcrawl.analysis.facets.explore.opening import UNREAD


def requests_in_all(ledger: Ledger, *, item_pages: bool) -> int:
    """It rises while listings are being opened, and falls when counts spare reading some."""
    listings = ledger.distinct()
    return sum(map(_pages, listings)) + (_items(ledger, listings) if item_pages else 0)


def _pages(listing: Listing) -> int:
    is_unread = listing.observation.reason == UNREAD and listing.same_as is None
    return listing.likely_pages if is_unread else max(1, listing.observation.pages)


def _items(ledger: Ledger, listings: list[Listing]) -> int:
    """Without a listing of everything, the top categories add up to the catalogue."""
    sizes: Counter[object] = Counter()
    for listing in listings:
        route = listing.routes[0] if listing.routes else None
        is_top = route is not None and not (route.source.has_results or route.control.parent)
        family = route.group if route and is_top and not route.added else listing
        sizes[family] += _size(listing)
    return max(len(ledger.listed() | ledger.unlisted), *sizes.values(), 0)


def _size(listing: Listing) -> int:
    seen = listing.observation
    return seen.size or listing.likely_pages * len(seen.first)
