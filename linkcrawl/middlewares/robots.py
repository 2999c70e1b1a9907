"""Obey robots.txt as RFC 9309 says, and its `Crawl-delay`."""

from __future__ import annotations

import asyncio
import math
import re
import time
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response
from scrapy.robotstxt import RobotParser
from scrapy.utils.misc import build_from_crawler, load_object

from linkcrawl.crawling.fetching.errors import explained
from linkcrawl.crawling.fetching.messages import (
    exact_request,
    goes_to_a_site,
    origin_of,
    redirect_target,
)
from linkcrawl.crawling.reasons import FetchError, Reason, RefusedError, ShutdownError
from linkcrawl.middlewares.pacing import PacingMiddleware
from linkcrawl.pipelines.errors import LinkcrawlError

_KEEP_SECONDS = 24 * 3_600  # RFC 9309, section 2.4
_MAX_REDIRECTS = 5  # section 2.3.1.2
_READ_BYTES = 500 * 1024  # section 2.5
# The start of a file that is too large for a page must still be obeyed.
_DOWNLOADED_BYTES = 64 * 2**20
# An unreachable file forbids everything, but is asked for again after this long.
_UNREACHABLE_SECONDS = 300
# These say nothing of whether there is a file.
_NO_ANSWER = (
    HTTPStatus.PROXY_AUTHENTICATION_REQUIRED,
    HTTPStatus.REQUEST_TIMEOUT,
    HTTPStatus.TOO_MANY_REQUESTS,
)
_PROXY_LOGIN = "Proxy-Authorization"
# A crawl that fetches off-site pages meets many hosts once each.
_KEPT_ORIGINS = 2_000
_GROUP = re.compile(r"user[- ]?agent\s*:?[ \t]*([^\r\n#]*)")
_PRODUCT_TOKEN = re.compile(r"[\w-]+")


@dataclass(slots=True)
class _Robots:
    rules: RobotParser | None = None  # None allows everything
    group: str = "*"
    error: FetchError | None = None
    has_sitemap: bool = False
    expires: float = 0.0
    fetching: asyncio.Lock = field(default_factory=asyncio.Lock)


class RobotsMiddleware:
    """A missing file (4xx) allows everything. An unreachable one (5xx, no answer) forbids it."""

    def __init__(self, crawler: Crawler) -> None:
        settings = crawler.settings
        if not settings.getbool("ROBOTSTXT_OBEY"):
            raise NotConfigured
        self._crawler = crawler
        self._agent = settings["ROBOTSTXT_USER_AGENT"] or settings["USER_AGENT"] or ""
        self._parser = load_object(settings["ROBOTSTXT_PARSER"])
        self._by_origin: dict[str, _Robots] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        if request.meta.get("dont_obey_robotstxt") or not goes_to_a_site(request):
            return
        robots = await self._robots_for(request)
        if (error := robots.error) is not None:
            if isinstance(error, RefusedError):
                raise RefusedError(error.reason, error.detail)
            raise FetchError(Reason.ROBOTS_UNREACHABLE, str(error))
        if robots.rules is not None and not robots.rules.allowed(request.url, robots.group):
            self._crawler.stats.inc_value("robotstxt/forbidden")
            raise RefusedError(Reason.ROBOTS, "for a site of your own, use --ignore-robots")

    def names_no_sitemap(self, url: str) -> bool:
        """Whether `url` is a robots.txt that has been read, and found to name no sitemap."""
        robots = self._by_origin.get(url.removesuffix("/robots.txt"))
        return robots is not None and robots.expires > 0 and not robots.has_sitemap

    async def _robots_for(self, request: Request) -> _Robots:
        site = origin_of(request)
        robots = self._by_origin.pop(site) if site in self._by_origin else _Robots()
        self._by_origin[site] = robots  # The least recently used comes first.
        if len(self._by_origin) > _KEPT_ORIGINS:
            del self._by_origin[next(iter(self._by_origin))]
        if robots.expires <= time.monotonic():
            async with robots.fetching:
                if robots.expires <= time.monotonic():
                    await self._refresh(robots, request)
        return robots

    async def _refresh(self, robots: _Robots, request: Request) -> None:
        try:
            response = await self._download(request)
        except (ShutdownError, LinkcrawlError):
            raise
        except Exception as error:
            robots.error = explained(error) if robots.rules is None else None  # An old copy stays.
            robots.expires = time.monotonic() + _UNREACHABLE_SECONDS
            return
        robots.rules = robots.error = None
        if response.status < HTTPStatus.MULTIPLE_CHOICES:
            await self._read(robots, response.body, request)
        robots.expires = time.monotonic() + _KEEP_SECONDS

    async def _read(self, robots: _Robots, body: bytes, request: Request) -> None:
        if len(body) > _READ_BYTES:
            body = body[:_READ_BYTES].rpartition(b"\n")[0]
        robots.rules = rules = build_from_crawler(self._parser, self._crawler, body)
        robots.group = own_group(body.decode(errors="replace"), self._agent)
        robots.has_sitemap = b"sitemap" in body.lower()
        delay = rules.crawl_delay(robots.group) or 0.0
        pacing = self._crawler.get_downloader_middleware(PacingMiddleware)
        if pacing is not None and 0 < delay < math.inf:
            pacing.obey_crawl_delay(request, delay)
        await self._crawler.signals.send_catch_log_async(
            signals.robots_parsed, robotparser=rules, request=request
        )

    async def _download(self, request: Request) -> Response:
        url = f"{origin_of(request)}/robots.txt"
        meta = {"dont_obey_robotstxt": True, "download_maxsize": _DOWNLOADED_BYTES}
        if "proxy" in request.meta:
            meta["proxy"] = request.meta["proxy"]
        headers = {_PROXY_LOGIN: login} if (login := request.headers.get(_PROXY_LOGIN)) else {}
        for _ in range(_MAX_REDIRECTS + 1):
            asking = exact_request(url, meta=meta, headers=headers)
            response = await self._crawler.engine.download_async(asking)
            if response.status >= HTTPStatus.INTERNAL_SERVER_ERROR or response.status in _NO_ANSWER:
                raise FetchError(f"HTTP {response.status}")
            if (target := redirect_target(response)) is None:
                break
            url = target
        return response


def own_group(robots_txt: str, agent: str) -> str:
    """The name under which the file addresses us, or "*".

    A parser given our own name would take a group for "Link" as one for "linkcrawl".
    """
    tokens = set(_PRODUCT_TOKEN.findall(agent.lower()))
    names = (name.strip() for name in _GROUP.findall(robots_txt.lower()))
    ours = (name for name in names if (token := _PRODUCT_TOKEN.match(name)) and token[0] in tokens)
    return max(ours, key=len, default="*")
