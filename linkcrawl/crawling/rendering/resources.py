"""Fetch what rendered pages load through the crawl: paced, guarded, counted, within robots.txt."""

from __future__ import annotations

import asyncio
from collections.abc import Mapping
from functools import cached_property
from typing import Any, Final

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.cookies import CookiesMiddleware
from scrapy.http import Response
from scrapy.http.request import VerboseCookie

from linkcrawl.crawling.credentials import Credentials, cookie_values
from linkcrawl.crawling.fetching.errors import check_status, explained
from linkcrawl.crawling.fetching.messages import exact_request, text_headers
from linkcrawl.crawling.reasons import FetchError, Reason, RefusedError, ShutdownError
from linkcrawl.crawling.run import CrawlRun, run_of
from linkcrawl.extract.actions import url_acts

# Several for each screen of the longest infinite scroll.
REQUESTS_PER_PAGE: Final = 1_000

_KEPT_STATIC_BYTES = 64 * 2**20
# Scrapy sets these itself.
_OWN_HEADERS = frozenset(
    ("accept-encoding", "connection", "content-length", "cookie", "host", "user-agent")
)


class Resources:
    """Scripts and style sheets, which are static, are fetched once for the whole crawl."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._static: dict[tuple[str, str], asyncio.Task[Response | None]] = {}
        self._static_bytes = 0

    @property
    def run(self) -> CrawlRun:
        return run_of(self._crawler)

    @cached_property
    def credentials(self) -> Credentials:
        return self.run.options.credentials()

    def cookies(self, url: str, jar: str | None = None) -> dict[str, str]:
        """The user's and the site's, as a request for the URL would send them."""
        request = exact_request(url)
        if (middleware := self._crawler.get_downloader_middleware(CookiesMiddleware)) is not None:
            middleware.jars[jar].add_cookie_header(request)
        sites = cookie_values(text_headers(request).get("cookie", ""))
        return self.credentials.cookies_for(url) | sites

    async def get(self, url: str, headers: Mapping[str, str], static: bool) -> Response | None:
        """One response, which may be a redirect. Header names are lower case."""
        if not static:
            return await self._download(self.request(url, headers))
        if self._static_bytes > _KEPT_STATIC_BYTES:
            self._static, self._static_bytes = {}, 0
        key = url, headers.get("origin", "")  # The reply says whether that origin may read it.
        if first := key not in self._static:
            self._static[key] = asyncio.create_task(self._download(self.request(url, headers)))
        response = await asyncio.shield(self._static[key])
        self._static_bytes += len(response.body) if first and response else 0
        return response

    def request(
        self, url: str, headers: Mapping[str, str], jar: str | None = None, **arguments: Any
    ) -> Request:
        """A page's request as Scrapy's. `jar` names a set of cookies apart from the crawl's."""
        passed_on = {name: value for name, value in headers.items() if name not in _OWN_HEADERS}
        cookies = self._set_by_scripts(url, headers, jar)
        meta = {"cookiejar": jar} if jar else None
        return exact_request(url, headers=passed_on, cookies=cookies, meta=meta, **arguments)

    async def send(self, request: Request) -> Response:
        """Raises `FetchError` if no reply comes, or one that asks to be tried again."""
        if url_acts(request.url):
            raise RefusedError(Reason.ACTS)
        try:
            response = await self._crawler.engine.download_async(request)
        except ShutdownError:
            raise
        except Exception as error:
            raise explained(error) from None
        check_status(response, self._crawler.settings)
        return response

    def _set_by_scripts(
        self, url: str, headers: Mapping[str, str], jar: str | None
    ) -> list[VerboseCookie]:
        """Never the user's own: a browser would send those to every port of their host."""
        known = self.cookies(url, jar)
        return [
            {"name": name, "value": value, "path": "/"}
            for name, value in cookie_values(headers.get("cookie", "")).items()
            if known.get(name) != value and not self.credentials.has_cookie(name)
        ]

    async def _download(self, request: Request) -> Response | None:
        try:
            return await self.send(request)
        except ShutdownError:
            return None
        except FetchError as error:
            if request.url in self.run.policy.scope and error.reason != Reason.ACTS:
                unloaded = "Some of the site's scripts or data were not loaded"
                self.run.remark(f"{unloaded}: {error.reason}.")
            return None
