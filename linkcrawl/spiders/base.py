"""What both spiders do: visit the URLs of a frontier, and yield an item for each page."""

from __future__ import annotations

import inspect
import time
from collections.abc import AsyncIterator
from http import HTTPStatus
from typing import Any, ClassVar, Self, cast

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider
from scrapy.http import HtmlResponse, Response
from scrapy.settings import BaseSettings
from scrapy.utils.asyncgen import as_async_generator
from scrapy.utils.misc import arg_to_iter
from twisted.python.failure import Failure

from linkcrawl import extras
from linkcrawl.crawling.arguments import is_option, no_start_url, options_from_arguments
from linkcrawl.crawling.configuration import apply_defaults, configure
from linkcrawl.crawling.fetching.bodies import stop_unwanted_body
from linkcrawl.crawling.fetching.errors import check_status, explained, is_foreseen
from linkcrawl.crawling.fetching.messages import VISIT, WHOLE_BODY, exact_request, text_headers
from linkcrawl.crawling.frontiers.base import Frontier
from linkcrawl.crawling.frontiers.breadth import BreadthFrontier
from linkcrawl.crawling.logs import log_outcome
from linkcrawl.crawling.options import CrawlOptions
from linkcrawl.crawling.outages import OutageCheck
from linkcrawl.crawling.page_items import page_item
from linkcrawl.crawling.reasons import FetchError, Reason, RefusedError, ShutdownError
from linkcrawl.crawling.redirects import Redirects
from linkcrawl.crawling.run import CrawlRun
from linkcrawl.crawling.scheduler import FrontierScheduler
from linkcrawl.crawling.shutdown import Shutdown
from linkcrawl.extract import PageRefusedError
from linkcrawl.pipelines.errors import InputError, LinkcrawlError
from linkcrawl.pipelines.items import Page
from linkcrawl.pipelines.store import Store
from linkcrawl.pipelines.storing import Miss, PageItem, StorePipeline, Visit


