"""Answer the browser's requests through the crawl: paced, guarded, counted, and only GET."""

from __future__ import annotations

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from http import HTTPStatus

from playwright.async_api import Error as PlaywrightError
from playwright.async_api import Request as BrowserRequest
from playwright.async_api import Route
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response

from linkcrawl.crawling.fetching.client import Body, redirect_target, text_headers
from linkcrawl.crawling.fetching.handler import BODY, page_request
from linkcrawl.crawling.reasons import FetchError, Reason, RefusedError
from linkcrawl.crawling.rendering.base import NOT_GET_NOTE
from linkcrawl.crawling.run import run_of
from linkcrawl.extract.actions import url_acts
from linkcrawl.pipelines import urls

# Images, fonts, frames and beacons add no link to a page.
_STATIC = frozenset(("script", "stylesheet"))
_NEEDED = _STATIC | {"xhr", "fetch"}
_KEPT_STATIC_BYTES = 64 * 2**20
# Several for each screen of the longest infinite scroll.
_REQUESTS_PER_PAGE = 1_000
# The client sets these itself.
_OWN_HEADERS = frozenset(("accept-encoding", "connection", "content-length", "host", "user-agent"))


class Resources:
    """Fetches what pages load. Scripts and style sheets are fetched once for the whole crawl."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self.run = run_of(crawler)
        self._static: dict[str, asyncio.Task[Response | None]] = {}
        self._static_bytes = 0

    async def get(self, url: str, headers: Mapping[str, str], static: bool) -> Response | None:
        if not static:
            return await self._fetch(url, headers)
        if self._static_bytes > _KEPT_STATIC_BYTES:
            self._static, self._static_bytes = {}, 0
        first = url not in self._static
        if first:
            self._static[url] = asyncio.create_task(self._fetch(url, headers))
        response = await asyncio.shield(self._static[url])
        self._static_bytes += len(response.body) if first and response else 0
        return response

    async def _fetch(self, url: str, headers: Mapping[str, str]) -> Response | None:
        try:
            return await self._follow(url, headers)
        except FetchError as error:
            if url in self.run.policy.scope and error.reason != Reason.ACTS:
                self.run.remark(
                    f"Some of the site's scripts or data were not loaded: {error.reason}."
                )
        except IgnoreRequest:
            pass
        return None

    async def _follow(self, url: str, headers: Mapping[str, str]) -> Response:
        for _ in range(self._crawler.settings.getint("REDIRECT_MAX_TIMES") + 1):
            if url_acts(url):
                raise RefusedError(Reason.ACTS)
            request = page_request(url, **{BODY: Body.WHOLE})
            request.headers.update(headers)
            response = await self._crawler.engine.download_async(request)
            if (target := redirect_target(response)) is None:
                return response
            if urls.split(target)[:2] != urls.split(url)[:2]:
                headers = {}  # They may hold a token for the first origin.
            url = target
        raise FetchError(Reason.TOO_MANY_REDIRECTS)


class PageTraffic:
    """The requests of one page. The first is for the page itself, which is already here."""

    def __init__(self, resources: Resources, url: str, markup: str) -> None:
        self.moved_to: str | None = None
        self._resources = resources
        self._url = url
        self._markup: str | None = markup
        self._pending: set[asyncio.Task[Response | None]] = set()
        self._requests = 0

    async def answer(self, route: Route, request: BrowserRequest) -> None:
        with suppress(PlaywrightError):  # The page may close at any time.
            if request.method != "GET" and request.resource_type in _NEEDED:
                self._resources.run.remark(NOT_GET_NOTE)
            if request.is_navigation_request():
                await self._navigate(route, request)
            elif (response := await self._load(request)) is None:
                await route.abort()
            else:
                headers = text_headers(response)
                await route.fulfill(status=response.status, headers=headers, body=response.body)

    async def answered(self) -> None:
        if self._pending:
            await asyncio.wait(self._pending)

    def end(self) -> None:
        self._requests = _REQUESTS_PER_PAGE

    async def _navigate(self, route: Route, request: BrowserRequest) -> None:
        if self._markup is not None:
            markup, self._markup = self._markup, None
            await route.fulfill(body=markup, content_type="text/html; charset=utf-8")
            return
        elsewhere = request.url != self._url.partition("#")[0]
        if request.frame.parent_frame is None and request.method == "GET" and elsewhere:
            self.moved_to = self.moved_to or request.url
        await route.fulfill(status=HTTPStatus.NO_CONTENT)  # The browser stays where it is.

    async def _load(self, request: BrowserRequest) -> Response | None:
        self._requests += request.resource_type in _NEEDED
        allowed = request.method == "GET" and request.url.startswith(("http://", "https://"))
        if not allowed or request.resource_type not in _NEEDED:
            return None
        if self._requests > _REQUESTS_PER_PAGE:
            return None
        headers = {n: value for n, value in request.headers.items() if n not in _OWN_HEADERS}
        static = request.resource_type in _STATIC
        loading = asyncio.create_task(self._resources.get(request.url, headers, static))
        self._pending.add(loading)
        loading.add_done_callback(self._pending.discard)
        return await loading
