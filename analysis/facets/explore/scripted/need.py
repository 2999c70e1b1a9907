"""Judge from a plain exploration whether a site needs a browser, and look with one to be sure."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Final

from linkcrawl.analysis.facets.explore.checks import ENDS_EARLY, SCRIPT_TURNS
from linkcrawl.analysis.facets.explore.crawl import Exploration
from linkcrawl.analysis.facets.explore.ledger import Ledger, Listing, Miss
from linkcrawl.analysis.facets.explore.observation import State
from linkcrawl.analysis.facets.explore.probing import BY_SCRIPT
from linkcrawl.analysis.facets.plan import Detail, Open, Plan, Press, ask
from linkcrawl.analysis.facets.profile.site import SiteProfile
from linkcrawl.analysis.facets.read.card_lists import RECORD_LIKE
from linkcrawl.analysis.facets.read.scripted.pressables import filters_of
from linkcrawl.analysis.facets.read.scripted.screens import Screen, body_of, identity_of, results_in
from linkcrawl.analysis.facets.read.scripted.signs import Signs, signs_of
from linkcrawl.analysis.facets.read.view import CardList, Fetch, Hint, How, PageView, Role

_MAX_LOOKS: Final = 3
_MAX_READ: Final = 8  # stored pages that are searched for signs
_LEAST_GAIN: Final = 3  # cards. Fewer may be a script's box of recently seen items.
_LEAST_SCORE: Final = 2.0  # of a listing's cards, where they are the first that are seen


@dataclass
class Need:
    """What a site's scripts were seen to do."""

    plain_titles: set[str]  # of the filters that work without a browser
    has_plain_pages: bool = False  # its pager works without one too
    is_shell: bool = False  # its server sends no content at all
    has_routes: bool = False  # its `#/` routes are pages of their own
    draws_results: bool = False
    draws_filters: bool = False
    applies_filters: bool = False
    turns_pages: bool = False

    def __bool__(self) -> bool:
        return self.draws_results or self.draws_filters or self.applies_filters or self.turns_pages


def need_of(found: Exploration, *, presses: bool) -> Plan[Need]:
    """If a browser is wanted and none answers, `found` is told so."""
    ledger = found.ledger
    need = Need(_plain_titles(ledger))
    need.has_plain_pages = _has_pages(ledger)
    need.is_shell = any(page.loaded and page.is_blank for page in found.starts)
    unworked = [miss.source.url for miss in _unworked(ledger)]
    unturned = [listing.url for listing in ledger.distinct() if _is_unturned(listing, ledger)]
    suspects = yield from _suspects(found)
    need.has_routes = need.is_shell or any(signs.routes for signs in suspects.values())
    for url in list(dict.fromkeys([*unworked[:1], *unturned[:1], *suspects]))[:_MAX_LOOKS]:
        look = Press(url, unfolds=True, routes=need.has_routes)
        drawn = (yield from ask(look)) if presses else PageView(url, Fetch.ABSENT)
        if not drawn.loaded:
            found.unseen = url, drawn.reason
            break
        need.applies_filters, need.turns_pages = bool(unworked), bool(unturned) or need.turns_pages
        yield from _compare(found, need, look, drawn, suspects.get(url, Signs()))
        if isinstance(drawn, Screen) and drawn.trace.fault and not ledger.listed():
            found.unseen = url, f"a request of its script failed: {drawn.trace.fault}"
    return need


def listed_on(view: PageView, profile: SiteProfile) -> CardList | None:
    """The list that is likely to hold a page's results."""
    places = profile.places
    known = (x.place for x in view.lists if places.is_results(x.place) and not x.promoted)
    results = results_in(view, next(known, ""))
    if results is None or (results.score < _LEAST_SCORE and not places.is_kin(results.place)):
        return None
    return (
        results
        if results.score >= RECORD_LIKE or not places.first or places.is_kin(results.place)
        else None
    )


def has_new_results(plain: PageView, drawn: PageView) -> bool:
    results = results_in(drawn)
    sent = {identity_of(card) for cards in plain.lists for card in cards.cards}
    if results is None or results.score < _LEAST_SCORE:
        return False
    new = sum(identity_of(card) not in sent for card in results.cards)
    return new >= min(_LEAST_GAIN, len(results.cards))


