"""Hold each request back until it is its host's turn."""

from __future__ import annotations

import asyncio
from http import HTTPStatus
from typing import Final, Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.utils.httpobj import urlparse_cached

from linkcrawl.crawling.fetching.messages import TIMES_SENT, goes_to_a_site, origin_of, text_headers
from linkcrawl.crawling.fetching.pacing import Host, Pacer, retry_after
from linkcrawl.crawling.reasons import LongRestError, Reason, RefusedError, ShutdownError
from linkcrawl.crawling.shutdown import shutdown_of

# The key of Scrapy's stats that counts the requests sent to sites.
REQUESTS_SENT: Final = "linkcrawl/requests"
# A signal, with `host`, `why` and `seconds`.
host_asks_to_wait: Final = object()

# After a 429 that names no time. Each retry also waits longer than the last.
_UNSTATED_REST_SECONDS = 1.0
# How long a waiting request may take to notice that Scrapy is being stopped.
_NOTICE_SECONDS = 1.0


class PacingMiddleware:
    """Adds `Crawl-delay`, `Retry-After` and other workers to the pace of Scrapy's slots.

    A request in a slot's queue cannot be called back when its host asks for a rest. So it waits
    here, last of all middlewares, until the slot would send it at once.
    """

    def __init__(self, crawler: Crawler) -> None:
        self.pacer = Pacer()
        self._crawler = crawler
        self._shutdown = shutdown_of(crawler)
        self._is_a_crawl = crawler.crawling  # and not the shell
        self._longest_rest = crawler.settings.getfloat("LINKCRAWL_MAX_RETRY_AFTER")
        self._hosts: dict[str, Host] = {}
        self._closed_origins: set[str] = set()
        self._under_way: dict[Request, tuple[Host, asyncio.Semaphore]] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def _host(self, request: Request) -> Host:
        name = urlparse_cached(request).hostname or ""
        if name not in self._hosts:
            settings = self._crawler.settings
            own = settings.getdict("DOWNLOAD_SLOTS").get(name, {}).get("concurrency")
            connections = own or settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN")
            self._hosts[name] = Host(name, asyncio.Semaphore(max(1, connections)))
        return self._hosts[name]

    def obey_crawl_delay(self, request: Request, seconds: float) -> None:
        host = self._host(request)
        host.crawl_delay = seconds
        self._announce(host, f"asks for {seconds:g} s between requests", float("inf"))

    def stay_away(self, request: Request) -> None:
        """Send its host nothing more."""
        self._closed_origins.add(origin_of(request))

    async def process_request(self, request: Request) -> None:
        if not goes_to_a_site(request):
            return
        host = self._host(request)
        connections = host.connections
        async with self._shutdown.interrupts():
            await connections.acquire()
            try:
                await self._turn(host, request)
            except BaseException:
                connections.release()
                raise
        self._under_way[request] = host, connections

    def process_response(self, request: Request, response: Response) -> Response:
        host = self._release(request)  # None for a response from the cache
        if host is not None and response.status >= HTTPStatus.BAD_REQUEST:
            self._rest_if_asked(host, response)
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        self._release(request)

    async def _turn(self, host: Host, request: Request) -> None:
        downloader = self._crawler.engine.downloader
        async with host.line:
            # A rest may begin, or the delay grow, during the wait.
            while not (self._closed_origins and origin_of(request) in self._closed_origins):
                host.slot = downloader.slots.get(downloader.get_slot_key(request))
                if not (wait := self.pacer.take_turn(host)):
                    return
                if self._is_a_crawl and not self._crawler.crawling:
                    raise ShutdownError
                await asyncio.sleep(min(wait, _NOTICE_SECONDS))
        raise RefusedError(Reason.RETRY_AFTER)

    def _release(self, request: Request) -> Host | None:
        if request not in self._under_way:
            return None
        host, connections = self._under_way.pop(request)
        connections.release()
        self._crawler.stats.inc_value(REQUESTS_SENT, request.meta.pop(TIMES_SENT, 1))
        return host

    def _rest_if_asked(self, host: Host, response: Response) -> None:
        is_limited = response.status == HTTPStatus.TOO_MANY_REQUESTS
        if is_limited:
            host.go_singly()
        seconds = retry_after(text_headers(response))
        if seconds is None:
            self.pacer.rest(host, _UNSTATED_REST_SECONDS if is_limited else 0)
        elif seconds <= self._longest_rest:
            self.pacer.rest(host, seconds)
            self._announce(host, f"asks for a rest of {seconds:g} s", seconds)
        else:
            why = f"it asks for a rest of {seconds:,.0f} s"
            raise LongRestError(f"HTTP {response.status}", why, response.status)

    def _announce(self, host: Host, why: str, seconds: float) -> None:
        self._crawler.signals.send_catch_log(
            host_asks_to_wait, host=host.name, why=why, seconds=seconds
        )
