"""Try again, after a growing pause, where a failure may pass."""

from __future__ import annotations

import asyncio
from collections import defaultdict
from functools import cached_property
from http import HTTPStatus
from typing import Final, Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.retry import get_retry_request
from scrapy.exceptions import NotConfigured
from scrapy.http import Response
from scrapy.utils.httpobj import urlparse_cached
from scrapy.utils.misc import load_object

from linkcrawl.crawling.fetching.errors import explained
from linkcrawl.crawling.fetching.history import HostHistory
from linkcrawl.crawling.reasons import Reason
from linkcrawl.crawling.shutdown import shutdown_of

# Set on a request that was given up early, because URLs like it always fail.
PERSISTENT: Final = "linkcrawl_persistent_failure"

# The first pause is this many of the crawl's delays, within these bounds. Each later one doubles.
_FIRST_PAUSE_DELAYS = 2
_FIRST_PAUSE_SECONDS = (0.05, 2.0)
_LONGEST_PAUSE_SECONDS = 60.0
_TRIES = "retry_times"  # Scrapy's own key
_TIMEOUTS = "linkcrawl_timeouts"
_PAUSE = "linkcrawl_pause"


class BackoffRetryMiddleware:
    """Takes the place of Scrapy's, with the same settings and keys of `meta`."""

    def __init__(self, crawler: Crawler) -> None:
        settings = crawler.settings
        if not settings.getbool("RETRY_ENABLED"):
            raise NotConfigured
        self._crawler = crawler
        self._shutdown = shutdown_of(crawler)
        self._retries = settings.getint("RETRY_TIMES")
        self._timeout_retries = settings.getint("LINKCRAWL_TIMEOUT_RETRIES")
        self._statuses = frozenset(map(int, settings.getlist("RETRY_HTTP_CODES")))
        least, most = _FIRST_PAUSE_SECONDS
        pause = _FIRST_PAUSE_DELAYS * settings.getfloat("DOWNLOAD_DELAY")
        self._first_pause = min(max(least, pause), most)
        self._histories: defaultdict[str, HostHistory] = defaultdict(HostHistory)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        if pause := request.meta.pop(_PAUSE, None):
            async with self._shutdown.interrupts():
                await asyncio.sleep(pause)

    def process_response(self, request: Request, response: Response) -> Request | Response:
        history, status = self._history(request), response.status
        query = urlparse_cached(request).query
        if status not in self._statuses:
            history.note_answer(query, retried=_TRIES in request.meta)
            return response
        retries = request.meta.get("max_retry_times")
        if retries is None and status != HTTPStatus.TOO_MANY_REQUESTS:
            retries = history.retries_worth_making(query, status, self._retries)
        if (again := self._retry(request, f"HTTP {status}", retries)) is not None:
            return again
        if retries is not None and retries < self._retries:
            request.meta[PERSISTENT] = True
        elif _TRIES in request.meta:
            history.note_giving_up(query, status)
        return response

    def process_exception(self, request: Request, exception: Exception) -> Request | None:
        if not isinstance(exception, self._exceptions):
            return None
        reason = explained(exception).reason
        if reason in (Reason.TLS, Reason.UNKNOWN_HOST):
            return None
        if reason == Reason.TIMEOUT:
            request.meta[_TIMEOUTS] = timeouts = request.meta.get(_TIMEOUTS, 0) + 1
            if timeouts > self._timeout_retries:
                return None
        # A host that has never answered is most likely mistyped or long gone.
        is_absent = reason == Reason.NO_CONNECTION and not self._history(request).answers
        return None if is_absent and _TRIES in request.meta else self._retry(request, reason)

    @cached_property
    def _exceptions(self) -> tuple[type[Exception], ...]:
        """Loaded late, since one of them imports all of Twisted's HTTP client."""
        return tuple(map(load_object, self._crawler.settings.getlist("RETRY_EXCEPTIONS")))

    def _history(self, request: Request) -> HostHistory:
        return self._histories[urlparse_cached(request).netloc]

    def _retry(self, request: Request, reason: str, most: int | None = None) -> Request | None:
        if request.meta.get("dont_retry"):
            return None
        assert self._crawler.spider is not None
        again = get_retry_request(
            request, spider=self._crawler.spider, reason=reason, max_retry_times=most
        )
        if again is not None:
            pause = self._first_pause * 2 ** request.meta.get(_TRIES, 0)
            again.meta[_PAUSE] = min(pause, _LONGEST_PAUSE_SECONDS)
        return again
