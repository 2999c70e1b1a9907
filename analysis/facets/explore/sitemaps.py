"""Read the sitemaps that robots.txt names, for the items that no listing has shown."""

from __future__ import annotations

from typing import Final

from linkcrawl.analysis.facets.explore.item_set import ItemSet
from linkcrawl.analysis.facets.explore.ledger import Ledger
from linkcrawl.analysis.facets.plan import Detail, Open, Plan, ask
from linkcrawl.analysis.facets.profile.site import SiteProfile
from linkcrawl.analysis.facets.read.view import Card
from linkcrawl.pipelines import urls

MAX_SITEMAPS: Final = 200
MAX_EMPTY: Final = 3  # files that are no sitemaps, such as feeds
MAX_SAMPLES: Final = 3  # of the URLs that no listing has, to see whether they are items
_MOSTLY: Final = 0.5


def unlisted_urls(profile: SiteProfile, ledger: Ledger, start: str) -> Plan[list[str]]:
    """URLs in the sitemaps that have the form of items', and that the crawl has not met."""
    scheme, authority, *_ = urls.split(start)
    waiting = list((yield from ask(Open(f"{scheme}://{authority}/robots.txt", Detail.DATA))).listed)
    read: set[str] = set()
    found: list[str] = []
    empty = 0
    while waiting and len(read) < MAX_SITEMAPS and empty < MAX_EMPTY:
        url = waiting.pop(0)
        if url in profile.scope and url not in read:
            read.add(url)
            page = yield from ask(Open(url, Detail.DATA))
            empty += not page.listed
            if page.is_index:
                waiting += _likeliest(page.listed)
            else:
                found += _strangers(profile, ledger, page.listed)
                ledger.modified.update(page.modified)
    return list(dict.fromkeys(found))


def admit(profile: SiteProfile, ledger: Ledger, found: list[str]) -> Plan[None]:
    """Number the unlisted URLs as items, if a sample of their pages are item pages."""
    step = max(1, len(found) // MAX_SAMPLES)
    samples = yield [Open(url) for url in found[::step][:MAX_SAMPLES]]
    loaded = [page for page in samples.values() if page.loaded]
    if loaded and all(map(profile.items.is_item_page, loaded)):
        numbers = ItemSet(profile.items.number(Card(url)) for url in found)
        ledger.unlisted = numbers - ledger.listed()


def _likeliest(sitemaps: tuple[str, ...]) -> list[str]:
    """Where an index names some sitemaps after products, the others are of pages and tags."""
    for word in ("product", "sitemap"):
        if named := [url for url in sitemaps if word in url.rpartition("/")[2].lower()]:
            return named
    return list(sitemaps)


def _strangers(profile: SiteProfile, ledger: Ledger, listed: tuple[str, ...]) -> list[str]:
    items = profile.items
    inside = [url for url in listed if url in profile.scope]
    unknown = [
        u for u in inside if items.find(u) is None and profile.query(u) not in ledger.listings
    ]
    # Where URLs are flat, only the company that a URL keeps tells an item's from a page's.
    of_items = sum(items.find(url) is not None for url in inside) > _MOSTLY * len(inside)
    return [url for url in unknown if items.fits(url) or (of_items and items.shapes.of(url))]
