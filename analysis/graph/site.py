"""A stored crawl as a graph of pages, with the links that a visitor can follow."""

from __future__ import annotations

import re
from array import array
from collections.abc import Mapping, Sequence
from functools import cached_property, partial
from itertools import pairwise
from weakref import WeakKeyDictionary
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from linkcrawl.analysis.graph.adjacency import Adjacency, Ints, offsets_of, run_starts, spans
from linkcrawl.analysis.graph.paths import k_shortest_paths
from linkcrawl.analysis.graph.yen import Path
from linkcrawl.pipelines.items import Anchor, Flag, Place
from linkcrawl.pipelines.progress import Progress
from linkcrawl.pipelines.store import Graph, Reader

FIRST_ERROR_STATUS = 400
_UNFOLLOWED = Flag.HEAD | Flag.ACTS
_PORT = re.compile(r":\d+(?=/)")
_DESTINATIONS_AT_ONCE = 2_000
_SOURCES_AT_ONCE = 5_000

_SITES: WeakKeyDictionary[Reader, SiteGraph] = WeakKeyDictionary()


class SiteGraph:
    """Links between different pages, by target, then by source, then in page order.

    `sources`, `targets` and `links` are parallel; `links` indexes the store's link arrays.
    """

    def __init__(self, graph: Graph) -> None:
        self.stored = graph
        self.size = graph.size
        self.places: list[Place] = list(graph.places)
        self.flags = np.array([place.flags for place in self.places], np.int32)
        # Nodes are numbered in the order of the crawl, which varies. Ties go by the URL instead.
        self.precedence = np.fromiter(map(_precedence, graph.urls), np.int64)
        shown = graph.pages[graph.status[graph.pages] < FIRST_ERROR_STATUS]
        self._shown = shown[np.argsort(self.precedence[shown], kind="stable")]
        self.sources, self.targets, self.links = self._links_by_target()
        self.offsets = offsets_of(self.targets, self.size)

    def _links_by_target(self) -> Sequence[Ints]:
        """A few pages at a time, since the store's positions take 8 bytes each."""
        graph, shown = self.stored, self._shown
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
    def of(cls, reader: Reader) -> SiteGraph:
        """The reader's graph, built once in each process."""
        if reader not in _SITES:
            _SITES[reader] = cls(reader.graph())
        return _SITES[reader]

    @cached_property
    def urls(self) -> list[str]:
        return list(self.stored.urls)

    @cached_property
    def anchors(self) -> list[Anchor]:
        return list(self.stored.anchors)

    @cached_property
    def adjacency(self) -> Adjacency:
        starts = self.stored.starts.tolist()
        return Adjacency.of(self.size, self.sources, self.targets, starts, self.precedence)

    @cached_property
    def pages(self) -> Ints:
        """Every page that was fetched or is linked to."""
        known = np.diff(self.offsets) > 0
        known[self.stored.pages] = True
        return np.flatnonzero(known)

    def pages_among(self, nodes: Sequence[int]) -> list[int]:
        pages: list[int] = np.intersect1d(self.pages, np.array(nodes, np.int64)).tolist()
        return pages

    def anchors_from(self, source: int) -> set[str]:
        """The texts of a page's links."""
        _, links = self.stored.links_of([source])
        return {self.anchors[anchor].text for anchor in self.stored.anchor_ids[links].tolist()}

    def anchors_to(self, target: int) -> list[str]:
        """The text of every link to a page."""
        links = self.links[self.offsets[target] : self.offsets[target + 1]]
        return [self.anchors[anchor].text for anchor in self.stored.anchor_ids[links].tolist()]

    def anchors_along(self, paths: Sequence[Path]) -> list[list[str]]:
        """The anchor of each step of each path."""
        steps = [step for path in paths for step in pairwise(path)]
        sources, targets = np.array(steps, np.int64).reshape(-1, 2).T
        anchor_ids = self.edge_anchors(sources, targets).tolist()
        found = (self.anchors[anchor].text for anchor in anchor_ids)
        return [[next(found) for _ in path[1:]] for path in paths]

    def edge_anchors(self, sources: Ints, targets: Ints) -> Ints:
        """The id of each edge's anchor. Of parallel links, the first that has text."""
        asked = targets.astype(np.int64) * self.size + self._rank[sources]
        begins, ends = (self._keys.searchsorted(asked, side) for side in ("left", "right"))
        anchor_ids = self.stored.anchor_ids[self.links[spans(begins, ends)]]
        edge = np.repeat(np.arange(len(asked)), ends - begins)
        order = np.argsort(edge * 2 + self._silent[anchor_ids], kind="stable")
        firsts: Ints = anchor_ids[order[run_starts(edge)]]
        return firsts

    @cached_property
    def _rank(self) -> Ints:
        """Each source's place in the order of the links."""
        rank = np.zeros(self.size, np.int32)
        rank[self._shown] = np.arange(len(self._shown))
        return rank

    @cached_property
    def _keys(self) -> Ints:
        """`target * size + rank of source` for each link, which is ascending."""
        keys = self.targets.astype(np.int64)
        keys *= self.size
        keys += self._rank[self.sources]
        return keys

    @cached_property
    def _silent(self) -> NDArray[np.bool_]:
        return np.array([not anchor.text for anchor in self.anchors], bool)


LinkPath = tuple[Path, list[str]]  # its pages, and the anchors between them


def steps_of(path: LinkPath, urls: Sequence[str] | Mapping[int, str]) -> list[dict[str, str]]:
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
    site = SiteGraph.of(reader)
    found: dict[int, list[LinkPath]] = {}
    for part in reader.map(partial(_paths_to, k=k, loopless=loopless), parts):
        anchors = iter(site.anchors_along([path for paths in part.values() for path in paths]))
        found |= {node: [(path, next(anchors)) for path in paths] for node, paths in part.items()}
        if progress:
            progress("Finding link paths", len(found), len(destinations))
    return found


def _paths_to(
    reader: Reader, destinations: Sequence[int], *, k: int, loopless: bool
) -> dict[int, list[Path]]:
    graph = SiteGraph.of(reader).adjacency
    return {node: k_shortest_paths(graph, node, k, loopless=loopless) for node in destinations}


def _precedence(url: str) -> int:
    """The port is left out, so that a site gives the same paths wherever it is served."""
    return crc32(_PORT.sub("", url, count=1).encode())
