"""Which crawls are repeats of each other, and pruning the old ones."""

from __future__ import annotations

from collections.abc import Sequence

from linkcrawl.pipelines.store.crawls import Crawl
from linkcrawl.pipelines.store.store import Store


def earlier_runs(store: Store, crawl: Crawl) -> list[Crawl]:
    """The crawls before this one with the same start URLs and options, oldest first."""
    return [other for other in store.crawls() if other.id < crawl.id and other.repeats(crawl)]


def superseded(store: Store, keep: int) -> list[Crawl]:
    """The idle crawls that have been repeated, with good results, at least `keep` times since."""
    crawls = store.crawls()
    good = [crawl for crawl in crawls if crawl.sound]
    return [
        crawl
        for crawl in crawls
        if sum(later.id > crawl.id and later.repeats(crawl) for later in good) >= keep
        and not store.is_busy(crawl)
    ]


def prune_crawls(store: Store, crawls: Sequence[Crawl]) -> None:
    for crawl in crawls:
        store.delete(crawl)
    # Compacting holds SQLite's write lock for long, and a running crawl reuses the space anyway.
    if crawls and not any(map(store.is_busy, store.crawls())):
        store.compact()
