"""Follow a group of controls, trying a few first where the group may be no filter at all."""

from __future__ import annotations

from collections import Counter
from enum import Enum, auto
from typing import Final

from linkcrawl.analysis.facets.explore.covering import Covering
from linkcrawl.analysis.facets.explore.finishing import Finisher
from linkcrawl.analysis.facets.explore.ledger import GroupKey, Ledger, Listing, Miss, Route
from linkcrawl.analysis.facets.explore.observation import (
    DRIFT,
    TELLING_SIZE,
    Relation,
    State,
    compare,
)
from linkcrawl.analysis.facets.explore.opening import Opener
from linkcrawl.analysis.facets.explore.session import test_session
from linkcrawl.analysis.facets.plan import Plan, together
from linkcrawl.analysis.facets.profile.guess import TESTED, Guess
from linkcrawl.analysis.facets.profile.site import SiteProfile
from linkcrawl.analysis.facets.read.view import Hint, How, Role

BY_SCRIPT: Final = "only a script applies it"
_SAME_LIMIT: Final = 2
_SPELLING_TRIES: Final = 2  # controls of a group on which each of its spellings is tried
_BARREN_LIMIT: Final = 3  # links of a list tried on one page
_EMPTY_LIMIT: Final = 8  # A filter shown without counts may have many values with no results.
_BARREN_EVERYWHERE: Final = 4  # times those limits, over all pages
_LAST: Final = (Hint.UNLIKELY, Hint.SEARCH)
_PRESENTING: Final = (Role.SORTING, Role.PAGE_SIZE, Role.SETTING)


class Verdict(Enum):
    LISTS = auto()  # some of the items
    SAME = auto()  # all the items of the listing that it came from
    BARREN = auto()  # none
    UNREAD = auto()  # it did not load


