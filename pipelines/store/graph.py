"""A crawl's links as NumPy arrays, with repeated blocks still shared."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, Final, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from linkcrawl.pipelines.items import UrlState
from linkcrawl.pipelines.store.aliases import Fetch, join_aliases
from linkcrawl.pipelines.store.errors import DamagedStoreError
from linkcrawl.pipelines.store.lookup import Lookups
from linkcrawl.pipelines.store.schema import STATE_OF_STAGE, UNREACHED
from linkcrawl.pipelines.store.serialisation import integers
from linkcrawl.pipelines.store.spellings import find_spellings
from linkcrawl.pipelines.store.tables import CrawlTables, decoding, scan

_SCAN_ROWS: Final = 5_000
_RESPONSE_COLUMNS: Final = (
    "blocks",
    "template",
    "marked",
    "status",
    "redirect_id",
    "canonical_id",
    "title",
    "heading",
    "text_digest",
)


class Graph:
    """The graph of one crawl. Every URL is a node, numbered from 0.

    Links lie in two compressed sparse row levels. The blocks of node `n` are
    `page_blocks[page_offsets[n]:page_offsets[n + 1]]`, and the links of block `b` are
    `block_offsets[b]:block_offsets[b + 1]` of `targets`, `anchor_ids`, `place_ids` and `card_ids`.
    Targets are as linked: `alias[targets]` gives their pages. Links are read at first use, and
    texts only by id, through `urls`, `anchors`, `places` and `cards`.
    """

    def __init__(self, tables: CrawlTables, lookups: Lookups, start_urls: Sequence[str]) -> None:
        self._tables = tables
        self._start_urls = start_urls
        self.urls = lookups.urls
        self.anchors = lookups.anchors
        self.places = lookups.places
        self.cards = lookups.cards
        with decoding(tables):
            # In this order, a crawl that is still running leaves no id dangling.
            fetches, columns, self.page_blocks = _read_responses(tables)
            self._block_count = tables.size("blocks")
            self.size = tables.size("urls")
            nodes = list(fetches)
            self.fetched = self._by_node(nodes, True, np.bool_)
            self.status = self._by_node(nodes, [f.status for f in fetches.values()], np.int16)
            self.template = self._by_node(nodes, columns[:, 1], np.int64)
            self.marked = self._by_node(nodes, columns[:, 2], np.bool_)
            self.page_offsets = _offsets(self._by_node(nodes, columns[:, 0], np.int32))
            self.alias = join_aliases(
                tables.numbers("urls", "digest", self.size), fetches, self.urls
            )

    @cached_property
    def pages(self) -> NDArray[np.int32]:
        """The fetched nodes that stand for their page."""
        nodes = np.flatnonzero(self.fetched).astype(np.int32)
        return nodes.compress(self.alias[nodes] == nodes)

    @cached_property
    def starts(self) -> NDArray[np.int32]:
        """The pages of the start URLs."""
        return np.array(list(dict.fromkeys(self.nodes(self._start_urls).values())), np.int32)

    @cached_property
    def stored_depth(self) -> NDArray[np.int32]:
        with decoding(self._tables):
            return self._tables.numbers("urls", "depth", self.size).astype(np.int32)

    @cached_property
    def depth(self) -> NDArray[np.int32]:
        """The fewest links from a start page to each node's page, or -1 if none lead there."""
        known = self.stored_depth
        depth = np.full(self.size, UNREACHED, np.int32)
        np.minimum.at(depth, self.alias, known)
        depth[self.starts] = 0
        # The writer's depths are exact over links and redirects. Only a page that is nearer under
        # another spelling has news, which is passed on until nothing moves.
        fetched = np.flatnonzero(self.fetched)
        passed_on = known[fetched]
        while (moved := np.flatnonzero(depth[self.alias[fetched]] < passed_on)).size:
            distances = depth[self.alias[fetched[moved]]]
            nearest = moved[distances == distances.min()]
            passed_on[nearest] = distances.min()
            blocks = np.unique(self.page_blocks[_spans(self.page_offsets, fetched[nearest])[0]])
            reached = self.alias[self.targets[_spans(self.block_offsets, blocks)[0]]]
            depth[reached] = np.minimum(depth[reached], distances.min() + 1)
        return np.where(depth == UNREACHED, np.int32(-1), depth)[self.alias]

    @property
    def block_offsets(self) -> NDArray[np.int64]:
        return self._links[0]

    @property
    def targets(self) -> NDArray[np.int32]:
        return self._links[1][0]

    @property
    def anchor_ids(self) -> NDArray[np.int32]:
        return self._links[1][1]

    @property
    def place_ids(self) -> NDArray[np.int32]:
        return self._links[1][2]

    @property
    def card_ids(self) -> NDArray[np.int32]:
        return self._links[1][3]

    def in_state(self, state: UrlState) -> NDArray[np.bool_]:
        """Which nodes are in this state."""
        stages = [stage for stage, its_state in enumerate(STATE_OF_STAGE) if its_state is state]
        with decoding(self._tables):
            return np.isin(self._tables.numbers("urls", "stage", self.size), stages)

    def links_of(self, nodes: ArrayLike) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
        """Every link on these nodes, in page order: its source, and its index into `targets`."""
        sources = np.asarray(nodes, np.int32)
        uses, block_counts = _spans(self.page_offsets, sources)
        links, link_counts = _spans(self.block_offsets, self.page_blocks[uses])
        return sources.repeat(block_counts).repeat(link_counts), links

    def nodes(self, urls: Iterable[str]) -> dict[str, int]:
        """The page of each URL that the crawl knows by any spelling."""
        return {
            url: int(self.alias[known[0].id])
            for url, spellings in find_spellings(self._tables, urls).items()
            if (known := [spelling for spelling in spellings if spelling.id < self.size])
        }

    def titles(self, nodes: Iterable[SupportsIndex]) -> list[tuple[str, str]]:
        """The title and first heading of each node, empty if it was not fetched."""
        wanted = [node.__index__() for node in nodes]
        rows = self._tables.among("responses", ("id", "title", "heading"), wanted)
        found = {node: (title, heading) for node, title, heading in rows}
        return [found.get(node, ("", "")) for node in wanted]

    @cached_property
    def _links(self) -> tuple[NDArray[np.int64], list[NDArray[np.int32]]]:
        counts: list[int] = []
        parts = [np.empty((0, 4), np.int32)]
        with decoding(self._tables):
            for chunk in scan(self._tables, "blocks", ("links",), _SCAN_ROWS):
                arrays = [links for block, links in chunk if block < self._block_count]
                counts += [array.count("[") - 1 for array in arrays]
                parts.append(integers(arrays).reshape(-1, 4))
        fields = [np.concatenate([part[:, field] for part in parts]) for field in range(4)]
        if (
            (len(counts), sum(counts)) != (self._block_count, len(fields[0]))
            or self.page_blocks.max(initial=-1) >= len(counts)
            or fields[0].max(initial=-1) >= self.size
        ):
            raise DamagedStoreError(self._tables.name, "some of its links are missing")
        return _offsets(np.array(counts, np.int64)), fields

    def _by_node(self, nodes: list[int], values: ArrayLike, kind: type[Any]) -> NDArray[Any]:
        array = np.zeros(self.size, kind)
        array[nodes] = values
        return array


