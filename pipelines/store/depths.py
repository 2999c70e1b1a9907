"""Keeping each URL's depth its true link distance from the start, whatever the fetch order."""

from __future__ import annotations

from collections import defaultdict

from linkcrawl.pipelines.store.database import Session
from linkcrawl.pipelines.store.nodes import Node, Nodes
from linkcrawl.pipelines.store.serialisation import integers


def spread_depths(session: Session, crawl_id: int, nodes: Nodes, unsettled: list[Node]) -> None:
    """Pass the depths of some stored pages on to everything below them.

    A breadth-first search that goes only where it finds a shorter way, so a crawl in depth order
    seldom gets past its first level. A link costs 1 and a redirect 0.
    """
    levels: defaultdict[int, set[int]] = defaultdict(set)
    for node in unsettled:
        levels[node.depth].add(node.id)
    while levels:
        depth = min(levels)
        redirects, targets = _successors(session, crawl_id, levels.pop(depth))
        for ids, distance in ((redirects, depth), (targets, depth + 1)):
            for node in nodes.reach(nodes.load_ids(session, ids), distance):
                levels[distance].add(node.id)
            nodes.save(session)


def _successors(session: Session, crawl_id: int, pages: set[int]) -> tuple[set[int], set[int]]:
    """Where these pages redirect to, and what they link to."""
    responses = session.query_among("responses", ("redirect_id", "blocks"), crawl_id, pages)
    block_ids = set(integers([blocks for _, blocks in responses]).tolist())
    blocks = session.query_among("blocks", ("links",), crawl_id, block_ids)
    links = integers([row[0] for row in blocks])
    return {to for to, _ in responses if to is not None}, set(links[::4].tolist())
