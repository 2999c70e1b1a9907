"""The link-paths paper's own method (Algorithm 1), and its adjacent-anchor baseline."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence

from linkcrawl.analysis.graph.site import LinkPath, SiteGraph, link_paths
from linkcrawl.analysis.mapping.decisions import Decisions
from linkcrawl.analysis.mapping.findings import MAX_CANDIDATES, NO_PAGE, Evidence, Finding
from linkcrawl.analysis.mapping.index.catalogue import Catalogue
from linkcrawl.analysis.mapping.options import MapOptions
from linkcrawl.analysis.mapping.paper.alignment import search, word_distance
from linkcrawl.analysis.mapping.paper.bags import RankedBag, bag_of_anchors, rank_bags
from linkcrawl.pipelines.progress import Progress
from linkcrawl.pipelines.store import Reader

# The full-text query gives this many records for an anchor, the most alike first.
RECORDS_PER_ANCHOR = 20


def map_by_anchors(
    reader: Reader,
    catalogue: Catalogue,
    destinations: Sequence[int] | None,
    options: MapOptions,
    decisions: Decisions,
    progress: Progress,
) -> dict[int, Finding]:
    """Map each destination to the record closest to any anchor of its bag, if within λ.

    Without destinations, every page but the start is one.
    As in the paper, pages are mapped one by one, so several can take the same record.
    """
    site = SiteGraph.of(reader)
    if destinations is None:
        destinations = sorted(set(site.pages.tolist()) - set(site.starts))
    paths: dict[int, list[LinkPath]] = {}
    if options.method == "paper":
        loopless = options.paths == "loopless"
        paths = link_paths(reader, destinations, options.k, loopless=loopless, progress=progress)
        bags = rank_bags({n: bag_of_anchors(a for _, a in found) for n, found in paths.items()})
    else:
        bags = {node: _adjacent_bag(site.anchors_to(node), options.k) for node in destinations}

    progress("Looking up anchors", 0, None)
    retrieved = _retrieve((a for bag in bags.values() for a, _ in bag), catalogue)
    kind = "paths" if options.method == "paper" else "anchors"
    findings = {}
    for node, bag in bags.items():
        aligned = search((anchor for anchor, _ in bag), retrieved.__getitem__)
        aligned = [found for found in aligned if decisions.allows(node, found.record)]
        finding = findings[node] = Finding(paths=paths.get(node, ()))
        if not aligned:
            finding.reason = (
                "no anchor shares a word with a record" if bag else "no link text leads here"
            )
            continue
        best = aligned[0]
        finding.candidates = [(a.record, 1 - a.distance) for a in aligned[:MAX_CANDIDATES]]
        finding.evidence = [Evidence(kind, best.anchor, NO_PAGE, bag[best.rank][1])]
        if best.distance <= options.max_distance:
            finding.status = "matched"
        else:
            finding.reason = f"the closest record is at word distance {best.distance:.2f}"
    return findings


def _adjacent_bag(anchors: list[str], k: int) -> RankedBag:
    """The `k` most frequent texts of the links that point straight at a page."""
    counts = Counter(filter(None, anchors))
    return [(anchor, count / counts.total()) for anchor, count in counts.most_common(k)]


def _retrieve(anchors: Iterable[str], catalogue: Catalogue) -> dict[str, list[tuple[float, int]]]:
    """The records that share a word with each anchor, each after its word distance."""
    texts = list(dict.fromkeys(anchors))
    found = catalogue.find(texts, RECORDS_PER_ANCHOR, any_word=True)
    retrieved = {}
    for text, rows in zip(texts, found, strict=True):
        distances = [
            min(word_distance(text, n) for n in names) for names in catalogue.names_of(rows)
        ]
        retrieved[text] = sorted(zip(distances, rows, strict=True))[:MAX_CANDIDATES]
    return retrieved
