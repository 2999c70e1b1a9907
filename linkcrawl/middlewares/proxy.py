"""`all_proxy`, which curl and requests honour and Scrapy does not."""

from __future__ import annotations

from functools import lru_cache
from typing import Self
from urllib.request import getproxies, proxy_bypass

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.utils.httpobj import urlparse_cached

from linkcrawl.pipelines.errors import InputError


class AllProxyMiddleware:
    """Comes before Scrapy's proxy middleware, and serves the schemes with no proxy of their own."""

    def __init__(self, proxy: str, schemes: set[str]) -> None:
        self._proxy = proxy if "://" in proxy else f"http://{proxy}"
        self._schemes = schemes
        self._bypasses = lru_cache(maxsize=1024)(proxy_bypass)
        if not self._proxy.startswith(("http://", "https://")):
            raise InputError(
                f"all_proxy names a {proxy.partition(':')[0]} proxy, and only HTTP proxies work. "
                "Set http_proxy and https_proxy, or unset all_proxy to crawl without one."
            )

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        proxies = getproxies() if crawler.settings.getbool("HTTPPROXY_ENABLED") else {}
        schemes = {"http", "https"} - proxies.keys()
        if "all" not in proxies or not schemes:
            raise NotConfigured
        return cls(proxies["all"], schemes)

    def process_request(self, request: Request) -> None:
        parts = urlparse_cached(request)
        if parts.scheme in self._schemes and not self._bypasses(parts.netloc):
            request.meta.setdefault("proxy", self._proxy)
