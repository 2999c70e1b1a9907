"""What a listing's page offers: those of its controls that could lead to other listings."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Final

from linkcrawl.analysis.facets.explore.ledger import GroupKey, Ledger, Listing, Route
from linkcrawl.analysis.facets.profile.site import SiteProfile
from linkcrawl.analysis.facets.queries import Query, page_position, with_tokens
from linkcrawl.analysis.facets.read.view import Control, Fetch, Group, Hint, How, Role

_STEM: Final = 4  # letters that a word's singular and plural share


def offers_of(profile: SiteProfile, source: Listing, groups: Iterable[Group]) -> list[list[Route]]:
    offers = []
    for group in groups:
        key = GroupKey(group.title, group.place, group.role)
        routes = [
            route
            for control in _choices(group, source)
            if (route := _route(profile, source, key, control)) and _goes_on(route)
        ]
        if routes:
            offers.append(routes)
    return offers


def _choices(group: Group, source: Listing) -> tuple[Control, ...]:
    """A filter's first entry may be its "All", which widens nothing but a start page's default."""
    first = group.controls[0]
    is_idle = first.selected and first.how is not How.LINK and len(group.controls) == 1
    is_all = first.hint is Hint.EVERYTHING and group.role is Role.FILTER and not first.count
    # "All colours" repeats its filter's title. "All Saints" does not, and must be tried.
    *before, last = first.label.casefold().split() or [""]
    is_plain = not before or last[:_STEM] in group.title.casefold()
    is_idle |= is_all and (first.selected or (is_plain and bool(source.routes)))
    return group.controls[is_idle:]


def _route(profile: SiteProfile, source: Listing, key: GroupKey, control: Control) -> Route | None:
    if profile.stated.ignores(key.title, control.label):
        return None
    if control.how is How.SCRIPT and profile.stated.settles(key.title):
        return None
    if not control.urls:
        # No URL tells what it selects, so its words stand in.
        choice = frozenset([(key.title, control.label)])
        query = Query(source.query.path, source.query.tokens | choice)
        return Route(source, key, control, query) if key.role is Role.FILTER else None
    url = control.urls[0]
    if url not in profile.scope or profile.items.find(url) is not None or _is_a_later_page(control):
        return None
    return Route(source, key, control, profile.query(url, unfolds=control.hint is Hint.MORE))


def _goes_on(route: Route) -> bool:
    """Whether a control selects something new, and does not just undo a choice of the source."""
    source, query = route.source.query, route.query
    if query == source or (route.control.count == 0 and route.added):
        return False
    if query.path == source.path and query.tokens < source.tokens:
        return route.control.hint is Hint.EVERYTHING and not route.source.routes
    return True


def lifted(profile: SiteProfile, ledger: Ledger, route: Route) -> Route:
    """The same choice on the broadest listing that has its filter, whose list was cut short."""
    url = route.control.url
    if url is None or not route.filters:
        return route
    for origin in reversed(list(route.source.origins())):
        offers_it = route.filter in ledger.offered.get(origin, ())
        is_wider = offers_it and origin.query.path == route.query.path and origin.has_items
        if is_wider and (wider := with_tokens(origin.url, url, route.added)) is not None:
            known = ledger.listings.get(query := profile.query(wider))
            if known is None or known.fetch is not Fetch.ABSENT:
                control = route.control._replace(urls=(wider,), count=None)
                return Route(origin, route.group, control, query)
    return route


def _is_a_later_page(control: Control) -> bool:
    """A pager that a page alone left in doubt."""
    return control.label.isdigit() and (page_position(control.urls[0]) or 0) > 0
