"""The steps of the default method.

Pages are read and compared in parts, on a cluster's workers if there are any. The caller holds only
what they found, and applies the rules that need all the pages.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple, TypeVar
from uuid import uuid4
from weakref import WeakKeyDictionary

from linkcrawl.analysis.mapping.decisions import Decisions
from linkcrawl.analysis.mapping.evidence.gathering import Gatherer
from linkcrawl.analysis.mapping.evidence.page_evidence import PageEvidence
from linkcrawl.analysis.mapping.evidence.paths import add_path_anchors
from linkcrawl.analysis.mapping.findings import Finding
from linkcrawl.analysis.mapping.index.catalogue import Catalogue
from linkcrawl.analysis.mapping.index.shared import SharedCatalogue
from linkcrawl.analysis.mapping.options import MapOptions
from linkcrawl.analysis.mapping.scoring.assignment import assign
from linkcrawl.analysis.mapping.scoring.comparing import Compared, PageComparer
from linkcrawl.analysis.mapping.scoring.context import add_context_factors
from linkcrawl.analysis.mapping.scoring.destinations import own_pages
from linkcrawl.analysis.mapping.scoring.fitting import fit_to_decisions
from linkcrawl.analysis.mapping.scoring.keys import add_key_factors
from linkcrawl.analysis.mapping.scoring.lists import Lists, add_list_factors
from linkcrawl.analysis.mapping.scoring.other_names import merge_other_names
from linkcrawl.analysis.mapping.scoring.own_page import score_page
from linkcrawl.analysis.mapping.scoring.priors import add_prior_factors
from linkcrawl.analysis.mapping.scoring.profiles import doubt_citations, follow_profiles
from linkcrawl.analysis.mapping.scoring.scored_page import ScoredPage
from linkcrawl.analysis.mapping.scoring.years import add_year_factors
from linkcrawl.pipelines.progress import Progress
from linkcrawl.pipelines.store import Reader

PAGES_AT_ONCE = 1_000

_Item = TypeVar("_Item")


class Mapped(NamedTuple):
    findings: dict[int, Finding]
    notes: list[str]


@dataclass(frozen=True)
class _Run:
    """What a worker needs for any part of one run."""

    catalogue: SharedCatalogue
    options: MapOptions
    id: str = field(default_factory=lambda: uuid4().hex)


class _Worker(NamedTuple):
    run_id: str
    gatherer: Gatherer
    comparer: PageComparer


_WORKERS: WeakKeyDictionary[Reader, _Worker] = WeakKeyDictionary()


def map_by_evidence(
    reader: Reader,
    catalogue: Catalogue,
    destinations: Sequence[int] | None,
    options: MapOptions,
    decisions: Decisions,
    progress: Progress,
) -> Mapped:
    """Map the destinations, or without any, find each record's own page."""
    given = destinations is not None
    run = _Run(SharedCatalogue(catalogue, reader.shared_folder), options)
    try:
        nodes = range(reader.tables.size("urls")) if destinations is None else destinations
        evidence = _gather(reader, run, nodes, progress)
        compared = _compare(reader, run, evidence, progress)
    finally:
        _WORKERS.pop(reader, None)
    pages = {node: ScoredPage(evidence[node], each.subjects) for node, each in compared.items()}
    _score_records(pages, compared, catalogue, options)
    _score_pages(pages, catalogue, given=given, archive=reader.crawl.kind == "import")
    notes = fit_to_decisions(pages, decisions)
    _obey(decisions, pages)
    if destinations is None:
        return Mapped(assign(own_pages(pages, decisions, options), options, given=False), notes)
    return Mapped(
        assign([pages[n] for n in destinations if n in pages], options, given=True), notes
    )


def _gather(
    reader: Reader, run: _Run, nodes: Sequence[int], progress: Progress
) -> dict[int, PageEvidence]:
    """The evidence on each page that names something, and on its profiles, in order of URL."""
    pages: dict[int, PageEvidence] = {}
    profiles: dict[int, PageEvidence] = {}
    progress("Gathering evidence", 0, len(nodes))
    for done, (own, others) in enumerate(
        reader.map(partial(_gather_part, run=run), _parts(nodes)), 1
    ):
        pages |= {page.node: page for page in own}
        profiles |= {page.node: page for page in others}
        progress("Gathering evidence", min(done * PAGES_AT_ONCE, len(nodes)), len(nodes))
    add_path_anchors(pages)
    return dict(sorted((profiles | pages).items(), key=lambda pair: pair[1].url))


def _compare(
    reader: Reader, run: _Run, pages: Mapping[int, PageEvidence], progress: Progress
) -> dict[int, Compared]:
    groups = [[page, *(pages[n] for n in page.profiles if n in pages)] for page in pages.values()]
    compared: list[Compared] = []
    for part in reader.map(partial(_compare_part, run=run), _parts(groups)):
        compared += part
        progress("Comparing with the records", len(compared), len(groups))
    return dict(zip(pages, compared, strict=True))


def _score_records(
    pages: Mapping[int, ScoredPage],
    compared: Mapping[int, Compared],
    catalogue: Catalogue,
    options: MapOptions,
) -> None:
    """Which record is each page about?"""
    records = catalogue.records
    key_columns = {column.header: column for column in records.keys}
    add_key_factors(pages, {node: c.keys for node, c in compared.items() if c.keys}, key_columns)
    add_context_factors(pages, {node: c.context for node, c in compared.items() if c.context})
    add_year_factors([years for each in compared.values() for years in each.years])
    if not catalogue.domain.personal:
        merge_other_names(pages.values())
    if "context" not in options.without:
        add_prior_factors([page.subject for page in pages.values() if page.subjects], records)


def _score_pages(
    pages: Mapping[int, ScoredPage], catalogue: Catalogue, *, given: bool, archive: bool
) -> None:
    """Which of a record's pages is its own?"""
    domain = catalogue.domain
    for page in pages.values():
        score_page(page, domain, archive=archive)
    if domain.prefers_own_site:
        follow_profiles(pages, personal=domain.personal)
    doubt_citations(pages)
    if not domain.personal:
        lists = Lists(pages.values(), domain, len(catalogue.records))
        add_list_factors(pages.values(), lists, doubt=not given)


def _obey(decisions: Decisions, pages: Mapping[int, ScoredPage]) -> None:
    for node, page in pages.items():
        for subject in page.subjects:
            subject.factors = {
                r: f for r, f in subject.factors.items() if decisions.allows(node, r)
            }


def _parts(items: Sequence[_Item]) -> Iterator[Sequence[_Item]]:
    return (items[first : first + PAGES_AT_ONCE] for first in range(0, len(items), PAGES_AT_ONCE))


def _gather_part(
    reader: Reader, nodes: Sequence[int], *, run: _Run
) -> tuple[list[PageEvidence], list[PageEvidence]]:
    return _worker(reader, run).gatherer.gather(nodes)


def _compare_part(
    reader: Reader, groups: Sequence[Sequence[PageEvidence]], *, run: _Run
) -> list[Compared]:
    return _worker(reader, run).comparer.compare(groups)


def _worker(reader: Reader, run: _Run) -> _Worker:
    """Made once for each run in each process, and kept from one part to the next."""
    if reader not in _WORKERS or _WORKERS[reader].run_id != run.id:
        gatherer = Gatherer(reader, run.catalogue.open(), run.options)
        comparer = PageComparer(gatherer, reader.crawl.start_urls, run.options)
        _WORKERS[reader] = _Worker(run.id, gatherer, comparer)
    return _WORKERS[reader]
