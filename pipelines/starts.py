"""Where any spider's crawl starts, for the store and the address guard."""

from __future__ import annotations

from contextlib import suppress
from urllib.parse import urlsplit

from scrapy import Request, signals
from scrapy.crawler import Crawler

from linkcrawl.pipelines.urls import MalformedUrlError, normalise

_KEPT_URLS = 10_000  # A spider may start from millions.


class StartUrls:
    """A spider's `start_urls`, and its start requests as it schedules them."""

    def __init__(self, crawler: Crawler) -> None:
        self.urls: dict[str, None] = {}  # normal
        self.hosts: set[str] = set()
        for url in getattr(crawler.spider, "start_urls", ()):
            self._add(url)
        self._has_own_starts = bool(self.urls)
        crawler.signals.connect(self._scheduled, signals.request_scheduled)

    def _scheduled(self, request: Request) -> None:
        is_start = request.meta.get("is_start_request", False)
        self._has_own_starts |= is_start
        if not self._has_own_starts:  # As in the shell, where what the user asks for has no depth.
            is_start = "depth" not in request.meta
        if is_start and "redirect_urls" not in request.meta:
            self._add(request.url)

    def _add(self, url: str) -> None:
        with suppress(MalformedUrlError):
            normal = normalise(url)
            self.hosts.update(filter(None, (urlsplit(each).hostname for each in (url, normal))))
            if len(self.urls) < _KEPT_URLS:
                self.urls[normal] = None
