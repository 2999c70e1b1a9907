"""What `attributes` and `map` do when they are given a URL."""

from __future__ import annotations

from collections.abc import Collection, Sequence

import linkcrawl
from linkcrawl.cli.crawl_options import CrawlFlags
from linkcrawl.cli.display import progress_display, say
from linkcrawl.crawling import CrawlOptions
from linkcrawl.pipelines.errors import InputError


def planned_crawl(
    urls: Sequence[str], flags: CrawlFlags, crawl: int | None, shared: Collection[str] = ()
) -> CrawlOptions | None:
    """The crawl to run first, if any. `shared` flags mean something to the analysis as well."""
    if urls and crawl is not None:
        raise InputError("Give a URL to crawl, or --crawl to use a stored crawl, but not both.")
    if urls or (flags.start_urls and crawl is None):
        return flags.options(urls)
    if idle := [flag for flag in flags.given if flag not in shared]:
        raise InputError(f"{idle[0]} is an option of the crawl, so it needs a URL to crawl.")
    return None


def crawl_first(options: CrawlOptions, location: str) -> int:
    """Crawl, say how it went, and give the crawl's id."""
    with progress_display() as progress, linkcrawl.Store(location, progress=progress) as store:
        summary = store.crawl(options)
    say(*summary.lines(), "")
    return summary.crawl_id
