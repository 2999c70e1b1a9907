"""What a crawl writes to Scrapy's log."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from scrapy import Spider
from scrapy.logformatter import LogFormatter

from linkcrawl.crawling.summary import CrawlSummary
from linkcrawl.output import printable
from linkcrawl.pipelines.errors import InputError, LinkcrawlError
from linkcrawl.pipelines.storing import PageItem

logger = logging.getLogger("linkcrawl")


class QuietLogFormatter(LogFormatter):
    """A page has its line when it is crawled, and needs no second one."""

    def scraped(self, item: Any, response: Any, spider: Spider) -> Any:
        return None if isinstance(item, PageItem) else super().scraped(item, response, spider)


def log_outcome(cause: BaseException | None, summary: CrawlSummary | None) -> None:
    if isinstance(cause, Exception):
        logger.error("%s", printable(str(cause)), exc_info=_traceback_of(cause))
    elif summary is not None:
        for line in summary.lines():
            logger.info("%s", printable(line))


@contextmanager
def explaining_log_settings() -> Iterator[None]:
    try:
        yield
    except (ValueError, OSError) as error:
        raise InputError(f"Cannot log as asked: {error}.") from None


def _traceback_of(error: Exception) -> Exception | None:
    return None if isinstance(error, LinkcrawlError) else error


def _is_unexplained(record: logging.LogRecord) -> bool:
    """An error that ends the crawl with a message of its own needs no traceback."""
    return not (record.exc_info and isinstance(record.exc_info[1], LinkcrawlError))


logging.getLogger("scrapy.core.scraper").addFilter(_is_unexplained)
# Without a handler, Python prints a library's warnings. The summary counts what these warn of.
for _name in "scrapy.core.downloader.handlers", "scrapy.downloadermiddlewares.httpcompression":
    logging.getLogger(_name).addHandler(logging.NullHandler())
