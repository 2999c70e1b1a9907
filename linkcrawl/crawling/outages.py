"""Tell one bad page from a site that is down, so that an outage is never taken for the end."""

from __future__ import annotations

from scrapy.crawler import Crawler

from linkcrawl.crawling.fetching.handler import page_request
from linkcrawl.crawling.reasons import FetchError, HaltedError, Reason, RefusedError
from linkcrawl.crawling.run import run_of
from linkcrawl.pipelines import urls
from linkcrawl.pipelines.errors import LinkcrawlError

_NOT_SIGNS = (Reason.NOT_RENDERED, Reason.TLS)


async def check_for_outage(crawler: Crawler, url: str, error: FetchError) -> None:
    """After a page has failed for good, ask for one that worked. If that fails too, stop.

    Otherwise the whole frontier would fail page by page, and the crawl would end as finished.
    """
    run = run_of(crawler)
    known_good = run.good_url
    if isinstance(error, RefusedError) or error.reason in _NOT_SIGNS:
        return
    if known_good is None or urls.split(url)[1] != urls.split(known_good)[1]:
        return
    try:
        await crawler.engine.download_async(page_request(known_good))
    except (HaltedError, RefusedError):
        return
    except FetchError as again:
        message = f"{urls.split(url)[1]} has stopped answering ({again})."
        run.halt.stop(LinkcrawlError(f"{message} Run the same command to carry on."))
