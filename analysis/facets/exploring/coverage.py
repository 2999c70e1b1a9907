"""Which items each filter has been tried on, so that no combination is read without need."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Hashable

from linkcrawl.analysis.facets.listings.controls import Control, GroupKey
from linkcrawl.analysis.facets.listings.listing import Listing

MAX_FAILURES = 5  # in a row, before a filter's links are given up
MAX_REDUNDANT = 4  # listings in a row that told nothing new about a filter
# Where stock changes or pages are missing, a few items of a covered listing look new.
_SLACK_SHARE = 0.1
_SLACK_ITEMS = 2


class Coverage:
    def __init__(self) -> None:
        self._followed: dict[Hashable, list[tuple[Listing, Listing]]] = defaultdict(list)
        self._by_path: dict[tuple[Hashable, str], list[Listing]] = defaultdict(list)
        self._failures: Counter[Hashable] = Counter()
        self._redundant: Counter[Hashable] = Counter()
        self._uncovered: dict[tuple[Listing, frozenset[Listing]], int] = {}
        self.offered: dict[Listing, set[GroupKey]] = defaultdict(set)

    def record(self, source: Listing, control: Control, listing: Listing) -> None:
        if not listing.found:
            self._failures[control.key] += 1
            return
        self._failures[control.key] = 0
        earlier = [old for _, old in self._followed[control.key]]
        if listing.items and earlier:
            known = any(listing.items <= old.items for old in earlier)
            self._redundant[control.key] = self._redundant[control.key] + 1 if known else 0
        self.note(source, control, listing)

    def note(self, source: Listing, control: Control, listing: Listing) -> None:
        """Count a link as followed from `source`."""
        for key in _keys(source, control):
            self._followed[key].append((source, listing))
            self._by_path[key, listing.query.path].append(listing)

    def listings(self, control: Control) -> list[Listing]:
        return [listing for _, listing in self._followed.get(control.key, ())]

    def implied(self, source: Listing, control: Control) -> bool:
        """Whether the filter was read with only some of this link's parameters."""
        return bool(control.added) and any(
            control.query.tokens >= listing.query.tokens
            for key in _keys(source, control)
            for listing in self._by_path.get((key, control.query.path), ())
        )

    def covers(self, source: Listing, control: Control, *, steady: bool) -> bool:
        """Whether following the link from here could tell nothing new."""
        if self._failures[control.key] >= MAX_FAILURES or self.implied(source, control):
            return True
        followed = [pair for key in _keys(source, control) for pair in self._followed.get(key, ())]
        if not followed or not source.items:
            return False
        sources = frozenset(earlier for earlier, _ in followed)
        below_one = not sources.isdisjoint(source.ancestors())
        if not control.added:
            # A second value of a filter in the path, which may widen the listing.
            if below_one and any(s.control.group == control.group for s in source.sightings):
                return True
            if self._redundant[control.key] >= MAX_REDUNDANT:
                return True
            overlaps = any(not source.items.isdisjoint(listing.items) for _, listing in followed)
            # The same label over other items is another category: Men's and Women's "Shirts".
            if not overlaps and (control.number or not _is_filtered(source)):
                return False
            if overlaps and any(not earlier.items for earlier, _ in followed):
                return True
        if below_one and source.query.tokens:
            return True
        if (source, sources) not in self._uncovered:
            left = source.items
            for earlier in sources:
                left = left - earlier.items
            self._uncovered = {(source, sources): len(left)}
        size = len(source.items)
        slack = 0 if steady else min(max(_SLACK_ITEMS, _SLACK_SHARE * size), size - 1)
        return self._uncovered[source, sources] <= slack


def _keys(source: Listing, control: Control) -> list[Hashable]:
    """A filter by its group and label, and by either its wording or its URL, should one vary."""
    change = control.added or frozenset(control.query.segments) - set(source.query.segments)
    title, label = control.group.title, control.label.casefold()
    keys: list[Hashable] = [control.key, (change, re.sub(r"[\d\s]+", "", label))]
    return [*keys, (title, label)] if title and control.added else keys


def _is_filtered(listing: Listing) -> bool:
    return bool(listing.query.tokens) or any(parent.sightings for parent in listing.parents)
