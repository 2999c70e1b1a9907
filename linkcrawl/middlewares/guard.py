"""Refuse a request for a private address, whatever handler would send it."""

from __future__ import annotations

import asyncio
import time
from functools import cached_property
from typing import Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.utils.httpobj import urlparse_cached
from scrapy.utils.misc import load_object

from linkcrawl.crawling.fetching.guard import AddressGuard
from linkcrawl.crawling.fetching.messages import ADDRESSES, goes_to_a_site
from linkcrawl.crawling.reasons import Reason, RefusedError
from linkcrawl.crawling.shutdown import shutdown_of
from linkcrawl.pipelines.starts import StartUrls

_KEEP_SECONDS = 300
_KEPT_HOSTS = 10_000


class AddressGuardMiddleware:
    """Checks a host's addresses before a request, and the one that answered after it."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._shutdown = shutdown_of(crawler)
        self._starts = StartUrls(crawler)
        self._answers: dict[str, asyncio.Task[tuple[str, ...] | RefusedError]] = {}
        self._expiry = 0.0

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        request.meta.pop(ADDRESSES, None)  # A redirect copies it.
        if not goes_to_a_site(request):
            return
        addresses = await self._addresses(urlparse_cached(request).hostname or "")
        if not request.meta.get("proxy"):  # The user's choice of proxy may well be private.
            request.meta[ADDRESSES] = addresses

    async def process_response(self, request: Request, response: Response) -> Response:
        """Only our own handler can be held to the addresses that were checked."""
        checked, peer = request.meta.pop(ADDRESSES, None), response.ip_address
        if checked is None or peer is None or str(peer) in checked:
            return response
        if not await self._guard.allows(urlparse_cached(request).hostname or "", peer):
            raise RefusedError(Reason.PRIVATE_ADDRESS, str(peer))
        return response

    @cached_property
    def _guard(self) -> AddressGuard:
        """Made late, since a resolver needs a running loop."""
        guard = AddressGuard(load_object(self._crawler.settings["LINKCRAWL_RESOLVER"])())
        guard.start_hosts = self._starts.hosts
        self._crawler.signals.connect(guard.close, signals.engine_stopped)
        return guard

    async def _addresses(self, host: str) -> tuple[str, ...]:
        if time.monotonic() > self._expiry or len(self._answers) > _KEPT_HOSTS:
            self._answers, self._expiry = {}, time.monotonic() + _KEEP_SECONDS
        if (answer := self._answers.get(host)) is None:
            answer = self._answers[host] = asyncio.create_task(self._ask(host))
        if not answer.done():
            async with self._shutdown.interrupts():
                await asyncio.shield(answer)
        if isinstance(result := answer.result(), RefusedError):
            raise RefusedError(result.reason, result.detail)
        if not result:
            self._answers.pop(host, None)  # DNS may only have been away for a moment.
        return result

    async def _ask(self, host: str) -> tuple[str, ...] | RefusedError:
        try:
            return await self._guard.addresses(host)
        except RefusedError as refusal:
            return refusal
