"""Reading one crawl: page by page, by URL, or as a whole graph."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any, Final, TypeVar

from linkcrawl.pipelines.items import Block, Link, Page, UrlState
from linkcrawl.pipelines.store.caches import Recent
from linkcrawl.pipelines.store.crawls import Crawl
from linkcrawl.pipelines.store.graph import Graph
from linkcrawl.pipelines.store.lookup import Lookups
from linkcrawl.pipelines.store.schema import STATE_OF_STAGE, Stage
from linkcrawl.pipelines.store.serialisation import Row, decompress, integers, unpack
from linkcrawl.pipelines.store.spellings import Spelling, find_spellings
from linkcrawl.pipelines.store.tables import CrawlTables, decoding, scan

Part = TypeVar("Part")
Result = TypeVar("Result")

_PAGES_AT_ONCE: Final = 128
_URLS_AT_ONCE: Final = 10_000
# In links, some 5 MB. Menus are used again by every chunk of pages, so they outlive it.
_BLOCK_GENERATION: Final = 10_000
_COLUMNS: Final = (
    "blocks",
    "redirect_id",
    "canonical_id",
    "status",
    "content_type",
    "title",
    "heading",
    "template",
    "fetched_at",
    "marked",
    "malformed_links",
)


class Reader:
    """One crawl's pages and links. It sees what a writer commits meanwhile, `graph` aside."""

    workers = 1  # how many parts `map` works on at once
    used_workers = False  # whether `map` has sent a part to another process
    shared_folder: Path | None = None  # one that they can all read, if they are other processes

    def __init__(self, tables: CrawlTables, crawl: Crawl) -> None:
        self.crawl = crawl
        self.tables = tables
        self._lookups = Lookups(tables)
        self._blocks: Recent[int, Block] = Recent(_BLOCK_GENERATION)
        self._graph: Graph | None = None

    def pages(self, *, text: bool = True, body: bool = False) -> Iterator[Page]:
        """Every response, redirects too.

        Without `text`, `Page.text` and `Page.data` are empty, and without `body`, `Page.body` is.
        """
        for chunk in scan(self.tables, "responses", _COLUMNS, _PAGES_AT_ONCE):
            yield from self._pages_of(chunk, text, body)

    def page_urls(self) -> list[str]:
        """The URL of every response, in the order of `pages`."""
        return [
            url
            for chunk in scan(self.tables, "responses", (), _URLS_AT_ONCE)
            for url in self._lookups.urls.take(row[0] for row in chunk)
        ]

    def get(
        self, urls: Iterable[str], *, text: bool = True, body: bool = False
    ) -> dict[str, Page | None]:
        """The page that each URL shows, or None if that is not stored.

        Redirects are followed. A URL that was not fetched is answered by another spelling of it.
        A page that was fetched is never exchanged for the one it calls canonical.
        """
        ends = self._follow_redirects(urls)
        responses = self.tables.among("responses", ("id", *_COLUMNS), filter(_is_id, ends.values()))
        found = self._pages_of(responses, text, body)
        pages = dict(zip([row[0] for row in responses], found, strict=True))
        return {url: pages.get(node) for url, node in ends.items()}

    def contents(self, nodes: Iterable[int]) -> dict[int, tuple[str, dict[str, Any]]]:
        """`Page.text` and `Page.data` of those of the graph's nodes that have any."""
        with decoding(self.tables):
            found = self.tables.among("contents", ("id", "text", "data"), nodes)
            return {node: (decompress(text), json.loads(data)) for node, text, data in found}

    def validators(self) -> Iterator[dict[str, str]]:
        """`Page.validators` of every page that has a body."""
        for chunk in scan(self.tables, "bodies", ("validators",), _URLS_AT_ONCE):
            with decoding(self.tables):
                found = [json.loads(row[1]) for row in chunk]
            yield from found

    def readings(self, digests: Iterable[int]) -> dict[int, bytes]:
        """Those that `Writer.keep_reading` was given. An export for workers has none."""
        with decoding(self.tables):
            found = self.tables.among("readings", ("digest", "reading"), digests, "digest")
            return {digest: unpack(packed) for digest, packed in found}

    def urls(self, nodes: Iterable[int]) -> list[str]:
        """The URL of each of the graph's nodes, without loading the graph."""
        return self._lookups.urls.take(nodes)

    def states(self, urls: Iterable[str]) -> dict[str, UrlState]:
        """The state of each URL, as it is spelled. One that the crawl never met is only linked."""
        return {
            url: STATE_OF_STAGE[found[0].stage if found and found[0].url == url else Stage.LINKED]
            for url, found in find_spellings(self.tables, urls).items()
        }

    def reasons(self, urls: Iterable[str]) -> dict[str, str]:
        """Why each URL that failed or was skipped gave no page."""
        spellings = find_spellings(self.tables, urls).items()
        ids = {found[0].id: url for url, found in spellings if found and found[0].url == url}
        rows = self.tables.among("urls", ("id", "reason"), ids)
        return {ids[node]: reason for node, reason in rows if reason}

    def graph(self) -> Graph:
        """The graph, as it stood when this was first called."""
        if self._graph is None:
            self._graph = Graph(self.tables, self._lookups, self.crawl.start_urls)
        return self._graph

    def map(
        self, function: Callable[[Reader, Part], Result], parts: Iterable[Part]
    ) -> Iterator[Result]:
        """Call `function(reader, part)` for each part: here, or on a cluster's workers."""
        return (function(self, part) for part in parts)

    def spread(self, function: Callable[[Part], Result], parts: Iterable[Part]) -> Iterator[Result]:
        """As `map`, for parts that hold all that the function needs."""
        return map(function, parts)

    def _follow_redirects(self, urls: Iterable[str]) -> dict[str, int]:
        """The response at the end of each URL's redirects, or -1."""
        heading_for = {url: url for url in urls}
        ends = dict.fromkeys(heading_for, -1)
        passed: dict[str, set[int]] = {url: set() for url in heading_for}
        while heading_for:
            spellings = find_spellings(self.tables, heading_for.values())
            nodes = {
                url: self._answering(spellings[next_url], next_url, passed[url])
                for url, next_url in heading_for.items()
            }
            columns = ("id", "redirect_id")
            found = self.tables.among("responses", columns, filter(_is_id, nodes.values()))
            redirects: dict[int, int | None] = dict(found)
            moved = {url: to for url in nodes if (to := redirects.get(nodes[url])) is not None}
            ends.update({url: node for url, node in nodes.items() if url not in moved})
            for url in moved:
                passed[url].add(nodes[url])
            heading_for = dict(zip(moved, self._lookups.urls.take(moved.values()), strict=True))
        return ends

    def _answering(self, spellings: list[Spelling], url: str, passed: set[int]) -> int:
        """The fetched node that answers for a URL, other than redirects already passed, or -1."""
        for spelling in spellings:
            if spelling.stage == Stage.FETCHED and spelling.id not in passed:
                return spelling.id
        if spellings and spellings[0].url == url and spellings[0].stage != Stage.FETCHED:
            for (page,) in self.tables.among("aliases", ("page_id",), [spellings[0].id]):
                return -1 if page in passed else int(page)
        return -1

    def _pages_of(self, responses: list[Row], text: bool, body: bool) -> list[Page]:
        with decoding(self.tables):
            block_ids = [json.loads(row[1]) for row in responses]
            loaded = self._load_blocks({block for blocks in block_ids for block in blocks})
            ids = [node for row in responses for node in (row[0], *row[2:4]) if node is not None]
            urls = dict(zip(ids, self._lookups.urls.take(ids), strict=True))
            pages = {}
            for row, blocks in zip(responses, block_ids, strict=True):
                node, _, redirect, canonical, status, content_type, title, heading, *rest = row
                template, fetched_at, marked, malformed_links = rest
                pages[node] = Page(
                    urls[node],
                    status,
                    content_type,
                    redirect=urls.get(redirect),
                    title=title,
                    heading=heading,
                    canonical=urls.get(canonical),
                    template=template,
                    fetched_at=fetched_at,
                    blocks=tuple([loaded[block] for block in blocks]),
                    marked=bool(marked),
                    malformed_links=malformed_links,
                )
            if text:
                for node, data, packed in self.tables.among(
                    "contents", ("id", "data", "text"), pages
                ):
                    pages[node].data = json.loads(data)
                    pages[node].text = decompress(packed)
            if body:
                self._add_bodies(pages)
        return list(pages.values())

    def _add_bodies(self, pages: dict[int, Page]) -> None:
        columns = ("id", "encoding", "validators", "body")
        for node, encoding, validators, packed in self.tables.among("bodies", columns, pages):
            page = pages[node]
            page.encoding, page.validators = encoding, json.loads(validators)
            page.body = unpack(packed)

    def _load_blocks(self, ids: set[int]) -> dict[int, Block]:
        missing = self._blocks.missing(ids)
        rows = self.tables.among("blocks", ("id", "digest", "links"), missing)
        numbers = integers([row[2] for row in rows]).tolist()
        counts = [row[2].count("[") - 1 for row in rows]
        if (len(rows), len(numbers)) != (len(missing), 4 * sum(counts)):
            raise LookupError("some links are missing")
        lookups = self._lookups
        links = map(
            Link,
            lookups.urls.take(numbers[0::4]),
            lookups.anchors.take(numbers[1::4]),
            lookups.places.take(numbers[2::4]),
            lookups.cards.take(numbers[3::4]),
        )
        for (block, key, _), count in zip(rows, counts, strict=True):
            self._blocks[block] = Block(key, tuple(islice(links, count)))
        blocks = {block: self._blocks[block] for block in ids}
        self._blocks.trim(sum(counts))
        return blocks


def _is_id(node: int) -> bool:
    return node >= 0
