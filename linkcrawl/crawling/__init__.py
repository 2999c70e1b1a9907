"""Run a crawl. Scrapy is imported only once one starts."""

from __future__ import annotations

from typing import TYPE_CHECKING

from linkcrawl.crawling.options import CrawlOptions
from linkcrawl.crawling.summary import CrawlSummary
from linkcrawl.pipelines.progress import Progress

if TYPE_CHECKING:
    from linkcrawl.pipelines.store import Store

__all__ = ["CrawlOptions", "CrawlSummary", "run_crawl"]


def run_crawl(
    options: CrawlOptions,
    store: Store,
    progress: Progress | None = None,
) -> CrawlSummary:
    """Crawl into `store`, carrying on from an unfinished crawl with the same options.

    Raises `LinkcrawlError` if the crawl fails or fetches nothing. On Ctrl-C it saves its work
    before `KeyboardInterrupt` is raised. It may be called many times, and from a notebook.
    """
    from linkcrawl.crawling.runner import crawl

    return crawl(options, store, progress)
