"""Add the user's own headers and cookies to the requests that may see them."""

from __future__ import annotations

from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Headers, Response

from linkcrawl.crawling.credentials import Credentials, cookie_values
from linkcrawl.crawling.fetching.messages import origin_of
from linkcrawl.crawling.options import options_of


class CredentialsMiddleware:
    """A request has them only while it is under way, so no redirect, cache or log gets them."""

    def __init__(self, credentials: Credentials) -> None:
        self._by_origin = credentials.by_origin
        self._headers_before: dict[Request, Headers] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        options = options_of(crawler.spider)
        if options is None or not (credentials := options.credentials()).by_origin:
            raise NotConfigured
        return cls(credentials)

    def process_request(self, request: Request) -> None:
        if not (secrets := self._by_origin.get(origin_of(request))):
            return
        before = self._headers_before[request] = request.headers
        request.headers = before.copy()
        request.headers.update(secrets)
        if "Cookie" in secrets and (jar := before.get("Cookie")):  # The site may renew a login.
            cookies = cookie_values(secrets["Cookie"]) | cookie_values(jar.decode(errors="replace"))
            request.headers["Cookie"] = "; ".join(map("=".join, cookies.items()))

    def process_response(self, request: Request, response: Response) -> Response:
        self._take_back(request)
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        self._take_back(request)

    def _take_back(self, request: Request) -> None:
        request.headers = self._headers_before.pop(request, request.headers)
