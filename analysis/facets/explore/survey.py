"""Find which links lead to items, from a sample of pages and with no hint from the user."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from linkcrawl.analysis.facets.plan import Open, Plan, ask
from linkcrawl.analysis.facets.profile.candidates import PLAUSIBLE, SURE, Candidates
from linkcrawl.analysis.facets.profile.results import ItemList
from linkcrawl.analysis.facets.profile.site import SiteProfile
from linkcrawl.analysis.facets.read.view import Hint, PageView, Role

MAX_PAGES: Final = 20
MAX_ASKED: Final = 120  # In an archive many of the pages asked for are absent, which costs nothing.
_MENU_LINKS: Final = 4  # tried at a time, when no list promises more


def survey(profile: SiteProfile, starts: Sequence[PageView]) -> Plan[bool]:
    """Sample the most promising list until one is surely of items. False if none is found.

    Listings among the samples bring lists of their own, so the search descends from a home page
    through categories to products. They are not wasted: the crawl needs them anyway.
    """
    if profile.rule.pattern:
        return True
    candidates = Candidates(profile.scope, profile.rule)
    for page in starts:
        candidates.add(page.url, page)
    menus = _menu_links(profile, starts)
    while True:
        ranked = candidates.ranked()
        if ranked and ranked[0].score >= SURE and not candidates.wanted(ranked[0]):
            break
        least = 0.0 if candidates.pages < MAX_PAGES // 3 else PLAUSIBLE
        promising = [each for each in ranked if each.score >= least]
        untried = [url for url in menus if url not in candidates.asked][:_MENU_LINKS]
        wanted = next(filter(None, map(candidates.wanted, promising)), None) or untried
        wanted = wanted or next(filter(None, map(candidates.wanted, ranked)), [])
        spent = candidates.pages - len(starts) >= MAX_PAGES or len(candidates.asked) >= MAX_ASKED
        if spent or not wanted:
            break
        for action, page in (yield [Open(url) for url in wanted]).items():
            candidates.add(action.url, page)
    if not ranked or ranked[0].score < PLAUSIBLE:
        return False
    profile.items.adopt(ranked[0])
    return True


def item_lists(profile: SiteProfile, page: PageView) -> Plan[list[ItemList]]:
    """A page's lists of items, once a sample has settled each doubt about its cards."""
    while (doubt := profile.items.doubt(page)) is not None:
        profile.items.settle(page, doubt, (yield from ask(Open(doubt.card.url))))
    return profile.items.lists_of(page)


def _menu_links(profile: SiteProfile, starts: Sequence[PageView]) -> list[str]:
    """The links of the site's menus. The longest menu is first, as it holds the categories."""
    groups = sorted((g for page in starts for g in page.groups), key=lambda g: -len(g.controls))
    likely = (
        c for g in groups if g.role is Role.MENU for c in g.controls if c.hint is not Hint.UNLIKELY
    )
    return [c.url for c in likely if c.url and c.url in profile.scope][: 2 * _MENU_LINKS]
