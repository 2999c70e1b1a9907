"""Map a site that is written out in a test."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from linkcrawl.analysis.mapping.job import map_pages
from linkcrawl.analysis.mapping.options import MapOptions
from linkcrawl.analysis.mapping.records import Records
from linkcrawl.extract import Extractor
from linkcrawl.pipelines.results import MappingRow
from linkcrawl.pipelines.store import Reader
from tests.support.stores import stored

BASE = "http://dept.test"


def whole(url: str) -> str:
    return url if "://" in url else BASE + url


def site_of(folder: Path, pages: Mapping[str, str], kind: str = "site") -> Reader:
    """A stored crawl of this markup by path. It starts at the first."""
    extract, headers = Extractor().page, {"content-type": "text/html; charset=utf-8"}
    found = [extract(whole(url), 200, headers, html.encode(), 0.0) for url, html in pages.items()]
    return stored(folder, found, kind=kind)


def table_of(*names: str, **context: Sequence[str]) -> Records:
    """Records whose ids are their names, and then any context after a slash."""
    ids = ["/".join(cells) for cells in zip(names, *context.values(), strict=True)]
    return Records.of(names, ids=ids, context=context)


def rows_of(
    reader: Reader, records: Records, given: Sequence[str] | None = None, **options: Any
) -> dict[str, MappingRow]:
    """The rows by URL, less the site's own base."""
    destinations = None if given is None else tuple(map(whole, given))
    outcome = map_pages(reader, records, MapOptions(destinations=destinations, **options))
    return {row.url.removeprefix(BASE): row for row in outcome.rows}


def matches(
    reader: Reader, records: Records, given: Sequence[str] | None = None, **options: Any
) -> dict[str, str]:
    rows = rows_of(reader, records, given, **options)
    return {url: row.record_id for url, row in rows.items() if row.record_id}
