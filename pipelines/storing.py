"""The item that spiders yield, and the item pipeline that writes it to the store."""

from __future__ import annotations

import logging
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import InitVar, dataclass, field
from typing import TYPE_CHECKING, Any, Final, NamedTuple, Self

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.utils.defer import deferred_from_coro

from linkcrawl.pipelines.errors import LinkcrawlError
from linkcrawl.pipelines.items import Page, Stamp
from linkcrawl.pipelines.starts import StartUrls
from linkcrawl.pipelines.store import CrawlState, Store, Writer

logger = logging.getLogger(__name__)

ASKED: Final = "asked"  # beside a stamp in `Page.validators`: the URL before any redirect


class Miss(NamedTuple):
    """Why a URL gave no page."""

    url: str
    reason: str
    detail: str = ""  # for the log and for error messages
    failed: bool = True  # worth another try when the crawl resumes; otherwise skipped for good
    status: int | None = None


@dataclass(slots=True)
class Visit:
    """All that came of fetching one URL."""

    url: str
    depth: int | None
    pages: list[Page] = field(default_factory=list)  # any redirects, then the page they end at
    queue: list[str] = field(default_factory=list)  # the last page's links that are to be fetched
    skip: dict[str, str] = field(default_factory=dict)  # and those that are not, with the reason
    miss: Miss | None = None
    whole_body: bool = False  # download a body that is not HTML too, such as a sitemap's
    own_session: bool = False  # send none of the cookies that the site has set, and keep none
    uncached: bool = False  # a second attempt, which no cache may answer
    stamp: Stamp | None = None  # of an item's page, to be stored with it
    fetched_at: float | None = None  # when an earlier crawl fetched the page, if it is reused
    action: object = None  # a press or a call, to be made in place of a plain request
    in_frontier: bool = True  # False for the page of a request that a spider made itself
    urls: list[str] = field(init=False)  # each one asked for, from `url` along its redirects

    def __post_init__(self) -> None:
        self.urls = [self.url]

    @property
    def page(self) -> Page | None:
        """The page at the end of the redirects, if this visit got that far."""
        return self.pages[-1] if self.pages and self.pages[-1].redirect is None else None

    def write(self, writer: Writer) -> None:
        """A page commits together with its links and the URLs that it queues."""
        if self.stamp is not None and (page := self.page) is not None:
            page.validators |= {**self.stamp.validators(), ASKED: self.url}
            page.fetched_at = self.fetched_at or page.fetched_at
        for redirect, following in zip(self.pages, self.pages[1:], strict=False):
            writer.add(redirect, queue=[following.url])
        if self.pages:
            writer.add(self.pages[-1], queue=self.queue, skip=self.skip)
        if self.miss is not None and self.miss.failed:
            writer.fail(self.miss.url, self.miss.reason, self.miss.status)
        elif self.miss is not None:
            writer.skip(self.miss.url, self.miss.reason)


@dataclass(repr=False)
class PageItem:
    """One page. Its fields are plain JSON values, so every feed format can hold them.

    A change to `title`, `heading`, `text` or `data` by an earlier pipeline reaches the store.
    """

    url: str
    status: int
    content_type: str
    title: str
    heading: str
    text: str
    data: dict[str, Any]  # JSON-LD, microdata and meta tags
    canonical: str | None
    redirected_from: list[str]
    fetched_at: float  # seconds since the epoch
    links: list[dict[str, Any]] = field(init=False)  # each with `url`, `text` and `heading`
    visit: InitVar[Visit | None] = None  # what the store keeps beyond the fields

    def __post_init__(self, visit: Visit | None) -> None:
        vars(self)["visit"] = visit

    @classmethod
    def of(cls, visit: Visit) -> Self:
        *redirects, page = visit.pages
        return cls(
            page.url,
            page.status,
            page.content_type,
            page.title,
            page.heading,
            page.text,
            page.data,
            page.canonical,
            [redirect.url for redirect in redirects],
            page.fetched_at,
            visit,
        )

    def to_visit(self) -> Visit:
        """With the changes that pipelines have made to the item."""
        visit: Visit | None = vars(self)["visit"]
        if visit is None:
            raise LinkcrawlError("Only a PageItem made by linkcrawl.page_item can be stored.")
        page = visit.pages[-1]
        page.title, page.heading, page.text = self.title, self.heading, self.text
        page.data = self.data
        return visit

    def __repr__(self) -> str:
        """Scrapy logs items, and a page may be from behind a login."""
        return f"<PageItem {self.status} {self.url}>"

    if not TYPE_CHECKING:  # A type checker would otherwise accept any misspelled name.

        def __getattr__(self, name):
            """The links are listed only for those who ask, since most crawls have no feed."""
            if name != "links":
                raise AttributeError(name)
            self.links = [
                {"url": link.target, "text": link.anchor.text, "heading": link.place.heading}
                for link in (self.visit.pages[-1].links() if self.visit else ())
            ]
            return self.links


class StorePipeline:
    """Writes each `PageItem`, and lets all items pass.

    linkcrawl's own spiders set `save`, as they keep their frontier in the store. The pages of any
    other spider become a new crawl of the kind "import", begun at its first item.
    """

    def __init__(self, crawler: Crawler) -> None:
        self.save: Callable[[Visit], None] = self._save_in_own_crawl
        self._crawler = crawler
        self._starts = StartUrls(crawler)
        self._opened = ExitStack()
        self._writer: Writer | None = None
        self._error: LinkcrawlError | None = None
        crawler.signals.connect(self._finish, signals.spider_closed)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def process_item(self, item: Any) -> Any:
        if isinstance(item, PageItem):
            self.save(item.to_visit())
        return item

    def _save_in_own_crawl(self, visit: Visit) -> None:
        if self._error is not None:
            return
        try:
            self._writer = self._writer or self._begin_crawl(visit)
            visit.write(self._writer)
        except LinkcrawlError as error:
            self._error = error
            logger.error("Pages cannot be stored, so the crawl stops. %s", error)
            closing = self._crawler.engine.close_spider_async(reason="linkcrawl_store_failed")
            deferred_from_coro(closing)

    def _begin_crawl(self, first: Visit) -> Writer:
        location, spider = self._crawler.settings["LINKCRAWL_STORE"], self._crawler.spidercls
        store = self._opened.enter_context(Store.open(location, create=True))
        starts = list(self._starts.urls) or [first.url]
        crawl = store.create_crawl("import", starts, {"spider": getattr(spider, "name", None)})
        logger.info("Pages go to crawl %d of the store %s.", crawl.id, store.name)
        return store.writer(crawl)

    def _finish(self, reason: str) -> None:
        with self._opened:
            if self._writer is None:
                return
            if self._error is not None:
                with suppress(LinkcrawlError):  # It has been logged.
                    self._writer.close()
            elif reason == "finished":
                self._writer.finish()
            else:
                self._writer.finish(CrawlState.STOPPED, reason)
