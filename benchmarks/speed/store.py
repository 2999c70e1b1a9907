"""The edge store: its size, the cost of writing to it, and the time to load a graph from it.

Every page has 200 links: 160 in four menus that all pages share, and 40 in two blocks of its own.
Each of those 40 has a new URL, anchor and card, and is queued. The page has 3 kB of text. Pages
are built beforehand, so only the store is timed.

"Bytes a link" is all that SQLite spends on blocks and their index, plus each page's list of
blocks, over the number of links. The dictionaries (URLs, anchors, places and cards) are left out
of that figure, and counted in the size per page.
"""

from __future__ import annotations

import random
import sqlite3
import sys
import time
from contextlib import closing
from pathlib import Path

from benchmarks.measuring import Figure, measured, timed
from linkcrawl.pipelines.items import Anchor, Block, Link, Page, Place
from linkcrawl.pipelines.store import Store

SITE = "https://shop.test"
LINKS_A_PAGE = 200
FRESH_LINKS = 40
_LOAD = """
import sys, time
from linkcrawl.pipelines.store import Store
store = Store.open(sys.argv[1])
began = time.process_time()
graph = store.reader(store.crawl()).graph()
sizes = graph.block_offsets[1:] - graph.block_offsets[:-1]
print(sizes[graph.page_blocks].sum(), time.process_time() - began)
"""


def run(workdir: Path) -> list[Figure]:
    pages, path = 50_000, workdir / "store.db"
    seconds = write(path, pages)
    with closing(sqlite3.connect(path)) as connection:
        [(link_bytes,)] = connection.execute(
            "SELECT (SELECT sum(length(blocks)) FROM responses) + sum(pgsize) FROM dbstat"
            " WHERE name LIKE '%blocks%'"
        )
    work = f"{pages:,} pages, {pages * FRESH_LINKS:,} URLs"
    return [
        Figure("store_bytes_per_link", link_bytes / pages / LINKS_A_PAGE, "B", work, at_most=8),
        Figure("store_size_per_page", path.stat().st_size / pages / 1000, "kB", work),
        Figure("store_write_per_page", 1000 * seconds / pages, "ms", work),
        *load(path, pages),
    ]


def write(path: Path, pages: int) -> float:
    """Store a crawl, and give the CPU seconds that the writer took."""
    shop, seconds = _Shop(), 0.0
    with Store.open(path, create=True) as store:
        writer = store.writer(store.create_crawl("site", [shop.url(0)]))
        for number in range(pages):
            page, queue = shop.page(number)
            began = time.process_time()
            writer.add(page, queue=queue)
            seconds += time.process_time() - began
        return seconds + timed(writer.close)[1]


def load(path: Path, pages: int) -> list[Figure]:
    usage = measured([sys.executable, "-c", _LOAD, path])
    links, seconds = usage.stdout.split()
    if int(links) != pages * LINKS_A_PAGE:
        raise RuntimeError(f"The graph has {links} links, not {pages * LINKS_A_PAGE}.")
    note = f"{int(links):,} links into arrays, with aliases joined"
    return [
        Figure("store_load_10m", float(seconds), "s", note, at_most=2),
        Figure("store_load_10m_memory", usage.peak_mb, "MB", "the whole process"),
    ]


class _Shop:
    def __init__(self) -> None:
        self._random = random.Random(0)
        letters = "etaoinshrdlucm"
        vocabulary = ["".join(self._random.choices(letters, k=3 + n % 6)) for n in range(5000)]
        self._words = tuple(self._random.choices(vocabulary, k=10**6))
        self._menus = tuple(
            self._block(range(-n - 40, -n), "nav/ul/li/a") for n in (0, 40, 80, 120)
        )

    def url(self, number: int) -> str:
        return f"{SITE}/products/{self._words[number % len(self._words)]}-{number}"

    def page(self, number: int) -> tuple[Page, list[str]]:
        first, half = 1 + number * FRESH_LINKS, FRESH_LINKS // 2
        own = [self._block(range(n, n + half), "main/div.card/a") for n in (first, first + half)]
        page = Page(self.url(number), 200, "text/html", title=self._text(5), text=self._text(460))
        page.blocks = (*self._menus[:3], *own, self._menus[3])
        return page, [link.target for block in own for link in block.links]

    def _block(self, numbers: range, path: str) -> Block:
        place, links = Place(path, "Products"), []
        for number in numbers:
            name = self._text(3)
            links.append(
                Link(self.url(number), Anchor(name, name), place, (name, f"€{number % 90}"))
            )
        return Block(self._random.getrandbits(63), tuple(links))

    def _text(self, words: int) -> str:
        start = self._random.randrange(len(self._words) - words)
        return " ".join(self._words[start : start + words])
