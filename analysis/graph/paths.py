"""The K shortest paths from the start of a graph to one of its nodes."""

from __future__ import annotations

from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import count, islice

from linkcrawl.analysis.graph.adjacency import UNREACHED, Adjacency
from linkcrawl.analysis.graph.yen import Path, yen_paths

# An ordinary site needs about one step for each edge of each path. Ten times that means the search
# is walking the orderings of a menu that leads nowhere, which Yen's algorithm never does.
STEPS_PER_PATH = 50


class _GaveUpError(Exception):
    """The backward search used up its steps."""


def k_shortest_paths(graph: Adjacency, target: int, k: int, *, loopless: bool = True) -> list[Path]:
    """Up to `k` paths from a start node to `target`, shortest first.

    These are the K-shortest paths of Definition 1, or with `loopless` those of Definition 2,
    in which no node comes twice and only the first is a start node. Every edge costs 1, and
    equal graphs give equal answers.

    The search is A*, backward from the target. Its heuristic is a node's exact distance from
    the start, so each step extends a path that could still be the next shortest: O(K·L) heap
    operations for paths of L edges, whatever the graph's size. Loops that must be refused can
    make that factorial, so after `STEPS_PER_PATH` steps a path it hands over to Yen's algorithm.

    >>> import numpy as np
    >>> graph = Adjacency.of(3, np.array([0, 0, 1, 1]), np.array([1, 2, 0, 2]), starts=[0])
    >>> k_shortest_paths(graph, 2, 3)
    [(0, 2), (0, 1, 2)]
    >>> k_shortest_paths(graph, 2, 3, loopless=False)
    [(0, 2), (0, 1, 2), (0, 1, 0, 2)]

    Weninger, Fumarola, Han and Malerba, "Mapping Web Pages to Database Records via Link
    Paths", CIKM 2010, section 4.1.
    """
    if graph.depth[target] == UNREACHED:
        return []
    try:
        budget = STEPS_PER_PATH * k if loopless else None
        return list(islice(_search_backward(graph, target, budget), k))
    except _GaveUpError:
        return list(islice(yen_paths(graph, target), k))


def _search_backward(graph: Adjacency, target: int, loopless_steps: int | None) -> Iterator[Path]:
    """Yield paths in order of length: loopless ones if given a number of steps to find them in."""
    depth = graph.depth.data
    offsets, predecessors = graph.predecessors.offsets.data, graph.predecessors.nodes.data
    loopless = loopless_steps is not None
    order = count()
    # Each entry is the end of a path and the next predecessor to put before it. They are sorted
    # by depth, so a hub's thousands of predecessors enter the heap one at a time.
    heap: list[tuple[int, int, int, Path, int]] = []

    def offer(tail: Path, position: int) -> None:
        if position < offsets[tail[0] + 1]:
            distance = depth[predecessors[position]]
            heappush(heap, (distance + len(tail), distance, next(order), tail, position))

    if depth[target] == 0:
        yield (target,)
        if loopless:
            return
    offer((target,), offsets[target])
    steps = 0
    while heap:
        if steps == loopless_steps:
            raise _GaveUpError
        steps += 1
        _, distance, _, tail, position = heappop(heap)
        offer(tail, position + 1)
        node = predecessors[position]
        if loopless and node in tail:
            continue
        path = (node, *tail)
        if distance == 0:
            yield path
        if distance or not loopless:
            offer(path, offsets[node])
