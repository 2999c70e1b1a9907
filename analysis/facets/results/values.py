"""Decide which of the listings that were read stand for a value, and of which attribute."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial

from linkcrawl.analysis.facets import words
from linkcrawl.analysis.facets.exploring.follower import DRIFT, is_larger, is_narrower
from linkcrawl.analysis.facets.guided import Exploration
from linkcrawl.analysis.facets.listings.controls import GroupKey
from linkcrawl.analysis.facets.listings.listing import Listing, Sighting
from linkcrawl.analysis.facets.results.naming import (
    Labels,
    Name,
    fallback_name,
    less_hash,
    name_of,
    tidy_name,
)
from linkcrawl.analysis.facets.results.relabelling import (
    by_headings,
    is_headed,
    shortened,
    spelled_out,
)
from linkcrawl.analysis.facets.results.tree import Tree

# How far each kind of proof is trusted. These are ranks of evidence, not fitted probabilities.
COUNTED = 0.99  # the site's own count equals what was found
NARROWS = 0.97  # the link narrows the listing that it stands on
LISTED = 0.9  # the link leads to a part of the catalogue
INHERITED = 0.85  # from a category below
UNPROVEN = 0.7  # the items do not stand where the site's results do


@dataclass(eq=False)
class Value:
    attribute: str
    label: str
    listings: list[tuple[Listing, Sighting]] = field(default_factory=list)
    items: set[int] = field(default_factory=set)
    parent: Value | None = None


def values_of(exploration: Exploration) -> list[Value]:
    """A label is a value if it narrows the results somewhere, or leads to a part of the site."""
    return _Judge(exploration).values()


class _Judge:
    def __init__(self, exploration: Exploration) -> None:
        self._exploration = exploration
        self._steady = exploration.follower.steady
        listings = dict.fromkeys(exploration.reader.listings.values())
        self._catalogue: set[int] = exploration.listed_items()
        self._listings = [
            listing
            for listing in listings
            if listing.found and listing.sightings and listing not in exploration.offers.extends
        ]
        for listing in self._listings:
            listing.sightings = [spelled_out(listing, sighting) for sighting in listing.sightings]
        self._labels = Labels(self._listings, len(self._catalogue))
        self._tree = Tree(
            self._listings, exploration.starts, exploration.reader.listings, len(self._catalogue)
        )

    def values(self) -> list[Value]:
        self._tree.inherit()
        chosen = self._choose()
        names = self._names(chosen)
        merged: dict[tuple[str, str], Value] = {}
        owner: dict[Listing, Value] = {}
        for listing, sighting in chosen.items():
            label = self._labels.of(sighting.control)
            key = (names[listing].casefold(), label.casefold())
            value = owner[listing] = merged.setdefault(key, Value(names[listing], label))
            value.listings.append((listing, sighting))
            value.items = value.items | _items(listing) if value.items else _items(listing)
        for listing, value in owner.items():
            parent = owner.get(self._tree.parents.get(listing, listing))
            value.parent = value.parent or (parent if parent is not value else None)
        for value in merged.values():
            value.parent = value.parent or self._home_of(value, owner)
        real = [value for value in merged.values() if not self._is_everything(value.items)]
        known = {frozenset(value.items) for value in real}
        sections = _sections(dict.fromkeys(self._exploration.reader.listings.values()))
        return _without_echoes(real) + [v for v in sections if frozenset(v.items) not in known]

    def _home_of(self, value: Value, owner: dict[Listing, Value]) -> Value | None:
        """The value on whose listing alone a filter is offered, as sizes are under "Shoes"."""
        offered = self._exploration.follower.coverage.offered
        homes: set[Value | None] = set()
        for _, (control, source) in value.listings:
            broader = (*source.ancestors(), *self._exploration.starts)
            if not control.added or any(control.group in offered.get(x, ()) for x in broader):
                return None
            homes.add(owner.get(source))
        return homes.pop() if len(homes) == 1 and value not in homes else None

    def _choose(self) -> dict[Listing, Sighting]:
        """Each listing that stands for a value, with the link that labels it best."""
        usable = {
            listing: self._labelling(listing)
            for listing in self._listings
            if _items(listing) and listing not in self._tree.indexes
        }
        narrowing: dict[GroupKey, set[Listing]] = defaultdict(set)
        families: Counter[tuple[str, ...]] = Counter()
        for listing, sightings in usable.items():
            for sighting in sightings:
                if self._narrows(listing, sighting):
                    narrowing[sighting.control.group].add(listing)
            families.update({s.control.family for s in sightings if listing.proven})
        parts = set().union(*narrowing.values())
        chosen = {}
        for listing, sightings in usable.items():
            fitting = []
            for sighting in sightings:
                control = sighting.control
                peers = narrowing[control.group]
                if control.added and sighting.source.proven:
                    fits = bool(peers)
                elif (listing.twin or listing).proven or listing in self._tree.categories:
                    family = control.family
                    kin = families[family] > 1 and (len(family) > 1 or family != ("/",))
                    company = len(peers - {listing}) > 0 or (kin and listing in peers)
                    vouched = control.number is not None or self._tree.parents.get(listing) in parts
                    fits = company or (listing in peers and vouched)
                else:
                    fits = _is_unproven_value(listing, sighting, peers)
                fitting += [sighting] if fits else []
            if fitting:
                best = chosen[listing] = max(fitting, key=partial(_label_rank, listing))
                # A banner that says "Shop now" has as little to say about the attribute's name.
                stem = best.control.label.casefold()[:4]
                listing.sightings = [s for s in fitting if stem in s.control.label.casefold()]
        return chosen

    def _labelling(self, listing: Listing) -> list[Sighting]:
        plain = [shortened(listing, s) for s in listing.sightings if self._can_label(listing, s)]
        return plain or by_headings(listing)

    def _can_label(self, listing: Listing, sighting: Sighting) -> bool:
        control = sighting.control
        label = control.label
        if _is_home(listing):
            return False
        if not re.search(r"\w", label):  # A site may show "-" for no value, and count it.
            return bool(label) and (control.number is not None or label in "-–—+★☆" or "★" in label)
        if control.more and words.MORE.fullmatch(label):
            return False
        spelled = control.query.spells(label)
        general = words.EVERYTHING.fullmatch(label) and not (control.number and len(label) > 4)
        if words.ALSO_A_VALUE.fullmatch(label) and listing not in self._exploration.starts:
            named = control.query.segments[-1].casefold().startswith(label.casefold())
            return named or spelled or not general
        return not general or (spelled and bool(control.added) and self._narrows(listing, sighting))

    def _narrows(self, listing: Listing, sighting: Sighting) -> bool:
        control, source = sighting
        items = _items(listing)
        teased = is_larger(listing, source) or items.isdisjoint(source.items)
        if teased or not (source.proven and control.query.is_under(source.query)):
            if listing.repeats and source.items == items:
                return False
            # An archive or a timeline may lack a stray item or two, and still be no category.
            size = max(len(items), listing.total or 0)
            return size < (1 - DRIFT / 2) * len(self._catalogue) or control.number is not None
        return is_narrower(listing, source, control.number, 0 if self._steady else DRIFT)

    def _is_everything(self, items: set[int]) -> bool:
        return len(items) >= (1 if self._steady else 1 - DRIFT / 2) * len(self._catalogue)

    def _names(self, chosen: dict[Listing, Sighting]) -> dict[Listing, str]:
        labels = {sighting.control.label.casefold() for sighting in chosen.values()}
        for start in self._exploration.starts:  # The site's own name is no attribute's either.
            parts = re.split(r"\n| [-–|·] ", start.heading.casefold())
            labels.update(part for part in parts if not words.INDEX.fullmatch(part))
        for home in (listing for listing in self._listings if _is_home(listing)):
            labels.update(sighting.control.label.casefold() for sighting in home.sightings)
        best: dict[Listing, Name] = {}
        families: dict[tuple[str, ...], Counter[Name]] = defaultdict(Counter)
        for listing, sighting in chosen.items():
            best[listing] = max(
                (name_of(s, self._tree.index_name(s.source), labels) for s in listing.sightings),
                key=lambda name: name.rank,
            )
            if best[listing].text:
                families[sighting.control.family][best[listing]] += 1
        names = {}
        for listing, sighting in chosen.items():
            family = sighting.control.family
            kin = families[family] if family != ("/",) else Counter()
            top = max((name.rank for name in kin), default=0)
            rivals = {name.text for name in kin if name.rank == top}
            shared = len(rivals) == 1 and best[listing].rank < min(top, 2)
            names[listing] = rivals.pop() if shared else _usual(best[listing], kin, family)
        for listing in self._tree.downward():
            parent = self._tree.parents[listing]
            if listing in names and parent in names and not listing.sightings[0].control.added:
                own = names[listing]
                if not own or (names[parent] and re.search("[ck]at[eé]gor", own, re.IGNORECASE)):
                    names[listing] = names[parent]
        return {x: name or fallback_name(chosen[x].control) for x, name in names.items()}


def _sections(listings: Iterable[Listing]) -> list[Value]:
    """An index may list each tag's items itself, under a heading for the tag."""
    values = []
    for listing in listings:
        name = listing.sightings[0].control.label if listing.sightings else ""
        by_date = "archiv" in name.lower()
        if words.INDEX.fullmatch(name) and not (by_date or words.CONTENTS.fullmatch(name)):
            for heading, items in listing.sections.items():
                label = less_hash(re.sub(rf"\s*\(\d+\)$|\s+{len(items)}$", "", heading))
                proof = [(listing, listing.sightings[0])]
                values.append(Value(tidy_name(name), label, proof, set(items)))
    return values