def _read_responses(
    tables: CrawlTables,
) -> tuple[dict[int, Fetch], NDArray[np.int64], NDArray[np.int32]]:
    """Each response by node; its block count, template and mark; and all their blocks."""
    fetches = {}
    columns = [np.empty((0, 3), np.int64)]
    page_blocks = [np.empty(0, np.int32)]
    for chunk in scan(tables, "responses", _RESPONSE_COLUMNS, _SCAN_ROWS):
        numbers = []
        for node, blocks, template, marked, status, to, canonical, title, heading, text in chunk:
            fetches[node] = Fetch(status, to, canonical, hash((title, heading)), text, hash(blocks))
            numbers.append((blocks.count(",") + (blocks != "[]"), template, marked))
        columns.append(np.array(numbers, np.int64))
        page_blocks.append(integers([row[1] for row in chunk]))
    return fetches, np.concatenate(columns), np.concatenate(page_blocks)


def _offsets(counts: NDArray[Any]) -> NDArray[np.int64]:
    offsets = np.zeros(len(counts) + 1, np.int64)
    np.cumsum(counts, out=offsets[1:])
    return offsets


def _spans(
    offsets: NDArray[np.int64], rows: NDArray[Any]
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The indexes that some rows of a CSR array cover, end to end, and how many each has."""
    starts = offsets[rows]
    counts = offsets[rows + 1] - starts
    ends = counts.cumsum()
    indexes = (starts - ends + counts).repeat(counts)
    indexes += np.arange(len(indexes))
    return indexes, counts
