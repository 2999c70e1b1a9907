"""Steps 4 and 5: turn useful links into attributes, and give them to objects."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final

import numpy as np

from linkcrawl.analysis.facets.paper.queries import Links, Queries
from linkcrawl.analysis.facets.paper.sets import Integers, sizes, steps
from linkcrawl.pipelines.results import AttributeRow
from linkcrawl.pipelines.store import Graph

_UNNAMED: Final = "Unnamed"
# The method has no measure of doubt.
_CONFIDENCE: Final = 1.0


def assign_attributes(graph: Graph, objects: Integers, queries: Queries) -> list[AttributeRow]:
    """Each object gets the attributes of all the useful links into the queries that list it.

    The value is the link's whole text, and the name is the text that heads its list. The evidence
    is the earliest query that proves the pair.
    """
    names, labels, links = _labelled_links(graph, queries)
    found = list(_first_proofs(labels, links.targets, queries, len(objects)))
    if not found:
        return []
    members, proofs = (np.concatenate(column) for column in zip(*found, strict=True))
    used, proofs = np.unique(proofs, return_inverse=True)
    on, to = (graph.urls.take(queries.first_pages[ends[used]]) for ends in links[:2])
    facts = [
        (*names[label], "interaction", _CONFIDENCE, f"listed at {target}, linked from {source}")
        for label, source, target in zip(labels[used].tolist(), on, to, strict=True)
    ]
    urls = graph.urls.take(objects)
    order = members.argsort(kind="stable")
    return [
        AttributeRow(urls[member], *facts[proof])
        for member, proof in zip(members[order].tolist(), proofs[order].tolist(), strict=True)
    ]


def _labelled_links(
    graph: Graph, queries: Queries
) -> tuple[list[tuple[str, str]], Integers, Links]:
    """The distinct (name, value) pairs, and one useful link for each pair and target query.

    The second result is each link's pair. Links are sorted by it, and then by target.
    """
    nothing = np.empty(0, np.int32)
    batches = zip(Links(nothing, nothing, nothing), *queries.useful_links(), strict=True)
    sources, targets, indexes = (np.concatenate(column) for column in batches)
    looks = graph.place_ids[indexes].astype(np.int64) << 32 | graph.anchor_ids[indexes]
    looks, look_of_link = np.unique(looks, return_inverse=True)
    places, anchors = graph.places.take(looks >> 32), graph.anchors.take(looks & 0xFFFFFFFF)
    pairs = [
        (place.caption or place.heading or _UNNAMED, anchor.text)
        for place, anchor in zip(places, anchors, strict=True)
    ]
    names = sorted({pair for pair in pairs if pair[1]})
    numbers = {pair: number for number, pair in enumerate(names)}
    labels = np.array([numbers.get(pair, -1) for pair in pairs], np.int64)[look_of_link]
    _, kept = np.unique(labels * queries.count + targets, return_index=True)
    kept = kept[labels[kept] >= 0]
    return names, labels[kept], Links(sources[kept], targets[kept], indexes[kept])


def _first_proofs(
    labels: Integers, targets: Integers, queries: Queries, objects: int
) -> Iterator[tuple[Integers, Integers]]:
    """Each object once for each label, with the first link that gives it that label."""
    last_label = np.full(objects, -1)
    costs = sizes(queries.objects)[targets]
    for run in steps(costs):
        members = queries.objects[targets[run]].indices
        links = np.arange(run.start, run.stop).repeat(costs[run])
        # Labels ascend, so only the last one that an object was given can come up again.
        new = labels[links] != last_label[members]
        members, links = members[new], links[new]
        _, first = np.unique(labels[links] * objects + members, return_index=True)
        np.maximum.at(last_label, members[first], labels[links[first]])
        yield members[first], links[first]
