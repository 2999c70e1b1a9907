"""A stored crawl as a graph of pages, with the links that a visitor can follow."""

from __future__ import annotations

import re
from array import array
from collections.abc import Mapping, Sequence
from functools import cached_property, partial
from itertools import pairwise
from operator import attrgetter
from weakref import WeakKeyDictionary
from zlib import crc32

import numpy as np

from linkcrawl.analysis.graph.adjacency import Adjacency, Ints, offsets_of, run_starts, spans
from linkcrawl.analysis.graph.paths import k_shortest_paths
from linkcrawl.analysis.graph.yen import Path
from linkcrawl.analysis.sharing.packed import Packed
from linkcrawl.analysis.sharing.shared import Shared, derive, work_out
from linkcrawl.pipelines.items import Anchor, Flag, Place
from linkcrawl.pipelines.progress import Progress
from linkcrawl.pipelines.store import Graph, Reader

FIRST_ERROR_STATUS = 400
_UNFOLLOWED = Flag.HEAD | Flag.ACTS
_PORT = re.compile(r":\d+(?=/)")
_DESTINATIONS_AT_ONCE = 2_000
_SOURCES_AT_ONCE = 5_000

LinkPath = tuple[Path, list[str]]  # its pages, and the anchors between them

_SITES: WeakKeyDictionary[Reader, Shared[SiteGraph]] = WeakKeyDictionary()


class SiteGraph:
    """Links between different pages, by target, then by source, then in page order.

    `sources`, `targets` and `links` are parallel; `links` indexes the store's link arrays.
    All that grows with the crawl is in arrays, so that workers can map it from one file.
    """

    def __init__(self, graph: Graph) -> None:
        self.stored = graph
        self.size = graph.size
        self.starts: list[int] = graph.starts.tolist()
        self.urls = Packed(str, graph.urls)
        self.anchors = Packed(Anchor, graph.anchors)
        self.places = Packed(Place, graph.places)
        self.flags = np.fromiter((place.flags for place in self.places), np.int32)
        self._silent = np.fromiter((not anchor.text for anchor in self.anchors), bool)
        # Nodes are numbered in the order of the crawl, which varies. Ties go by the URL instead.
        self.precedence = np.fromiter(map(_precedence, self.urls), np.int64)
        shown = graph.pages[graph.status[graph.pages] < FIRST_ERROR_STATUS]
        shown = shown[np.argsort(self.precedence[shown], kind="stable")]
        self._rank = np.zeros(self.size, np.int32)  # each source's place in the order of the links
        self._rank[shown] = np.arange(len(shown))
        self.sources, self.targets, self.links = self._links_by_target(shown)
        self.offsets = offsets_of(self.targets, self.size)

    def _links_by_target(self, shown: Ints) -> Sequence[Ints]:
        """A few pages at a time, since the store's positions take 8 bytes each."""
        graph = self.stored
        columns = array("i"), array("i"), array("i")
        for first in range(0, len(shown), _SOURCES_AT_ONCE):
            sources, links = graph.links_of(shown[first : first + _SOURCES_AT_ONCE])
            targets = graph.alias[graph.targets[links]]
            kept = (self.flags[graph.place_ids[links]] & _UNFOLLOWED == 0) & (sources != targets)
            found: list[Ints] = [sources, targets, links]
            for column, values in zip(columns, found, strict=True):
                column.frombytes(values[kept].astype(np.int32).tobytes())
        joined = [np.frombuffer(column, np.int32) for column in columns]
        order = np.argsort(joined[1], kind="stable")
        for values in joined:
            values[:] = values[order]
        return joined

    @classmethod
    def shared(cls, reader: Reader) -> Shared[SiteGraph]:
        """The reader's graph, built once."""
        if reader not in _SITES:
            _SITES[reader] = work_out(reader, _read_site)
        return _SITES[reader]

    @classmethod
    def of(cls, reader: Reader) -> SiteGraph:
        return cls.shared(reader).open(reader)

    @cached_property
    def adjacency(self) -> Adjacency:
        return Adjacency.of(self.size, self.sources, self.targets, self.starts, self.precedence)

    @cached_property
    def pages(self) -> Ints:
        """Every page that was fetched or is linked to."""
        known = np.diff(self.offsets) > 0
        known[self.stored.pages] = True
        return np.flatnonzero(known)

    def anchors_from(self, source: int) -> set[str]:
        """The texts of a page's links."""
        _, links = self.stored.links_of([source])
        return set(self._texts(self.stored.anchor_ids[links]))

    def anchors_to(self, target: int) -> list[str]:
        """The text of every link to a page."""
        links = self.links[self.offsets[target] : self.offsets[target + 1]]
        return self._texts(self.stored.anchor_ids[links])

    def anchors_along(self, paths: Sequence[Path]) -> list[list[str]]:
        """The anchor of each step of each path."""
        steps = [step for path in paths for step in pairwise(path)]
        sources, targets = np.array(steps, np.int64).reshape(-1, 2).T
        found = iter(self._texts(self.edge_anchors(sources, targets)))
        return [[next(found) for _ in path[1:]] for path in paths]

    def edge_anchors(self, sources: Ints, targets: Ints) -> Ints:
        """The id of each edge's anchor. Of parallel links, the first that has text."""
        ranks = self._rank[sources]
        begins, ends = self._first_link(targets, ranks), self._first_link(targets, ranks + 1)
        anchor_ids = self.stored.anchor_ids[self.links[spans(begins, ends)]]
        edge = np.repeat(np.arange(len(ranks)), ends - begins)
        order = np.argsort(edge * 2 + self._silent[anchor_ids], kind="stable")
        firsts: Ints = anchor_ids[order[run_starts(edge)]]
        return firsts

    def paths_to(
        self, destinations: Sequence[int], adjacency: Adjacency, k: int, *, loopless: bool
    ) -> dict[int, list[LinkPath]]:
        """The K shortest link paths to each page."""
        found = {n: k_shortest_paths(adjacency, n, k, loopless=loopless) for n in destinations}
        anchors = iter(self.anchors_along([path for paths in found.values() for path in paths]))
        return {node: [(path, next(anchors)) for path in paths] for node, paths in found.items()}

    def _first_link(self, targets: Ints, ranks: Ints) -> Ints:
        """Bisect the links to each target, for the first whose source has at least this rank."""
        low, high = self.offsets[targets], self.offsets[targets + 1]
        searching = np.flatnonzero(low < high)
        while len(searching):
            middle = (low[searching] + high[searching]) // 2
            before = self._rank[self.sources[middle]] < ranks[searching]
            low[searching[before]], high[searching[~before]] = middle[before] + 1, middle[~before]
            searching = searching[low[searching] < high[searching]]
        return low

    def _texts(self, anchor_ids: Ints) -> list[str]:
        return [anchor.text for anchor in self.anchors.take(anchor_ids.tolist())]


