"""One crawl's attributes, and why they may lack what another crawl's have."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Final
from urllib.parse import urldefrag

from linkcrawl.analysis.diff.changes import grouped
from linkcrawl.analysis.diff.sight import Sight
from linkcrawl.analysis.facets.wide import with_filters_renamed
from linkcrawl.pipelines.results import AttributeRow, Outcome
from linkcrawl.pipelines.store import Reader

_UNREAD_LISTINGS: Final = {
    "partial": "read only a part of",
    "barred": "was barred from",
    "failed": "could not load",
}


class Result:
    """A result saved without `values`, `complete` or `unread_items` is judged by its pages."""

    def __init__(
        self, outcome: Outcome[AttributeRow], sight: Sight, renamed: Mapping[str, str]
    ) -> None:
        """`renamed` sets a filter's bands of prices apart from the price itself."""
        self.rows = with_filters_renamed(outcome.rows, renamed)
        self.items = _items(outcome)
        self.values = grouped(((row.url, row.attribute), row.value) for row in self.rows)
        self.sight = sight
        self._outcome = outcome
        self._statuses = {
            (renamed.get(e["attribute"], e["attribute"]), e["value"]): e["status"]
            for e in outcome.summary.get("values", ())
        }
        is_complete = outcome.summary.get("complete", True)
        self._incomplete = "" if is_complete else f"Crawl {sight.crawl} is incomplete"

    def values_of(self, url: str, attribute: str) -> set[str]:
        return self.values.get((url, attribute), set())

    def item_doubt(self, url: str) -> str:
        """Why an item may be missing here. A variant is known only from its item's page."""
        item, variant = urldefrag(url)
        unread = self.page_doubt(item) if variant and item in self.items else ""
        return self.sight.doubt(item) or unread or self._incomplete

    def page_doubt(self, url: str) -> str:
        """Why what an item's own page says may be missing here."""
        return self.sight.not_read() if url in self._unread else ""

    def listing_doubt(self, attribute: str, value: str) -> str:
        """Why a filter's value may lack some of its items here."""
        status = self._statuses.get((attribute, value))
        if status in _UNREAD_LISTINGS:
            listing = f'the listing of {attribute} "{value}"'
            return f"Crawl {self.sight.crawl} {_UNREAD_LISTINGS[status]} {listing}"
        return self._incomplete if status is None else ""

    @cached_property
    def _unread(self) -> set[str]:
        if not _reads_item_pages(self._outcome):
            return self.items
        if "unread_items" in self._outcome.summary:
            return set(self._outcome.summary["unread_items"])
        read = {row.url for row in self.rows if row.source != "interaction"}
        return self.sight.unfetched(self.items - read)


def respelled(
    outcome: Outcome[AttributeRow], other: Outcome[AttributeRow], other_reader: Reader
) -> Outcome[AttributeRow]:
    """Give items the canonical URLs that only the other result could read off their pages."""
    if _reads_item_pages(outcome) or not _reads_item_pages(other):
        return outcome
    own, known = _items(outcome), _items(other)
    pages = other_reader.get(own - known, text=False)
    urls = {url: page.canonical for url, page in pages.items() if page and page.canonical in known}
    rows = [row._replace(url=urls.get(row.url) or row.url) for row in outcome.rows]
    names = [urls.get(url, url) for url in own]
    return replace(outcome, rows=rows, summary=outcome.summary | {"names": names})


def _items(outcome: Outcome[AttributeRow]) -> set[str]:
    """An item that no filter lists has no row unless its page was read, but it has a name."""
    return {*outcome.summary.get("names", ()), *(row.url for row in outcome.rows)}


def _reads_item_pages(outcome: Outcome[AttributeRow]) -> bool:
    return bool(outcome.options.get("item_pages", True))
