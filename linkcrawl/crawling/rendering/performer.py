"""The downloader middleware that carries out a plan's presses and calls."""

from __future__ import annotations

import asyncio
from http import HTTPStatus
from importlib.util import find_spec
from typing import TYPE_CHECKING, Final, Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from linkcrawl.analysis.facets.plan import NO_BROWSER, Call, Press
from linkcrawl.analysis.facets.read.scripted.screens import TRACE, Exchange
from linkcrawl.crawling.fetching.messages import ACTION, PAGE_DATA
from linkcrawl.crawling.reasons import FetchError, Reason, ShutdownError
from linkcrawl.crawling.rendering.base import RendererDownError
from linkcrawl.crawling.rendering.resources import Resources
from linkcrawl.crawling.rendering.wire import Wire, text_of
from linkcrawl.crawling.run import run_of

if TYPE_CHECKING:
    from linkcrawl.crawling.rendering.presser import Presser

_STARTED: Final = (
    "Scripts seem to drive the site, so a browser was started. --render none starts none."
)


class Performer:
    """The browser is started by the first press, so a crawl that needs none never has one."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._wire = Wire(Resources(crawler))
        self._presser: Presser | None = None
        self._starting = asyncio.Lock()
        self._recalling = asyncio.Lock()
        self._recalled: set[Press] = set()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> Response | None:
        if (action := request.meta.get(ACTION)) is None:
            return None
        shutdown = run_of(self._crawler).shutdown
        async with shutdown.interrupts():
            perform = self._press if isinstance(action, Press) else self._call
            response = await perform(request, action)
        if shutdown.cause is not None:  # The page's own requests were cut off.
            raise ShutdownError
        return response

    async def _press(self, request: Request, press: Press) -> Response:
        markup, trace = await (await self._started()).press(press)
        wire, withheld = self._wire, self._wire.secrets.withheld
        trace.exchanges = [Exchange(wire.withheld(x), withheld(y)) for x, y in trace.exchanges]
        request.meta[PAGE_DATA] = {TRACE: trace.stored()}
        headers = {"Content-Type": "text/html; charset=utf-8"}
        return Response(request.url, headers=headers, body=withheld(markup.decode()).encode())

    async def _call(self, request: Request, call: Call) -> Response:
        await self._recall(call)
        sent, sender = self._wire.restored(call.request), self._wire.senders.get(call.like)
        if sent is None or sender is None:
            raise FetchError(Reason.NOT_RENDERED, "the page no longer sends such a request")
        response = await self._wire.send(sent, sender)
        if response.status != HTTPStatus.OK:
            return Response(request.url, max(response.status, HTTPStatus.BAD_REQUEST))
        request.meta[PAGE_DATA] = {"request": call.request._asdict()}
        body = self._wire.secrets.withheld(text_of(response)).encode(errors="replace")
        # Whatever its type, a reply is kept as data. The links in a piece of HTML are no page's.
        return Response(request.url, headers={"Content-Type": "application/json"}, body=body)

    async def _recall(self, call: Call) -> None:
        """A resumed crawl has no headers or keys until the page has sent them once more."""
        async with self._recalling:
            is_known = call.like in self._wire.senders and self._wire.restored(call.request)
            if not is_known and call.taught_by not in self._recalled:
                self._recalled.add(call.taught_by)
                await (await self._started()).press(call.taught_by)

    async def _started(self) -> Presser:
        async with self._starting:
            if self._presser is None:
                if find_spec("scrapy_playwright") is None:
                    raise FetchError(NO_BROWSER)
                from linkcrawl.crawling.rendering.presser import Presser

                presser = Presser(self._crawler, self._wire)
                try:
                    await presser.chromium.start()
                except RendererDownError as error:
                    run_of(self._crawler).remark(str(error))
                    raise FetchError(NO_BROWSER) from None
                self._presser = presser
                run_of(self._crawler).remark(_STARTED)
        return self._presser
