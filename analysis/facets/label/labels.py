"""Give a listing its value's label, from the controls that lead to it and its own heading."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import chain
from typing import Final

from linkcrawl.analysis.facets.explore.ledger import GroupKey, Listing, Route
from linkcrawl.analysis.facets.explore.observation import Relation, compare
from linkcrawl.analysis.facets.infer.counts import Counts
from linkcrawl.analysis.facets.infer.memberships import Membership
from linkcrawl.analysis.facets.read import words
from linkcrawl.analysis.facets.read.labels import CUT_SHORT
from linkcrawl.analysis.facets.read.view import Hint, Role

_BARE_COUNTS: Final = (
    re.compile(r"(?P<label>.*?\S)(?:[:,]| [-–—·|×])? (?P<count>\d{1,9})(?: [^\W\d]+)?"),
    re.compile(r"[(\[]?(?P<count>\d{1,9})[)\]]? (?:[-–—·|×] )?(?P<label>\S.*)"),
)
_ALL_OF: Final = re.compile(
    r"(?:(?:show|view|see|shop|browse) (?:all )?|all |everything in )(.+)", re.IGNORECASE
)
_SIGNS: Final = "-–—+★☆"


class Labeller:
    def __init__(self, memberships: Iterable[Membership], counts: Counts, catalogue: int) -> None:
        self._counts = counts
        self._catalogue = catalogue
        self._bare: dict[tuple[GroupKey, int], list[bool]] = defaultdict(list)
        for membership in memberships:
            for route in membership.routes if membership.items else ():
                self._tally(route, (len(membership.items), membership.listing.seen.total))

    def labelled(self, membership: Membership) -> tuple[str, list[Route]]:
        """The best label, and the routes that say as much. No label means no value."""
        listing = membership.listing
        labels = {r: label for r in membership.routes if (label := self._label(listing, r))}
        if not labels:
            return "", []
        best = labels[max(labels, key=lambda route: _rank(listing, route, labels[route]))]
        # A banner that says "Shop now" has as little to say about the attribute's name.
        stem = best.casefold()[:4]
        return best, [route for route, label in labels.items() if stem in label.casefold()]

    def _tally(self, route: Route, sizes: tuple[int | None, ...]) -> None:
        """A number in a label's text is a count if it equals the sizes of a group's listings."""
        for form, pattern in enumerate(_BARE_COUNTS):
            match = pattern.fullmatch(route.control.label) if route.control.count is None else None
            self._bare[route.group, form].append(match is not None and int(match["count"]) in sizes)

    def _label(self, listing: Listing, route: Route) -> str:
        control = route.control
        label = self._less_count(route)
        if not re.search(r"\w", label):  # A site may show "-" for no value, and count it.
            is_value = label and (control.count is not None or label[0] in _SIGNS)
            return label if is_value else _by_heading(listing, route, "")
        if _narrows(listing, route) and control.hint is not Hint.MORE:
            return _as_value(label, route)  # whatever its words, such as "All Saints" or "Open"
        is_vague = control.hint in (Hint.EVERYTHING, Hint.MORE) or words.BUTTON.fullmatch(label)
        named = _ALL_OF.fullmatch(label) if not route.added else None
        if named and is_headed(listing, named[1]) and not is_headed(listing, label):
            return named[1]
        if is_vague and not (control.hint is Hint.MORE and listing.heading == label):
            return _by_heading(listing, route, label)
        if control.pictured and listing.heading and label.startswith(f"{listing.heading} "):
            return listing.heading  # A link around a whole tile says all of it.
        return _as_value(label, route)

    def _less_count(self, route: Route) -> str:
        control = route.control
        if control.count is not None:
            in_text = control.text != control.label
            bracketed = control.text.endswith((")", "]")) and control.count <= self._catalogue
            is_count = self._counts.are_counts(route.group) or bracketed or not in_text
            return control.label if is_count else control.text
        for form, pattern in enumerate(_BARE_COUNTS):
            agree = self._bare[route.group, form]
            if 2 * sum(agree) > len(agree) and (match := pattern.fullmatch(control.label)):
                return match["label"]
        return control.label


def is_headed(listing: Listing, label: str) -> bool:
    """Whether a listing's heading or title has the label as whole words."""
    said = f"{listing.heading}\n{listing.title}"
    return re.search(rf"(?<![a-z\d]){re.escape(label)}(?![a-z\d])", said, re.I) is not None


def less_hash(label: str) -> str:
    """A theme may print a sign before each tag."""
    return re.sub(r"^# ?(?=\w)", "", label)


def _as_value(label: str, route: Route) -> str:
    spelled = any("#" in part for part in (*route.query.segments, *chain(*route.added)))
    return label if spelled else less_hash(label)


def _narrows(listing: Listing, route: Route) -> bool:
    """Whether a filter panel's control was seen to select a part of its source."""
    in_panel = route.filters and route.group.role is Role.FILTER and not route.control.pictured
    return in_panel and compare(listing.seen, route.source.seen) is Relation.NARROWER


def _by_heading(listing: Listing, route: Route, label: str) -> str:
    """A link such as "View all" stands for the title over it, if its page is headed so."""
    if route.filters:
        return ""
    titles = (route.control.heading, route.group.title)
    own = (t for t in titles if t and is_headed(listing, t) and t not in route.source.title)
    return next(own, "")


def _rank(listing: Listing, route: Route, label: str) -> tuple[bool, ...]:
    control = route.control
    return (
        not label.endswith(CUT_SHORT),
        label != str(len(listing.items)),  # a count that is a link of its own
        words.INDEX.fullmatch(route.group.title) is not None,
        is_headed(listing, label),
        control.count is not None,
        route.group.role is Role.FILTER,
        not control.pictured,
    )
