"""The whole plan of a guided crawl, as the list of its steps."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Final

from linkcrawl.analysis.facets.explore import sitemaps
from linkcrawl.analysis.facets.explore.explorer import Explorer
from linkcrawl.analysis.facets.explore.feeds import read_feed
from linkcrawl.analysis.facets.explore.folders import unlinked_folders
from linkcrawl.analysis.facets.explore.item_pages import ItemLinks, ItemPages
from linkcrawl.analysis.facets.explore.ledger import Ledger, Listing
from linkcrawl.analysis.facets.explore.observation import Observation
from linkcrawl.analysis.facets.explore.survey import survey
from linkcrawl.analysis.facets.explore.walls import Wall, Watch
from linkcrawl.analysis.facets.plan import Open, Plan
from linkcrawl.analysis.facets.profile.site import SiteProfile
from linkcrawl.analysis.facets.queries import Query
from linkcrawl.analysis.facets.read.view import Control, Group, How, PageView, Role
from linkcrawl.pipelines import urls

STATED_PLACE: Final = "the profile"


@dataclass
class Exploration:
    profile: SiteProfile
    ledger: Ledger
    starts: list[PageView]
    wall: Wall | None = None
    unseen: tuple[str, str] | None = None  # a page that needs a browser, and why none showed it


# Once the listings have been explored, it says whether to go on to the items.
Review = Callable[[Exploration], Plan[bool]]


def explore(
    profile: SiteProfile,
    start_urls: Sequence[str],
    *,
    item_pages: bool,
    ledger: Ledger | None = None,
    review: Review | None = None,
) -> Plan[Exploration]:
    """A caller that gives the `ledger` can look into it while the plan runs."""
    found = Exploration(profile, ledger or Ledger(), [])
    watch = Watch(profile)
    yield from watch.over(_steps(found, start_urls, item_pages, review))
    found.wall = watch.wall
    return found


def _steps(
    found: Exploration, start_urls: Sequence[str], item_pages: bool, review: Review | None
) -> Plan[None]:
    profile, ledger = found.profile, found.ledger
    found.starts = list((yield [Open(url) for url in start_urls]).values())
    starts = [page for page in found.starts if page.loaded]
    explorer = Explorer(profile, ledger)
    if has_items := bool(starts) and (yield from survey(profile, starts)):
        yield from explorer.start([page.url for page in starts])  # where they redirect to
        yield from explorer.explore()
    if (review and not (yield from review(found))) or not has_items:
        return
    yield from explorer.follow_from(
        _elsewhere(), _stated_groups(profile, starts[0].url), whole=True
    )
    if unlisted := (yield from sitemaps.unlisted_urls(profile, ledger, starts[0].url)):
        yield from sitemaps.admit(profile, ledger, unlisted)
    named = yield from read_feed(profile, ledger, starts[0].url)
    named += yield from unlinked_folders(profile, ledger)
    yield from explorer.follow_from(_elsewhere(), named, whole=False)
    yield from _read_item_pages(profile, ledger, explorer, item_pages)


def _read_item_pages(
    profile: SiteProfile, ledger: Ledger, explorer: Explorer, item_pages: bool
) -> Plan[None]:
    """Follow the tags of a few item pages. If some lead to new listings, follow those of all."""
    links = ItemLinks(profile, ledger)
    links.add(profile.items.pages.examples)
    pages = ItemPages(profile, ledger)
    if item_pages:
        yield from pages.open_samples(links)
    known = set(ledger.proven)
    yield from explorer.follow_from(_elsewhere(), links.groups(), whole=False)
    has_tags = bool(ledger.proven - known)
    if not item_pages:
        ledger.behind_items = ledger.proven - known
        return
    yield from pages.open_all(links if has_tags else None)
    if has_tags:
        yield from explorer.follow_from(_elsewhere(), links.groups(), whole=False)
        yield from pages.open_all(None)


def _elsewhere() -> Listing:
    """The source of links that stand on no listing."""
    return Listing("", Observation(Query("", frozenset())))


def _stated_groups(profile: SiteProfile, base: str) -> list[Group]:
    def control(label: str, href: str) -> Control:
        url = urls.resolve(href, base)
        return Control(label, label, None, How.LINK, (url,) if url else ())

    return [
        Group(name, STATED_PLACE, Role.FILTER, tuple(control(*value) for value in values.items()))
        for name, values in profile.stated.added.items()
    ]
