"""`scrapy crawl`, with the messages and exit codes of `linkcrawl crawl`."""

from __future__ import annotations

import argparse
import signal
import sys
from typing import Any

from scrapy.commands import crawl
from scrapy.crawler import AsyncCrawlerProcess, Crawler
from scrapy.exceptions import UsageError
from scrapy.utils.conf import arglist_to_dict
from scrapy.utils.ossignal import install_shutdown_handlers

from linkcrawl.crawling.configuration import apply_user_settings
from linkcrawl.crawling.logs import explaining_log_settings, log_outcome, logger
from linkcrawl.crawling.run import run_of
from linkcrawl.crawling.runner import end_crawl
from linkcrawl.crawling.shutdown import Shutdown
from linkcrawl.output import printable
from linkcrawl.pipelines.errors import InputError, LinkcrawlError
from linkcrawl.pipelines.gc_pause import collecting_less_often
from linkcrawl.pipelines.store import CrawlBusyError
from linkcrawl.scheduling.extension import under_scrapyd
from linkcrawl.settings import ASYNCIO_EVENT_LOOP
from linkcrawl.spiders.base import GraphSpider


class Command(crawl.Command):
    """Scrapy's own command exits with 0 after a crawl that failed. It runs all other spiders."""

    requires_crawler_process = False  # It is made here, where a wrong setting gets a message.

    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        assert self.settings is not None
        try:
            apply_user_settings(arglist_to_dict(opts.set), self.settings)
        except ValueError:
            raise UsageError("Write each -s as SETTING=VALUE.", print_help=False) from None
        except InputError as error:
            raise UsageError(str(error), print_help=False) from None
        opts.set = []
        super().process_options(args, opts)

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        if len(args) != 1:
            raise UsageError
        try:
            self._run(args[0], opts)
        except LinkcrawlError as error:
            if isinstance(error, CrawlBusyError) and under_scrapyd():
                logger.warning("Skipped, since it overlaps an earlier run. %s", error)
                return
            self._fail(f"Error: {error}", error.exit_code)
        except KeyboardInterrupt:
            self._fail("Interrupted. The same command goes on.", 128 + signal.SIGINT)

    def _run(self, name: str, opts: argparse.Namespace) -> None:
        assert self.settings is not None
        if not self.settings.getbool("TWISTED_REACTOR_ENABLED"):  # Scrapy then uses aiohttp.
            self.settings.set("ASYNCIO_EVENT_LOOP", ASYNCIO_EVENT_LOOP, "command")
        with explaining_log_settings():
            self.crawler_process = process = AsyncCrawlerProcess(self.settings)
        if name not in (names := process.spider_loader.list()):
            raise InputError(f"There is no spider {name!r}. There are: {', '.join(sorted(names))}.")
        if issubclass(process.spider_loader.load(name), GraphSpider):
            _crawl(process, process.create_crawler(name), opts.spargs)
        else:
            super().run([name], opts)

    def _fail(self, message: str, exit_code: int) -> None:
        assert self.settings is not None
        if self.settings["LOG_FILE"]:
            logger.error("%s", printable(message))
        print(printable(message), file=sys.stderr)
        self.exitcode = exit_code


def _crawl(process: AsyncCrawlerProcess, crawler: Crawler, arguments: dict[str, Any]) -> None:
    """Raises whatever stopped the crawl, once its work has been saved."""
    shutdown = Shutdown()

    def interrupt(*_: object) -> None:
        install_shutdown_handlers(signal.SIG_DFL)  # A second one leaves at once.
        shutdown.request(KeyboardInterrupt())

    task = process.crawl(crawler, _shutdown=shutdown, **arguments)
    install_shutdown_handlers(interrupt)
    with collecting_less_often():
        process.start(install_signal_handlers=False)
    if (error := task.exception()) is not None:
        shutdown.request(error)
    end_crawl(crawler, shutdown)
    if shutdown.cause is not None:
        raise shutdown.cause
    if hasattr(crawler.spider, "run"):  # A subclass with a `start` of its own may open none.
        log_outcome(None, run_of(crawler).summary)
