"""Choose two crawls to compare, and say what sets them apart."""

from __future__ import annotations

from collections.abc import Iterator

from linkcrawl.pipelines.errors import InputError
from linkcrawl.pipelines.store import Crawl, Store


def previous_crawl(store: Store, crawl: Crawl) -> Crawl | None:
    """The latest earlier crawl of the site that has pages, preferring the same options."""
    earlier = [
        other
        for other in store.crawls()
        if other.id < crawl.id and _same_site(other, crawl) and store.has_pages(other)
    ]
    return max(earlier, key=lambda other: (other.repeats(crawl), other.id), default=None)


def choose_crawls(store: Store, old: int | None, new: int | None) -> tuple[Crawl, Crawl]:
    """The two to compare. By default, the store's latest crawl and the one before it."""
    later = store.crawl(new)
    earlier = previous_crawl(store, later) if old is None else store.crawl(old)
    if earlier is None:
        raise InputError(
            f"Crawl {later.id} is the first of {later.start_urls[0]}, so there is nothing to "
            "compare it with. Crawl the site again, or name two crawls."
        )
    if earlier.id == later.id:
        raise InputError(f"Both crawls to compare are crawl {later.id}. Name two different ones.")
    return earlier, later


def _same_site(one: Crawl, other: Crawl) -> bool:
    kinds = {one.kind, other.kind} - {"import"}
    return len(kinds) < 2 and set(one.start_urls) == set(other.start_urls)


def caveats(old: Crawl, new: Crawl) -> Iterator[str]:
    if not _same_site(old, new):
        yield "The two crawls differ in their kind or start URLs."
    elif not old.repeats(new):
        yield "The two crawls were made with different options, which may explain some changes."
    for crawl in (old, new):
        if not crawl.finished:
            yield f"Crawl {crawl.id} is unfinished, so what it did not reach is unknown."
        if crawl.warning:
            yield f"Crawl {crawl.id} is suspect: {crawl.warning}"