class Prober:
    def __init__(
        self, profile: SiteProfile, ledger: Ledger, opener: Opener, finisher: Finisher
    ) -> None:
        self.covering = Covering(ledger)
        self.opened: list[Listing] = []  # for the caller to take
        self.barren = 0
        self._profile = profile
        self._ledger = ledger
        self._opener = opener
        self._finisher = finisher
        self._tries: Counter[object] = Counter()  # that led nowhere
        self._dropped: set[GroupKey] = set()
        self._spellings: dict[GroupKey | str, int] = {}  # which of a control's URLs works

    def follow_group(self, routes: list[Route], *, whole: bool = False) -> Plan[list[Route]]:
        """Follow what is worth following. Returns the routes left untried."""
        key = routes[0].group
        likely = [route for route in routes if route.control.hint not in _LAST]
        untried = (
            (yield from self._probe(likely, whole)) if key not in self._ledger.proven else likely
        )
        if key not in self._ledger.proven:
            self._note_unworked(routes)
            return untried
        families = {route.family for route in likely}
        last = [r for r in routes if r.control.hint in _LAST and r.family in families]
        yield from together(self.follow(route) for route in (*untried, *last))
        return []

    def follow(self, route: Route) -> Plan[Verdict]:
        """Open the listing behind a control, by the first of its URLs that narrows the source."""
        urls = list(enumerate(route.control.urls))
        known = self._spellings.get(route.group)
        likeliest = self._spellings.get(route.group.place, 0) if known is None else known
        urls.sort(key=lambda entry: entry[0] != likeliest)
        trials = []
        is_first = known is None and self._tries[route.group] < _SPELLING_TRIES
        for index, url in urls if is_first else urls[:1]:
            trial = route._replace(query=self._profile.query(url, unfolds=route.unfolds))
            trials.append((trial, *(yield from self._try(trial, url))))
            if trials[-1][2] is Verdict.LISTS:
                self._spellings[route.group] = self._spellings[route.group.place] = index
                break
        if not trials:
            return Verdict.UNREAD
        trial, listing, verdict = min(trials, key=lambda each: each[2].value)
        is_guess = route.control.how is How.SCRIPT and route.group not in self._spellings
        if not is_guess:
            self._accept(trial, listing, verdict)
            self._note_turned_back(trial, listing)
        return verdict

    def recognise(self, route: Route, listing: Listing) -> None:
        """Note a further way to a listing that is open already."""
        if (
            listing.loaded and listing is not route.source and listing not in route.source.origins()
        ) or not listing.routes:
            listing.reached_by(route)
        if listing.has_items and not self.covering.earlier(route):
            self.covering.record(route, listing)
        if listing.has_items and listing not in route.source.origins():
            self._finisher.note(route, listing)

    def _probe(self, routes: list[Route], whole: bool) -> Plan[list[Route]]:
        """Follow a few controls, until one leads to a part of the items or too many have not."""
        if not routes or (key := routes[0].group) in self._dropped:
            return []
        filters = key.role is Role.FILTER or (routes[0].filters and key.role is not Role.CARDS)
        limit = 1 if key.role in _PRESENTING else _EMPTY_LIMIT if filters else _BARREN_LIMIT
        if self._tries[key] >= _BARREN_EVERYWHERE * limit and not whole:
            return routes
        # A tool such as "What links here" has another URL on every page.
        todo = [r for r in routes if r.filters or self._tries[key, r.control.label] < _SAME_LIMIT]
        # A list may open with several neutral choices, so the second probe is from its middle.
        half = len(todo) // 2
        todo = todo[:1] + todo[half or 1 :] + todo[1:half]
        tried = 0
        while todo and key not in self._ledger.proven and (whole or tried < limit):
            route = todo.pop(0)
            verdict = yield from self.follow(route)
            if verdict is not Verdict.LISTS:
                tried += 1
                self._tries.update((key, (key, route.control.label)))
            if self._is_presentation(route, verdict) and not whole:
                self._dropped.add(key)
                return []
        return todo

    def _is_presentation(self, route: Route, verdict: Verdict) -> bool:
        """Whether enough of a group's controls have changed nothing to give it up."""
        if route.group.role in _PRESENTING:
            return verdict is not Verdict.LISTS
        telling = (route.source.seen.size or TELLING_SIZE) >= TELLING_SIZE
        is_guess = route.control.how is How.SCRIPT
        idle = verdict is Verdict.SAME and telling and (route.control.count is None or is_guess)
        self._tries[route.group, Verdict.SAME] += idle or (is_guess and verdict is Verdict.UNREAD)
        return self._tries[route.group, Verdict.SAME] >= _SAME_LIMIT

    def _try(self, route: Route, url: str) -> Plan[tuple[Listing, Verdict]]:
        expected = route.group in self._ledger.proven or route.group.role is Role.FILTER
        risky = route.group.role in _PRESENTING or route.control.hint is Hint.UNLIKELY
        listing = yield from self._opener.open(
            url, lists=expected, alone=risky, unfolds=route.unfolds
        )
        verdict = yield from self._verdict(route, listing)
        if verdict is Verdict.LISTS and route.filters:
            yield from test_session(self._profile, self._opener, route.source, listing)
        if not listing.routes and listing not in self.opened:
            self.opened.append(listing)
        return listing, verdict

    def _verdict(self, route: Route, listing: Listing) -> Plan[Verdict]:
        source = route.source
        if not listing.loaded:
            return Verdict.UNREAD
        if not listing.has_items or not self._holds_results(route, listing):
            return Verdict.BARREN
        if listing is source or listing.same_as is source:
            return Verdict.SAME
        sorts = route.group.role is Role.SORTING
        if not (source.has_items and (route.added or sorts or route.group.role is Role.FILTER)):
            return Verdict.LISTS
        relation = yield from self._relation(route, listing)
        stays = route.refines or sorts or listing.seen.first == source.seen.first
        if relation is Relation.SAME and stays:
            self._opener.unfinished.pop(listing, None)
            if listing.observation.state is State.PARTIAL:
                listing.same_as = source.same_as or source
            return Verdict.SAME
        widens = relation is Relation.WIDER or (relation is Relation.UNRELATED and route.refines)
        if widens and _is_second_choice(route):
            return Verdict.UNREAD  # The site joins two values of one filter by "or".
        return Verdict.LISTS

    def _relation(self, route: Route, listing: Listing) -> Plan[Relation]:
        source = route.source
        is_sure = route.group in self._ledger.proven or route.control.count is not None
        slack = 0.0 if is_sure else DRIFT / 4
        relation = compare(listing.seen, source.seen, slack)
        if relation is not Relation.UNKNOWN or (is_sure and not _is_second_choice(route)):
            return relation
        doubted = route.control.how is How.SCRIPT or route.group.role in _PRESENTING
        part, whole = map(self._opener.told, (listing, source))
        if (
            part
            and whole
            and part < (1 - DRIFT) * whole
            and not (doubted or _is_second_choice(route))
        ):
            return Relation.NARROWER  # Even a number that is not yet trusted shows a change.
        doubted |= part is not None and part == whole
        if doubted and (listing.seen.first == source.seen.first or route.group.role in _PRESENTING):
            return Relation.SAME  # It is not worth reading two whole listings to be sure.
        for each in source, listing:  # With the source known, its like need not be read.
            yield from self._finisher.finish(each)
        return compare(listing.seen, source.seen, slack)

    def _holds_results(self, route: Route, listing: Listing) -> bool:
        places = self._profile.places
        counted = route.control.count == len(listing.items)
        return (
            counted
            or listing.is_item
            or not places.main
            or places.is_results(listing.place)
            or listing in self._opener.unfinished
        )

    def _accept(self, route: Route, listing: Listing, verdict: Verdict) -> None:
        self.barren += verdict is Verdict.BARREN
        self.covering.record(route, listing)
        if verdict is Verdict.UNREAD and listing.loaded:
            return
        listing.reached_by(route)
        if route.unfolds and verdict is not Verdict.LISTS:
            self._extend(route, listing, verdict)
        elif verdict is Verdict.LISTS:
            self._ledger.proven.add(route.group)
            self._finisher.note(route, listing)

    def _extend(self, route: Route, listing: Listing, verdict: Verdict) -> None:
        """A "more" link shows its source again with a longer list, or that list alone."""
        if listing is route.source:
            return
        listing.extends = route.source
        if verdict is Verdict.SAME and route.query.path == route.source.query.path:
            for name, _ in route.added:
                guess = Guess(name, TESTED, "it only shows more of a filter's values")
                self._profile.presentation.setdefault(name, guess)

    def _note_turned_back(self, route: Route, listing: Listing) -> None:
        """A value of a working filter that is redirected to the listing without it."""
        is_a_value = route.filters and route.group in self._ledger.proven and not route.control.hint
        if listing is route.source and is_a_value and route.group.role is Role.FILTER:
            reason = "it leads back to the unfiltered listing"
            self._ledger.misses.append(
                Miss(listing, route.group, route.control, State.FAILED, reason)
            )

    def _note_unworked(self, routes: list[Route]) -> None:
        """A filter that a script applies, and for which no guessed URL has worked."""
        scripted = [r for r in routes if r.control.how is How.SCRIPT and not r.control.hint]
        if routes[0].group.role is Role.FILTER and routes[0].source.has_items:
            self._ledger.misses += [
                Miss(route.source, route.group, route.control, State.FAILED, BY_SCRIPT)
                for route in scripted
                if any(map(str.isalnum, route.control.label))
            ]


def _is_second_choice(route: Route) -> bool:
    """Whether the source has already chosen a value of this route's filter."""
    chosen = (each.routes[0] for each in (route.source, *route.source.origins()) if each.routes)
    title, stays = route.group.title, route.query.path == route.source.query.path
    return stays and any(
        other.filters and (other.group == route.group or title == other.group.title != "")
        for other in chosen
    )
