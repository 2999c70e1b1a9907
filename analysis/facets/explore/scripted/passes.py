"""Explore a site by plain requests, and once more with a browser if those do not suffice."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from linkcrawl.analysis.facets.explore.crawl import Exploration, explore
from linkcrawl.analysis.facets.explore.ledger import Ledger
from linkcrawl.analysis.facets.explore.scripted.layer import Scripts
from linkcrawl.analysis.facets.explore.scripted.need import Need, need_of
from linkcrawl.analysis.facets.explore.scripted.spots import spot_of
from linkcrawl.analysis.facets.plan import Plan
from linkcrawl.analysis.facets.profile.site import SiteProfile


def explore_site(
    new_profile: Callable[[], SiteProfile],
    start_urls: Sequence[str],
    *,
    item_pages: bool,
    presses: bool = True,
    new_ledger: Callable[[], Ledger] = Ledger,
) -> Plan[Exploration]:
    """The second pass finds the pages of the first in the store, so none is asked for twice."""
    need = Need(set())

    def is_enough(plain: Exploration) -> Plan[bool]:
        nonlocal need
        need = yield from need_of(plain, presses=presses)
        return not need

    found = yield from explore(
        new_profile(), start_urls, item_pages=item_pages, ledger=new_ledger(), review=is_enough
    )
    if not need or found.wall is not None:
        return found
    profile = new_profile()
    scripts = Scripts(profile, need)
    plan = explore(profile, start_urls, item_pages=item_pages, ledger=new_ledger())
    unseen, found = found.unseen, (yield from scripts.over(plan))
    found.unseen = None if found.ledger.listed() else unseen
    _name_truly(found, scripts.drawing.keys)
    return found


def _name_truly(found: Exploration, drawn: dict[str, str]) -> None:
    """Later stages print the listings' URLs, and read the items' pages from the store."""
    for listing in found.ledger.distinct():
        if (spot := spot_of(listing.url)).choices:
            listing.url = spot.in_words
    linked = found.profile.items.register.linked
    linked[:] = [drawn.get(url, url) for url in linked]
