"""Read the shop's product feed, if its start page shows the signs of one."""

from __future__ import annotations

from collections import defaultdict
from typing import Final

from linkcrawl.analysis.facets.explore.item_set import ItemSet
from linkcrawl.analysis.facets.explore.ledger import Ledger
from linkcrawl.analysis.facets.plan import Detail, Open, OpenFeed, Plan, ask
from linkcrawl.analysis.facets.profile.site import SiteProfile
from linkcrawl.analysis.facets.queries import query_of
from linkcrawl.analysis.facets.read.feeds import feed_of
from linkcrawl.analysis.facets.read.feeds.feed import Entry, Feed, Record
from linkcrawl.analysis.facets.read.scripted.screens import body_of
from linkcrawl.analysis.facets.read.view import Card, Control, Group, How, Role

FEED_PLACE: Final = "the feed"
_MAX_PAGES: Final = 2_000


def read_feed(profile: SiteProfile, ledger: Ledger, start: str) -> Plan[list[Group]]:
    """Note each item's record. Gives links to the listings that only the feed has named."""
    feed = feed_of(body_of((yield from ask(Open(start, Detail.TEXT)))), start)
    products = (yield from _records(feed, feed.lists[0])) if feed else []
    if feed is None or not products:
        return []
    parts = []
    for url in feed.lists[1:]:
        parts += yield from _records(feed, url)
    entries = feed.entries(products, parts)
    _note(profile, ledger, entries)
    return _links(profile, ledger, entries)


def _records(feed: Feed, url: str) -> Plan[list[Record]]:
    """To the first page that is not full. A cache may answer every page with the first."""
    found: dict[str, Record] = {}
    for number in range(1, _MAX_PAGES + 1):
        page = yield from ask(OpenFeed(f"{url}&page={number}", Detail.TEXT))
        records, before = feed.records(body_of(page)), len(found)
        found |= {str(record.get("id")): record for record in records}
        if len(records) < feed.page_size or len(found) == before:
            break
    return list(found.values())


def _note(profile: SiteProfile, ledger: Ledger, entries: list[Entry]) -> None:
    """Listings may link to an item under a category or a language, so its slug finds it too."""
    items, listed = profile.items, ledger.listed()
    by_slug = {_slug(items.register.url(item)): item for item in listed}
    by_slug = by_slug if len(by_slug) == len(listed) else {}
    others = []
    for entry in entries:
        item = items.find(entry.url)
        if (item := by_slug.get(_slug(entry.url)) if item is None else item) is not None:
            ledger.fed[item] = entry.product
        elif entry.url in profile.scope and items.fits(entry.url):
            others.append(entry)
    for entry in others if ledger.fed else ():
        ledger.fed[items.number(Card(entry.url))] = entry.product
    ledger.unlisted |= ItemSet(ledger.fed) - listed


def _links(profile: SiteProfile, ledger: Ledger, entries: list[Entry]) -> list[Group]:
    """A value is still taken only from its own listing. One that a filter has given needs none."""
    known = {r.control.label for x in ledger.distinct() if x.has_items for r in x.routes}
    groups: dict[str, list[Control]] = defaultdict(list)
    for attribute, label, url in dict.fromkeys(term for entry in entries for term in entry.terms):
        if ledger.fed and label not in known and profile.query(url) not in ledger.listings:
            groups[attribute].append(Control(label, label, None, How.LINK, (url,)))
    return [Group(name, FEED_PLACE, Role.TAGS, tuple(links)) for name, links in groups.items()]


def _slug(url: str) -> str:
    return query_of(url).segments[-1]
