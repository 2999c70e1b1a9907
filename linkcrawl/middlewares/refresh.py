"""Answer a request from an earlier crawl, or make it conditional, under `--refresh`."""

from __future__ import annotations

from http import HTTPStatus
from typing import Final, Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse, Response

from linkcrawl.crawling.fetching.messages import COPIED, VISIT
from linkcrawl.crawling.refreshing import CONDITIONS, REUSED, REVALIDATED, Copy, Refresh
from linkcrawl.crawling.run import run_of
from linkcrawl.pipelines.items import Page
from linkcrawl.pipelines.storing import Visit

_COPY: Final = "linkcrawl_copy"  # in the meta of a conditional request


class RefreshMiddleware:
    """A copy comes back as a response, so robots.txt, pipelines, feeds and archives all see it."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    @property
    def _refresh(self) -> Refresh | None:
        return run_of(self._crawler).refresh

    def process_request(self, request: Request) -> Response | None:
        visit: Visit | None = request.meta.get(VISIT)
        if visit is None or self._refresh is None or _COPY in request.meta:
            return None
        if (copy := self._refresh.copy_for(visit)) is None:
            return None
        is_there = _is_at(copy, visit)
        if copy.is_current and is_there:
            self._refresh.count(REUSED)
            visit.fetched_at = copy.page.fetched_at
            return _response(request, copy.page)
        if copy.is_current and len(visit.urls) == 1:
            return Response(request.url, HTTPStatus.FOUND, {"Location": copy.page.url})
        if is_there and (conditions := _conditions(copy.page)):
            request.headers.update(conditions)
            request.meta.update({_COPY: copy.page, "dont_cache": True})
        return None

    def process_response(self, request: Request, response: Response) -> Response:
        page = request.meta.pop(_COPY, None)
        if page is None or self._refresh is None or response.status != HTTPStatus.NOT_MODIFIED:
            return response
        self._refresh.count(REVALIDATED)
        return _response(request, page)


def _is_at(copy: Copy, visit: Visit) -> bool:
    """Whether the copy is of the URL in hand, and not of one that a redirect leads to or from."""
    is_same_item = visit.stamp is not None and len(visit.urls) == 1 and not copy.was_redirected
    return is_same_item or visit.urls[-1] == copy.page.url


def _conditions(page: Page) -> dict[str, str]:
    return {
        CONDITIONS[name]: value for name, value in page.validators.items() if name in CONDITIONS
    }


def _response(request: Request, page: Page) -> Response:
    headers = {name: value for name, value in page.validators.items() if name in CONDITIONS}
    headers["content-type"] = f"{page.content_type}; charset={page.encoding}"
    body = page.body.decode().encode(page.encoding, "xmlcharrefreplace")
    return HtmlResponse(request.url, headers=headers, body=body, flags=[COPIED])
