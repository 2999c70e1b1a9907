"""The steps of the default method.

Pages are read and compared in parts. The caller holds only what was found, and applies the rules
that need all the pages.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from linkcrawl.analysis.mapping.decisions import Decisions
from linkcrawl.analysis.mapping.evidence.survey import Survey
from linkcrawl.analysis.mapping.findings import Finding
from linkcrawl.analysis.mapping.index.catalogue import Catalogue
from linkcrawl.analysis.mapping.options import MapOptions
from linkcrawl.analysis.mapping.parts import ComparedPage, compare_pages
from linkcrawl.analysis.mapping.scoring.assignment import assign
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
from linkcrawl.analysis.sharing.shared import Shared
from linkcrawl.pipelines.progress import Progress
from linkcrawl.pipelines.store import Reader


class Mapped(NamedTuple):
    findings: dict[int, Finding]
    notes: list[str]


def map_by_evidence(
    reader: Reader,
    shared: Shared[Catalogue],
    destinations: Sequence[int] | None,
    options: MapOptions,
    decisions: Decisions,
    progress: Progress,
) -> Mapped:
    """Map the destinations, or without any, find each record's own page."""
    given, catalogue = destinations is not None, shared.open(reader)
    survey = Survey.of(reader, shared)
    nodes = survey.site.open(reader).pages.tolist() if destinations is None else destinations
    pages = _score_records(
        compare_pages(reader, survey, nodes, options, progress), catalogue, options
    )
    _score_pages(pages, catalogue, given=given, archive=reader.crawl.kind == "import")
    notes = fit_to_decisions(pages, decisions)
    _obey(decisions, pages)
    if destinations is None:
        return Mapped(assign(own_pages(pages, decisions, options), options, given=False), notes)
    return Mapped(
        assign([pages[n] for n in destinations if n in pages], options, given=True), notes
    )


def _score_records(
    found: Sequence[ComparedPage], catalogue: Catalogue, options: MapOptions
) -> dict[int, ScoredPage]:
    """Which record is each page about?"""
    pages = {page.node: ScoredPage(page, each.subjects) for page, each in found}
    compared = {page.node: each for page, each in found}
    records = catalogue.records
    key_columns = {column.header: column for column in records.keys}
    add_key_factors(pages, {node: c.keys for node, c in compared.items() if c.keys}, key_columns)
    add_context_factors(pages, {node: c.context for node, c in compared.items() if c.context})
    add_year_factors([years for each in compared.values() for years in each.years])
    if not catalogue.domain.personal:
        merge_other_names(pages.values())
    if "context" not in options.without:
        add_prior_factors([page.subject for page in pages.values() if page.subjects], records)
    return pages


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
