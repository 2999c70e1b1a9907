"""The category tree: which listings stand under which, and which pages are only indexes."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping

from linkcrawl.analysis.facets import words
from linkcrawl.analysis.facets.listings.listing import Listing
from linkcrawl.analysis.facets.queries import Query
from linkcrawl.analysis.facets.results.naming import tidy_name

_NEARLY_ALL = 0.9


class Tree:
    """A category stands under another by its URL, breadcrumbs or nested lists, or as its tile.

    A page without items of its own is a category if it leads to a part of the catalogue, as "Men"
    does, and an index if it names a way through all of it, as "Brands" does.
    """

    def __init__(
        self,
        listings: list[Listing],
        starts: list[Listing],
        by_query: Mapping[Query, Listing],
        catalogue: int,
    ) -> None:
        self._catalogue = catalogue
        self._by_query = by_query
        self._known = {x for x in listings if len(x.query.segments) > 1 or x.query.tokens}
        self.parents: dict[Listing, Listing] = {}
        self._known -= {start for start in starts if not start.proven}
        self.indexes = {listing for listing in self._known if _is_called_an_index(listing)}
        self.categories: set[Listing] = set()  # those with no items of their own
        for listing in listings:
            parent = self._parent(listing)
            if parent is not None and listing not in self._line(parent):
                self.parents[listing] = parent

    def downward(self) -> list[Listing]:
        return sorted(self.parents, key=lambda listing: len(self._line(listing)))

    def inherit(self) -> None:
        """Give each category the items of those under it."""
        below: dict[Listing, set[int]] = defaultdict(set)
        for listing in reversed(self.downward()):
            self._take(listing, below.pop(listing, set()))
            parent = self.parents[listing]
            # A parent that lists some of a child's items and not others is no ancestor.
            nested = listing.query.is_under(parent.query) or not (parent.proven and parent.whole)
            if nested or parent.items.isdisjoint(listing.items):
                below[parent] |= listing.items
        for listing, items in below.items():
            self._take(listing, items)

    def index_name(self, page: Listing) -> str:
        """The name that an index gives the listings on it: the text of the link to the index."""
        for index in self._line(page):
            labels = [sighting.control.label for sighting in index.sightings]
            for label in sorted(labels, key=lambda label: not words.INDEX.fullmatch(label)):
                name = tidy_name(label)
                vague = words.NO_NAME.fullmatch(name) or words.EVERYTHING.fullmatch(label)
                fitting = words.INDEX.fullmatch(name) or not vague
                if index in self.indexes and len(name) > 1 and fitting:
                    return "" if words.CONTENTS.fullmatch(name) else name
            if index not in self.indexes:
                break
        return ""

    def _take(self, listing: Listing, items: set[int]) -> None:
        if not items or listing in self.indexes:
            return
        if not listing.proven:
            if len(items) >= _NEARLY_ALL * self._catalogue:
                self.indexes.add(listing)
                return
            self.categories.add(listing)
            listing.items = set()  # teasers
        listing.inherited = items - listing.items
        listing.items |= items

    def _line(self, listing: Listing) -> list[Listing]:
        line = [listing]
        while line[-1] in self.parents:
            line.append(self.parents[line[-1]])
        return line

    def _parent(self, listing: Listing) -> Listing | None:
        query = listing.query
        above = (s.control.parent for s in listing.sightings if s.control.parent)
        candidates = [self._by_query.get(q) for q in above if not _differ_in_kind(q, query)]
        # A filter's breadcrumbs end at the category that it happened to be chosen in.
        if listing.above and not (query.tokens and query.is_under(listing.above)):
            candidates.append(self._by_query.get(listing.above))
        if not query.tokens:
            paths = [
                "/".join(query.segments[:end]) for end in range(len(query.segments) - 1, 1, -1)
            ]
            for path in paths:
                candidates += [
                    self._by_query.get(Query(path + end, query.tokens)) for end in ("", ".html")
                ]
        # Only a page that alone leads here: any page may mention a category in passing.
        sources = {sighting.source for sighting in listing.sightings if sighting.source.sightings}
        first = listing.sightings[0].source
        if first in sources and not first.proven:
            candidates.append(first)
        known = (c for c in candidates if c is not None and c in self._known and c is not listing)
        return next((c for c in known if not (c.proven and listing.is_beside(c))), None)


def _differ_in_kind(first: Query, second: Query) -> bool:
    """Whether the URLs name two attributes, as an author's and a tag's do in one byline."""
    kinds = [{s for s in q.segments[1:-1] if words.INDEX.fullmatch(s)} for q in (first, second)]
    return all(kinds) and kinds[0].isdisjoint(kinds[1])


def _is_called_an_index(listing: Listing) -> bool:
    controls = [sighting.control for sighting in listing.sightings]
    if any(control.number is not None for control in controls):
        return False
    if not listing.proven and all(len(control.label) == 1 for control in controls):
        return not listing.items
    called = any(words.INDEX.fullmatch(control.label) for control in controls)
    return called and (not listing.proven or bool(listing.sections))