def _compare(
    found: Exploration, need: Need, look: Press, drawn: PageView, signs: Signs
) -> Plan[None]:
    plain = yield from ask(Open(look.url))
    new_links = {url for url in _links(drawn) - _links(plain) if url in found.profile.scope}
    gains_links = plain.is_blank > drawn.is_blank or (
        len(new_links) >= _LEAST_GAIN and not found.ledger.proven
    )
    need.draws_results |= gains_links or has_new_results(plain, drawn)
    sent = {control.label for group in plain.groups for control in group.controls}
    need.draws_filters |= any(
        control.label not in sent or (signs.filters and control.how is not How.LINK)
        for group in filters_of(drawn, links=True)
        for control in group.controls
    )
    need.draws_filters |= any("#" in url for url in new_links)
    need.turns_pages |= signs.endless


def _plain_titles(ledger: Ledger) -> set[str]:
    """A guessed URL that gives no items for some value may be wrong for others too."""
    empty = (route for x in ledger.distinct() if not x.has_items for route in x.routes)
    doubtful = {route.group.title for route in empty if route.control.how is How.SCRIPT}
    return {key.title for key in ledger.proven if key.role is Role.FILTER} - doubtful - {""}


def _unworked(ledger: Ledger) -> Iterator[Miss]:
    """What only a script applies, unless it is a lone control, or links give the same values."""
    routes = [route for x in ledger.distinct() if x.has_items for route in x.routes]
    known = {word.casefold() for r in routes for word in (r.control.label, r.group.title)}
    sizes = Counter(miss.group for miss in ledger.misses)
    for miss in ledger.misses:
        word = miss.control.label if miss.control else miss.group.title
        is_new = miss.group not in ledger.proven and word.casefold() not in known
        if miss.reason == BY_SCRIPT and is_new and (miss.group.title or sizes[miss.group] > 1):
            yield miss


def _has_pages(ledger: Ledger) -> bool:
    return any(listing.observation.pages > 1 for listing in ledger.distinct())


def _links(view: PageView) -> set[str]:
    return {control.url for group in view.groups for control in group.controls if control.url}


def _is_unturned(listing: Listing, ledger: Ledger) -> bool:
    """Whether it ends short of its total on its first page, or at a button."""
    if listing.extends or listing.same_as:
        return False  # It only shows another listing again.
    seen = listing.observation
    is_cut = seen.pages == 1 and seen.reason.startswith(ENDS_EARLY)
    if seen.state is not State.PARTIAL or not (is_cut or seen.reason.startswith(SCRIPT_TURNS)):
        return False
    # If no other listing has an item that it lacks, its button turns no page.
    return is_cut or not ledger.proven or seen.items != ledger.listed()


def _suspects(found: Exploration) -> Plan[dict[str, Signs]]:
    """Pages whose markup suggests that a script has more to show."""
    ledger, suspects = found.ledger, {}
    has_filters = any(key.role is Role.FILTER for key in ledger.proven)
    has_pages = _has_pages(ledger)
    if has_filters and has_pages:
        return {}
    for url, has_results in list(_likely_pages(found))[:_MAX_READ]:
        signs = signs_of(body_of((yield from ask(Open(url, Detail.TEXT)))))
        signs = signs._replace(endless=signs.endless and has_results and not has_pages)
        # Where links have led to listings, checkboxes on a page without results are some tool's.
        may_filter = signs.filters and (has_results or not ledger.proven)
        lacks = may_filter or signs.routes or (signs.results and not has_results)
        if signs.endless or (lacks and not has_filters) or (signs.has_script and not ledger.proven):
            suspects[url] = signs
    return suspects


def _likely_pages(found: Exploration) -> Iterator[tuple[str, bool]]:
    """The largest listings, the start pages, and the pages of its menus that list nothing."""
    listings = [listing for listing in found.ledger.distinct() if listing.loaded]
    largest = sorted((x for x in listings if x.has_results), key=lambda x: -len(x.items))
    yield from ((listing.url, True) for listing in largest[:2])
    if not largest:
        yield from ((page.url, False) for page in found.starts if page.loaded)
    empty = (x for x in listings if x.routes and not (x.has_results or x.is_item))
    yield from ((x.url, False) for x in empty if not _is_a_search(x))
    if not listings:
        links = (
            c
            for page in found.starts
            for g in page.groups
            for c in g.controls
            if g.role is Role.MENU
        )
        yield from (
            (c.url, False) for c in links if c.url and c.url in found.profile.scope and not c.hint
        )


def _is_a_search(listing: Listing) -> bool:
    """Its place for results is empty because nothing was asked, or nothing found."""
    control = listing.routes[0].control
    is_named = control.hint is Hint.SEARCH or "search" in listing.query.segments[-1]
    return is_named or control.how is not How.LINK
