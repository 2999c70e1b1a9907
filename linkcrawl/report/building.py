"""Gathering each crawl's views, and writing the report."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from linkcrawl import extras
from linkcrawl.output import replacing
from linkcrawl.pipelines.progress import Progress
from linkcrawl.pipelines.store import Crawl, Store
from linkcrawl.report.accuracy import Truth
from linkcrawl.report.catalogue import catalogue_data
from linkcrawl.report.changes import changes_data
from linkcrawl.report.coverage import coverage_data
from linkcrawl.report.crawl import crawl_data
from linkcrawl.report.matches import matches_data
from linkcrawl.report.page import render_page
from linkcrawl.report.places import places_data, records_by_zip_code
from linkcrawl.report.records import records_data


def default_crawls(store: Store) -> list[Crawl]:
    """The latest crawl, and the latest that each job found something in."""
    chosen = {(latest := store.crawl()).id: latest}
    crawls = store.crawls()[::-1]
    for job, load in ("attributes", store.load_attributes), ("map", store.load_mappings):
        saved = (crawl for crawl in crawls if store.has_outcome(crawl, job))
        if crawl := next((c for c in saved if (result := load(c)) and result.rows), None):
            chosen[crawl.id] = crawl
    return sorted(chosen.values(), key=lambda crawl: -crawl.id)


def write_report(
    store: Store,
    crawls: Sequence[Crawl],
    path: Path,
    truth_files: Sequence[Path] = (),
    progress: Progress | None = None,
) -> list[str]:
    """Write the report on these crawls. Returns sentences on what it had to leave out."""
    notes: list[str] = []
    truth = Truth(truth_files)
    with replacing(path) as draft:
        views = []
        for done, crawl in enumerate(crawls):
            if progress:
                progress("Reporting on crawls", done, len(crawls))
            views.append(_views(store, crawl, truth, notes))
        draft.write_text(render_page(views), "utf-8", errors="replace", newline="\n")
    return list(dict.fromkeys([*notes, *truth.unused()]))


def _views(store: Store, crawl: Crawl, truth: Truth, notes: list[str]) -> dict[str, Any]:
    attributes, mappings = store.load_attributes(crawl), store.load_mappings(crawl)
    if attributes and mappings and not mappings.rows:  # as after `map` on a shop, by mistake
        mappings = None
    views: dict[str, Any] = {}
    roles: dict[str, Collection[str]] = {}
    if attributes:
        views["catalogue"] = catalogue_data(attributes)
        views["coverage"] = coverage_data(attributes)
        roles["Item pages"] = {row.url for row in attributes.rows}
    if mappings:
        views["matches"] = matches_data(mappings)
        views["records"] = records_data(mappings)
        views["places"] = _places(records_by_zip_code(mappings), notes)
        roles["Matched pages"] = {row.url for row in mappings.rows if row.record_id}
        roles["Their profiles"] = {row.profile for row in mappings.rows if row.record_id}
    if not attributes and not mappings:
        notes.append(f"Crawl {crawl.id} has no results yet. Run `attributes` or `map` on it first.")
    views["accuracy"] = truth.accuracy_data(store.reader(crawl), attributes, mappings)
    names = attributes.summary.get("names", {}) if attributes else {}
    views["changes"] = changes_data(store, crawl, names)
    return crawl_data(store, crawl, roles) | views


def _places(records: dict[str, list[str]], notes: list[str]) -> dict[str, Any] | None:
    try:
        return places_data(records) if records else None
    except ModuleNotFoundError as error:
        notes.append(f"The map of ZIP codes is left out. {extras.advice(error.name or '')}")
        return None
