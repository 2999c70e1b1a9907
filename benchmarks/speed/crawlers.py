"""The crawlers that are compared. Each runs in a process of its own, and prints its CPU seconds.

    python -m benchmarks.speed.crawlers NAME DATABASE DEPTH < urls

All but "bare" leave a table or view `links(source, target, anchor)` in the SQLite database.
"""

from __future__ import annotations

import asyncio
import sqlite3
import sys
from collections.abc import Callable, Iterator
from typing import Any

from benchmarks.measuring import timed

Work = Callable[[], object]
QUIET = {"LOG_LEVEL": "ERROR", "TELNETCONSOLE_ENABLED": False, "REMOTE_CONTROL_ENABLED": False}


def linkcrawl(urls: list[str], database: str, depth: int) -> Work:
    """The product's whole path, with all the context that it stores for each link."""
    import linkcrawl.crawling.runner
    from linkcrawl.pipelines.store import Store

    options = linkcrawl.crawling.CrawlOptions(spider="site", urls=urls[:1], depth=depth, delay=0)
    store = Store.open(database, create=True)
    return lambda: linkcrawl.crawling.run_crawl(options, store)


def bare(urls: list[str], database: str, depth: int) -> Work:
    """Scrapy as it comes, given every URL, doing nothing with the responses."""
    from scrapy import Spider
    from scrapy.crawler import AsyncCrawlerProcess

    class Fetcher(Spider):
        name = "bare"
        start_urls = urls

        def parse(self, response: Any, **_: Any) -> None:
            pass

    process = AsyncCrawlerProcess(QUIET | {"REDIRECT_ENABLED": False, "METAREFRESH_ENABLED": False})
    process.crawl(Fetcher)
    return process.start


def stock(urls: list[str], database: str, depth: int) -> Work:
    """CrawlSpider, LinkExtractor, and an ORM row for each link, committed page by page."""
    from scrapy.crawler import AsyncCrawlerProcess
    from scrapy.linkextractors import LinkExtractor
    from scrapy.spiders import CrawlSpider, Rule
    from sqlalchemy import Column, Integer, Text, create_engine, event
    from sqlalchemy.orm import DeclarativeBase, Session

    class Base(DeclarativeBase):
        pass

    class Link(Base):
        __tablename__ = "links"
        id = Column(Integer, primary_key=True)
        source, target, anchor = Column(Text), Column(Text), Column(Text)

    engine = create_engine(f"sqlite:///{database}")
    event.listen(engine, "connect", lambda connection, _: _write_ahead(connection))
    Base.metadata.create_all(engine)
    session = Session(engine)

    class Pipeline:
        def process_item(self, item: dict[str, Any]) -> dict[str, Any]:
            source = item["source"]
            session.add_all(Link(source=source, target=x.url, anchor=x.text) for x in item["links"])
            session.commit()
            return item

    class Spider(CrawlSpider):
        name = "stock"
        start_urls = urls[:1]
        rules = (Rule(LinkExtractor(), callback="parse_page", follow=True),)
        every_link = LinkExtractor(unique=False)

        def parse_page(self, response: Any) -> Iterator[dict[str, Any]]:
            yield {"source": response.url, "links": self.every_link.extract_links(response)}

    process = AsyncCrawlerProcess(QUIET | {"ITEM_PIPELINES": {Pipeline: 1}})
    process.crawl(Spider)
    return process.start


def crawlee(urls: list[str], database: str, depth: int) -> Work:
    """Crawlee's Parsel crawler, with its queue in memory, and one insert and commit a page."""
    from urllib.parse import urljoin

    from crawlee.crawlers import ParselCrawler, ParselCrawlingContext
    from crawlee.storage_clients import MemoryStorageClient

    connection = sqlite3.connect(database)
    _write_ahead(connection)
    connection.execute("CREATE TABLE links (source, target, anchor)")

    async def handle(context: ParselCrawlingContext) -> None:
        source = context.request.url
        rows = [
            (source, urljoin(source, link.attrib["href"]), link.root.text_content())
            for link in context.selector.css("a[href]")
        ]
        with connection:
            connection.executemany("INSERT INTO links VALUES (?, ?, ?)", rows)
        await context.enqueue_links()

    async def crawl() -> None:
        crawler = ParselCrawler(
            request_handler=handle, storage_client=MemoryStorageClient(), configure_logging=False
        )
        await crawler.run(urls[:1])

    return lambda: asyncio.run(crawl())


def _write_ahead(connection: sqlite3.Connection) -> None:
    connection.execute("PRAGMA journal_mode = WAL")
    connection.execute("PRAGMA synchronous = NORMAL")


if __name__ == "__main__":
    name, database, depth = sys.argv[1:]
    prepare = {each.__name__: each for each in (linkcrawl, bare, stock, crawlee)}[name]
    print(timed(prepare(sys.stdin.read().split(), database, int(depth)))[1])
