"""Recover what a capped or broken listing does not show, by reading it in parts."""

from __future__ import annotations

from linkcrawl.analysis.facets.exploring.follower import DRIFT, Follower
from linkcrawl.analysis.facets.exploring.offers import Offers
from linkcrawl.analysis.facets.listings.controls import Control
from linkcrawl.analysis.facets.listings.listing import Listing
from linkcrawl.analysis.facets.plan import Plan, together

MAX_FILTERS = 3  # tried on one listing, since each misses the items that have none of its values
MAX_DEPTH = 4
MAX_DEPTH_IF_BROKEN = 2
_AT_CAP = 0.95
_BEYOND_CAP = 1.15  # So much more than its pages hold cannot be changing stock.


class Splitter:
    """A site caps its listings if its longest one proves to have more items than it shows."""

    def __init__(self, follower: Follower, offers: Offers) -> None:
        self._follower = follower
        self._offers = offers
        self._done: set[Listing] = set()
        self.cap: int | None = None

    def mend(self, listings: list[Listing]) -> Plan[None]:
        self._find_cap()
        for listing in sorted(listings, key=lambda listing: len(listing.query.tokens)):
            if listing.sightings and not listing.repeats:
                yield from self._split(listing, 0)

    def is_short(self, listing: Listing) -> bool:
        """Whether the listing may have items that have not been seen in it."""
        if listing.twin is not None or not listing.items:
            return False
        slack = 1 if self._follower.steady or not listing.whole else 1 - DRIFT / 4
        if listing.shown is not None and len(listing.items) >= slack * listing.shown:
            return False
        capped = self.cap is not None and _AT_CAP * self.cap <= listing.size <= self.cap
        return capped or not listing.whole

    def _find_cap(self) -> None:
        # Only listings with filters count: a tag's may come from other code, with no cap.
        refined = [x for x in self._follower.reader.listings.values() if x.parents]
        related = dict.fromkeys([*refined, *(parent for x in refined for parent in x.parents)])
        listings = [listing for listing in related if listing.whole and listing.proven]
        longest = max((listing.size for listing in listings), default=0)
        at_limit = [listing for listing in listings if listing.size >= _AT_CAP * longest]
        beyond = any(max(x.shown or 0, len(x.items)) > _BEYOND_CAP * x.size for x in at_limit)
        exact = [x for x in at_limit if x.size == longest and (x.shown or 0) > x.size]
        self.cap = longest if beyond or (exact and longest % 10 == 0) else None

    def _split(self, listing: Listing, depth: int) -> Plan[None]:
        deepest = MAX_DEPTH if listing.whole else MAX_DEPTH_IF_BROKEN
        if listing in self._done or depth >= deepest or not self.is_short(listing):
            return
        self._done.add(listing)
        follower = self._follower
        own = {s.control.group for x in (listing, *listing.ancestors()) for s in x.sightings}
        groups = []
        for group in (yield from self._offers.groups_of(listing)):
            key = group[0].group
            parts = [c for c in group if c.number != 0 and follower.refines(listing, c)]
            if parts and key in follower.proven and not (key in own and key.parameters):
                groups.append(parts)
        for parts in sorted(groups, key=lambda parts: self._cost(listing, parts))[:MAX_FILTERS]:
            before = len(listing.items)
            wanted = [part for part in parts if not self._is_known(listing, part)]
            yield from together(follower.follow(listing, part, lift=False) for part in wanted)
            for part in wanted:
                yield from self._split(follower.reader.listings[part.query], depth + 1)
            stalled = listing.whole and listing.shown is None and len(listing.items) == before
            if stalled or not self.is_short(listing):
                return

    def _is_known(self, listing: Listing, part: Control) -> bool:
        return part.number is not None and self._seen(listing, part) >= part.number

    def _seen(self, listing: Listing, part: Control) -> int:
        others = self._follower.coverage.listings(part)
        return max((len(listing.items & other.items) for other in others), default=0)

    def _cost(self, listing: Listing, parts: list[Control]) -> tuple[float, float]:
        """First the share of items that a filter leaves out, then the items to be read."""
        counted = listing.shown is not None and all(part.number is not None for part in parts)
        total = (listing.shown if counted else len(listing.items)) or 1
        sizes = [(part.number or 0) if counted else self._seen(listing, part) for part in parts]
        page = max(1, len(listing.first))
        reading = sum(size + page + (size if size > listing.size else 0) for size in sizes)
        undivided = max(sizes) >= total
        return round(max(0.0, 1 - sum(sizes) / total), 1) + undivided, reading
