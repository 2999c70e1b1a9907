"""K = 10 loopless paths to 1,000 pages of one site of 123,000 pages and 2 million links.

The site is a tree under a menu that every page repeats, with 9 further links a page. The peer is
`networkx.shortest_simple_paths`, timed on the first 200 destinations and scaled; the lengths of
their paths must equal ours. Each side's time includes building its graph from the same edge list.
Ours is too short to time once, so it is the mean of 10 runs.
"""

from __future__ import annotations

from functools import partial
from itertools import islice
from pathlib import Path

import networkx as nx
import numpy as np

from benchmarks.measuring import Figure, speedup, timed
from linkcrawl.analysis.graph.adjacency import Adjacency, Ints
from linkcrawl.analysis.graph.paths import k_shortest_paths

PAGES, MENU, ACROSS, CHILDREN = 123_000, 6, 9, 20
K, DESTINATIONS, SAMPLE = 10, 1_000, 200
REPEATS = 10


def site_edges(rng: np.random.Generator) -> tuple[Ints, Ints]:
    pages = np.arange(PAGES)
    parents = np.maximum(pages - 1, 0) // CHILDREN
    # Links across the tree favour the pages near its top, as on real sites.
    across = (rng.random(PAGES * ACROSS) ** 2 * PAGES).astype(np.int64)
    sources = [parents, pages, pages.repeat(MENU), pages.repeat(ACROSS)]
    targets = [pages, parents, np.tile(np.arange(MENU), PAGES), across]
    # As the store gives them: 32-bit numbers, page by page.
    edges = np.array([np.concatenate(sources), np.concatenate(targets)], np.int32)
    order = np.argsort(edges[0], kind="stable")
    return edges[0, order], edges[1, order]


def our_paths(graph: Adjacency, destinations: list[int]) -> list[list[tuple[int, ...]]]:
    return [k_shortest_paths(graph, page, K) for page in destinations]


def run(workdir: Path) -> list[Figure]:
    rng = np.random.default_rng(0)
    sources, targets = site_edges(rng)
    destinations = rng.choice(np.arange(MENU, PAGES), DESTINATIONS, replace=False).tolist()
    our_build = our_search = 0.0
    for _ in range(REPEATS):
        graph, building = timed(lambda: Adjacency.of(PAGES, sources, targets, [0]))
        ours, searching = timed(partial(our_paths, graph, destinations))
        our_build, our_search = our_build + building / REPEATS, our_search + searching / REPEATS

    edges = list(zip(sources.tolist(), targets.tolist(), strict=True))
    peer, peer_build = timed(lambda: nx.DiGraph(edges))
    theirs, sampled = timed(
        lambda: [
            list(islice(nx.shortest_simple_paths(peer, 0, n), K)) for n in destinations[:SAMPLE]
        ]
    )
    for page, mine, other in zip(destinations, ours, theirs, strict=False):
        if list(map(len, mine)) != list(map(len, other)):
            raise AssertionError(f"The paths to page {page} differ in length: {mine} and {other}")

    peer_search = sampled * DESTINATIONS / SAMPLE
    work = f"{K} paths to {DESTINATIONS:,} of {PAGES:,} pages, {len(edges):,} links"
    ours_in_all, peer_in_all = our_build + our_search, peer_build + peer_search
    alone = f"without building the graphs: {our_search:.2g} s against {peer_search:.2g} s"
    return [
        speedup("paths_vs_networkx", ours=ours_in_all, peer=peer_in_all, at_least=100, work=work),
        Figure("paths_search_alone", peer_search / our_search, "×", alone),
    ]
