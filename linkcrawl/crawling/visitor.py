"""Visit the URLs of a frontier: a request for each, and an item or a reason from its reply."""

from __future__ import annotations

import time
from collections.abc import AsyncIterator
from http import HTTPStatus
from typing import TYPE_CHECKING, Any, Final

from scrapy import Request, signals
from scrapy.http import HtmlResponse, Response
from twisted.python.failure import Failure

from linkcrawl.crawling.fetching.bodies import stop_unwanted_body
from linkcrawl.crawling.fetching.errors import check_status, explained, is_foreseen
from linkcrawl.crawling.fetching.messages import (
    ACTION,
    PAGE_DATA,
    VISIT,
    WHOLE_BODY,
    exact_request,
    text_headers,
)
from linkcrawl.crawling.frontiers.base import Frontier
from linkcrawl.crawling.outages import OutageCheck
from linkcrawl.crawling.reasons import FetchError, Reason, RefusedError, ShutdownError
from linkcrawl.crawling.redirects import Redirects
from linkcrawl.crawling.run import CrawlRun
from linkcrawl.extract import PageRefusedError
from linkcrawl.pipelines.errors import LinkcrawlError
from linkcrawl.pipelines.items import Page
from linkcrawl.pipelines.storing import Miss, PageItem, Visit

if TYPE_CHECKING:
    from linkcrawl.spiders.base import GraphSpider

FRONTIER: Final = "frontier"  # the flag of a visit's requests


class Visitor:
    """A visit ends when it is saved: by the store's pipeline if it has a page, else here."""

    def __init__(self, spider: GraphSpider, run: CrawlRun, frontier: Frontier) -> None:
        self.frontier = frontier
        self.shutdown = run.shutdown
        self._spider = spider
        self._crawler = crawler = spider.crawler
        self._run = run
        self._visits: dict[str, Visit] = {}  # those under way
        self._redirects = Redirects(run, frontier)
        self._outages = OutageCheck(crawler, run)
        crawler.signals.connect(stop_unwanted_body, signals.headers_received)
        crawler.signals.connect(self._crashed, signals.item_error)
        crawler.signals.connect(self._crashed, signals.spider_error)

    async def late_requests(self) -> AsyncIterator[Request]:
        async for visit in self.frontier.late_arrivals():
            request = self._begin(visit)
            request.meta["is_start_request"] = False  # The guard trusts the host of one that is.
            yield request

    def next_request(self) -> Request | None:
        """For the scheduler, when it has no other."""
        try:
            visit = self.frontier.take()
            if visit is None and self._visits and self._nothing_is_under_way():
                self._drop_lost_visits()
                visit = self.frontier.take()
        except Exception as error:  # The engine would log it and wait for ever.
            self.shutdown.request(error)
            return None
        return None if visit is None else self._begin(visit)

    def request(self, visit: Visit, url: str) -> Request:
        meta: dict[str, Any] = {VISIT: visit, WHOLE_BODY: visit.whole_body, "depth_reset": True}
        if visit.uncached or visit.urls.count(visit.urls[-1]) > 1:  # or sent round for a cookie
            meta["dont_cache"] = True
        if visit.own_session:
            meta["cookiejar"] = visit.url
        if visit.action is not None:
            meta |= {ACTION: visit.action, "dont_cache": True, "dont_retry": True}
        return exact_request(
            url, callback=self._arrived, errback=self._failed, meta=meta, flags=[FRONTIER]
        )

    def save(self, visit: Visit) -> None:
        try:
            self._run.write(visit)
            if visit.in_frontier and self._visits.pop(visit.url, None) is not None:
                self.frontier.done(visit)
        except Exception as error:
            self.shutdown.request(error)

    def end(self, reason: str = "shutdown") -> None:
        if not (self._run.closed or self.frontier.exhausted or self.frontier.at_limit):
            message = f"Scrapy closed the crawl ({reason}). Run the same command to carry on."
            self.shutdown.request(
                KeyboardInterrupt() if reason == "shutdown" else LinkcrawlError(message)
            )
        self.frontier.close()

    def _begin(self, visit: Visit) -> Request:
        self._visits[visit.url] = visit
        return self.request(visit, visit.url)

    async def _arrived(self, response: Response, **_: Any) -> AsyncIterator[Any]:
        assert response.request is not None
        # A request may linger until a full garbage collection, and must not keep its page alive.
        visit: Visit = response.meta.pop(VISIT)
        try:
            check_status(response, self._crawler.settings)
        except FetchError as error:
            await self._miss(visit, response.request, error)
            return
        if (url := self._read(visit, response)) is not None:
            yield self.request(visit, url)
        elif visit.page is None:
            self.save(visit)
        else:
            yield PageItem.of(visit)
            if isinstance(response, HtmlResponse) and response.status == HTTPStatus.OK:
                async for output in self._spider.parse_output(response):
                    yield output

    def _read(self, visit: Visit, response: Response) -> str | None:
        """Add the response's page to the visit. Gives the URL to go on to, after a redirect."""
        if self._run.recorder is not None and visit.action is None:
            self._run.recorder.add(visit.urls[-1], response)
        headers = text_headers(response)
        if (page := self._extract(visit, response, headers)) is None:
            return None
        page.data |= response.meta.pop(PAGE_DATA, {})
        visit.pages.append(page)
        if page.redirect is not None:
            return self._redirects.follow(visit, headers.get("location", ""))
        if visit.depth == 0:
            self._run.reach_start(page)
        if page.status < HTTPStatus.BAD_REQUEST and page.url in self._run.policy.scope:
            self._spider.follow_links(visit, page)
        return None

    def _extract(self, visit: Visit, response: Response, headers: dict[str, str]) -> Page | None:
        url = visit.urls[-1]
        try:
            return self._run.extractor.page(
                url, response.status, headers, response.body, time.time()
            )
        except PageRefusedError as error:
            visit.miss = Miss(url, error.reason, failed=False)
        except Exception as error:  # One strange page must not end a long crawl.
            self._spider.logger.exception("Could not read %s", url)
            visit.miss = Miss(url, Reason.UNREADABLE.value, type(error).__name__)
        return None

    async def _failed(self, failure: Failure) -> None:
        request: Request = failure.request  # type: ignore[attr-defined]
        error = failure.value or RuntimeError()
        if isinstance(error, LinkcrawlError):
            self.shutdown.request(error)
        elif not isinstance(error, ShutdownError):
            if not is_foreseen(error):
                self._spider.logger.error("Could not download %s", request.url, exc_info=error)
            await self._miss(request.meta[VISIT], request, explained(error))

    async def _miss(self, visit: Visit, request: Request, error: FetchError) -> None:
        await self._outages.after(request, error)
        failed = not isinstance(error, RefusedError)
        visit.miss = Miss(visit.urls[-1], error.reason, error.detail, failed, error.status)
        self.save(visit)

    def _nothing_is_under_way(self) -> bool:
        engine = self._crawler.engine
        assert engine.scraper.slot is not None
        return not engine.downloader.active and engine.scraper.slot.is_idle()

    def _drop_lost_visits(self) -> None:
        """Those whose request or item a component of the user's has not passed on."""
        for visit in list(self._visits.values()):
            if visit.page is not None:
                visit.pages.pop()
                visit.queue, visit.skip = [], {}
            why = "by a middleware or pipeline"
            visit.miss = Miss(visit.urls[-1], Reason.DROPPED.value, why, failed=False)
            self.save(visit)

    def _crashed(self, failure: Failure) -> None:
        self.shutdown.request(failure.value or RuntimeError())
