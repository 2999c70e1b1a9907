"""Saying so when an earlier crawl stands in for one that fetched nothing."""

from __future__ import annotations

from collections.abc import Callable

from linkcrawl.pipelines.store import Crawl, Store


def passed_over(
    store: Store, used: Crawl, fits: Callable[[Crawl], bool] = lambda _: True
) -> list[str]:
    """A sentence on the later crawls that `fits` would take but that have no pages, if any."""
    later = (crawl for crawl in store.crawls() if crawl.id > used.id and fits(crawl))
    empty = [str(crawl.id) for crawl in later if not store.has_pages(crawl)]
    if not empty or not store.has_pages(used):
        return []
    *others, last = empty
    which = f"Crawls {', '.join(others)} and {last}" if others else f"Crawl {last}"
    return [f"{which} fetched nothing, so crawl {used.id} is used."]
