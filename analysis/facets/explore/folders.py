"""Find the categories that only the URLs of their items name."""

from __future__ import annotations

from collections import Counter
from typing import Final

from linkcrawl.analysis.facets.explore.ledger import Ledger
from linkcrawl.analysis.facets.plan import Open, Plan, ask
from linkcrawl.analysis.facets.profile.site import SiteProfile
from linkcrawl.analysis.facets.queries import query_of
from linkcrawl.analysis.facets.read.view import Control, Group, How, Role

FOLDER_PLACE: Final = "the items' URLs"
_MAX_IDLE: Final = 2  # folders that are no pages, before the rest are taken to be none either
_ORIGIN_PARTS: Final = 3  # of a URL split at its slashes


def unlinked_folders(profile: SiteProfile, ledger: Ledger) -> Plan[list[Group]]:
    """With items at /games/chess/..., and a category at /games, /games/chess may be one too."""
    controls, idle = [], 0
    for url in _candidates(profile, ledger) if profile.items.priced else ():
        page = yield from ask(Open(url))
        if page.heading and profile.query(page.url) == profile.query(url):
            controls.append(Control(page.heading, page.heading, None, How.LINK, (url,)))
        elif (idle := idle + 1) >= _MAX_IDLE:
            break
    return [Group("", FOLDER_PLACE, Role.MENU, tuple(controls))] if controls else []


def _candidates(profile: SiteProfile, ledger: Ledger) -> list[str]:
    """Folders that divide a known category's items, and that no value is named like."""
    sizes = Counter(
        x for item in ledger.listed() for x in _folders(profile.items.register.url(item))
    )
    listed = {listing.query: listing for listing in ledger.distinct() if listing.has_results}
    labels = {route.control.label for listing in listed.values() for route in listing.routes}

    def is_candidate(url: str) -> bool:
        above, query = _folders(url), query_of(url)
        divides = any(query_of(x) in listed for x in above) and sizes[url] < sizes[above[-1]]
        own = query._replace(path=f"host/folder/{query.segments[-1]}")
        return divides and query not in ledger.listings and not any(map(own.spells, labels))

    return [url for url in sorted(sizes) if sizes[url] > 1 and is_candidate(url)]


def _folders(url: str) -> list[str]:
    parts = url.partition("?")[0].partition("#")[0].rstrip("/").split("/")
    return ["/".join(parts[:end]) for end in range(_ORIGIN_PARTS + 1, len(parts))]
