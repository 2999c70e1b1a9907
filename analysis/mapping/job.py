"""The mapping job: which page of a stored crawl belongs to which record."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import asdict
from typing import Any

from linkcrawl.analysis.graph.site import SiteGraph
from linkcrawl.analysis.mapping.baselines import map_by_anchors
from linkcrawl.analysis.mapping.combined.method import map_by_evidence
from linkcrawl.analysis.mapping.decisions import Decisions, accepted_finding
from linkcrawl.analysis.mapping.findings import Finding
from linkcrawl.analysis.mapping.index.cache import open_catalogue
from linkcrawl.analysis.mapping.index.catalogue import Catalogue
from linkcrawl.analysis.mapping.options import MapOptions
from linkcrawl.analysis.mapping.records import Records, RecordSource, load_records
from linkcrawl.pipelines.errors import InputError
from linkcrawl.pipelines.gc_pause import collector_paused
from linkcrawl.pipelines.progress import Progress
from linkcrawl.pipelines.results import MappingRow, Outcome
from linkcrawl.pipelines.store import Reader

STATUSES = ("matched", "ambiguous", "none")
_KIND_NAMES = {"person": "people's names", "title": "titles", "text": "plain text"}
_LISTED_OPTIONS = ("destinations", "accepted", "rejected", "cache_dir")


@collector_paused()
def map_pages(
    reader: Reader,
    records: RecordSource | Records,
    options: MapOptions,
    progress: Progress | None = None,
) -> Outcome[MappingRow]:
    """Map the crawl's pages to records. Given destinations get a row each, in their order."""
    progress = progress or (lambda stage, done, total: None)
    progress("Indexing records", 0, None)
    catalogue, cached = _catalogue(records, options, reader)
    progress("Loading links", 0, None)
    site = SiteGraph.of(reader)
    decisions = Decisions.of(options, site.stored, catalogue)
    given = _given_destinations(site, options)
    nodes = None if given is None else sorted({n for n in given.values() if n is not None})

    if options.method == "combined":
        findings = map_by_evidence(reader, catalogue, nodes, options, decisions, progress)
    else:
        nodes = _linked_pages(site) if nodes is None else nodes
        findings = map_by_anchors(reader, catalogue, nodes, options, decisions, progress)
    for node, record in decisions.accepted.items():
        findings[node] = accepted_finding(record, findings.get(node))

    by_url = _by_url(findings, given, site, decisions)
    table, urls = catalogue.records, site.urls
    rows = [finding.row(url, table, urls) for url, finding in by_url.items()]
    counts = Counter(row.status for row in rows)
    summary: dict[str, Any] = {"records": len(table), "destinations": len(rows)}
    summary |= {status: counts[status] for status in STATUSES}
    return Outcome(
        method=options.method,
        rows=rows,
        options={k: v for k, v in asdict(options).items() if k not in _LISTED_OPTIONS and v != ()},
        notes=[*table.notes, *decisions.notes, *_notes(catalogue, options, given, cached)],
        summary=summary | {"kind": catalogue.comparer.kind},
        details={url: finding.details(table, urls) for url, finding in by_url.items()},
    )


def _catalogue(
    records: RecordSource | Records, options: MapOptions, reader: Reader
) -> tuple[Catalogue, bool]:
    if isinstance(records, Records):
        return Catalogue(records, options.kind), False
    if reader.workers > 1:  # The workers index their own shards.
        return Catalogue(load_records(records), options.kind), False
    return open_catalogue(records, options.kind, options.cache_dir)


def _linked_pages(site: SiteGraph) -> list[int]:
    return sorted(set(site.pages.tolist()) - set(site.stored.starts.tolist()))


def _given_destinations(site: SiteGraph, options: MapOptions) -> dict[str, int | None] | None:
    """The page of each URL that the user chose, or None if the user chose none."""
    given: dict[str, int | None]
    if options.destinations is not None:
        known = site.stored.nodes(options.destinations)
        if options.destinations and not known:
            raise InputError(
                f"The crawl of {site.urls[site.stored.starts[0]]} neither holds nor links to any "
                f"of the destinations, such as {options.destinations[0]}. Is it the right crawl?"
            )
        given = {url: known.get(url) for url in options.destinations}
    elif options.destination_pattern is not None:
        given = dict(sorted((site.urls[node], node) for node in site.pages.tolist()))
    else:
        return None
    if options.destination_pattern is not None:
        pattern = re.compile(options.destination_pattern)
        given = {url: node for url, node in given.items() if pattern.search(url)}
        if not given:
            raise InputError(f"No page's URL matches --destination-pattern {pattern.pattern!r}.")
    return given


def _by_url(
    findings: dict[int, Finding],
    given: dict[str, int | None] | None,
    site: SiteGraph,
    decisions: Decisions,
) -> dict[str, Finding]:
    elsewhere = {url: accepted_finding(record) for url, record in decisions.elsewhere.items()}
    if given is None:
        found = {site.urls[node]: finding for node, finding in findings.items()} | elsewhere
        return dict(
            sorted(found.items(), key=lambda pair: (STATUSES.index(pair[1].status), pair[0]))
        )
    unknown = Finding(reason="the crawl neither holds nor links to this page")
    return {
        url: elsewhere.get(url, unknown) if node is None else findings[node]
        for url, node in given.items()
    }


def _notes(
    catalogue: Catalogue, options: MapOptions, given: dict[str, int | None] | None, cached: bool
) -> list[str]:
    notes = []
    if options.method == "combined" and options.kind == "auto":
        kind = _KIND_NAMES[catalogue.comparer.kind]
        notes.append(f"Compared {catalogue.records.column!r} as {kind}; --kind overrides that.")
    if cached:
        notes.append("The records are unchanged, so their saved index was used.")
    if missing := [url for url, node in (given or {}).items() if node is None]:
        notes.append(
            f"Destinations that the crawl neither holds nor links to: {len(missing):,}, such as "
            f"{missing[0]}. A deeper crawl may reach them."
        )
    return notes
