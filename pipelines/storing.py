"""The item that the spiders yield, and the item pipeline that writes it to the edge store."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from linkcrawl.pipelines.items import Page
from linkcrawl.pipelines.store import Writer


class Miss(NamedTuple):
    """Why a URL gave no page."""

    url: str
    reason: str
    detail: str = ""  # for the log and for error messages
    failed: bool = True  # worth another try when the crawl resumes; otherwise skipped for good
    status: int | None = None


@dataclass(slots=True)
class Visit:
    """All that came of fetching one URL of the frontier."""

    url: str
    depth: int | None
    pages: list[Page] = field(default_factory=list)  # any redirects, then the page they end at
    queue: list[str] = field(default_factory=list)  # the last page's links that are to be fetched
    skip: dict[str, str] = field(default_factory=dict)  # and those that are not, with the reason
    miss: Miss | None = None
    urls: list[str] = field(init=False)  # each one asked for, from `url` along its redirects

    def __post_init__(self) -> None:
        self.urls = [self.url]

    @property
    def page(self) -> Page | None:
        """The page at the end of the redirects, if this visit got that far."""
        return self.pages[-1] if self.pages and self.pages[-1].redirect is None else None


class StorePipeline:
    """Write each visit. A page commits together with its links and the URLs that it queues."""

    def __init__(self, writer: Writer) -> None:
        self._writer = writer

    @classmethod
    def from_crawler(cls, crawler: Any) -> Self:
        return cls(crawler.spider.run.writer)

    def process_item(self, item: Visit) -> Visit:
        for redirect, following in zip(item.pages, item.pages[1:], strict=False):
            self._writer.add(redirect, queue=[following.url])
        if item.pages:
            self._writer.add(item.pages[-1], queue=item.queue, skip=item.skip)
        if item.miss is not None and item.miss.failed:
            self._writer.fail(item.miss.url, item.miss.reason, item.miss.status)
        elif item.miss is not None:
            self._writer.skip(item.miss.url, item.miss.reason)
        return item
