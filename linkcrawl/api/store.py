"""A store, and everything that can be done with it."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from linkcrawl.analysis.facets.item_rule import ItemRule
from linkcrawl.analysis.mapping.extraction import extract_columns, parse_fields
from linkcrawl.analysis.mapping.options import MapOptions
from linkcrawl.api.attributes import Attributes
from linkcrawl.api.fallback import left_out, passed_over
from linkcrawl.crawling import CrawlOptions, CrawlSummary, run_crawl
from linkcrawl.locations import cache_folder, default_store
from linkcrawl.pipelines.errors import InputError, LinkcrawlError
from linkcrawl.pipelines.progress import Progress
from linkcrawl.pipelines.results import VARIANT_MARK, Outcome
from linkcrawl.pipelines.store import Crawl, Reader, StoreError
from linkcrawl.pipelines.store import Store as OpenedStore

if TYPE_CHECKING:
    import networkx

    from linkcrawl.analysis.mapping.records import Records, RecordSource
    from linkcrawl.analysis.mapping.records.frame import Frame
    from linkcrawl.api.matches import Matches
    from linkcrawl.api.with_attributes import ShopItems

_FITTING_KINDS = {"attributes": ("facets", "import"), "map": ("site", "import")}


class Store:
    """An SQLite file or a PostgreSQL database that holds crawls, and the results of jobs on them.

    `location` is a path or an SQLAlchemy URL; by default $LINKCRAWL_STORE, else linkcrawl.db.
    A missing store is made by the first crawl or import. `progress` is called during long work
    with the stage, how much of it is done, and its size if that is known.

    Where a method takes `crawl`, it is a crawl's id, and the default is the latest that fits.
    """

    def __init__(
        self, location: str | os.PathLike[str] | None = None, *, progress: Progress | None = None
    ) -> None:
        self._location = default_store() if location is None else location
        self._progress = progress
        self._opened: OpenedStore | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()

    def close(self) -> None:
        if self._opened:
            self._opened.close()
            self._opened = None

    def crawl(self, options: CrawlOptions) -> CrawlSummary:
        """Crawl a site, or carry on with an unfinished crawl that has the same options."""
        return run_crawl(options, self._open(create=True), self._progress)

    def import_archives(
        self, *paths: str | os.PathLike[str], start: str, item_css: str | None = None
    ) -> Crawl:
        """Store the responses in WARC or WACZ files as one crawl. Nothing is requested."""
        from linkcrawl.archive import import_archives

        files, store = [Path(path) for path in paths], self._open(create=True)
        summary = import_archives(files, [start], store, item_css=item_css, progress=self._progress)
        return summary.crawl

    def crawls(self) -> list[Crawl]:
        """All of them, oldest first."""
        return self._open().crawls()

    def attributes(
        self,
        crawl: int | None = None,
        *,
        method: str = "guided",
        items: str | None = None,
        item_text: str | None = None,
        item_css: str | None = None,
        skip_item_pages: bool = False,
        profile: str | os.PathLike[str] | None = None,
        variants: bool = False,
        threshold: int | None = None,
        dask: str | None = None,
    ) -> Attributes:
        """Find each item's attributes, and save them. The item options default to the crawl's."""
        from linkcrawl.analysis.facets.job import find_attributes
        from linkcrawl.analysis.facets.profile.stated import parse_profile, read_profile

        chosen = self._crawl_for("attributes", crawl)
        rule = _item_rule(ItemRule(items, item_text, item_css), chosen)
        item_pages = not (skip_item_pages or chosen.options.get("skip_item_pages"))
        stated = parse_profile(
            read_profile(profile) if profile else chosen.options.get("profile", "")
        )
        with self._reader(chosen, dask) as reader:
            outcome = find_attributes(
                reader,
                method=method,
                rule=rule,
                threshold=threshold,
                item_pages=item_pages,
                stated=stated,
                variants=variants,
                progress=self._progress,
            )
        outcome.options["rule"] = asdict(rule)
        self._save(chosen, "attributes", outcome)
        outcome.notes += self._fallback_notes("attributes", chosen) if crawl is None else []
        if dask is not None and not reader.used_workers:
            why = (
                "this method needs only links"
                if method == "paper"
                else "no pages were left to read"
            )
            outcome.notes.append(f"Dask was left idle. Its workers read pages, and {why}.")
        return Attributes(chosen.id, outcome)

    def saved_attributes(self, crawl: int | None = None) -> Attributes:
        """The result that `attributes` last saved for a crawl. Without one, it is found now."""
        chosen = self._crawl_for("attributes", crawl)
        outcome = self._open().load_attributes(chosen, "guided")
        if outcome is None or "complete" not in outcome.summary:
            return self.attributes(chosen.id)
        return Attributes(chosen.id, outcome)

    def map(
        self,
        records: RecordSource | Records | str | os.PathLike[str] | Frame,
        options: MapOptions | None = None,
        *,
        crawl: int | None = None,
        extract: Sequence[str] = (),
        dask: str | None = None,
        with_attributes: bool = False,
    ) -> Matches:
        """Find the page of each record, and save the matches.

        A path, a database URL or a data frame stands for a `RecordSource` with its defaults.
        `extract` names further columns to read off the pages, as `--extract` does.
        `with_attributes` maps the items of a facets crawl, and adds a column for each attribute.
        """
        from linkcrawl.analysis.mapping.job import map_pages
        from linkcrawl.api.matches import Matches

        records = _as_records(records)
        fields = parse_fields([extract] if isinstance(extract, str) else extract)
        options = options or MapOptions()
        options = replace(options, cache_dir=options.cache_dir or cache_folder())
        found = self._shop_items(crawl, dask) if with_attributes else None
        options = found.among_items(options) if found else options
        chosen = self._crawl_for("map", found.crawl if found else crawl)
        with self._reader(chosen, dask) as reader:
            variants = found.variants() if found else ()
            outcome = map_pages(
                reader, records, options, self._progress, of_items=bool(found), variants=variants
            )
            if fields:
                extract_columns(reader, fields, outcome)
        _keep_for_report(outcome, records, options)
        if found:
            found.add_attributes(outcome)
        self._save(chosen, "map", outcome, caveats=not found)  # The attributes' notes have them.
        if crawl is None and not found:
            outcome.notes[:0] = self._fallback_notes("map", chosen)
        return Matches(chosen.id, outcome, records)

    def graph(self, crawl: int | None = None) -> networkx.DiGraph:
        """The link graph: a node for each page's URL. An edge has `anchor` and a count, `links`."""
        from linkcrawl.analysis.graph.export import to_networkx

        store = self._open()
        return to_networkx(store.reader(store.crawl(crawl)))

    def report(
        self,
        path: str | os.PathLike[str],
        crawls: Sequence[int] = (),
        *,
        truth: Sequence[str | os.PathLike[str]] = (),
    ) -> list[str]:
        """Write the saved results as one HTML file. Returns notes on what it had to leave out.

        Without `crawls`, it covers the latest crawl and the latest of each job.
        """
        from linkcrawl.report import default_crawls, write_report

        if Path(path).suffix.lower() not in (".html", ".htm"):
            raise InputError(f"The report is a web page, so its name must end in .html: {path}")
        store = self._open()
        chosen = [store.crawl(crawl) for crawl in dict.fromkeys(crawls)] or default_crawls(store)
        notes = write_report(store, chosen, Path(path), [Path(t) for t in truth], self._progress)
        if crawls:
            return notes
        latest, *older = chosen
        replaced = [note for each in older for note in passed_over(store, each, each.repeats)]
        return [*passed_over(store, latest), *replaced, *left_out(store, chosen), *notes]

    def _open(self, *, create: bool = False) -> OpenedStore:
        if self._opened is None:
            self._opened = OpenedStore.open(self._location, create=create)
        return self._opened

    def _shop_items(self, crawl: int | None, dask: str | None) -> ShopItems:
        """The run without variants comes last, so that it is the one that stays saved."""
        from linkcrawl.api.with_attributes import ShopItems

        options = self._crawl_for("attributes", crawl).options
        found = self.attributes(crawl, variants=not options.get("skip_item_pages"), dask=dask)
        if any(VARIANT_MARK in row.url for row in found.rows):
            return ShopItems(self.attributes(crawl, dask=dask), found)
        return ShopItems(found, found)

    def _crawl_for(self, job: str, crawl: int | None) -> Crawl:
        """The latest crawl made for this job or, without one, the latest of any kind."""
        store, kinds = self._open(), _FITTING_KINDS[job]
        any_fits = any(each.kind in kinds for each in store.crawls())
        chosen = store.crawl(crawl, kinds if any_fits else None)
        if not store.has_pages(chosen):
            raise LinkcrawlError(f"Crawl {chosen.id} has no pages. {chosen.note}".strip())
        return chosen

    def _fallback_notes(self, job: str, used: Crawl) -> list[str]:
        kinds = {*_FITTING_KINDS[job], used.kind}
        return passed_over(self._open(), used, lambda crawl: crawl.kind in kinds)

    @contextmanager
    def _reader(self, crawl: Crawl, dask: str | None) -> Iterator[Reader]:
        if dask is None:
            yield self._open().reader(crawl)
            return
        from linkcrawl.analysis.distributed import cluster_reader

        with cluster_reader(self._open(), crawl, dask) as reader:
            yield reader

    def _save(self, crawl: Crawl, job: str, outcome: Outcome[Any], caveats: bool = True) -> None:
        outcome.notes += _caveats(crawl, job, "complete" in outcome.summary) if caveats else ()
        try:
            self._open().save(crawl, job, outcome)
        except StoreError as error:
            # The answer is still good, as on a store that the user may only read.
            outcome.notes.append(f"The result is not saved for `report` and `diff`. {error}")


