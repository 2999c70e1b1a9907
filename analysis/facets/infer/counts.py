"""Which numbers beside controls are counts of items."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

from linkcrawl.analysis.facets.explore.ledger import GroupKey, Listing, Route
from linkcrawl.analysis.facets.explore.observation import DRIFT


class Counts:
    """A group's numbers are counts if they equal the sizes of its listings, as years would not."""

    def __init__(self, listings: Iterable[Listing]) -> None:
        self._near: dict[GroupKey, list[bool]] = defaultdict(list)
        self._exact: dict[tuple[Listing, GroupKey], list[bool]] = defaultdict(list)
        for listing in listings:
            size = listing.seen.size or len(listing.items)
            for route in listing.routes if size else ():
                if (count := route.control.count) is not None:
                    self._near[route.group].append(abs(count - size) <= DRIFT * size)
                    self._exact[route.source, route.group].append(count == size)

    def are_counts(self, group: GroupKey) -> bool:
        """False only where listings were read, and none was as large as its number."""
        return any(self._near.get(group, [True]))

    def promised(self, route: Route) -> int | None:
        """The count beside a control, unless its neighbours' counts have proved wrong.

        Some sites count the whole shop beside every filter, whatever listing it stands on.
        """
        exact = self._exact.get((route.source, route.group), [])
        return route.control.count if 2 * sum(exact) >= len(exact) else None
