"""One run of a crawl: what its spider, frontier and renderer share, from opening to closing."""

from __future__ import annotations

import logging
import time
from collections import Counter
from dataclasses import replace
from http import HTTPStatus
from itertools import islice
from typing import TYPE_CHECKING, Any, cast

from scrapy.crawler import Crawler

from linkcrawl.crawling.options import CrawlOptions
from linkcrawl.crawling.outlook import Outlook
from linkcrawl.crawling.policy import LinkPolicy
from linkcrawl.crawling.refreshing import Refresh, crawl_to_refresh
from linkcrawl.crawling.shutdown import Shutdown
from linkcrawl.crawling.summary import PAGE_LIMIT, CrawlSummary
from linkcrawl.extract import Extractor
from linkcrawl.middlewares.pacing import REQUESTS_SENT, host_asks_to_wait
from linkcrawl.pipelines import urls
from linkcrawl.pipelines.errors import LinkcrawlError
from linkcrawl.pipelines.items import Page
from linkcrawl.pipelines.store import Crawl, CrawlState, Store
from linkcrawl.pipelines.store.writer import TOO_DEEP
from linkcrawl.pipelines.storing import Miss, Visit

if TYPE_CHECKING:
    from linkcrawl.crawling.recording import WarcRecorder

logger = logging.getLogger(__name__)

_NAMED_MISSES = 3


