"""The crawlers that linkcrawl is compared with. Each runs as a process of its own.

    python crawlers.py NAME DATABASE START DEPTH

Each leaves a table `links(source, target, anchor)` in the SQLite database, and imports no more than
it needs.
"""

from __future__ import annotations

import asyncio
import sqlite3
import sys
from collections.abc import Iterator
from typing import Any

_CONNECTIONS = 8  # as linkcrawl opens with --delay 0
_PAGES_A_COMMIT = 50  # as linkcrawl has


class _Links:
    def __init__(self, database: str) -> None:
        self._connection = sqlite3.connect(database)
        self._connection.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
            "CREATE TABLE links (source, target, anchor)"
        )
        self._pages = 0

    def add(self, rows: list[tuple[str, str, str]]) -> None:
        self._connection.executemany("INSERT INTO links VALUES (?, ?, ?)", rows)
        self._pages += 1
        if self._pages % _PAGES_A_COMMIT == 0:
            self._connection.commit()

    def close(self) -> None:
        self._connection.commit()
        self._connection.close()


def lean(links: _Links, start: str, depth: int) -> None:
    """Scrapy with Lexbor, a seen-set and `executemany`, joining URLs as its own `urljoin` does."""
    from urllib.parse import urldefrag, urljoin

    def join(base: str, href: str) -> str:
        url = urljoin(base, href)
        return urldefrag(url).url if "#" in url else url

    _run_spider(links, start, depth, join, {})


def tuned(links: _Links, start: str, depth: int) -> None:
    """The same on aiohttp, with Ada for URLs and a cache of those from the root."""
    from functools import cache

    from ada_url import join_url

    from_root = cache(lambda href: join_url(start, href).partition("#")[0])

    def join(base: str, href: str) -> str:
        return from_root(href) if href[:1] == "/" else join_url(base, href).partition("#")[0]

    handler = "scrapy.core.downloader.handlers._aiohttp.AiohttpDownloadHandler"
    settings = {"TWISTED_REACTOR_ENABLED": False, "DOWNLOAD_HANDLERS": {"http": handler}}
    _run_spider(links, start, depth, join, settings)


def _run_spider(links: _Links, start: str, depth: int, join: Any, more: dict[str, Any]) -> None:
    from scrapy import Request, Spider
    from scrapy.crawler import AsyncCrawlerProcess
    from selectolax.lexbor import LexborHTMLParser

    seen, site = {start}, "/".join(start.split("/")[:3]) + "/"

    class Lean(Spider):
        name = "lean"
        start_urls = (start,)  # type: ignore[assignment]

        def parse(self, response: Any, **_: Any) -> Iterator[Request]:
            source, rows = response.url, []
            for link in LexborHTMLParser(response.body).css("a[href]"):
                try:
                    rows.append((source, join(source, link.attrs["href"] or ""), link.text()))
                except ValueError:
                    continue
            links.add(rows)
            if response.meta.get("depth", 0) < depth:
                for _, target, _ in rows:
                    if target not in seen and target.startswith(site):
                        seen.add(target)
                        yield Request(target, dont_filter=True)

    settings = {
        "LOG_LEVEL": "ERROR",
        "TELNETCONSOLE_ENABLED": False,
        "REMOTE_CONTROL_ENABLED": False,
        "CONCURRENT_REQUESTS_PER_DOMAIN": _CONNECTIONS,
        "CONCURRENT_ITEMS": 1,
        "METAREFRESH_ENABLED": False,
    }
    process = AsyncCrawlerProcess(settings | more)
    process.crawl(Lean)
    process.start()


def crawlberg(links: _Links, start: str, depth: int) -> None:
    """A crawler in Rust, with no browser. It has no switch to leave out the text of a page."""
    import crawlberg as rust

    config = rust.CrawlConfig(
        max_depth=depth,
        max_concurrent=_CONNECTIONS,
        rate_limit_ms=0,
        stay_on_domain=True,
        download_documents=False,
        content=rust.ContentConfig(output_format="plain", preprocessing_preset="minimal"),
        browser=rust.BrowserConfig(mode="never"),
        ssrf=rust.SsrfPolicy(deny_private=False),  # The site is on loopback.
    )

    async def crawl() -> None:
        # Its own method, since the function `crawl` copies every result into dataclasses.
        result = await rust._crawlberg.crawl(engine=rust.create_engine(config), url=start)
        for page in result.pages:
            source = page.url
            links.add([(source, link.url, link.text) for link in page.links])

    asyncio.run(crawl())


if __name__ == "__main__":
    name, database, start, depth = sys.argv[1:]
    {"lean": lean, "tuned": tuned, "crawlberg": crawlberg}[name](
        table := _Links(database), start, int(depth)
    )
    table.close()
