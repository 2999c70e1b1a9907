"""What can be known only from a crawl's whole graph, saved when the crawl ends."""

from __future__ import annotations

import numpy as np

from linkcrawl.pipelines.store.database import Session
from linkcrawl.pipelines.store.graph import Graph
from linkcrawl.pipelines.store.schema import GRAPH_TABLES, UNREACHED, aliases


def save_aliases(session: Session, crawl_id: int, graph: Graph) -> None:
    session.change("DELETE FROM aliases WHERE crawl_id = ?", crawl_id)
    spellings = np.flatnonzero(graph.alias != np.arange(graph.size))
    pairs = zip(spellings.tolist(), graph.alias[spellings].tolist(), strict=True)
    session.insert(aliases, [(crawl_id, *pair) for pair in pairs])


def save_depths(session: Session, crawl_id: int, graph: Graph) -> None:
    """Give every spelling its page's depth. The writer's own depths know no alias but redirects."""
    depths = np.where(graph.depth < 0, UNREACHED, graph.depth)
    moved = np.flatnonzero(depths != graph.stored_depth)
    pairs = zip(depths[moved].tolist(), moved.tolist(), strict=True)
    session.change_each(
        "UPDATE urls SET depth = ? WHERE crawl_id = ? AND id = ?",
        [(depth, crawl_id, node) for depth, node in pairs],
    )


def refresh_statistics(session: Session) -> None:
    """PostgreSQL takes a crawl that it has not sampled for empty, and plans the views to suit."""
    if not session.is_sqlite:
        tables = ", ".join(table.name for table in GRAPH_TABLES)
        session.change(f"ANALYZE (SKIP_LOCKED) {tables}")