def _item_rule(given: ItemRule, crawl: Crawl) -> ItemRule:
    crawled = ItemRule(*(crawl.options.get(name) for name in ("items", "item_text", "item_css")))
    if given.css and given.css != crawled.css:
        raise InputError(
            f"--item-css is tested while pages are read, and crawl {crawl.id} was not made with "
            "this selector. Crawl or import again with it, or use --items or --item-text."
        )
    return given if given.given else crawled


def _as_records(given: Any) -> RecordSource | Records:
    from linkcrawl.analysis.mapping.records import Records, RecordSource

    return given if isinstance(given, RecordSource | Records) else RecordSource(given)


def _keep_for_report(
    outcome: Outcome[Any], records: RecordSource | Records, options: MapOptions
) -> None:
    """A database's URL is not kept, since it may hold a password."""
    from linkcrawl.analysis.mapping.records import RecordSource

    if isinstance(records, RecordSource) and records.is_file:
        location = str(Path(records.location).resolve())
        outcome.options["records"] = asdict(replace(records, location=location))
    verdicts = {"accept": options.accepted, "reject": options.rejected}
    outcome.summary["decisions"] = [
        [*pair, verdict] for verdict, pairs in verdicts.items() for pair in pairs
    ]


def _caveats(crawl: Crawl, job: str, has_verdict: bool) -> Iterator[str]:
    if not crawl.finished and not has_verdict:
        why = f" ({crawl.note.rstrip('.')})" if crawl.note else ""
        yield f"Crawl {crawl.id} is unfinished{why}, so the result may be incomplete."
    if crawl.warning:
        yield f"Crawl {crawl.id} is suspect: {crawl.warning}"
    if crawl.kind not in _FITTING_KINDS[job]:
        yield (
            f"Crawl {crawl.id} is a {crawl.kind} crawl, which may lack pages that this job needs. "
            f"Give `linkcrawl {job}` the site's URL for a crawl of its own."
        )
