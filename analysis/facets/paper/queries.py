"""Algorithm 3: what the links of one query mean for the queries that they lead to."""

from __future__ import annotations

from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from linkcrawl.analysis.facets.paper.page_types import Website
from linkcrawl.analysis.facets.paper.sets import Integers, Sets, includes, sets_of, sizes, steps
from linkcrawl.pipelines.store import Graph

_NO_QUERY = -1
_NEVER = np.int32(np.iinfo(np.int32).max)


class LinkClass(StrEnum):
    """The six kinds of link on a result page (section 2.2)."""

    DRILL_DOWN = "drill-down"
    ROLL_UP = "roll-up"
    UNRELATED = "unrelated query"
    ITEM = "item"
    PAGINATION = "pagination"
    OTHER = "other"


class Links(NamedTuple):
    """Links on the first pages of some queries, as parallel arrays."""

    sources: Integers  # queries
    targets: Integers  # queries, or -1 for a link to any other page
    indexes: Integers  # into the graph's link arrays


class Queries:
    """Result page groups, each standing for the query that made it."""

    def __init__(self, graph: Graph, site: Website, groups: Integers) -> None:
        self._graph = graph
        self._site = site
        pages = groups.argsort(kind="stable")
        offsets = np.concatenate([[0], np.bincount(groups).cumsum()])
        self.count = len(offsets) - 1
        self.first_pages: Integers = site.results[pages[offsets[:-1]]]  # nodes
        self.objects: Sets = sets_of(offsets, pages, len(pages)) @ site.listed  # ω
        query_of_page = np.full(graph.size, _NO_QUERY, np.int32)
        query_of_page[site.results] = groups
        self._query_of_node = query_of_page[graph.alias]

    def useful_links(self) -> Iterator[Links]:
        """The links from a query x to another query y with ω(y) ⊆ ω(x).

        What such a link says is true of every object of y. Pages of one query have the same query
        links (Property 2.5), so only the first is read, and of that no block whose queries are all
        larger. Time is linear in the remaining links, plus the objects that they lead to.
        """
        for sources, targets, indexes in self._links(self._narrowest_targets()):
            others = np.flatnonzero((targets != _NO_QUERY) & (targets != sources))
            useful = others[includes(self.objects, sources[others], targets[others])]
            yield Links(sources[useful], targets[useful], indexes[useful])

    def classed_links(self) -> Iterator[tuple[int, int, LinkClass]]:
        """The query, index and class of each link. A link between equal object sets drills down."""
        graph, classes = self._graph, list(LinkClass)
        for sources, targets, indexes in self._links():
            kinds = np.full(len(indexes), classes.index(LinkClass.OTHER))
            to_object = np.isin(graph.alias[graph.targets[indexes]], self._site.objects)
            kinds[to_object] = classes.index(LinkClass.ITEM)
            queried = np.flatnonzero(targets != _NO_QUERY)
            here, there = sources[queried], targets[queried]
            tests = {
                LinkClass.PAGINATION: here == there,
                LinkClass.DRILL_DOWN: includes(self.objects, here, there),
                LinkClass.ROLL_UP: includes(self.objects, there, here),
            }
            otherwise = classes.index(LinkClass.UNRELATED)
            kinds[queried] = np.select([*tests.values()], [*map(classes.index, tests)], otherwise)
            named = (classes[kind] for kind in kinds.tolist())
            yield from zip(sources.tolist(), indexes.tolist(), named, strict=True)

    def _links(self, least_objects: Integers | None = None) -> Iterator[Links]:
        """The links of first pages, less each block that asks for more objects than its page's."""
        graph, links = self._graph, len(self._graph.targets)
        block_links = sets_of(graph.block_offsets, np.arange(links, dtype=np.int32), links)
        uses = sets_of(graph.page_offsets, graph.page_blocks, block_links.shape[0])[
            self.first_pages
        ]
        sources, blocks = np.arange(self.count, dtype=np.int32).repeat(sizes(uses)), uses.indices
        if least_objects is not None:
            kept = least_objects[blocks] <= sizes(self.objects)[sources]
            sources, blocks = sources[kept], blocks[kept]
        lengths = sizes(block_links)[blocks]
        for run in steps(lengths):
            indexes = block_links[blocks[run]].indices
            targets = self._query_of_node.take(graph.targets.take(indexes))
            yield Links(sources[run].repeat(lengths[run]), targets, indexes)

    def _narrowest_targets(self) -> Integers:
        """For each block, the fewest objects of any query that it links to."""
        offsets = self._graph.block_offsets
        size_of_query = np.append(sizes(self.objects), _NEVER).astype(np.int32)  # -1 is no query
        size_of_link = np.append(size_of_query[self._query_of_node][self._graph.targets], _NEVER)
        return np.minimum.reduceat(size_of_link, offsets[:-1])
