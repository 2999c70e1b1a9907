"""What a crawl writes to Scrapy's log."""

from __future__ import annotations

import logging
from typing import Any

from scrapy import Spider
from scrapy.logformatter import LogFormatter

from linkcrawl.pipelines.errors import LinkcrawlError


class QuietLogFormatter(LogFormatter):
    """Never print an item: it holds a whole page, perhaps one from behind a login."""

    def scraped(self, item: Any, response: Any, spider: Spider) -> Any:
        return None

    def dropped(self, item: Any, exception: BaseException, response: Any, spider: Spider) -> Any:
        return super().dropped(item.url, exception, response, spider)

    def item_error(self, item: Any, exception: BaseException, response: Any, spider: Spider) -> Any:
        return super().item_error(item.url, exception, response, spider)


class ExplainedErrorFilter(logging.Filter):
    """Drop the tracebacks of errors that end the crawl with a message of their own."""

    def filter(self, record: logging.LogRecord) -> bool:
        return not (record.exc_info and isinstance(record.exc_info[1], LinkcrawlError))


logging.getLogger("scrapy.core.scraper").addFilter(ExplainedErrorFilter())
