"""Run a spider to its end on a thread of its own, while the caller's shows progress.

That thread has its own event loop, so it matters not whether the caller's is running one.
"""

from __future__ import annotations

import asyncio
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import cast

from scrapy.crawler import Crawler
from scrapy.settings import Settings
from scrapy.spiderloader import get_spider_loader
from scrapy.utils.log import configure_logging
from scrapy.utils.reactor import is_reactor_installed
from scrapy.utils.reactorless import install_reactor_import_hook, uninstall_reactor_import_hook

from linkcrawl.crawling.configuration import apply_user_settings
from linkcrawl.crawling.fetching.loop import CrawlLoop
from linkcrawl.crawling.logs import explaining_log_settings
from linkcrawl.crawling.options import CrawlOptions
from linkcrawl.crawling.run import run_of
from linkcrawl.crawling.shutdown import Shutdown
from linkcrawl.crawling.summary import CrawlSummary
from linkcrawl.pipelines.errors import InputError, LinkcrawlError
from linkcrawl.pipelines.gc_pause import collecting_less_often
from linkcrawl.pipelines.progress import Progress
from linkcrawl.pipelines.store import Store
from linkcrawl.spiders.base import GraphSpider

_PROGRESS_SECONDS = 0.1
_LOGGING_SETTINGS = frozenset(("LOG_ENABLED", "LOG_FILE", "LOG_LEVEL"))


def crawl(options: CrawlOptions, store: Store, progress: Progress | None) -> CrawlSummary:
    """Raises whatever stopped the crawl, once its work has been saved."""
    settings = _settings(options)
    crawler = Crawler(get_spider_loader(settings).load(options.spider), settings)
    shutdown, ended = Shutdown(), threading.Event()
    arguments = {"_options": options, "_store": store, "_shutdown": shutdown}

    def work() -> None:
        try:
            with asyncio.Runner(loop_factory=CrawlLoop) as runner:
                runner.run(crawler.crawl_async(**arguments))
        except Exception as error:
            shutdown.request(error)
        finally:
            end_crawl(crawler, shutdown)
            ended.set()

    with _terminating_like_ctrl_c(), collecting_less_often(), _without_a_reactor():
        threading.Thread(target=work, name="linkcrawl", daemon=True).start()
        try:
            while not ended.wait(_PROGRESS_SECONDS):
                _report(crawler, progress)
        except BaseException as error:
            shutdown.request(error)
            ended.wait()  # A second Ctrl-C leaves at once, and loses no more than a kill.
    if shutdown.cause is not None:
        raise shutdown.cause
    if not hasattr(crawler.spider, "run"):
        raise LinkcrawlError("A component closed the spider before the crawl began.")
    _report(crawler, progress)
    return cast(CrawlSummary, run_of(crawler).summary)


def end_crawl(crawler: Crawler, shutdown: Shutdown) -> None:
    """In case the engine did not get as far as closing the spider."""
    if isinstance(crawler.spider, GraphSpider) and crawler.spider.visitor is not None:
        try:
            crawler.spider.visitor.end()
        except Exception as error:
            shutdown.request(error)


def _settings(options: CrawlOptions) -> Settings:
    settings = Settings()
    settings.setmodule("linkcrawl.settings", "project")
    settings.set("TWISTED_REACTOR_ENABLED", False, "project")
    apply_user_settings(options.settings, settings)
    if settings["TWISTED_REACTOR_ENABLED"] in (True, "1", "True", "true"):
        raise InputError("For a crawl with Twisted's reactor, use the command `scrapy crawl`.")
    if _LOGGING_SETTINGS & options.settings.keys():
        with explaining_log_settings():
            configure_logging(settings)
    return settings


@contextmanager
def _without_a_reactor() -> Iterator[None]:
    """A plug-in that imported it would wait for ever on one that never runs."""
    if is_reactor_installed():
        raise LinkcrawlError("A crawl cannot run in a process that has imported Twisted's reactor.")
    hook = install_reactor_import_hook()
    try:
        yield
    finally:
        uninstall_reactor_import_hook(hook)


def _report(crawler: Crawler, progress: Progress | None) -> None:
    if progress is not None and hasattr(crawler.spider, "run"):
        run = run_of(crawler)
        progress(run.stage, run.pages, run.options.max_pages)


@contextmanager
def _terminating_like_ctrl_c() -> Iterator[None]:
    """SIGTERM, as from `docker stop`, saves the crawl too, unless the program handles it itself."""
    in_main_thread = threading.current_thread() is threading.main_thread()
    if not in_main_thread or signal.getsignal(signal.SIGTERM) is not signal.SIG_DFL:
        yield
        return
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
