"""The link graph for other tools, through NetworkX."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np

from linkcrawl.analysis.graph.site import SiteGraph
from linkcrawl.pipelines.store import Reader

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def to_networkx(reader: Reader) -> Any:
    """A `networkx.DiGraph` whose nodes are the pages' URLs.

    A page has `title`, and `status` and `depth` where they are known. Parallel links make one
    edge, with their number as `links` and the first text among them as `anchor`.
    """
    site = SiteGraph.of(reader)
    stored, urls = site.stored, list(site.urls)
    graph = nx.DiGraph()
    for node, (title, _) in zip(site.pages.tolist(), stored.titles(site.pages), strict=True):
        facts: dict[str, Any] = {"title": _NOT_XML.sub("", title)}
        if stored.fetched[node]:
            facts["status"] = int(stored.status[node])
        if stored.depth[node] >= 0:
            facts["depth"] = int(stored.depth[node])
        graph.add_node(urls[node], **facts)

    pairs = site.targets.astype(np.int64) * site.size + site.sources
    edges, counts = np.unique(pairs, return_counts=True)
    targets, sources = np.divmod(edges, site.size)
    columns = sources, targets, site.edge_anchors(sources, targets), counts
    texts = [_NOT_XML.sub("", anchor.text) for anchor in site.anchors]
    for source, target, anchor, count in zip(*(c.tolist() for c in columns), strict=True):
        graph.add_edge(urls[source], urls[target], anchor=texts[anchor], links=count)
    return graph


def write_graphml(reader: Reader, path: Path) -> tuple[int, int]:
    """Write GraphML, and return how many pages and edges it holds."""
    graph = to_networkx(reader)
    nx.write_graphml(graph, path)
    return graph.number_of_nodes(), graph.number_of_edges()
