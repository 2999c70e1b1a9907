"""The paper's five steps, from a stored crawl to rows."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final, NamedTuple

import numpy as np

from linkcrawl.analysis.facets.item_rule import ItemRule
from linkcrawl.analysis.facets.paper.assignment import assign_attributes
from linkcrawl.analysis.facets.paper.clustering import cluster
from linkcrawl.analysis.facets.paper.page_types import Website, identify_page_types
from linkcrawl.analysis.facets.paper.queries import Queries
from linkcrawl.analysis.facets.paper.sets import Integers
from linkcrawl.pipelines.errors import InputError
from linkcrawl.pipelines.results import AttributeRow, Outcome
from linkcrawl.pipelines.store import Graph, Reader

# The larger of the paper's two settings: it used 4 for one shop and 5 for the other.
DEFAULT_THRESHOLD: Final = 5


class QueryLink(NamedTuple):
    """One link on the first page of a query."""

    query: str
    target: str
    anchor: str
    kind: str


def find_attributes(
    reader: Reader, rule: ItemRule, threshold: int | None = None
) -> Outcome[AttributeRow]:
    """Hidden attributes by the paper's method, which expects an exhaustive crawl."""
    threshold = _checked(threshold)
    site = _website(reader, rule)
    outcome = Outcome[AttributeRow]("paper", [], {"threshold": threshold})
    outcome.summary = {"items": len(site.objects), "listing_pages": len(site.results)}
    if not len(site.results):
        outcome.notes.append(_why_nothing(site))
        return outcome
    queries = Queries(reader.graph(), site, cluster(site.cited, site.always_cited, threshold))
    outcome.rows = assign_attributes(reader.graph(), site.objects, queries)
    outcome.summary["queries"] = queries.count
    outcome.notes.append(
        f"At threshold {threshold}, {len(site.results):,} listing pages "
        f"form {queries.count:,} queries over {len(site.objects):,} items."
    )
    if reader.crawl.options.get("strategy") == "guided":
        outcome.notes.append("The paper's method expects every listing: use --strategy full.")
    return outcome


def query_links(
    reader: Reader, rule: ItemRule, threshold: int | None = None
) -> Iterator[QueryLink]:
    """The links of every query, each classed as one of the paper's six kinds."""
    graph, site = reader.graph(), _website(reader, rule)
    if not len(site.results):
        raise InputError(_why_nothing(site))
    queries = Queries(graph, site, cluster(site.cited, site.always_cited, _checked(threshold)))
    return (
        QueryLink(
            graph.urls[queries.first_pages[query]],
            graph.urls[graph.targets[link]],
            graph.anchors[graph.anchor_ids[link]].text,
            kind.value,
        )
        for query, link, kind in queries.classed_links()
    )


def _website(reader: Reader, rule: ItemRule) -> Website:
    if not rule.given:
        raise InputError(
            "The paper's method has to be told which pages are items: "
            "give --items, --item-text or --item-css."
        )
    graph = reader.graph()
    objects = _object_pages(reader, rule)
    return identify_page_types(graph, _in_order(graph, objects), _in_order(graph, graph.pages))


def _in_order(graph: Graph, nodes: Integers) -> Integers:
    """Nearest first, then by URL. Groups depend on the order, so it cannot be that of fetching."""
    keys = list(zip(graph.depth[nodes].tolist(), graph.urls.take(nodes), strict=True))
    return nodes[sorted(range(len(keys)), key=keys.__getitem__)]


def _object_pages(reader: Reader, rule: ItemRule) -> Integers:
    """The page of every URL that the rule picks out."""
    graph = reader.graph()
    if rule.pattern:
        nodes = [node for node, url in enumerate(graph.urls) if rule.matches_url(url)]
    elif rule.text:
        urls = [page.url for page in reader.pages() if rule.matches_page(page)]
        nodes = list(graph.nodes(urls).values())
    else:
        nodes = np.flatnonzero(graph.marked).tolist()
    pages: Integers = np.unique(graph.alias[nodes])
    return pages[graph.status[pages] < 400]


def _checked(threshold: int | None) -> int:
    if threshold is not None and threshold < 1:
        raise InputError(f"--threshold must be 1 or more, not {threshold}.")
    return threshold or DEFAULT_THRESHOLD


def _why_nothing(site: Website) -> str:
    if len(site.objects):
        return "No page but the item pages links to an item. Is the item pattern too wide?"
    return "No page of the crawl is an item by the pattern, text or selector given."