class GraphSpider(Spider):
    """Takes the options of `linkcrawl crawl` as arguments, and its store from LINKCRAWL_STORE.

    A subclass may set `start_urls` and `allowed_domains`, and define `parse`, which is called
    with each HTML page besides its being stored. The store is opened by `start`, so the commands
    `shell`, `fetch` and `parse`, which never call that, leave it alone.

    Once it has closed, `run.summary` is set if all went well, and `shutdown.cause` if not.
    """

    kind: ClassVar[str]  # of the crawl; a subclass has a `name` of its own
    options: CrawlOptions | None
    shutdown: Shutdown
    run: CrawlRun
    frontier: Frontier
    _given_store: Store | None
    _visits: dict[str, Visit]  # those under way

    @classmethod
    def update_settings(cls, settings: BaseSettings) -> None:
        apply_defaults(settings)
        super().update_settings(settings)

    @classmethod
    def from_crawler(
        cls,
        crawler: Crawler,
        *_: Any,
        _options: CrawlOptions | None = None,
        _store: Store | None = None,
        _shutdown: Shutdown | None = None,
        **arguments: Any,
    ) -> Self:
        # A subclass may take arguments of its own. For us, an unknown one is a mistake.
        ours = {n: v for n, v in arguments.items() if cls.name == cls.kind or is_option(n)}
        own = {n: v for n, v in arguments.items() if n not in ours or n.startswith("_")}
        spider = super().from_crawler(crawler, **own)
        spider.options = _options or spider._read_options(ours)
        spider.start_urls = list(spider.options.start_urls) if spider.options else []
        spider.shutdown, spider._given_store, spider._visits = _shutdown or Shutdown(), _store, {}
        configure(crawler.settings, spider.options)
        crawler.signals.connect(spider._idle, signals.spider_idle)
        if _shutdown is None:  # Scrapy's own command runs it, and knows nothing of the outcome.
            crawler.signals.connect(spider._log_outcome, signals.engine_stopped)
        return spider

    async def start(self) -> AsyncIterator[Any]:
        """The start URLs are queued in the store, where the scheduler finds them."""
        try:
            self._open()
        except Exception as error:  # The engine would only log it.
            self.shutdown.request(error)
            return
        async for visit in self.frontier.late_arrivals():
            request = self._begin(visit)
            request.meta["is_start_request"] = False
            yield request

    def parse(self, response: Response, **_: Any) -> Any:
        """Store the response to a request that is not the frontier's, as a subclass may send."""
        if response.request is None or response.request.callback != self._arrived:
            yield page_item(response)

    def open_frontier(self, run: CrawlRun) -> Frontier:
        if self.settings["LINKCRAWL_REDIS_URL"]:
            extras.require("scrapy_redis")
            from linkcrawl.crawling.frontiers.shared import SharedFrontier

            return SharedFrontier(run, self)
        run.open()
        return BreadthFrontier(run)

    def follow_links(self, visit: Visit, page: Page) -> None:
        visit.queue, visit.skip = self.run.policy.sort_links(page, visit.depth)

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
        meta = {VISIT: visit, WHOLE_BODY: visit.whole_body, "depth_reset": True}
        if visit.urls.count(visit.urls[-1]) > 1:  # It was sent round for a cookie.
            meta["dont_cache"] = True
        return exact_request(url, callback=self._arrived, errback=self._failed, meta=meta)

    def end(self, reason: str = "shutdown") -> None:
        if not hasattr(self, "run"):
            return
        if not (self.run.closed or self.frontier.exhausted or self.frontier.at_limit):
            message = f"Scrapy closed the crawl ({reason}). Run the same command to carry on."
            self.shutdown.request(
                KeyboardInterrupt() if reason == "shutdown" else LinkcrawlError(message)
            )
        self.frontier.close()

    def _read_options(self, arguments: dict[str, Any]) -> CrawlOptions | None:
        defaults = {"url": self.start_urls, "allow_domain": getattr(self, "allowed_domains", ())}
        arguments = {name: value for name, value in defaults.items() if value} | arguments
        has_any = any(not name.startswith("_") for name in arguments)
        return options_from_arguments(self.kind, arguments) if has_any else None

    def _open(self) -> None:
        if self.options is None:
            raise no_start_url(self.name)
        scheduler = cast(FrontierScheduler, self.crawler.engine.scheduler)
        if not hasattr(scheduler, "owner"):  # To `isinstance`, all schedulers are alike.
            raise InputError(f"The spider {self.name} needs its own SCHEDULER, for its frontier.")
        if (pipeline := self.crawler.get_item_pipeline(StorePipeline)) is None:
            raise InputError(f"The spider {self.name} needs StorePipeline and linkcrawl.Addon.")
        run = CrawlRun(self.options, self._open_store(), self.crawler, self.shutdown)
        try:
            self.frontier = self.open_frontier(run)
        except Exception as error:
            self.shutdown.request(error)
            run.close(exhausted=False, leaves_to_others=True)
            raise
        self.run, scheduler.owner, pipeline.save = run, self, self._save
        self._redirects = Redirects(run, self.frontier)
        self._outages = OutageCheck(self.crawler, run)
        self.crawler.signals.connect(stop_unwanted_body, signals.headers_received)
        self.crawler.signals.connect(self._crashed, signals.item_error)
        self.crawler.signals.connect(self._crashed, signals.spider_error)

    def _open_store(self) -> Store:
        if self._given_store is not None:
            return self._given_store
        store = Store.open(self.settings["LINKCRAWL_STORE"], create=True)
        self.crawler.signals.connect(store.close, signals.engine_stopped)
        return store

    def _begin(self, visit: Visit) -> Request:
        self._visits[visit.url] = visit
        return self.request(visit, visit.url)

    async def _arrived(self, response: Response, **_: Any) -> AsyncIterator[Any]:
        assert response.request is not None
        # A request may linger until a full garbage collection, and must not keep its page alive.
        visit: Visit = response.meta.pop(VISIT)
        try:
            check_status(response, self.settings)
        except FetchError as error:
            await self._miss(visit, response.request, error)
            return
        if (url := self._read(visit, response)) is not None:
            yield self.request(visit, url)
        elif visit.page is None:
            self._save(visit)
        else:
            yield PageItem.of(visit)
            if isinstance(response, HtmlResponse) and response.status == HTTPStatus.OK:
                async for output in self._parsed(response):
                    yield output

    def _read(self, visit: Visit, response: Response) -> str | None:
        """Add the response's page to the visit. Gives the URL to go on to, after a redirect."""
        headers = text_headers(response)
        if (page := self._extract(visit, response, headers)) is None:
            return None
        visit.pages.append(page)
        if page.redirect is not None:
            return self._redirects.follow(visit, headers.get("location", ""))
        if visit.depth == 0:
            self.run.reach_start(page)
        if page.status < HTTPStatus.BAD_REQUEST and page.url in self.run.policy.scope:
            self.follow_links(visit, page)
        return None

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

    async def _parsed(self, response: Response) -> AsyncIterator[Any]:
        """The output of `parse`, in any of the forms that Scrapy allows a callback."""
        output = self.parse(response)
        if inspect.iscoroutine(output):
            output = await output
        async for each in as_async_generator(
            output if inspect.isasyncgen(output) else arg_to_iter(output)
        ):
            yield each

    async def _failed(self, failure: Failure) -> None:
        request: Request = failure.request  # type: ignore[attr-defined]
        error = failure.value or RuntimeError()
        if isinstance(error, LinkcrawlError):
            self.shutdown.request(error)
        elif not isinstance(error, ShutdownError):
            if not is_foreseen(error):
                self.logger.error("Could not download %s", request.url, exc_info=error)
            await self._miss(request.meta[VISIT], request, explained(error))

    async def _miss(self, visit: Visit, request: Request, error: FetchError) -> None:
        await self._outages.after(request, error)
        failed = not isinstance(error, RefusedError)
        visit.miss = Miss(visit.urls[-1], error.reason, error.detail, failed, error.status)
        self._save(visit)

    def _save(self, visit: Visit) -> None:
        try:
            self.run.write(visit)
            if visit.in_frontier and self._visits.pop(visit.url, None) is not None:
                self.frontier.done(visit)
        except Exception as error:
            self.shutdown.request(error)

    def _nothing_is_under_way(self) -> bool:
        engine = self.crawler.engine
        return not engine.downloader.active and bool(engine.scraper.slot.is_idle())  # type: ignore[union-attr]

    def _drop_lost_visits(self) -> None:
        """Those whose request or item a component of the user's has not passed on."""
        for visit in list(self._visits.values()):
            if visit.page is not None:
                visit.pages.pop()
                visit.queue, visit.skip = [], {}
            why = "by a middleware or pipeline"
            visit.miss = Miss(visit.urls[-1], Reason.DROPPED.value, why, failed=False)
            self._save(visit)

    def _crashed(self, failure: Failure) -> None:
        self.shutdown.request(failure.value or RuntimeError())

    def _idle(self) -> None:
        if (cause := self.shutdown.cause) is not None:
            raise CloseSpider("failed" if isinstance(cause, Exception) else "shutdown")
        if hasattr(self, "frontier") and not self.frontier.exhausted:
            raise CloseSpider("max_pages")

    def _log_outcome(self) -> None:
        log_outcome(self.shutdown.cause, self.run.summary if hasattr(self, "run") else None)
