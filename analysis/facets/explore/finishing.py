"""Get all of a listing's items in the fewest requests, and repair a reading that falls short.

A listing is not read where the site's counts prove what it holds: as the union of its parts, or as
what remains of a whole after its other parts.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import Final

from linkcrawl.analysis.facets.explore.item_set import ItemSet
from linkcrawl.analysis.facets.explore.ledger import Ledger, Listing, Route
from linkcrawl.analysis.facets.explore.observation import State
from linkcrawl.analysis.facets.explore.opening import Opener
from linkcrawl.analysis.facets.explore.paging import Reading
from linkcrawl.analysis.facets.plan import Plan, together
from linkcrawl.analysis.facets.profile.site import SiteProfile
from linkcrawl.analysis.facets.read.view import Role

MAX_REREADS: Final = 3


class Finisher:
    def __init__(self, profile: SiteProfile, ledger: Ledger, opener: Opener) -> None:
        self._profile = profile
        self._ledger = ledger
        self._opener = opener
        # For each listing, the families of listings that may divide it.
        self._parts: dict[Listing, dict[object, dict[Listing, None]]] = defaultdict(dict)

    def note(self, route: Route, listing: Listing) -> None:
        """Take a listing as a possible part of the one that links to it, and of its parent."""
        parent = route.control.parent and self._profile.query(route.control.parent)
        above = [query for query in listing.trail if query != listing.query]
        wholes = {"children": parent, "trail": above[-1] if above else None}
        families: list[tuple[object, Listing | None]]
        families = [(kind, self._ledger.listings.get(q)) for kind, q in wholes.items() if q]
        if not parent:
            families.append((route.group, route.source))
        for family, whole in families:
            if whole is not None and whole is not listing and listing.same_as is None:
                self._parts[whole].setdefault(family, {})[listing] = None

    def finish(self, listing: Listing) -> Plan[None]:
        listing = listing.same_as or listing
        total = self._size(listing)
        if (reading := self._opener.unfinished.pop(listing, None)) is None:
            return
        if total and (yield from self._from_parts(listing, total)):
            return
        if not total and (yield from self._is_everything(listing, reading)):
            return
        yield from self._opener.paging.read_on(reading)
        count = next((route.control.count for route in listing.routes), None)
        self._opener.conclude(listing, reading, count)
        if listing.observation.state is State.PARTIAL and reading.is_unstable:
            yield from self._reorder(listing)

    def finish_parts(self, whole: Listing) -> Plan[None]:
        """Finish a listing and the listings that divide it. One without parts can wait."""
        if whole not in self._parts:
            return
        yield from self.finish(whole)
        for family in list(self._parts.get(whole, {}).values()):
            parts = [part for part in family if part.has_items and part.same_as is None]
            largest = self._largest_part(whole, parts)
            yield from together(self.finish(part) for part in parts if part is not largest)
            if largest is not None and not self._as_remainder(largest, whole, parts):
                yield from self.finish(largest)

    def _from_parts(self, whole: Listing, total: int) -> Plan[bool]:
        """The parts are read anyway. If their union is as large as the whole, it is the whole."""
        families = [self._smaller(family, total) for family in self._parts.get(whole, {}).values()]
        enough = [parts for parts in families if self._sum(parts) >= total]
        # An exact division with a large part is worth more as a remainder.
        enough.sort(key=lambda parts: (self._sum(parts) == total) * max(map(self._size, parts)))
        for parts in enough[:2]:
            yield from together(self.finish(part) for part in parts)
            union = ItemSet.union(part.items for part in parts)
            if len(union) == total and whole.observation.first <= union:
                self._derive(whole, union, f"the {len(parts)} listings that divide it")
                return True
        return False

    def _is_everything(self, listing: Listing, reading: Reading) -> Plan[bool]:
        """A listing that begins as the whole catalogue does, and is as long, is not read again."""
        first, listings = listing.observation.first, self._ledger.listings.values()
        wholes = [x for x in listings if x.observation.first == first and x is not listing]
        if not wholes:
            return False
        everything = self._ledger.listed()
        whole = next((x for x in wholes if x.items == everything), None)
        if whole is None or whole.seen.state is not State.COMPLETE:
            return False
        size = yield from self._opener.paging.size_by_last_page(reading)
        if size == len(everything) and ItemSet(reading.found) <= everything:
            listing.same_as = whole
        return listing.same_as is not None

    def _smaller(self, family: dict[Listing, None], total: int) -> list[Listing]:
        return [part for part in family if part.same_as is None and 0 < self._size(part) < total]

    def _largest_part(self, whole: Listing, parts: Sequence[Listing]) -> Listing | None:
        """The part that is dearest to read, if the parts' sizes add up to the whole exactly."""
        unread = [part for part in parts if part in self._opener.unfinished]
        exact = whole.seen.state is State.COMPLETE and self._sum(parts) == len(whole.items)
        return (
            max(unread, key=self._size)
            if unread and exact and all(map(self._size, parts))
            else None
        )

    def _as_remainder(self, part: Listing, whole: Listing, parts: Sequence[Listing]) -> bool:
        others = ItemSet.union(other.items for other in parts if other is not part)
        left = whole.items - others
        fits = (
            others <= whole.items
            and len(left) == self._size(part)
            and part.observation.first <= left
        )
        if fits and self._opener.unfinished.pop(part, None) is not None:
            self._derive(part, left, f"what remains of {whole.url} without the other values")
        return fits

    def _size(self, listing: Listing) -> int:
        return self._opener.told(listing) or 0

    def _sum(self, parts: Sequence[Listing]) -> int:
        return sum(map(self._size, parts))

    def _derive(self, listing: Listing, items: ItemSet, how: str) -> None:
        listing.update(items=items, total=len(items), state=State.COMPLETE, reason="")
        listing.derived, listing.read_after = how, self._ledger.pages_read

    def _reorder(self, listing: Listing) -> Plan[None]:
        """Read a listing in other orders, or just again, until every item has been seen."""
        page = yield from self._opener.page_of(listing)
        sorts = (group for group in page.groups if group.role is Role.SORTING)
        urls = [c.url for group in sorts for c in group.controls if c.url and not c.selected]
        urls = [url for url in urls if self._profile.query(url).tokens >= listing.query.tokens]
        tries = [*((url, 0) for url in urls[: MAX_REREADS - 1]), (page.url, 1), (page.url, 2)]
        for url, again in tries[:MAX_REREADS]:
            reading = yield from self._opener.reread(listing, url, again)
            items, total = listing.items | ItemSet(reading.found), listing.observation.total
            listing.update(items=items)
            steady = not reading.repeats and len(reading.found) == len(items)
            if len(items) >= total if total else steady:
                listing.update(state=State.COMPLETE, reason="")
                return
