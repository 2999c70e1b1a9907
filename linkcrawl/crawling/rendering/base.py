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
from scrapy.http import Response

from linkcrawl.crawling.fetching.client import text_headers
from linkcrawl.crawling.reasons import HaltedError, Reason, RefusedError
from linkcrawl.crawling.run import run_of
from linkcrawl.extract import PageRefusedError
from linkcrawl.extract.decoding import to_utf8
from linkcrawl.extract.limits import check_nesting
from linkcrawl.pipelines.errors import LinkcrawlError

# Wide enough for a site's desktop layout, and tall enough to scroll in few steps.
WIDTH: Final = 1_280
HEIGHT: Final = 2_000
STEP_SECONDS: Final = 0.025

NOT_GET_NOTE: Final = "Scripts tried to send requests other than GET, which a crawl never does."
_CUT_NOTE: Final = (
    "Some pages were still growing at LINKCRAWL_RENDER_SCROLLS or LINKCRAWL_RENDER_TIMEOUT, "
    "and were stored as they stood."
)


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
        self._run = run_of(crawler)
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

    @abstractmethod
    async def _start(self) -> None:
        """Raise `RendererDownError` unless pages can be rendered."""

    @abstractmethod
    async def _render(self, url: str, markup: str) -> Rendering: ...

    async def process_request(self, request: Request) -> None:
        """Nothing is asked of the site until the renderer is known to work."""
        if "visit" in request.meta and not self._started:
            async with self._starting, self._run.halt.cuts_short():
                if not self._started:
                    try:
                        await self._start()
                    except RendererDownError as error:
                        self._run.halt.stop(error)
                        raise HaltedError from None
                    self._started = True

    async def process_response(self, request: Request, response: Response) -> Response:
        content_type = text_headers(response).get("content-type", "")
        is_page = response.status == HTTPStatus.OK and "html" in content_type.lower()
        if "visit" not in request.meta or not is_page:
            return response
        markup, _ = to_utf8(response.body, content_type)
        try:
            check_nesting(markup)
        except PageRefusedError as error:
            raise RefusedError(error.reason) from None
        async with self._run.halt.cuts_short():
            rendering = await self._render(request.url, markup.decode(errors="replace"))
        return self._rendered(response, rendering)

    def _rendered(self, response: Response, rendering: Rendering) -> Response:
        markup = rendering.html
        if rendering.moved_to is not None:
            target = html.escape(rendering.moved_to.replace("'", "%27"))
            markup = f'<meta http-equiv="refresh" content="0;url={target}">'
        elif not rendering.complete:
            self._run.remark(_CUT_NOTE)
        body = markup.encode(errors="replace")
        if 0 < self._crawler.settings.getint("DOWNLOAD_MAXSIZE") < len(body):
            raise RefusedError(Reason.TOO_LARGE, "once rendered")
        headers = response.headers.copy()
        headers["Content-Type"] = "text/html; charset=utf-8"
        return response.replace(body=body, headers=headers)
