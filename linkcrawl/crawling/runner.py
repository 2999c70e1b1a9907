"""Run a spider to its end on a thread of its own, while the caller's shows progress.

That thread has its own event loop, so it matters not whether the caller's is running one.
"""

from __future__ import annotations

import asyncio
import gc
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, cast

from scrapy.crawler import Crawler
from scrapy.settings import Settings
from scrapy.spiderloader import get_spider_loader
from scrapy.utils.log import configure_logging
from scrapy.utils.reactor import is_reactor_installed

from linkcrawl.crawling.halt import Halt
from linkcrawl.crawling.options import SPIDERS, CrawlOptions
from linkcrawl.crawling.summary import CrawlSummary
from linkcrawl.pipelines.errors import InputError, LinkcrawlError
from linkcrawl.pipelines.progress import Progress
from linkcrawl.pipelines.store import Store
from linkcrawl.spiders.base import GraphSpider

_PROGRESS_SECONDS = 0.1
# Nearly all of a page's objects are freed by their counts, so at Python's default of 700 the
# cycle collector takes a tenth of a crawl's time to find almost nothing.
_OBJECTS_PER_COLLECTION = 20_000
_LOGGING_SETTINGS = frozenset(("LOG_ENABLED", "LOG_FILE", "LOG_LEVEL"))


def crawl(options: CrawlOptions, store: Store, progress: Progress | None) -> CrawlSummary:
    settings = Settings()
    settings.setmodule("linkcrawl.settings", "project")
    settings.setdict(dict(options.settings), "cmdline")
    if _LOGGING_SETTINGS & options.settings.keys():
        start_logging(settings)
    return run_spider(options.spider, settings, progress, _options=options, _store=store)


def start_logging(settings: Settings) -> None:
    try:
        configure_logging(settings)
    except (ValueError, OSError) as error:
        raise InputError(f"Cannot log as asked: {error}.") from None


def run_spider(
    name: str, settings: Settings, progress: Progress | None, /, **arguments: Any
) -> CrawlSummary:
    """Raises whatever stopped the crawl, once its work has been saved."""
    if name not in SPIDERS:
        raise InputError(f"There is no spider {name!r}. There are: {', '.join(SPIDERS)}.")
    if is_reactor_installed():
        raise LinkcrawlError("A crawl cannot run in a process that has imported Twisted's reactor.")
    crawler = Crawler(get_spider_loader(settings).load(name), settings)
    halt, ended = Halt(), threading.Event()

    def work() -> None:
        try:
            asyncio.run(_crawl(crawler, halt, arguments))
        finally:
            ended.set()

    with _terminating_like_ctrl_c(), _collecting_less_often():
        threading.Thread(target=work, name="linkcrawl", daemon=True).start()
        try:
            while not ended.wait(_PROGRESS_SECONDS):
                _report(crawler, progress)
        except BaseException as error:
            halt.stop(error)
            ended.wait()  # A second Ctrl-C leaves at once, and loses no more than a kill.
    if halt.cause is not None:
        raise halt.cause
    _report(crawler, progress)
    return cast(CrawlSummary, cast(GraphSpider, crawler.spider).run.summary)


async def _crawl(crawler: Crawler, halt: Halt, arguments: dict[str, Any]) -> None:
    try:
        await crawler.crawl_async(**arguments, _halt=halt)
    except Exception as error:
        halt.stop(error)
    if crawler.spider is not None:
        try:
            cast(GraphSpider, crawler.spider).end()  # in case the engine never started
        except Exception as error:
            halt.stop(error)


def _report(crawler: Crawler, progress: Progress | None) -> None:
    if progress is not None and crawler.spider is not None:
        run = cast(GraphSpider, crawler.spider).run
        progress(run.stage, run.pages, run.options.max_pages)


@contextmanager
def _collecting_less_often() -> Iterator[None]:
    young, *older = gc.get_threshold()
    gc.set_threshold(young and max(young, _OBJECTS_PER_COLLECTION), *older)
    try:
        yield
    finally:
        gc.set_threshold(young, *older)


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
