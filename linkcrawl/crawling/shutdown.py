"""Stopping a crawl at once. The frontier is in the store, so no request has to be seen out."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from scrapy.crawler import Crawler

from linkcrawl.crawling.reasons import ShutdownError


class Shutdown:
    """The first cause for which the crawl must stop, and the waits that it interrupts."""

    def __init__(self) -> None:
        self.cause: BaseException | None = None
        self._loop: asyncio.AbstractEventLoop | None = None
        self._waits: set[asyncio.Timeout] = set()

    def request(self, cause: BaseException) -> None:
        """May be called from any thread, any number of times."""
        self.cause = self.cause or cause
        if self._loop is not None:
            with suppress(RuntimeError):  # The loop has closed already.
                self._loop.call_soon_threadsafe(self._end_waits)

    @asynccontextmanager
    async def interrupts(self) -> AsyncIterator[None]:
        """Raise `ShutdownError` out of the block as soon as the crawl must stop."""
        self._loop = asyncio.get_running_loop()
        if self.cause is not None:
            raise ShutdownError
        wait = asyncio.timeout(None)
        try:
            async with wait:
                self._waits.add(wait)
                try:
                    yield
                finally:
                    self._waits.discard(wait)
        except TimeoutError:
            if wait.expired():
                raise ShutdownError from None
            raise

    def _end_waits(self) -> None:
        while self._waits:
            self._waits.pop().reschedule(0)


def shutdown_of(crawler: Crawler) -> Shutdown:
    """Another spider's is never requested: its requests are seen out, as Scrapy does."""
    shutdown = getattr(crawler.spider, "shutdown", None)
    return shutdown if isinstance(shutdown, Shutdown) else Shutdown()
