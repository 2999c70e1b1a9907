"""What the two renderers share.

A page is fetched like any other, and only then handed to the renderer. So statuses, redirects,
limits and the address guard are the same with and without one, and no page is requested twice.
"""

from __future__ import annotations

import asyncio
import html
from abc import ABC, abstractmethod
from http import HTTPStatus
from importlib.resources import files
from typing import Final, NamedTuple, Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse, Response

from linkcrawl.crawling.fetching.messages import ACTION, COPIED, VISIT, text_headers
from linkcrawl.crawling.reasons import Reason, RefusedError, ShutdownError
from linkcrawl.crawling.rendering.resources import Resources
from linkcrawl.crawling.run import CrawlRun, run_of
from linkcrawl.extract import PageRefusedError
from linkcrawl.extract.decoding import to_utf8
from linkcrawl.extract.limits import check_nesting
from linkcrawl.pipelines.errors import LinkcrawlError

# Wide enough for a site's desktop layout, and tall enough to scroll in few steps.
WIDTH: Final = 1_280
HEIGHT: Final = 2_000
STEP_SECONDS: Final = 0.025

NOT_GET_NOTE: Final = (
    "Scripts tried to send requests other than GET, which rendering alone never does."
)
_CUT_NOTE: Final = (
    "Some pages were still growing at LINKCRAWL_RENDER_SCROLLS or LINKCRAWL_RENDER_TIMEOUT, "
    "and were stored as they stood."
)


class Source(NamedTuple):
    """A page as it was fetched. Its scripts, and the queries that it sends, share its encoding."""

    url: str
    body: bytes
    content_type: str
    html: str
    encoding: str


class Rendering(NamedTuple):
    html: str = ""
    complete: bool = True
    moved_to: str | None = None  # where a script sent the visitor instead


class RendererDownError(LinkcrawlError):
    """No page can be rendered, so the crawl stops."""


def script(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")


class Renderer(ABC):
    """A downloader middleware that replaces each page's markup by what its scripts make of it."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._resources = Resources(crawler)
        settings = crawler.settings
        self._timeout = settings.getfloat("LINKCRAWL_RENDER_TIMEOUT")
        self._watch = script("watch.js")
        quiet_ms = 1000 * settings.getfloat("LINKCRAWL_RENDER_QUIET")
        self._step = f"linkcrawl.step({quiet_ms}, {settings.getint('LINKCRAWL_RENDER_SCROLLS')})"
        self._starting = asyncio.Lock()
        self._started = False

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    @property
    def _run(self) -> CrawlRun:
        return run_of(self._crawler)

    @abstractmethod
    async def _start(self) -> None:
        """Raise `RendererDownError` unless pages can be rendered."""

    @abstractmethod
    async def _render(self, source: Source) -> Rendering: ...

    async def process_request(self, request: Request) -> None:
        """Nothing is asked of the site until the renderer is known to work."""
        if VISIT in request.meta and not self._started:
            async with self._starting, self._run.shutdown.interrupts():
                if not self._started:
                    try:
                        await self._start()
                    except RendererDownError as error:
                        self._run.shutdown.request(error)
                        raise ShutdownError from None
                    self._started = True

    async def process_response(self, request: Request, response: Response) -> Response:
        content_type = text_headers(response).get("content-type", "")
        is_page = response.status == HTTPStatus.OK and "html" in content_type.lower()
        is_drawn = ACTION in request.meta or COPIED in response.flags
        if VISIT not in request.meta or not is_page or is_drawn:
            return response
        markup, encoding = to_utf8(response.body, content_type)
        try:
            check_nesting(markup)
        except PageRefusedError as error:
            raise RefusedError(error.reason) from None
        source = Source(request.url, response.body, content_type, markup.decode(), encoding)
        async with self._run.shutdown.interrupts():
            rendering = await self._render(source)
        return self._rendered(response, rendering, encoding)

    def _rendered(self, response: Response, rendering: Rendering, encoding: str) -> Response:
        markup = rendering.html
        if rendering.moved_to is not None:
            target = html.escape(rendering.moved_to)
            markup = f'<meta http-equiv="refresh" content="0;url={target}">'
        elif not rendering.complete:
            self._run.remark(_CUT_NOTE)
        body = markup.encode(encoding, "xmlcharrefreplace")
        if 0 < self._crawler.settings.getint("DOWNLOAD_MAXSIZE") < len(body):
            raise RefusedError(Reason.TOO_LARGE, "once rendered")
        headers = response.headers.copy()
        for name in "ETag", "Last-Modified":  # They vouch for the shell, not for what it loads.
            headers.pop(name, None)
        headers["Content-Type"] = f"text/html; charset={encoding}"
        return response.replace(cls=HtmlResponse, body=body, headers=headers, encoding=encoding)
