"""Find out whether the site remembers a filter between requests."""

from __future__ import annotations

from linkcrawl.analysis.facets.explore.item_set import ItemSet
from linkcrawl.analysis.facets.explore.ledger import Listing
from linkcrawl.analysis.facets.explore.opening import Opener
from linkcrawl.analysis.facets.explore.survey import item_lists
from linkcrawl.analysis.facets.plan import Plan
from linkcrawl.analysis.facets.profile.guess import TESTED, Guess
from linkcrawl.analysis.facets.profile.results import Shown
from linkcrawl.analysis.facets.profile.site import SiteProfile


def test_session(
    profile: SiteProfile, opener: Opener, source: Listing, filtered: Listing
) -> Plan[None]:
    """After the first filter, ask for its source again. It must not have become the filtered one.

    If it has, every later request is sent without the site's cookies.
    """
    if profile.keeps_state is not None or source.seen.first == filtered.seen.first:
        return
    profile.keeps_state = Guess(False, TESTED, "a filter leaves later requests as they were")
    page = yield from opener.page_of(source, again=1)
    shown = Shown()
    shown.add((yield from item_lists(profile, page)) if page.loaded else [])
    if ItemSet(profile.places.results(shown).items) == filtered.seen.first:
        because = f"after {filtered.url}, {source.url} showed that filter's items"
        profile.keeps_state = Guess(True, TESTED, because)