def confidence_of(listing: Listing, sighting: Sighting) -> float:
    real = listing.twin or listing
    if real.shown == len(real.items):
        return COUNTED
    if sighting.source in real.parents or listing.twin:
        return NARROWS
    return LISTED if real.proven else UNPROVEN


def _is_home(listing: Listing) -> bool:
    return len(listing.query.segments) == 1 and not listing.query.tokens


def _items(listing: Listing) -> set[int]:
    return (listing.twin or listing).items


def _usual(name: Name, kin: Counter[Name], family: tuple[str, ...]) -> str:
    """A stray link gives way to the name that its URL spells, and that its siblings have."""
    for other, count in kin.most_common(1):
        if count > 2 and kin[name] <= 1 and other.text.casefold() in map(str.casefold, family):
            return other.text
    return name.text


def _is_unproven_value(listing: Listing, sighting: Sighting, peers: set[Listing]) -> bool:
    """Items outside the results' usual place may be teasers, as on an "About us" page."""
    if sighting.control.number == listing.size:
        return True
    alike = [peer for peer in peers if peer.region == listing.region and peer is not listing]
    return any(peer.items != listing.items and peer.size != listing.size for peer in alike)


def _label_rank(listing: Listing, sighting: Sighting) -> tuple[bool, ...]:
    control = sighting.control
    anchor = control.link.anchor
    return (
        not control.label.endswith(("…", "...")),
        control.label != str(listing.size),  # a count that is a link of its own
        words.INDEX.fullmatch(control.group.title) is not None,
        is_headed(listing, control.label),
        control.number is not None,
        anchor.text not in (anchor.alt, anchor.title) or bool(control.link.card),
    )


def _without_echoes(values: list[Value]) -> list[Value]:
    """Drop a value that repeats another under a second name, or is an "exclude" link's result."""
    by_label: dict[str, list[Value]] = defaultdict(list)
    for value in values:
        by_label[value.label.casefold()].append(value)
    sizes = Counter(value.attribute for value in values)
    kept = []
    for value in values:
        label = value.label.casefold()
        twins = [v for v in by_label[label] if v.items == value.items]
        best = max(
            twins, key=lambda v: (bool(v.listings[0][1].control.group.title), sizes[v.attribute])
        )
        repeated = (
            best is not value
            and best.listings[0][1].control.group != value.listings[0][1].control.group
            and (not value.listings[0][1].control.added or not best.listings[0][1].control.added)
        )
        if not repeated:
            kept.append(value)
    return kept
