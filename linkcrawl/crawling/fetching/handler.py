"""A thin layer on Scrapy's download handler."""

from __future__ import annotations

import asyncio
from typing import Any

from scrapy import Request
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.crawler import Crawler
from scrapy.exceptions import CannotResolveHostError, DownloadCancelledError
from scrapy.http import Headers, Response
from scrapy.utils.httpobj import urlparse_cached
from scrapy.utils.misc import build_from_crawler, load_object
from w3lib.http import headers_raw_to_dict

from linkcrawl.crawling.fetching.bodies import STOPPED, is_unwanted
from linkcrawl.crawling.fetching.loop import EXCHANGE, CrawlLoop, Exchange
from linkcrawl.crawling.fetching.messages import ADDRESSES, TIMES_SENT
from linkcrawl.crawling.shutdown import shutdown_of

# The path by which Scrapy's manual has it enabled.
_AIOHTTP_HANDLER = "scrapy.core.downloader.handlers._aiohttp.AiohttpDownloadHandler"


class GuardedDownloadHandler(BaseDownloadHandler):
    """Holds Scrapy's handler to the guard's addresses, and leaves it when the crawl must stop.

    On a `CrawlLoop` that handler is the one on aiohttp. On any other loop it is Scrapy's default.
    """

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._shutdown = shutdown_of(crawler)
        self._handler: Any = None

    async def download_request(self, request: Request) -> Response:
        exchange = Exchange(request.method.encode(), request.meta.get(ADDRESSES))
        if exchange.addresses == ():
            request.meta[TIMES_SENT] = 0
            raise CannotResolveHostError(urlparse_cached(request).hostname)
        if self._handler is None:
            self._handler = self._scrapys_handler(urlparse_cached(request).scheme)
        token = EXCHANGE.set(exchange)
        try:
            async with self._shutdown.interrupts():
                response: Response = await self._handler.download_request(request)
                return response
        except DownloadCancelledError:
            if (bodiless := _without_body(request, exchange.head)) is None:
                raise
            return bodiless
        finally:
            EXCHANGE.reset(token)
            if _on_crawl_loop():
                request.meta[TIMES_SENT] = exchange.times_sent

    async def close(self) -> None:
        if self._handler is not None:
            await self._handler.close()

    def _scrapys_handler(self, scheme: str) -> Any:
        handler = load_object(self.crawler.settings["DOWNLOAD_HANDLERS_BASE"][scheme])
        if _on_crawl_loop():
            # Its warning is of changes to come, and we allow one minor version of Scrapy only.
            handler = type("Aiohttp", (load_object(_AIOHTTP_HANDLER),), {"experimental": False})
        return build_from_crawler(handler, self.crawler)


def _on_crawl_loop() -> bool:
    return isinstance(asyncio.get_running_loop(), CrawlLoop)


def _without_body(request: Request, head: bytes) -> Response | None:
    """Scrapy refuses a film for its size before it asks whether the body is wanted."""
    status_line, _, fields = head.partition(b"\n")
    headers = Headers(headers_raw_to_dict(fields))
    if not is_unwanted(request, headers):
        return None
    request.meta["dont_cache"] = True
    return Response(request.url, int(status_line.split()[1]), headers, flags=[STOPPED])
