"""Tell one bad page from a site that is down, so that an outage is never taken for the end."""

from __future__ import annotations

import asyncio
import time

from scrapy import Request
from scrapy.crawler import Crawler

from linkcrawl.crawling.fetching.errors import check_status, explained
from linkcrawl.crawling.fetching.messages import exact_request
from linkcrawl.crawling.reasons import FetchError, LongRestError, Reason, RefusedError
from linkcrawl.crawling.run import CrawlRun
from linkcrawl.middlewares.pacing import PacingMiddleware
from linkcrawl.middlewares.retry import PERSISTENT
from linkcrawl.pipelines import urls
from linkcrawl.pipelines.errors import LinkcrawlError

_NOT_SIGNS = (Reason.NOT_RENDERED, Reason.TLS)
# Of URLs that are expected to fail, one in this many is checked on, in case all others now do.
_PERSISTENT_PER_CHECK = 10


class OutageCheck:
    """After a page has failed for good, asks for one that worked. If that fails too, stops.

    Otherwise the whole frontier would fail page by page, and the crawl would end as finished.
    """

    def __init__(self, crawler: Crawler, run: CrawlRun) -> None:
        self._crawler = crawler
        self._run = run
        self._asking = asyncio.Lock()
        self._answered_at = 0.0
        self._persistent = 0

    async def after(self, request: Request, error: FetchError) -> None:
        known_good, failed_at = self._run.good_url, time.monotonic()
        if known_good is None or not self._is_a_sign(request, error):
            return
        if urls.split(request.url)[1] != urls.split(known_good)[1]:
            self._leave_alone_if_asked(request, error)
            return
        async with self._asking:  # One answer serves all the failures that waited for it.
            if self._answered_at < failed_at and self._run.shutdown.cause is None:
                await self._ask_for(known_good)

    def _is_a_sign(self, request: Request, error: FetchError) -> bool:
        if request.meta.get(PERSISTENT):
            self._persistent += 1
            return self._persistent % _PERSISTENT_PER_CHECK == 0
        return not isinstance(error, RefusedError) and error.reason not in _NOT_SIGNS

    def _leave_alone_if_asked(self, request: Request, error: FetchError) -> None:
        """Another site is not worth stopping for."""
        if isinstance(error, LongRestError) and request.url not in self._run.policy.scope:
            pacing = self._crawler.get_downloader_middleware(PacingMiddleware)
            assert pacing is not None
            pacing.stay_away(request)

    async def _ask_for(self, url: str) -> None:
        meta = {"dont_cache": True, "max_retry_times": self._crawler.settings.getint("RETRY_TIMES")}
        try:
            response = await self._crawler.engine.download_async(exact_request(url, meta=meta))
            check_status(response, self._crawler.settings)
        except Exception as raised:
            if not isinstance(error := explained(raised), RefusedError):
                self._stop(url, error)
        self._answered_at = time.monotonic()

    def _stop(self, url: str, error: FetchError) -> None:
        when = "after that" if isinstance(error, LongRestError) else "to carry on"
        message = f"{urls.split(url)[1]} has stopped answering ({error})."
        self._run.shutdown.request(LinkcrawlError(f"{message} Run the same command {when}."))
