"""The Scrapy extension that does what a person would do after a crawl."""

from __future__ import annotations

import logging
import os
from typing import Self

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from linkcrawl.crawling.run import CrawlRun
from linkcrawl.output import printable
from linkcrawl.pipelines.errors import InputError, LinkcrawlError
from linkcrawl.pipelines.store.retention import earlier_runs
from linkcrawl.scheduling.analyses import ANALYSIS_SETTING, JOBS, parse_analyses, run_analysis
from linkcrawl.scheduling.shrinkage import shrinkage

logger = logging.getLogger(__name__)


def under_scrapyd() -> bool:
    """Scrapyd names the project in the environment of each job."""
    return "SCRAPY_PROJECT" in os.environ


class Unattended:
    """Run the crawl's analyses, and mark it in the store and the log if it failed or shrank.

    It is active under Scrapyd, and for any crawl with the setting LINKCRAWL_ANALYSIS.
    """

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._analyses = parse_analyses(crawler.settings.get(ANALYSIS_SETTING) or "")
        try:
            self._least_share = crawler.settings.getfloat("LINKCRAWL_LEAST_SHARE")
        except ValueError:
            raise InputError("The setting LINKCRAWL_LEAST_SHARE must be a number.") from None

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not (under_scrapyd() or crawler.settings.get(ANALYSIS_SETTING)):
            raise NotConfigured
        extension = cls(crawler)
        crawler.signals.connect(extension._closed, signals.spider_closed)
        return extension

    def _closed(self) -> None:
        run: CrawlRun | None = getattr(self._crawler.spider, "run", None)
        if run is None:  # No crawl was begun.
            return
        if run.summary is None:
            if isinstance(cause := run.shutdown.cause, Exception):
                logger.error("Crawl %d failed: %s", run.crawl.id, printable(str(cause)))
            return
        if run.store.is_busy(run.crawl):
            return  # Of several workers, the last to leave does the rest.
        try:
            self._analyse(run, [words for words in self._analyses if words[0] in JOBS])
            if warning := shrinkage(run.store, run.crawl, self._least_share):
                self._mark(run, warning)
            # These come last, so that they show the jobs' results and any warning.
            self._analyse(run, [words for words in self._analyses if words[0] not in JOBS])
        except Exception as error:
            run.shutdown.request(error)
            known = isinstance(error, LinkcrawlError)
            self._mark(run, str(error) if known else f"Its analysis failed: {error!r}")

    def _analyse(self, run: CrawlRun, analyses: list[list[str]]) -> None:
        for words in analyses:
            if words[0] == "diff" and not earlier_runs(run.store, run.crawl):
                logger.info("No diff yet: this is the site's first crawl.")
                continue
            for line in run_analysis(words, run.store.location, run.crawl.id):
                logger.info("%s", line)

    def _mark(self, run: CrawlRun, warning: str) -> None:
        logger.warning("Crawl %d is suspect. %s", run.crawl.id, printable(warning))
        run.store.mark(run.crawl, f"{run.store.crawl(run.crawl.id).warning} {warning}".strip())
