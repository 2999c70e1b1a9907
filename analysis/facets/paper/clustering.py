"""Algorithm 2: group the result pages that belong to one query."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from linkcrawl.analysis.facets.paper.sets import Integers, Sets, distances, sizes, sketches, steps


def cluster(cited: Sets, always_cited: Integers, threshold: int) -> Integers:
    """The group of each result page. Groups are numbered in the order of their first pages.

    The distance δ of two pages is the size of the symmetric difference of the result pages that
    they link to (Definition 3.1). A group grows depth first from its first page, along links of
    δ < `threshold`. A page that was once found too far is not tried again for that group, and no
    page joins two groups. Pages 1 to 3 of a numbered listing, which each link to the other two and
    to the same filters, are 2 apart, so they form a group at any threshold from 3.

    Every page also links to the pages `always_cited`, which therefore add nothing to δ. Sketches
    reject nearly every link in constant time, and only the rest are measured. The walk itself
    sees only links between pages that near links connect, since no other can change it.
    """
    count = cited.shape[0]
    sources, targets = _near_links(cited, always_cited, threshold)
    near = coo_array((np.ones(len(sources), np.bool_), (sources, targets)), (count, count))
    _, component = connected_components(near, directed=False)
    inside = np.sort(np.concatenate(list(_links_where(cited, always_cited, component, np.equal))))
    is_near = np.zeros(len(inside), np.bool_)
    is_near[np.searchsorted(inside, sources * count + targets)] = True
    offsets = np.searchsorted(inside, np.arange(count + 1) * count)
    return _walk(offsets, np.where(is_near, inside % count, ~(inside % count)))


def _near_links(cited: Sets, always_cited: Integers, threshold: int) -> tuple[Integers, Integers]:
    def may_be_near(first: Integers, second: Integers) -> NDArray[np.bool_]:
        least_distance: Integers = np.bitwise_count(first ^ second)
        return least_distance < threshold

    count = cited.shape[0]
    links = np.concatenate(list(_links_where(cited, always_cited, sketches(cited), may_be_near)))
    sources, targets = np.divmod(links, count)
    # δ is symmetric, so a link and the link back are measured once.
    unordered = np.minimum(links, targets * count + sources)
    pairs, pair_of_link = np.unique(unordered, return_inverse=True)
    near = (distances(cited, *np.divmod(pairs, count)) < threshold)[pair_of_link]
    return sources[near], targets[near]


def _links_where(
    cited: Sets,
    always_cited: Integers,
    values: Integers,
    test: Callable[[Integers, Integers], NDArray[np.bool_]],
) -> Iterator[Integers]:
    """The links between two pages whose values pass `test`, each as source × pages + target."""
    degree = sizes(cited)
    for rows in steps(degree):
        offsets = cited.indptr[rows.start : rows.stop + 1]
        targets = cited.indices[offsets[0] : offsets[-1]]
        passed = np.flatnonzero(test(values[rows].repeat(degree[rows]), values.take(targets)))
        sources = rows.start + np.searchsorted(offsets - offsets[0], passed, side="right") - 1
        yield (sources * len(degree) + targets[passed])[sources != targets[passed]]
    for target in always_cited.tolist():
        sources = np.flatnonzero(test(values, values[target]))
        yield sources[sources != target] * len(degree) + target


def _walk(offsets: Integers, links: Integers) -> Integers:
    """The paper's recursion, on a stack. A link too long to follow is held as `~target`."""
    bounds, targets = offsets.tolist(), links.data
    group_of = [-1] * (len(bounds) - 1)
    refused_by = group_of.copy()
    group = -1
    for seed in range(len(group_of)):
        if group_of[seed] >= 0:
            continue
        group_of[seed] = group = group + 1
        if bounds[seed] == bounds[seed + 1]:
            continue
        stack = [iter(targets[bounds[seed] : bounds[seed + 1]])]
        while stack:
            for page in stack[-1]:
                if page < 0:
                    refused_by[~page] = group
                elif group_of[page] < 0 and refused_by[page] != group:
                    group_of[page] = group
                    stack.append(iter(targets[bounds[page] : bounds[page + 1]]))
                    break
            else:
                stack.pop()
    return np.array(group_of, np.int32)
