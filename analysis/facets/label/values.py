"""Join the listings that stand for one value under its attribute and label."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from linkcrawl.analysis.facets.explore.item_set import ItemSet
from linkcrawl.analysis.facets.explore.ledger import Ledger, Listing, Miss, Route
from linkcrawl.analysis.facets.explore.observation import State
from linkcrawl.analysis.facets.explore.probing import BY_SCRIPT
from linkcrawl.analysis.facets.infer.coverage import Coverage, Status, coverage_of
from linkcrawl.analysis.facets.infer.memberships import Inference, Membership
from linkcrawl.analysis.facets.label.labels import Labeller, less_hash
from linkcrawl.analysis.facets.label.names import names_of
from linkcrawl.analysis.facets.label.wording import stem_of, tidy_name
from linkcrawl.analysis.facets.profile.stated import Stated
from linkcrawl.analysis.facets.read import words
from linkcrawl.analysis.facets.read.view import Hint


@dataclass(eq=False)
class Value:
    attribute: str
    label: str  # empty for a filter whose values could not be seen
    memberships: list[Membership] = field(default_factory=list)
    parents: list[Value] = field(default_factory=list)  # "Shirts" may be men's and women's
    miss: Miss | None = None

    @property
    def parent(self) -> Value | None:
        return self.parents[0] if self.parents else None

    @property
    def items(self) -> ItemSet:
        return ItemSet.union(each.items for each in self.memberships)

    @property
    def coverage(self) -> Coverage:
        if self.miss is None:
            return coverage_of(self.memberships)
        count = self.miss.control.count if self.miss.control else None
        return Coverage(count, 0, Status(self.miss.state.value), self.miss.reason)

    @property
    def url(self) -> str:
        return self.miss.source.url if self.miss else self.memberships[0].listing.url


def values_of(ledger: Ledger, inference: Inference, stated: Stated) -> list[Value]:
    """Every value that the site offers, with those that could not be read."""
    values, owners = _merged(ledger, inference)
    _link_parents(values, owners, ledger, inference)
    values = [v for v in values if not (v.items and inference.is_everything(v.items))]
    values = _without_echoes(values)
    known = {value.items for value in values}
    values += [value for value in _sections(ledger) if value.items not in known]
    values += _unworked(ledger, values)
    renamed = {name.casefold(): new for name, new in stated.renamed.items()}
    kept = [value for value in values if not stated.ignores(value.attribute, value.label)]
    for value in kept:
        value.attribute = renamed.get(value.attribute.casefold(), value.attribute)
    return kept


def _merged(ledger: Ledger, inference: Inference) -> tuple[list[Value], dict[Listing, Value]]:
    memberships = list(inference.memberships())
    labeller = Labeller(memberships, inference.counts, len(inference.catalogue))
    labels: dict[Membership, str] = {}
    for membership in memberships:
        label, routes = labeller.labelled(membership)
        if label:
            labels[membership], membership.routes = label, routes
    taken = {label.casefold() for label in labels.values()} | _own_words(ledger)
    names = names_of({each.listing: each.routes for each in labels}, inference.tree, taken)
    merged: dict[tuple[str, str], Value] = {}
    owners: dict[Listing, Value] = {}
    for membership, label in labels.items():
        name = names[membership.listing]
        value = merged.setdefault((name.casefold(), label.casefold()), Value(name, label))
        value.memberships.append(membership)
        owners[membership.listing] = value
    return list(merged.values()), owners


def _own_words(ledger: Ledger) -> set[str]:
    """The site's own name is no attribute's."""
    said = [text for start in ledger.starts for text in (start.heading, start.title)]
    said += [r.control.label for x in ledger.distinct() if x.is_home for r in x.routes]
    parts = (part for text in said for part in re.split(r" [-–|·] ", text.casefold()))
    return {part for part in parts if not words.INDEX.fullmatch(part)}


def _link_parents(
    values: list[Value], owners: dict[Listing, Value], ledger: Ledger, inference: Inference
) -> None:
    for listing, value in owners.items():
        parent = owners.get(inference.tree.parents.get(listing, listing))
        if parent is not None and parent not in (value, *value.parents):
            value.parents.append(parent)
    for value in values:
        homes = {_home(each.routes[0], ledger) for each in value.memberships}
        home = owners.get(only) if len(homes) == 1 and (only := homes.pop()) else None
        if home is not None and home is not value and not value.parents:
            value.parents.append(home)


def _home(route: Route, ledger: Ledger) -> Listing | None:
    """The listing on which alone a filter is offered, as sizes are under "Shoes"."""
    broader = (*route.source.origins(), *ledger.starts)
    is_general = any(route.filter in ledger.offered.get(listing, ()) for listing in broader)
    return route.source if route.filters and not is_general else None


def _without_echoes(values: list[Value]) -> list[Value]:
    """Drop a value that repeats another under a second name, as a menu may repeat a filter."""
    by_label: dict[str, list[Value]] = defaultdict(list)
    for value in values:
        by_label[value.label.casefold()].append(value)
    sizes = Counter(value.attribute for value in values)

    def route(value: Value) -> Route:
        return value.memberships[0].routes[0]

    def is_echo(value: Value) -> bool:
        twins = [v for v in by_label[value.label.casefold()] if v.items == value.items]
        best = max(twins, key=lambda v: (bool(route(v).group.title), sizes[v.attribute]))
        both_filter = all(route(v).filters for v in (value, best))
        return route(best).group != route(value).group and not both_filter and bool(value.items)

    return [value for value in values if not is_echo(value)]


def _sections(ledger: Ledger) -> Iterator[Value]:
    """An index may list each tag's items itself, under a title for the tag."""
    for listing in ledger.distinct():
        routes = [route for route in listing.routes if route.control.hint is Hint.INDEX]
        name = routes[0].control.label if routes else ""
        if name and not ("archiv" in name.lower() or words.CONTENTS.fullmatch(name)):
            for title, items in listing.sections.items():
                section = Membership(listing, routes, items, ItemSet(), None, State.COMPLETE)
                yield Value(tidy_name(name), less_hash(title), [section])


def _unworked(ledger: Ledger, values: list[Value]) -> list[Value]:
    """The controls that could not be worked, unless another control gave the same value."""
    attributes = {stem_of(value.attribute) for value in values}
    labels = {value.label.casefold() for value in values}
    sizes = Counter(miss.group for miss in ledger.misses)
    found: dict[tuple[str, str], Value] = {}
    for miss in ledger.misses:
        name, label = tidy_name(miss.group.title), miss.control.label if miss.control else ""
        works_elsewhere = miss.group in ledger.proven and miss.reason == BY_SCRIPT
        if works_elsewhere or label.casefold() in labels:
            continue
        is_a_filter = (name or sizes[miss.group] > 1) if label else stem_of(name) not in attributes
        if is_a_filter:
            found.setdefault((name, label), Value(name or "Filter", label, miss=miss))
    return list(found.values())
