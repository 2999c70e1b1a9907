"""What both spiders share: their arguments and settings, and the opening of their crawl."""

from __future__ import annotations

import inspect
from collections.abc import AsyncIterator
from typing import Any, ClassVar, Self, cast

from scrapy import Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider
from scrapy.http import Response
from scrapy.settings import BaseSettings
from scrapy.utils.asyncgen import as_async_generator
from scrapy.utils.misc import arg_to_iter

from linkcrawl import extras
from linkcrawl.crawling.arguments import is_option, no_start_url, options_from_arguments
from linkcrawl.crawling.configuration import apply_defaults, configure
from linkcrawl.crawling.frontiers.base import Frontier
from linkcrawl.crawling.frontiers.breadth import BreadthFrontier
from linkcrawl.crawling.logs import log_outcome
from linkcrawl.crawling.options import CrawlOptions
from linkcrawl.crawling.page_items import page_item
from linkcrawl.crawling.run import CrawlRun
from linkcrawl.crawling.scheduler import FrontierScheduler
from linkcrawl.crawling.shutdown import Shutdown
from linkcrawl.crawling.visitor import FRONTIER, Visitor
from linkcrawl.pipelines.errors import InputError
from linkcrawl.pipelines.items import Page
from linkcrawl.pipelines.store import Store
from linkcrawl.pipelines.storing import StorePipeline, Visit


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
    visitor: Visitor | None = None  # once the crawl has been opened
    _given_store: Store | None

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
        spider.shutdown, spider._given_store = _shutdown or Shutdown(), _store
        if not crawler.settings.frozen:  # The shell makes its spider after its components.
            configure(crawler.settings, spider.options)
        crawler.signals.connect(spider._idle, signals.spider_idle)
        if _shutdown is None:  # Scrapy's own command runs it, and knows nothing of the outcome.
            crawler.signals.connect(spider._log_outcome, signals.engine_stopped)
        return spider

    async def start(self) -> AsyncIterator[Any]:
        """The start URLs are queued in the store, where the scheduler finds them."""
        try:
            visitor = self._open()
        except Exception as error:  # The engine would only log it.
            self.shutdown.request(error)
            return
        async for request in visitor.late_requests():
            yield request

    def parse(self, response: Response, **_: Any) -> Any:
        """Store the response to a request that is not the frontier's, as a subclass may send."""
        if response.request is None or FRONTIER not in response.request.flags:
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

    async def parse_output(self, response: Response) -> AsyncIterator[Any]:
        """The output of `parse`, in any of the forms that Scrapy allows a callback."""
        output = self.parse(response)
        if inspect.iscoroutine(output):
            output = await output
        async for each in as_async_generator(
            output if inspect.isasyncgen(output) else arg_to_iter(output)
        ):
            yield each

    def _read_options(self, arguments: dict[str, Any]) -> CrawlOptions | None:
        defaults = {"url": self.start_urls, "allow_domain": getattr(self, "allowed_domains", ())}
        arguments = {name: value for name, value in defaults.items() if value} | arguments
        has_any = any(not name.startswith("_") for name in arguments)
        return options_from_arguments(self.kind, arguments) if has_any else None

    def _open(self) -> Visitor:
        if self.options is None:
            raise no_start_url(self.name)
        scheduler = cast(FrontierScheduler, self.crawler.engine.scheduler)
        if not hasattr(scheduler, "visitor"):  # To `isinstance`, all schedulers are alike.
            raise InputError(f"The spider {self.name} needs its own SCHEDULER, for its frontier.")
        if (pipeline := self.crawler.get_item_pipeline(StorePipeline)) is None:
            raise InputError(f"The spider {self.name} needs StorePipeline and linkcrawl.Addon.")
        run = CrawlRun(self.options, self._open_store(), self.crawler, self.shutdown)
        try:
            frontier = self.open_frontier(run)
        except Exception as error:
            self.shutdown.request(error)
            run.close(exhausted=False, leaves_to_others=True)
            raise
        self.run, self.visitor = run, Visitor(self, run, frontier)
        scheduler.visitor, pipeline.save = self.visitor, self.visitor.save
        return self.visitor

    def _open_store(self) -> Store:
        if self._given_store is not None:
            return self._given_store
        store = Store.open(self.settings["LINKCRAWL_STORE"], create=True)
        self.crawler.signals.connect(store.close, signals.engine_stopped)
        return store

    def _idle(self) -> None:
        if (cause := self.shutdown.cause) is not None:
            raise CloseSpider("failed" if isinstance(cause, Exception) else "shutdown")
        if self.visitor is not None and not self.visitor.frontier.exhausted:
            raise CloseSpider("max_pages")

    def _log_outcome(self) -> None:
        log_outcome(self.shutdown.cause, self.run.summary if self.visitor else None)
