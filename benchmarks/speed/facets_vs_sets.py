"""The paper's page types, clustering and useful links: on arrays, and on Python sets.

Each side starts from the crawl in memory, in its own form: the store's arrays, or lists of ints.
"""

from __future__ import annotations

import re
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from benchmarks.measuring import Figure, speedup, timed
from benchmarks.speed import exhaustive, plain_sets
from linkcrawl.analysis.facets.paper import DEFAULT_THRESHOLD
from linkcrawl.analysis.facets.paper.clustering import cluster
from linkcrawl.analysis.facets.paper.page_types import identify_page_types
from linkcrawl.analysis.facets.paper.queries import Links, Queries
from linkcrawl.pipelines.store import Graph, Store

_LINKS = 20_000_000
# A shop with 38 times the items for its pages, so that listings are long and menus count for less.
_FEW_PAGES_AN_ITEM = 2.5


def run(workdir: Path) -> list[Figure]:
    return [compare("facets_vs_sets", workdir, _LINKS)]


def run_large(workdir: Path) -> list[Figure]:
    return [compare("facets_vs_sets_long_listings", workdir, _LINKS, _FEW_PAGES_AN_ITEM)]


def compare(
    key: str, workdir: Path, links: int, pages_an_item: float = exhaustive.PAGES_AN_ITEM
) -> Figure:
    items = exhaustive.write_crawl(workdir / "shop.db", links, pages_an_item)
    with Store.open(workdir / "shop.db") as store:
        graph = store.reader(store.crawl()).graph()
        is_object = np.array([bool(re.search(exhaustive.ITEM_PATTERN, u)) for u in graph.urls])
        lists = _lists(graph)
    objects = set(np.flatnonzero(is_object).tolist())

    (queries, useful), ours = timed(lambda: _on_arrays(graph, is_object))
    (group_of, pairs), peer = timed(lambda: _on_sets(lists, objects))

    firsts = queries.first_pages
    found = {
        pair
        for batch in useful
        for pair in zip(firsts[batch.sources].tolist(), firsts[batch.targets].tolist(), strict=True)
    }
    if (set(firsts.tolist()), found) != (set(group_of.values()), pairs):
        raise AssertionError("Arrays and sets disagree on the groups or the useful links.")
    work = f"{links:,} links, {len(lists):,} pages, {queries.count:,} queries, {items:,} items"
    return speedup(key, ours=ours, peer=peer, at_least=20, work=work)


def _on_arrays(graph: Graph, is_object: NDArray[np.bool_]) -> tuple[Queries, list[Links]]:
    site = identify_page_types(graph, np.flatnonzero(is_object), graph.pages)
    queries = Queries(graph, site, cluster(site.cited, site.always_cited, DEFAULT_THRESHOLD))
    return queries, list(queries.useful_links())


def _on_sets(
    links: dict[int, list[int]], objects: set[int]
) -> tuple[dict[int, int], set[tuple[int, int]]]:
    cited, listed = plain_sets.page_types(links, objects)
    group_of = plain_sets.cluster(cited, DEFAULT_THRESHOLD)
    return group_of, plain_sets.useful_links(cited, listed, group_of)


def _lists(graph: Graph) -> dict[int, list[int]]:
    """Each page's targets. Equal ints are one object, which is the best case for sets."""
    ints = np.array(graph.alias.tolist(), object)
    return {
        page: ints[graph.targets[graph.links_of([page])[1]]].tolist()
        for page in graph.pages.tolist()
    }
