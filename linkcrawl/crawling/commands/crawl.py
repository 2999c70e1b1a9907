"""`scrapy crawl`, with the messages and exit codes of `linkcrawl crawl`."""

from __future__ import annotations

import argparse
import logging
import signal
import sys

from scrapy.commands import crawl
from scrapy.exceptions import UsageError

from linkcrawl.crawling.runner import run_spider, start_logging
from linkcrawl.output import printable
from linkcrawl.pipelines.errors import LinkcrawlError
from linkcrawl.pipelines.store import CrawlBusyError
from linkcrawl.scheduling.extension import under_scrapyd

logger = logging.getLogger("linkcrawl")


class Command(crawl.Command):
    """Scrapy's own command exits with 0 after a crawl that failed."""

    requires_crawler_process = False

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        if len(args) != 1:
            raise UsageError
        assert self.settings is not None
        try:
            start_logging(self.settings)
            summary = run_spider(args[0], self.settings, None, **opts.spargs)
        except LinkcrawlError as error:
            if isinstance(error, CrawlBusyError) and under_scrapyd():
                logger.warning("Skipped, since it overlaps an earlier run. %s", error)
                return
            self._fail(f"Error: {error}", error.exit_code)
        except KeyboardInterrupt:
            self._fail("Interrupted. The same command goes on.", 128 + signal.SIGINT)
        else:
            for line in summary.lines():
                logger.info("%s", printable(line))

    def _fail(self, message: str, exit_code: int) -> None:
        assert self.settings is not None
        if self.settings["LOG_FILE"]:
            logger.error("%s", printable(message))
        print(printable(message), file=sys.stderr)
        self.exitcode = exit_code
