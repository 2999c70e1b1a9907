"""Saying so when an earlier crawl stands in for one that fetched nothing."""

from __future__ import annotations

from collections.abc import Callable, Sequence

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


def left_out(store: Store, shown: Sequence[Crawl]) -> list[str]:
    """A sentence on each other site that has a result, and is not in a report."""
    sites = {crawl.start_urls for crawl in shown}
    others = {
        crawl.start_urls: crawl
        for crawl in store.crawls()
        if crawl.start_urls not in sites
        and any(store.has_outcome(crawl, job) for job in ("attributes", "map"))
    }
    return [
        f"Crawl {crawl.id} ({', '.join(crawl.start_urls[:1])}) is not in this report. "
        "Choose crawls with --crawl."
        for crawl in others.values()
    ]
