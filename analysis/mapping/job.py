"""The mapping job: which page of a stored crawl belongs to which record."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from functools import partial
from typing import Any

from linkcrawl.analysis.graph.site import SiteGraph
from linkcrawl.analysis.mapping.by_record import summary_by_record
from linkcrawl.analysis.mapping.combined import map_by_evidence
from linkcrawl.analysis.mapping.decisions import Decisions, accepted_finding
from linkcrawl.analysis.mapping.domains.choice import AUTO, AUTO_FOR_ITEMS
from linkcrawl.analysis.mapping.findings import Finding
from linkcrawl.analysis.mapping.index.cache import open_catalogue
from linkcrawl.analysis.mapping.index.catalogue import Catalogue
from linkcrawl.analysis.mapping.index.shared import load_shared, share_catalogue
from linkcrawl.analysis.mapping.options import MapOptions
from linkcrawl.analysis.mapping.paper.baselines import map_by_anchors
from linkcrawl.analysis.mapping.records import Records, RecordSource
from linkcrawl.analysis.mapping.scoring.site_ties import check_site_ties
from linkcrawl.analysis.mapping.variants import Variant, with_variants
from linkcrawl.pipelines.errors import InputError
from linkcrawl.pipelines.gc_pause import collector_paused
from linkcrawl.pipelines.progress import Progress
from linkcrawl.pipelines.results import VARIANT_MARK, MappingRow, Outcome
from linkcrawl.pipelines.store import Reader

STATUSES = ("matched", "ambiguous", "none")
_LISTED_OPTIONS = ("destinations", "accepted", "rejected", "site_labels", "cache_dir")


@collector_paused()
def map_pages(
    reader: Reader,
    records: RecordSource | Records,
    options: MapOptions,
    progress: Progress | None = None,
    *,
    of_items: bool = False,
    variants: Sequence[Variant] = (),
) -> Outcome[MappingRow]:
    """Map the crawl's pages to records. Given destinations get a row each, in their order.

    `of_items` says that the destinations are a shop's items, and `variants` are theirs.
    """
    progress = progress or (lambda stage, done, total: None)
    progress("Indexing records", 0, None)
    catalogue, notes = _catalogue(reader, records, options, of_items)
    notes += check_site_ties(catalogue.records, reader.crawl.start_urls, options)
    shared = share_catalogue(reader, catalogue) if options.method == "combined" else None
    catalogue = shared.open(reader) if shared else catalogue
    progress("Loading links", 0, None)
    site = SiteGraph.of(reader)
    given = _given_destinations(site, options)
    decisions = Decisions.of(options, _decided_pages(site, options), catalogue)
    nodes = None if given is None else sorted({n for n in given.values() if n is not None})

    if shared:
        findings, fitted = map_by_evidence(reader, shared, nodes, options, decisions, progress)
        notes += fitted
    else:
        findings = map_by_anchors(reader, catalogue, nodes, options, decisions, progress)
    for node, record in decisions.accepted.items():
        findings[node] = accepted_finding(record, findings.get(node))

    named = sorted({*findings, *(node for each in findings.values() for node in each.pages())})
    urls = dict(zip(named, reader.urls(named), strict=True))
    by_url, table = _by_url(findings, given, urls, decisions), catalogue.records
    if variants and options.method == "combined":
        by_url = with_variants(by_url, variants, catalogue, options, decisions)
    rows = [finding.row(url, table, urls) for url, finding in by_url.items()]
    return Outcome(
        method=options.method,
        rows=rows,
        options={k: v for k, v in asdict(options).items() if k not in _LISTED_OPTIONS and v != ()},
        notes=[*table.notes, *decisions.notes, *notes, *_notes_on_destinations(given or {})],
        summary=_summary(rows, by_url, catalogue, decisions),
        details={url: finding.details(table, urls) for url, finding in by_url.items()},
    )


def _catalogue(
    reader: Reader, records: RecordSource | Records, options: MapOptions, of_items: bool
) -> tuple[Catalogue, list[str]]:
    kind = AUTO_FOR_ITEMS if of_items and options.kind == AUTO else options.kind
    if isinstance(records, Records):
        catalogue, cached = Catalogue(records, kind), False
    else:
        load = partial(load_shared, reader)
        catalogue, cached = open_catalogue(records, kind, options.cache_dir, load)
    notes = []
    if options.method == "combined" and options.kind == AUTO:
        column, label = catalogue.records.column, catalogue.domain.label
        notes.append(f"Compared {column!r} as {label}; --kind overrides that.")
    if cached:
        notes.append("The records are unchanged, so their saved index was used.")
    return catalogue, notes


def _decided_pages(site: SiteGraph, options: MapOptions) -> dict[str, int]:
    urls = (url for url, _ in (*options.accepted, *options.rejected))
    return site.stored.nodes(url for url in urls if VARIANT_MARK not in url)


def _given_destinations(site: SiteGraph, options: MapOptions) -> dict[str, int | None] | None:
    given: dict[str, int | None]
    if options.destinations is not None:
        known = site.stored.nodes(options.destinations)
        if options.destinations and not known:
            raise InputError(
                f"The crawl of {site.urls[site.starts[0]]} neither holds nor links to any "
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
    findings: Mapping[int, Finding],
    given: Mapping[str, int | None] | None,
    urls: Mapping[int, str],
    decisions: Decisions,
) -> dict[str, Finding]:
    elsewhere = {url: accepted_finding(record) for url, record in decisions.elsewhere.items()}
    if given is None:
        found = {urls[node]: finding for node, finding in findings.items()} | elsewhere
        return dict(
            sorted(found.items(), key=lambda pair: (STATUSES.index(pair[1].status), pair[0]))
        )
    unknown = Finding(reason="the crawl neither holds nor links to this page")
    off_site = Finding(reason="it is on another site")
    return {
        url: elsewhere.get(url, unknown) if node is None else findings.get(node, off_site)
        for url, node in given.items()
    }


def _summary(
    rows: list[MappingRow],
    by_url: Mapping[str, Finding],
    catalogue: Catalogue,
    decisions: Decisions,
) -> dict[str, Any]:
    table, counts = catalogue.records, Counter(row.status for row in rows)
    return {
        "records": len(table),
        "destinations": len(rows),
        **{status: counts[status] for status in STATUSES},
        "kind": catalogue.domain.kind,
        "by_record": summary_by_record(zip(rows, by_url.values(), strict=True), table, decisions),
        "rejected": [
            {"url": url, "record_id": table.ids[record], "record": table.names[record]}
            for record, url in decisions.rejected_pairs
        ],
    }


def _notes_on_destinations(given: Mapping[str, int | None]) -> Iterator[str]:
    if missing := [url for url, node in given.items() if node is None]:
        yield (
            f"Destinations that the crawl neither holds nor links to: {len(missing):,}, such as "
            f"{missing[0]}. A deeper crawl may reach them."
        )
