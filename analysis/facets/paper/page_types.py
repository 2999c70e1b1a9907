"""Algorithm 1: tell object pages, result pages and all others apart."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from linkcrawl.analysis.facets.paper.sets import Integers, Sets, sets_of, sizes
from linkcrawl.pipelines.store import Graph


@dataclass(frozen=True)
class Website:
    """The object pages and result pages of a crawl, each numbered from 0."""

    objects: Integers  # their nodes
    results: Integers  # their nodes
    # τ, the result pages that each result page links to, in two parts that do not overlap.
    always_cited: Integers  # by a menu that every one of them has
    cited: Sets  # the others
    listed: Sets  # for each result page, the objects that it links to


def identify_page_types(graph: Graph, objects: Integers, pages: Integers) -> Website:
    """A result page is any page that is no object page and links to one.

    `objects` and `pages` are nodes, and keep their order. An object page need not be among the
    fetched `pages`: its URL can be enough. A repeated block is filtered only once.
    """
    block_links = sets_of(graph.block_offsets, graph.alias[graph.targets], graph.size)
    page_blocks = sets_of(graph.page_offsets, graph.page_blocks, block_links.shape[0])
    others = pages[~np.isin(pages, objects) & (graph.status[pages] < 300)]
    listed = page_blocks[others] @ block_links[:, objects]
    lists_any = np.flatnonzero(sizes(listed))
    results = others[lists_any]
    page_blocks, block_links = page_blocks[results], block_links[:, results]
    always_cited = _in_every_menu(page_blocks, block_links)
    block_links.data[np.isin(block_links.indices, always_cited)] = False
    block_links.eliminate_zeros()
    return Website(objects, results, always_cited, page_blocks @ block_links, listed[lists_any])


def _in_every_menu(page_blocks: Sets, block_links: Sets) -> Integers:
    """The targets of the blocks that are on all pages. They can be most of a crawl's links."""
    pages, blocks = page_blocks.shape
    page_blocks.sum_duplicates()
    menus = np.flatnonzero(np.bincount(page_blocks.indices, minlength=blocks) == pages)
    targets: Integers = block_links[menus].indices
    return np.unique(targets)
