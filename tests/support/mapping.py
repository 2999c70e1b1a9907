"""Map a site that is written out in a test."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from linkcrawl.analysis.mapping.job import map_pages
from linkcrawl.analysis.mapping.options import MapOptions
from linkcrawl.analysis.mapping.records import Records, RecordSource
from linkcrawl.extract import Extractor
from linkcrawl.pipelines.results import MappingRow
from linkcrawl.pipelines.store import Reader
from tests.support.practice import every_page
from tests.support.stores import stored

BASE = "http://dept.test"


def whole(url: str) -> str:
    return url if "://" in url else BASE + url


def site_of(folder: Path, pages: Mapping[str, str], kind: str = "site") -> Reader:
    """A stored crawl of this markup by path. It starts at the first."""
    extract, headers = Extractor().page, {"content-type": "text/html; charset=utf-8"}
    found = [extract(whole(url), 200, headers, html.encode(), 0.0) for url, html in pages.items()]
    return stored(folder, found, kind=kind)


def directory_of(folder: Path, names: Sequence[str], body: str = "", url: str = "/p/{}") -> Reader:
    """A list of links, each to a page that is titled like it."""
    urls = {url.format(number): name for number, name in enumerate(names)}
    links = "".join(f'<li><a href="{url}">{name}</a>' for url, name in urls.items())
    pages = {url: f"<title>{name}</title><h1>{name}</h1>{body}" for url, name in urls.items()}
    return site_of(folder, {"/": f"<ul>{links}</ul>", **pages})


def practice(folder: Path, site: Any) -> tuple[Reader, RecordSource]:
    """A stored crawl of a practice site, and its records."""
    site.write_records(path := folder / "records.csv")
    source = RecordSource(str(path), site.name_column, context=site.context_columns)
    return stored(folder, every_page(site, whole("/"))), source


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


def row_for(folder: Path, text: str, records: Records, **options: Any) -> MappingRow:
    """The row of a page that is known only by one link's text."""
    reader = site_of(folder, {"/": f'<a href="/p/1">{text}</a>'})
    return rows_of(reader, records, ["/p/1"], **options)["/p/1"]


def matches(
    reader: Reader, records: Records, given: Sequence[str] | None = None, **options: Any
) -> dict[str, str]:
    rows = rows_of(reader, records, given, **options)
    return {url: row.record_id for url, row in rows.items() if row.record_id}