def steps_of(path: LinkPath, urls: Packed[str] | Mapping[int, str]) -> list[dict[str, str]]:
    """Each page of a path with the anchor that leads to it, which for the first is empty."""
    nodes, anchors = path
    return [{"url": urls[n], "anchor": a} for n, a in zip(nodes, ["", *anchors], strict=True)]


def link_paths(
    reader: Reader,
    destinations: Sequence[int],
    k: int,
    *,
    loopless: bool = True,
    progress: Progress | None = None,
) -> dict[int, list[LinkPath]]:
    """The K shortest link paths to each page. On a cluster, workers share the destinations."""
    size = max(1, min(_DESTINATIONS_AT_ONCE, -(-len(destinations) // reader.workers)))
    parts = [destinations[first : first + size] for first in range(0, len(destinations), size)]
    site = SiteGraph.shared(reader)
    adjacency = derive(reader, attrgetter("adjacency"), site)
    found: dict[int, list[LinkPath]] = {}
    for part in reader.map(partial(_paths_to, site, adjacency, k, loopless), parts):
        found |= part
        if progress:
            progress("Finding link paths", len(found), len(destinations))
    return found


def _read_site(reader: Reader) -> SiteGraph:
    return SiteGraph(reader.graph())


def _paths_to(
    site: Shared[SiteGraph],
    adjacency: Shared[Adjacency],
    k: int,
    loopless: bool,
    reader: Reader,
    destinations: Sequence[int],
) -> dict[int, list[LinkPath]]:
    return site.open(reader).paths_to(destinations, adjacency.open(reader), k, loopless=loopless)


def _precedence(url: str) -> int:
    """The port is left out, so that a site gives the same paths wherever it is served."""
    return crc32(_PORT.sub("", url, count=1).encode())
