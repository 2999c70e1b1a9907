"""Yen's algorithm: loopless paths in order of length, in polynomial time on any graph."""

from __future__ import annotations

from collections.abc import Iterator
from heapq import heappop, heappush

import numpy as np

from linkcrawl.analysis.graph.adjacency import Adjacency, Neighbours

Path = tuple[int, ...]
_Parents = dict[int, int | None]


def yen_paths(graph: Adjacency, target: int) -> Iterator[Path]:
    """Yield the loopless paths from a start node to `target`, shortest first.

    Each new path shares its end with an earlier one and leaves it at a *spur* node, by an edge
    that no earlier path with that end took. The search runs from the target, where a dead end
    shows soonest. A path of L edges costs at most L bidirectional breadth-first searches, so K
    paths take O(K·L·(V + E)).

    J. Y. Yen, "Finding the K Shortest Loopless Paths in a Network", Management Science 17, 1971.
    """
    starts = np.flatnonzero(graph.depth == 0).tolist()
    if target in starts:
        yield (target,)
        return
    first = _shortest(graph, starts, (target,), set())
    waiting = [(len(first), first, 1)] if first else []
    seen = {first}
    taken: dict[Path, set[int]] = {}
    while waiting:
        _, path, shared = heappop(waiting)
        yield path
        for spur in range(1, len(path)):
            taken.setdefault(path[spur:], set()).add(path[spur - 1])
        # Spurs within the end that this path shares with its parent were tried for the parent.
        for spur in range(1, len(path) - shared + 1):
            tail = path[spur:]
            other = _shortest(graph, starts, tail, taken[tail])
            if other and other not in seen:
                seen.add(other)
                heappush(waiting, (len(other), other, len(tail)))


def _shortest(graph: Adjacency, starts: list[int], tail: Path, barred: set[int]) -> Path:
    """The shortest loopless path that ends in `tail` and joins it from no `barred` node."""
    offsets, nodes = graph.predecessors.offsets, graph.predecessors.nodes
    closed = set(tail)
    entries = nodes[offsets[tail[0]] : offsets[tail[0] + 1]].tolist()
    behind = [node for node in entries if node not in barred and node not in closed]
    ahead = starts
    backward: _Parents = dict.fromkeys(behind)
    forward: _Parents = dict.fromkeys(ahead)
    meeting = next((node for node in ahead if node in backward), None)
    while meeting is None and ahead and behind:
        if len(behind) <= len(ahead):
            behind, meeting = _expand(graph.predecessors, behind, backward, forward, closed)
        else:
            ahead, meeting = _expand(graph.successors, ahead, forward, backward, closed)
    if meeting is None:
        return ()
    return (*reversed(_trail(forward, meeting)), *_trail(backward, meeting)[1:], *tail)


def _expand(
    edges: Neighbours, frontier: list[int], own: _Parents, other: _Parents, closed: set[int]
) -> tuple[list[int], int | None]:
    """Grow one side by a level. Returns its new frontier, and where the sides met if they did."""
    offsets, nodes = edges.offsets.data, edges.nodes.data
    found = []
    for node in frontier:
        for neighbour in nodes[offsets[node] : offsets[node + 1]]:
            if neighbour not in own and neighbour not in closed:
                own[neighbour] = node
                if neighbour in other:
                    return [], neighbour
                found.append(neighbour)
    return found, None


def _trail(parents: _Parents, node: int) -> list[int]:
    trail = [node]
    while (parent := parents[trail[-1]]) is not None:
        trail.append(parent)
    return trail
