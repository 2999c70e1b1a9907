"""The category tree: which listings stand under which, and which pages are only indexes."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import Final

from linkcrawl.analysis.facets.explore.item_set import ItemSet
from linkcrawl.analysis.facets.explore.ledger import Ledger, Listing
from linkcrawl.analysis.facets.explore.observation import State
from linkcrawl.analysis.facets.queries import Query, query_of
from linkcrawl.analysis.facets.read.view import Hint

_NEARLY_ALL: Final = 0.9


class Tree:
    """A category stands under another by its URL, breadcrumbs or nested lists, or as its tile.

    A page without results of its own is a category if it leads to a part of the catalogue, as "Men"
    does, and an index if it names a way through all of it, as "Brands" does.
    """

    def __init__(self, ledger: Ledger, catalogue: ItemSet) -> None:
        self._by_query = ledger.listings
        self._catalogue = len(catalogue)
        listings = [x for x in ledger.distinct() if x.loaded and x.routes and x.extends is None]
        self._members = {x for x in listings if not x.is_home and (x.has_results or not x.is_start)}
        self.indexes = {listing for listing in self._members if _is_called_an_index(listing)}
        self.parents: dict[Listing, Listing] = {}
        self.inherited: dict[Listing, ItemSet] = {}  # the items known only from categories below
        for listing in listings:
            parent = next(self._possible_parents(listing), None)
            if parent is not None and listing not in self.line(parent):
                self.parents[listing] = parent
        self.with_children = set(self.parents.values())
        self._inherit()

    def items(self, listing: Listing) -> ItemSet:
        """A listing's own items, and those of the categories under it. Teasers are not its own."""
        if listing not in self.inherited:
            return listing.items
        return self.inherited[listing] | (listing.items if listing.has_results else ItemSet())

    def line(self, listing: Listing) -> list[Listing]:
        """A listing, then its parent, and so on upward."""
        line = [listing]
        while line[-1] in self.parents:
            line.append(self.parents[line[-1]])
        return line

    def downward(self) -> list[Listing]:
        return sorted(self.parents, key=lambda listing: len(self.line(listing)))

    def _inherit(self) -> None:
        below: dict[Listing, ItemSet] = defaultdict(ItemSet)
        for listing in reversed(self.downward()):
            self._take(listing, below.pop(listing, ItemSet()))
            if listing.has_results or listing in self.inherited:
                parent = self.parents[listing]
                if _hands_down(parent, listing):
                    below[parent] |= self.items(listing)
        for listing, items in below.items():
            self._take(listing, items)

    def _take(self, listing: Listing, items: ItemSet) -> None:
        if not items or listing in self.indexes:
            return
        if not listing.has_results and len(items) >= _NEARLY_ALL * self._catalogue:
            self.indexes.add(listing)
        else:
            self.inherited[listing] = items - listing.items if listing.has_results else items

    def _possible_parents(self, listing: Listing) -> Iterator[Listing]:
        for query in self._queries_above(listing):
            parent = self._by_query.get(query)
            if parent is None or parent not in self._members or parent is listing:
                continue
            if not (parent.has_results and _stand_side_by_side(listing, parent)):
                yield parent
        # Only a page that alone leads here: any page may mention a category in passing.
        first = listing.routes[0].source
        if first in self._members and not first.has_results:
            yield first

    def _queries_above(self, listing: Listing) -> Iterator[Query]:
        query = listing.query
        for route in listing.routes:
            if route.control.parent and not _differ_in_kind(query_of(route.control.parent), query):
                yield query_of(route.control.parent)
        # A filter's breadcrumbs end at the category that it happened to be chosen in.
        if not listing.routes[0].filters:
            yield from [
                above for above in listing.trail if self._by_query.get(above) is not listing
            ][-1:]
        for end in range(len(query.segments) - 1, 1, -1) if not query.tokens else ():
            path = "/".join(query.segments[:end])
            yield from (Query(path + ending, query.tokens) for ending in ("", ".html"))


def _hands_down(parent: Listing, child: Listing) -> bool:
    """A parent's whole listing may lack some of a child's items, and is then no ancestor of it."""
    is_whole = parent.has_results and parent.seen.state is State.COMPLETE
    confirmed = parent.query in child.trail or child.query.is_under(parent.query)
    return confirmed or not is_whole or not parent.items & child.items


def _stand_side_by_side(listing: Listing, other: Listing) -> bool:
    """Whether one list links to both at the same level, whatever their URLs suggest."""
    levels = {(r.source, r.group, r.control.parent) for r in listing.routes}
    return (
        not listing.query.tokens
        and other.query not in listing.trail
        and any(
            (route.source, route.group, route.control.parent) in levels
            for route in other.routes
            if route.control.hint is not Hint.EVERYTHING  # "All" heads the list of its parts
        )
    )


def _differ_in_kind(first: Query, second: Query) -> bool:
    """Whether two URLs are in different folders, as an author's and a tag's are in one byline."""
    folders = [query.segments[1:-1][:1] for query in (first, second)]
    return all(folders) and folders[0] != folders[1]


def _is_called_an_index(listing: Listing) -> bool:
    controls = [route.control for route in listing.routes]
    if any(control.count is not None for control in controls):
        return False
    if not listing.has_items and all(len(control.label) == 1 for control in controls):
        return True
    called = any(control.hint is Hint.INDEX for control in controls)
    return called and (not listing.has_results or bool(listing.sections))
