"""What both spiders do: visit the URLs of a frontier, and yield what came of each visit."""

from __future__ import annotations

import time
from collections.abc import AsyncIterator
from http import HTTPStatus
from typing import Any, Self

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider, IgnoreRequest
from scrapy.http import Response
from twisted.python.failure import Failure

from linkcrawl import extras
from linkcrawl.crawling.arguments import apply_options, options_from_arguments
from linkcrawl.crawling.fetching.client import text_headers
from linkcrawl.crawling.fetching.handler import page_request
from linkcrawl.crawling.frontiers.base import Frontier
from linkcrawl.crawling.frontiers.breadth import BreadthFrontier
from linkcrawl.crawling.halt import Halt
from linkcrawl.crawling.options import CrawlOptions
from linkcrawl.crawling.outages import check_for_outage
from linkcrawl.crawling.reasons import FetchError, HaltedError, Reason, RefusedError
from linkcrawl.crawling.redirects import Redirects
from linkcrawl.crawling.run import CrawlRun
from linkcrawl.extract import PageRefusedError
from linkcrawl.pipelines.errors import LinkcrawlError
from linkcrawl.pipelines.items import Page
from linkcrawl.pipelines.store import Store
from linkcrawl.pipelines.storing import Miss, Visit


class GraphSpider(Spider):
    """Takes the options of `linkcrawl crawl` as arguments, and its store from LINKCRAWL_STORE.

    Once it has closed, `run.summary` is set if all went well, and `run.halt.cause` if not.
    """

    run: CrawlRun
    frontier: Frontier
    _redirects: Redirects

    @classmethod
    def from_crawler(
        cls,
        crawler: Crawler,
        *_: Any,
        _options: CrawlOptions | None = None,
        _store: Store | None = None,
        _halt: Halt | None = None,
        **arguments: Any,
    ) -> Self:
        options = _options or options_from_arguments(cls.name, arguments)
        apply_options(options, crawler.settings)
        spider = super().from_crawler(crawler)
        store = _store or Store.open(crawler.settings["LINKCRAWL_STORE"], create=True)
        spider.run = CrawlRun(options, store, crawler.settings, _halt or Halt())
        try:
            spider.frontier = spider.open_frontier()
        except Exception as error:
            spider.run.halt.stop(error)
            spider.run.close(exhausted=False, leaves_to_others=True)
            raise
        spider._redirects = Redirects(spider.run, spider.frontier)
        crawler.signals.connect(spider._written, signals.item_scraped)
        crawler.signals.connect(spider._dropped, signals.item_dropped)
        crawler.signals.connect(spider._crashed, signals.item_error)
        crawler.signals.connect(spider._crashed, signals.spider_error)
        crawler.signals.connect(spider._idle, signals.spider_idle)
        if _store is None:
            crawler.signals.connect(store.close, signals.engine_stopped)
        return spider

    def open_frontier(self) -> Frontier:
        if self.settings["LINKCRAWL_REDIS_URL"]:
            extras.require("scrapy_redis")
            from linkcrawl.crawling.frontiers.shared import SharedFrontier

            return SharedFrontier(self.run, self)
        self.run.open()
        return BreadthFrontier(self.run)

    def follow_links(self, visit: Visit, page: Page) -> None:
        visit.queue, visit.skip = self.run.policy.sort_links(page, visit.depth)

    async def start(self) -> AsyncIterator[Request]:
        """The start URLs are already queued in the store, where the scheduler finds them."""
        async for visit in self.frontier.late_arrivals():
            yield self.request(visit, visit.url)

    def request(self, visit: Visit, url: str) -> Request:
        request = page_request(url, visit=visit)
        request.errback = self._missed
        return request

    def parse(self, response: Response, **_: Any) -> list[Request | Visit]:
        # A request may linger until a full garbage collection, and must not keep its page alive.
        visit: Visit = response.meta.pop("visit")
        headers = text_headers(response)
        page = self._extract(visit, response, headers)
        if page is None:
            return [visit]
        visit.pages.append(page)
        if page.redirect is not None:
            url = self._redirects.follow(visit, headers.get("location", ""))
            return [visit if url is None else self.request(visit, url)]
        if visit.depth == 0:
            self.run.reach_start(page)
        if page.status < HTTPStatus.BAD_REQUEST and page.url in self.run.policy.scope:
            self.follow_links(visit, page)
        return [visit]

    def end(self, reason: str = "shutdown") -> None:
        if not (self.run.closed or self.frontier.exhausted or self.frontier.at_limit):
            message = f"Scrapy closed the crawl ({reason}). Run the same command to carry on."
            self.run.halt.stop(
                KeyboardInterrupt() if reason == "shutdown" else LinkcrawlError(message)
            )
        self.frontier.close()

    def _extract(self, visit: Visit, response: Response, headers: dict[str, str]) -> Page | None:
        url = visit.urls[-1]
        try:
            return self.run.extractor.page(
                url, response.status, headers, response.body, time.time()
            )
        except PageRefusedError as error:
            visit.miss = Miss(url, error.reason, failed=False)
        except Exception as error:  # One strange page must not end a long crawl.
            self.logger.exception("Could not read %s", url)
            visit.miss = Miss(url, Reason.UNREADABLE.value, type(error).__name__)
        return None

    async def _missed(self, failure: Failure) -> list[Visit]:
        visit: Visit = failure.request.meta["visit"]  # type: ignore[attr-defined]
        error = failure.value
        if isinstance(error, HaltedError):
            return []
        if not isinstance(error, IgnoreRequest):
            self._crashed(failure)
            return []
        if isinstance(error, FetchError):
            await check_for_outage(self.crawler, visit.urls[-1], error)
        else:
            error = RefusedError(Reason.DROPPED)
        failed = not isinstance(error, RefusedError)
        visit.miss = Miss(visit.urls[-1], error.reason, error.detail, failed, error.status)
        return [visit]

    def _written(self, item: Visit) -> None:
        try:
            self.run.note(item)
            self.frontier.done(item)
        except Exception as error:
            self.run.halt.stop(error)

    def _dropped(self, item: Visit) -> None:
        try:
            self.run.writer.skip(item.url, Reason.DROPPED.value)
        except LinkcrawlError as error:
            self.run.halt.stop(error)
        self._written(item)

    def _crashed(self, failure: Failure) -> None:
        self.run.halt.stop(failure.value or RuntimeError())

    def _idle(self) -> None:
        if (cause := self.run.halt.cause) is not None:
            raise CloseSpider("failed" if isinstance(cause, Exception) else "shutdown")
        if not self.frontier.exhausted:
            raise CloseSpider("max_pages")
