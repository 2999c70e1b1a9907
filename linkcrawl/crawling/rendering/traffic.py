"""Answer the browser's requests through the crawl.

They are caught with the DevTools protocol. Playwright's own routes miss the request that follows
a redirect, so a script would never learn the URL that its imports are relative to.
"""

from __future__ import annotations

import asyncio
from abc import ABC, abstractmethod
from base64 import b64encode
from collections.abc import Mapping
from contextlib import suppress
from http import HTTPStatus
from typing import Any, Self

from playwright.async_api import BrowserContext, CDPSession, Page
from playwright.async_api import Error as PlaywrightError
from scrapy.http import Response

from linkcrawl.crawling.credentials import origin
from linkcrawl.crawling.fetching.heads import header_text
from linkcrawl.crawling.rendering.base import NOT_GET_NOTE, Source
from linkcrawl.crawling.rendering.resources import REQUESTS_PER_PAGE, Resources

# Images, fonts, frames and beacons add no link to a page.
_STATIC = frozenset(("Script", "Stylesheet"))
_NEEDED = _STATIC | {"XHR", "Fetch"}
# They describe the body as it was sent.
_FRAMING = (b"Content-Encoding", b"Content-Length", b"Transfer-Encoding")

Paused = dict[str, Any]  # the event Fetch.requestPaused


class Traffic(ABC):
    """The requests of one page."""

    def __init__(self, resources: Resources) -> None:
        self._resources = resources
        self._main_frame: str | None = None
        self._pending: set[asyncio.Task[Response | None]] = set()
        self._requests = 0

    async def answer(self, paused: Paused) -> Response | None:
        request, kind = paused["request"], paused["resourceType"]
        url, headers = request["url"], headers_of(paused)
        if request["method"] == "OPTIONS" and "access-control-request-method" in headers:
            return _preflight_allowed(url, headers)
        is_needed = kind in _NEEDED and url.startswith(("http://", "https://"))
        is_needed &= not _is_prefetch(headers)
        self._requests += is_needed
        if kind == "Document":
            answering = self._navigate(paused)
        elif not is_needed or self._requests > REQUESTS_PER_PAGE:
            return None
        elif kind in _STATIC:
            answering = self._resources.get(url, headers, static=True)
        else:
            answering = self._send(paused)
        loading = asyncio.create_task(answering)
        self._pending.add(loading)
        loading.add_done_callback(self._pending.discard)
        return await loading

    @property
    def is_idle(self) -> bool:
        return not self._pending

    async def answered(self) -> None:
        if self._pending:
            await asyncio.wait(self._pending)

    @abstractmethod
    async def _navigate(self, paused: Paused) -> Response | None: ...

    @abstractmethod
    async def _send(self, paused: Paused) -> Response | None:
        """Answer a script's request for data."""


class PageTraffic(Traffic):
    """Of a page that is only rendered. The first request is for the page, which is already here."""

    def __init__(self, resources: Resources, source: Source) -> None:
        super().__init__(resources)
        self.moved_to: str | None = None
        self._source = source

    async def _send(self, paused: Paused) -> Response | None:
        if paused["request"]["method"] != "GET":
            if not self._resources.run.options.presses:
                self._resources.run.remark(NOT_GET_NOTE)
            return None
        return await self._resources.get(paused["request"]["url"], headers_of(paused), static=False)

    async def _navigate(self, paused: Paused) -> Response:
        request, source = paused["request"], self._source
        if self._main_frame is None:
            self._main_frame = paused["frameId"]
            # Unlike us, Chromium never takes an unlabelled page for UTF-8.
            if source.encoding == "utf-8":
                body, content_type = source.html.encode(), "text/html; charset=utf-8"
            else:
                body, content_type = source.body, source.content_type
            return Response(source.url, headers={"Content-Type": content_type}, body=body)
        elsewhere = request["url"] != source.url.partition("#")[0]
        if paused["frameId"] == self._main_frame and request["method"] == "GET" and elsewhere:
            self.moved_to = self.moved_to or request["url"]
        return Response(request["url"], HTTPStatus.NO_CONTENT)  # The browser stays where it is.


class Tab:
    """A tab of the browser, whose requests go to the `traffic` of the page that it shows."""

    def __init__(self, page: Page, session: CDPSession) -> None:
        self.page = page
        self.traffic: Traffic | None = None
        self.session = session

    @classmethod
    async def open(cls, context: BrowserContext) -> Self:
        page = await context.new_page()
        tab = cls(page, session := await context.new_cdp_session(page))
        session.on("Fetch.requestPaused", tab._answer)
        await session.send("Fetch.enable")
        return tab

    async def _answer(self, paused: Paused) -> None:
        response = await self.traffic.answer(paused) if self.traffic else None
        request = {"requestId": paused["requestId"]}
        with suppress(PlaywrightError):  # The page may close at any time.
            if response is None:
                await self.session.send("Fetch.failRequest", request | {"errorReason": "Failed"})
            else:
                await self.session.send("Fetch.fulfillRequest", request | _fulfilment(response))


def headers_of(paused: Paused) -> dict[str, str]:
    return {name.lower(): value for name, value in paused["request"]["headers"].items()}


async def give_cookies(context: BrowserContext, url: str, cookies: Mapping[str, str]) -> None:
    for name, value in cookies.items():
        with suppress(PlaywrightError):  # Chromium refuses some, as it would from the site.
            await context.add_cookies([{"name": name, "value": value, "url": origin(url)}])


def _is_prefetch(headers: Mapping[str, str]) -> bool:
    """A page may fetch all that it links to, in case a visitor goes there."""
    purposes = (value for name, value in headers.items() if name.endswith("purpose"))
    return any("prefetch" in text for text in (*headers, *purposes))


def _fulfilment(response: Response) -> dict[str, Any]:
    return {
        "responseCode": int(response.status),
        "responsePhrase": "Status",  # Chromium refuses a code that it has no phrase for.
        "responseHeaders": [
            {"name": name.decode("latin-1"), "value": header_text(value)}
            for name, values in response.headers.items()
            if name not in _FRAMING
            for value in values
        ],
        "body": b64encode(response.body).decode(),
    }


def _preflight_allowed(url: str, headers: dict[str, str]) -> Response:
    """What may be sent is ours to decide, so the site need not be asked."""
    allowed = {
        "Access-Control-Allow-Origin": headers.get("origin", "*"),
        "Access-Control-Allow-Credentials": "true",
        "Access-Control-Allow-Methods": headers["access-control-request-method"],
        "Access-Control-Allow-Headers": headers.get("access-control-request-headers", ""),
    }
    return Response(url, HTTPStatus.NO_CONTENT, allowed)
