"""Read and compare pages in parts, on a cluster's workers if there are any.

It takes two rounds, since an anchor on a page's paths is weighed against all the pages' paths.
In between, each part's evidence waits where the workers can reach it.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple
from uuid import uuid4
from weakref import WeakKeyDictionary

from linkcrawl.analysis.mapping.evidence.gathering import Gatherer
from linkcrawl.analysis.mapping.evidence.page_evidence import PageEvidence
from linkcrawl.analysis.mapping.evidence.paths import add_path_anchors, count_anchors
from linkcrawl.analysis.mapping.evidence.survey import Survey
from linkcrawl.analysis.mapping.options import MapOptions
from linkcrawl.analysis.mapping.scoring.comparing import Compared, PageComparer
from linkcrawl.analysis.sharing.shared import Shared, share
from linkcrawl.pipelines.gc_pause import collector_paused
from linkcrawl.pipelines.progress import Progress
from linkcrawl.pipelines.store import Reader

PAGES_AT_ONCE = 1_000

ComparedPage = tuple[PageEvidence, Compared]


@dataclass(frozen=True)
class _Run:
    """What a worker needs for any part of one run."""

    survey: Survey
    options: MapOptions
    id: str = field(default_factory=lambda: uuid4().hex)


class _Totals(NamedTuple):
    """What the first round found in all parts."""

    nodes: set[int]  # the pages that name something, and their profiles
    profiles: set[int]
    anchors: Counter[str]


class _Part(NamedTuple):
    """For the second round."""

    gathered: Shared[list[PageEvidence]]
    profiles: list[int]  # those of its pages' profiles that have no evidence yet


class _Worker(NamedTuple):
    run_id: str
    gatherer: Gatherer
    comparer: PageComparer


_WORKERS: WeakKeyDictionary[Reader, _Worker] = WeakKeyDictionary()


def compare_pages(
    reader: Reader, survey: Survey, nodes: Sequence[int], options: MapOptions, progress: Progress
) -> list[ComparedPage]:
    """Each page that names something, and each of their profiles, in order of URL."""
    run, compared = _Run(survey, options), list[ComparedPage]()
    try:
        parts, totals = _gather(reader, run, nodes, progress)
        in_turn = (parts.pop() for _ in range(len(parts)))  # Each is freed once it is compared.
        for part in reader.map(partial(_compare_part, run, share(reader, totals)), in_turn):
            compared += part
            progress("Comparing with the records", len(compared), len(totals.nodes))
    finally:
        _WORKERS.pop(reader, None)
    return sorted(compared, key=lambda pair: pair[0].url)


def _gather(
    reader: Reader, run: _Run, nodes: Sequence[int], progress: Progress
) -> tuple[list[_Part], _Totals]:
    found: list[tuple[Shared[list[PageEvidence]], set[int]]] = []
    bags: dict[int, dict[str, int]] = {}
    progress("Gathering evidence", 0, len(nodes))
    for done, pages in enumerate(reader.map(partial(_gather_part, run), _parts(nodes)), 1):
        if pages:
            found.append((share(reader, pages), {n for page in pages for n in page.profiles}))
            bags |= {page.node: page.bag for page in pages}
        progress("Gathering evidence", min(done * PAGES_AT_ONCE, len(nodes)), len(nodes))
    parts, known, profiles = [], set(bags), set[int]()
    for gathered, linking in found:
        parts.append(_Part(gathered, sorted(linking - known)))
        known |= linking
        profiles |= linking
    return parts, _Totals(known, profiles, count_anchors(bags, profiles))


def _parts(nodes: Sequence[int]) -> Iterator[Sequence[int]]:
    return (nodes[first : first + PAGES_AT_ONCE] for first in range(0, len(nodes), PAGES_AT_ONCE))


@collector_paused()
def _gather_part(run: _Run, reader: Reader, nodes: Sequence[int]) -> list[PageEvidence]:
    return _worker(reader, run).gatherer.gather(nodes)


@collector_paused()
def _compare_part(
    run: _Run, shared: Shared[_Totals], reader: Reader, part: _Part
) -> list[ComparedPage]:
    worker, totals = _worker(reader, run), shared.open(reader)
    pages = {page.node: page for page in part.gathered.load(reader)}
    for node in pages.keys() - totals.profiles:
        add_path_anchors(pages[node], totals.anchors)
    pages |= worker.gatherer.collect(part.profiles)
    linking = {node for page in pages.values() for node in page.profiles} & totals.nodes
    known = pages | worker.gatherer.collect(sorted(linking - pages.keys()))
    groups = [[page, *(known[n] for n in page.profiles if n in known)] for page in pages.values()]
    compared = worker.comparer.compare(groups)
    return [(p.without_texts(), each) for p, each in zip(pages.values(), compared, strict=True)]


def _worker(reader: Reader, run: _Run) -> _Worker:
    """Made once for each run in each process, and kept from one part to the next."""
    if reader not in _WORKERS or _WORKERS[reader].run_id != run.id:
        gatherer = Gatherer(reader, run.survey, run.options)
        comparer = PageComparer(gatherer, reader.crawl.start_urls, run.options)
        _WORKERS[reader] = _Worker(run.id, gatherer, comparer)
    return _WORKERS[reader]