class CrawlRun:
    """Takes the unfinished crawl with these options, or begins one, and holds it until `close`."""

    def __init__(
        self, options: CrawlOptions, store: Store, crawler: Crawler, shutdown: Shutdown
    ) -> None:
        self.options = options
        self.store = store
        self.crawler = crawler
        self.settings = settings = crawler.settings
        self.shutdown = shutdown
        self.extractor = Extractor(options.item_css, options.routes)
        self.policy = LinkPolicy(options, settings.getint("URLLENGTH_LIMIT"))
        self.recorder = _recorder(options)
        self.refresh: Refresh | None = None  # once `open` has found a crawl to reuse
        self.outlook = Outlook()
        self._stats = crawler.stats
        self._requests_counted = 0
        self._remarks: dict[str, None] = {}
        self.summary: CrawlSummary | None = None  # once it has ended well
        self.pages = 0  # stored, by this run and earlier ones
        self.good_url: str | None = None  # the latest page in scope that was answered well
        self._identity = (options.spider, options.start_urls, options.identity())
        self._wait = "", 0.0
        self._began = time.monotonic()
        self._start_misses: dict[str, Miss] = {}
        self._logged: Counter[str] = Counter()
        self.closed = True  # until `open` has taken a crawl
        crawler.signals.connect(self._explain_wait, host_asks_to_wait)

    def latest_crawl(self) -> Crawl | None:
        return self.store.find_crawl(*self._identity)

    def open(self, *, shared: bool = False, retry_failed: bool = True) -> None:
        earlier = None if self.options.fresh else self.latest_crawl()
        if earlier is not None and not self._can_resume(earlier):
            earlier = None
        self.resumed = earlier is not None
        self.crawl = earlier or self.store.create_crawl(*self._identity)
        self.writer = self.store.writer(self.crawl, shared=shared)
        self.closed = False
        self.reader = self.store.reader(self.crawl)
        if self.options.refresh:
            self._open_refresh()
        if self.resumed:
            if retry_failed:
                self.writer.retry_failed()
            self.pages = self.store.stats(self.crawl)["pages"]
            self.recall_starts()
            self._go_on_recording()
            logger.info("Carrying on with crawl %d, which has %d pages.", self.crawl.id, self.pages)

    def remark(self, text: str) -> None:
        """Add a line to the closing summary, once."""
        self._remarks[text] = None

    @property
    def stage(self) -> str:
        """For the progress display."""
        why, until = self._wait
        aside = why if time.monotonic() < until else self._outlook()
        return f"Crawling ({aside})" if aside else "Crawling"

    def recall_starts(self) -> None:
        for page in self.reader.get(self.options.start_urls, text=False).values():
            if page is not None:
                self.reach_start(page)
                if page.status < HTTPStatus.BAD_REQUEST:
                    self.good_url = page.url

    def reach_start(self, page: Page) -> None:
        """Take in the page that a start URL ends at, which may be on another host."""
        if page.status >= HTTPStatus.BAD_REQUEST:
            miss = Miss(page.url, f"HTTP {page.status}", _advice(page.status))
            self._start_misses[page.url] = miss
            return
        if self.policy.adopt(page.url):
            self.remark(f"A start URL led to {urls.split(page.url)[1]}, which was crawled.")

    def write(self, visit: Visit) -> None:
        self._count_requests()
        if self.refresh is not None:
            self.refresh.audit(visit)
        visit.write(self.writer)
        if (page := visit.page) is not None:
            self.pages += 1
            if page.status < HTTPStatus.MULTIPLE_CHOICES and page.url in self.policy.scope:
                self.good_url = self.good_url if visit.action else page.url
        if (miss := visit.miss) is not None:
            if visit.depth == 0:
                self._start_misses[miss.url] = miss
            self._logged[miss.reason] += 1
            level = logging.INFO if self._logged[miss.reason] == 1 else logging.DEBUG
            logger.log(level, "No page from %s", _described(miss))

    def close(
        self, *, exhausted: bool, leaves_to_others: bool = False, why: str = PAGE_LIMIT
    ) -> None:
        """Record how the crawl ended. Whatever went wrong is left in `shutdown.cause`."""
        if self.closed:
            return
        self.closed = True
        self._count_requests()
        if self.shutdown.cause is None and self.good_url is None and not leaves_to_others:
            self.shutdown.request(LinkcrawlError(self._why_nothing()))
        cause = self.shutdown.cause
        try:
            if leaves_to_others:
                self.writer.close()
            elif isinstance(cause, Exception):
                self.writer.finish(CrawlState.FAILED, str(cause))
            elif exhausted and cause is None:
                self.writer.finish()
            else:
                self.writer.finish(CrawlState.STOPPED, "interrupted" if cause else why)
            if cause is None:
                self.summary = replace(
                    self._summarise(exhausted), stopped_by="" if exhausted else why
                )
        except LinkcrawlError as error:
            if not isinstance(cause, Exception):  # The first error is the one to report.
                self.shutdown.cause = error

    def _open_refresh(self) -> None:
        if (earlier := crawl_to_refresh(self.store, self.crawl)) is None:
            self.remark("There was no earlier crawl with these options to refresh.")
            return
        reader, days = self.store.reader(earlier), self.settings.getfloat("LINKCRAWL_REFRESH_DAYS")
        self.refresh = Refresh(reader, self.writer, guided=self.options.guided, days=days)

    def _outlook(self) -> str:
        return self.outlook.in_words(self.pages, self._requests_counted)

    def _go_on_recording(self) -> None:
        if self.recorder is not None:
            self.recorder.appends = True
            if self.pages and not self.recorder.path.exists():
                self.remark(f"{self.recorder.path} lacks the pages that earlier runs fetched.")

    def _count_requests(self) -> None:
        sent = self._stats.get_value(REQUESTS_SENT, 0)
        if sent > self._requests_counted:
            self.writer.count("requests", sent - self._requests_counted)
            self._requests_counted = sent

    def _explain_wait(self, host: str, why: str, seconds: float) -> None:
        if self.good_url is None or urls.host(self.good_url).strip("[]") == host:
            logger.info("%s %s.", host, why)
            self._wait = f"{host} {why}", time.monotonic() + seconds

    def _can_resume(self, crawl: Crawl) -> bool:
        """One that never got a start page is begun again, since the refusal is what it stores."""
        if crawl.state is not CrawlState.FAILED:
            return not crawl.finished
        starts = self.store.reader(crawl).get(crawl.start_urls, text=False).values()
        return any(page and page.status < HTTPStatus.BAD_REQUEST for page in starts)

    def _why_nothing(self) -> str:
        causes = "; ".join(map(_described, islice(self._start_misses.values(), _NAMED_MISSES)))
        return f"Nothing was fetched{f' from {causes}' if causes else ''}."

    def _summarise(self, finished: bool) -> CrawlSummary:
        stats = self.store.stats(self.crawl)
        missed = [
            f"No page from the start URL {_described(miss)}."
            for miss in self._start_misses.values()
        ]
        if not stats["links"] and not (self.options.routes or self.options.presses):
            self.remark("No link was found. If JavaScript builds the site, try --render browser.")
        if TOO_DEEP in stats["skipped"]:
            self.remark("To reach what lay too deep, such as a blog's older posts, raise --depth.")
        if not finished and (outlook := self._outlook()):
            self.remark(f"By the listings seen so far, there are {outlook}.")
        reuse = self.refresh.notes() if self.refresh else []
        return CrawlSummary(
            crawl_id=self.crawl.id,
            finished=finished,
            resumed=self.resumed,
            pages=stats["pages"],
            links=stats["links"],
            requests=stats["requests"],
            error_pages={
                status: count
                for status, count in stats["statuses"].items()
                if int(status) >= HTTPStatus.BAD_REQUEST
            },
            failed=stats["failed"],
            skipped=stats["skipped"],
            seconds=time.monotonic() - self._began,
            notes=(*missed, *reuse, *self._remarks),
        )


def run_of(crawler: Crawler) -> CrawlRun:
    return cast(CrawlRun, cast(Any, crawler.spider).run)


def _recorder(options: CrawlOptions) -> WarcRecorder | None:
    if options.save_warc is None:
        return None
    from linkcrawl.crawling.recording import WarcRecorder  # Its library is slow to import.

    return WarcRecorder(options.save_warc)


def _described(miss: Miss) -> str:
    return f"{miss.url}: {miss.reason}{f' ({miss.detail})' if miss.detail else ''}"


def _advice(status: int) -> str:
    needs_login = status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN)
    return "if the site needs a login, give --cookie or --header" if needs_login else ""
