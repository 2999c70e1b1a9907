"""How single pages are read: from a URL, a saved page or an archive."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from linkcrawl.analysis.facets.inspection import inspected
from linkcrawl.analysis.facets.profile.stated import parse_profile, read_profile
from linkcrawl.analysis.facets.read.markup import Selectors
from linkcrawl.analysis.facets.read.page import PageReader
from linkcrawl.archive.importing import html_pages
from linkcrawl.crawling import CrawlOptions, run_crawl
from linkcrawl.extract import Extractor, PageRefusedError
from linkcrawl.pipelines import urls
from linkcrawl.pipelines.errors import InputError, LinkcrawlError
from linkcrawl.pipelines.items import Page
from linkcrawl.pipelines.store import Store

_HTML = (".html", ".htm", ".xhtml")
_NOWHERE = "http://saved-page.invalid/"


def inspect(
    source: str | os.PathLike[str],
    *,
    url: str | None = None,
    profile: str | os.PathLike[str] | None = None,
    **options: Any,
) -> Iterator[dict[str, Any]]:
    """Each page as `linkcrawl inspect --json` prints it.

    `url` is where a saved page came from. `options` are those of `CrawlOptions`, for a URL.
    """
    stated = parse_profile(read_profile(profile) if profile else "")
    reader = PageReader(selectors=Selectors(stated.results, stated.next_page))
    for address, page in _pages(os.fspath(source), url, options):
        yield inspected(page, reader) | {"url": address}


def _pages(source: str, url: str | None, options: dict[str, Any]) -> Iterator[tuple[str, Page]]:
    path = Path(source).expanduser()
    if "://" in source:
        page = _fetched(CrawlOptions(spider="site", urls=[source], depth=0, **options))
        yield page.url, page
    elif not path.is_file():
        raise InputError(f"There is no file {source}. A URL must begin with http:// or https://.")
    elif path.suffix.lower() in _HTML:
        page = _saved(path, url)
        yield page.url, page
    else:
        yield from html_pages(path)


def _fetched(options: CrawlOptions) -> Page:
    with (
        tempfile.TemporaryDirectory() as folder,
        Store.open(Path(folder, "page.db"), create=True) as store,
    ):
        crawl = store.crawl(run_crawl(options, store, None).crawl_id)
        [page] = store.reader(crawl).get(options.start_urls, body=True).values()
    if page is None:
        raise LinkcrawlError(f"{options.start_urls[0]} gave no page.")
    return page


def _saved(path: Path, url: str | None) -> Page:
    def read(address: str) -> Page:
        try:
            return Extractor().page(
                address, 200, {"content-type": "text/html"}, path.read_bytes(), 0
            )
        except PageRefusedError as error:
            raise InputError(f"Cannot read {path}: {error.reason}.") from None

    page = read(urls.user_url(url) if url else _NOWHERE)
    return read(page.canonical) if page.canonical and not url else page
