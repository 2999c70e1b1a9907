"""Decide which of the listings that were read stand for a value, and which items they prove."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from typing import Final

from linkcrawl.analysis.facets.explore.item_set import ItemSet
from linkcrawl.analysis.facets.explore.ledger import FLAT, GroupKey, Ledger, Listing, Route
from linkcrawl.analysis.facets.explore.observation import DRIFT, Relation, State, compare
from linkcrawl.analysis.facets.infer.counts import Counts
from linkcrawl.analysis.facets.infer.tree import Tree
from linkcrawl.analysis.facets.read.view import Fetch, Hint, Role

_FEW_ITEMS: Final = 3  # So few may well share all their tags.
_MOST_OFFERS: Final = 3  # in one menu: reduced, new and popular


class Proof(float, Enum):
    """How far each kind of proof is trusted. These are ranks of evidence, not probabilities."""

    COUNTED = 0.99  # the site's own count equals what was found
    NARROWS = 0.97  # the control narrows the listing that it stands on
    LISTED = 0.9  # the link leads to a part of the catalogue
    INHERITED = 0.85  # from a category below
    UNPROVEN = 0.7  # the items do not stand where the site's results do


@dataclass(eq=False)
class Membership:
    """One listing as evidence of a value. One that could not be read has no items."""

    listing: Listing
    routes: list[Route]  # those that may label it
    items: ItemSet
    inherited: ItemSet
    expected: int | None
    state: State
    reason: str = ""

    @property
    def proof(self) -> Proof:
        if self.expected == len(self.items - self.inherited):
            return Proof.COUNTED
        if any(route.refines for route in self.routes):
            return Proof.NARROWS
        return Proof.LISTED if self.listing.has_results else Proof.UNPROVEN


class Inference:
    """A listing is a value's if its control narrows somewhere, or its siblings lead to parts."""

    def __init__(self, ledger: Ledger) -> None:
        self.catalogue = ledger.listed()
        self.tree = Tree(ledger, self.catalogue)
        self._listings = [x for x in ledger.distinct() if x.routes and x.extends is None]
        self.counts = Counts(self._listings)
        self._slack = 0.0 if ledger.steady else DRIFT
        self._parts: dict[tuple[GroupKey | None, object], set[Listing]] = defaultdict(set)
        self._orders = _orders(self._listings)
        for listing in filter(self._may_be_a_value, self._listings):
            for route in listing.routes:
                if self._narrows(listing, route):
                    for key in (
                        (route.group, None),
                        (route.group, route.family[:2]),
                        (None, route.family),
                    ):
                        self._parts[key].add(listing)

    def memberships(self) -> Iterator[Membership]:
        for listing in self._listings:
            if self._may_be_a_value(listing):
                if routes := [route for route in listing.routes if self._fits(listing, route)]:
                    yield self._checked(listing, routes)
            elif routes := [route for route in listing.routes if self._is_missed(listing, route)]:
                yield self._unread(listing, routes)

    def is_everything(self, items: ItemSet) -> bool:
        """A value that holds for every item cannot be told from a sort option."""
        return len(items) >= (1 - self._slack / 2) * len(self.catalogue)

    @cached_property
    def _has_flat_categories(self) -> bool:
        routes = (route for listing in self._parts[None, FLAT] for route in listing.routes)
        return any(route.family == FLAT and not _is_aside(route) for route in routes)

    @cached_property
    def _has_a_whole_menu(self) -> bool:
        """Whether one list's links lead to nearly all of the catalogue between them."""
        menus = (parts for (group, kind), parts in self._parts.items() if group and kind == FLAT)
        covered = (ItemSet.union(map(self.tree.items, parts)) for parts in menus)
        return any(len(items) >= (1 - DRIFT) * len(self.catalogue) for items in covered)

    def _is_an_offer(self, listing: Listing, route: Route) -> bool:
        """Lists such as "New in" stand in footers, under teasers, or in a short menu apart."""
        if _is_aside(route):
            return self._has_flat_categories
        if listing in self.tree.parents or listing in self.tree.with_children:
            return False
        return self._has_a_whole_menu and all(map(self._is_in_a_side_menu, listing.routes))

    def _is_in_a_side_menu(self, route: Route) -> bool:
        parts = self._parts.get((route.group, None), set())
        if len(parts) > _MOST_OFFERS or route.control.count is not None:
            return False
        covered = ItemSet.union(map(self.tree.items, parts))
        return len(covered) < (1 - DRIFT) * len(self.catalogue)

    def _may_be_a_value(self, listing: Listing) -> bool:
        is_an_order = any((r.source, r.group) in self._orders for r in listing.routes[:1])
        return bool(self.tree.items(listing)) and not (
            listing in self.tree.indexes or listing.is_home or is_an_order
        )

    def _narrows(self, listing: Listing, route: Route) -> bool:
        source = route.source
        if listing.same_as is source or (route.control.hint is Hint.EVERYTHING and route.added):
            return False
        if route.refines and source.has_results and listing.has_results:
            sure = route.control.count is not None
            relation = compare(listing.seen, source.seen, 0.0 if sure else self._slack)
            if relation is Relation.UNKNOWN:
                return listing.seen.first != source.seen.first
            if relation in (Relation.SAME, Relation.NARROWER):
                return relation is Relation.NARROWER
        # An archive or a timeline may lack a stray item or two, and still be no category.
        size = max(len(self.tree.items(listing)), listing.seen.total or 0)
        return size < (1 - DRIFT / 2) * len(self.catalogue) or route.control.count is not None

    def _fits(self, listing: Listing, route: Route) -> bool:
        if route.source.url == "" and route.group.role is Role.FILTER:
            return True  # The user's profile adds it.
        if route.filters and route.source.has_results:
            return bool(self._parts[route.group, None])
        if not (listing.has_results or listing in self.tree.inherited):
            return route.control.count == len(listing.items)
        if route.family == FLAT and self._is_an_offer(listing, route):
            return False
        has_kin = any(each is not listing for each in self._parts[route.group, route.family[:2]])
        if has_kin or listing not in self._parts[route.group, None]:
            return has_kin
        has_form = route.family != FLAT and not route.added
        elsewhere = has_form and len(self._parts[None, route.family]) > 1
        has_children = listing in self.tree.inherited or listing in self.tree.with_children
        parent = self.tree.parents.get(listing)
        is_a_child = parent is not None and self._may_be_a_value(parent)
        return elsewhere or has_children or is_a_child or route.control.count is not None

    def _is_missed(self, listing: Listing, route: Route) -> bool:
        """Whether a control that gave no items should have given some."""
        control, seen = route.control, listing.seen
        if control.hint is not Hint.NONE or listing in self.tree.indexes or listing.is_item:
            return False
        siblings = self._parts[route.group, route.family[:2]]
        if seen.state is State.COMPLETE or listing.fetch is Fetch.GONE:
            is_broken = route.filters and route.group.role is Role.FILTER and not listing.is_listing
            return bool(siblings and (self.counts.promised(route) or is_broken))
        if route.group.role is Role.FILTER and (route.source.has_results or control.count):
            return True
        return bool(siblings) and (route.family != FLAT or seen.state is State.FAILED)

    def _checked(self, listing: Listing, routes: list[Route]) -> Membership:
        """Without a total of its own, a listing is checked against the count beside its link."""
        seen, inherited = listing.seen, self.tree.inherited.get(listing, ItemSet())
        items = self.tree.items(listing)
        promised = next(filter(None, map(self.counts.promised, routes)), None)
        expected = seen.total if seen.total is not None and listing.has_results else promised
        found = Membership(listing, routes, items, inherited, expected, seen.state, seen.reason)
        # The listing's own total outranks a count that may be stale, unless the site ignored it.
        is_ignored = all(route.filters and items == route.source.items for route in routes)
        if promised is None or seen.state is not State.COMPLETE:
            return found
        if seen.total is not None and not is_ignored:
            return found
        own, allowed = len(items - inherited), self._slack * promised
        if len(items) < promised - allowed:
            found.state = State.PARTIAL
            found.reason = f"the site counts {promised:,} items, but lists {len(items):,}"
        elif own > promised + allowed and listing not in self.tree.with_children:
            found.items, found.expected, found.state = ItemSet(), promised, State.FAILED
            found.reason = f"it shows {own:,} items where the site counts {promised:,}"
        return found

    def _unread(self, listing: Listing, routes: list[Route]) -> Membership:
        seen = listing.seen
        expected = seen.total or next(filter(None, map(self.counts.promised, routes)), None)
        state = State.BARRED if seen.state is State.BARRED else State.FAILED
        reason = seen.reason or "its page shows no items"
        return Membership(listing, routes, ItemSet(), ItemSet(), expected, state, reason)


def _is_aside(route: Route) -> bool:
    return route.group.role is Role.FOOTER or route.control.hint is Hint.EVERYTHING


def _orders(listings: list[Listing]) -> set[tuple[Listing, GroupKey]]:
    """The groups that only show their source again, as sort orders spelled in the path do."""
    same: dict[tuple[Listing, GroupKey], list[bool]] = defaultdict(list)
    for listing in listings:
        for route in listing.routes if listing.has_results else ():
            shared, either = listing.items & route.source.items, listing.items | route.source.items
            is_same = len(shared) > max(_FEW_ITEMS, (1 - DRIFT / 2) * len(either))
            same[route.source, route.group].append(is_same and listing.title == route.source.title)
    return {key for key, each in same.items() if len(each) > 1 and all(each)}
