"""In a crawl of many sites, keep each row to the site that the table ties it to."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import lru_cache
from posixpath import commonpath

from linkcrawl.analysis.mapping import weights
from linkcrawl.analysis.mapping.domains.domain import fold
from linkcrawl.analysis.mapping.keys.types import KEY_TYPES
from linkcrawl.analysis.mapping.options import MapOptions
from linkcrawl.analysis.mapping.records import Records
from linkcrawl.analysis.mapping.weights import Factor
from linkcrawl.pipelines.errors import InputError
from linkcrawl.pipelines.urls import Scope, normalise, page_key

_WEBSITE = KEY_TYPES["website"]


class SiteTies:
    """A row's cell names its site by a URL or a host, or by the label of one of the start URLs."""

    def __init__(self, start_urls: Sequence[str], labels: Iterable[tuple[str, str]]) -> None:
        self._labels = [(url, _phrase(label)) for url, label in labels if fold(label)]
        self._scopes = {url: Scope([url]) for url in start_urls}
        self.sites_of_row = lru_cache(maxsize=4096)(self._sites_of_row)

    def factor(self, cell: str, page_urls: Iterable[str]) -> Factor | None:
        """None if the row belongs to another site than these pages."""
        if not cell:
            return weights.NO_SITE("the table gives it no site")
        sites = self.sites_of_row(cell)
        on_its_site = any(self._nearest_start(url) in sites for url in page_urls)
        return weights.OWN_SITE(cell) if on_its_site else None

    def _sites_of_row(self, cell: str) -> frozenset[str]:
        """The start URLs of its site."""
        words = _phrase(cell)
        sites = {url for url, label in self._labels if label in words and url in self._scopes}
        for part in cell.split("|"):
            if part := part.strip():
                sites.update(self._starts_at(part))
        return frozenset(sites)

    def _starts_at(self, address: str) -> list[str]:
        """The start URLs under an address, or else the one that it lies under."""
        if not (_WEBSITE.normal(address) or address.startswith(("http://", "https://"))):
            return []
        try:
            url = normalise(address if "://" in address else f"http://{address}")
        except ValueError:
            return []
        scope, folder = Scope([url]), _path(url)
        under = [s for s in self._scopes if s in scope and _path(s).startswith(folder)]
        return under or list(filter(None, [self._nearest_start(url)]))

    def _nearest_start(self, url: str) -> str | None:
        """Of the start URLs whose site has this page, the one that shares most of its address."""

        def nearness(start: str) -> tuple[int, int, int]:
            shared = len(commonpath([_path(start), _path(url)]))
            return len(page_key(start).partition("/")[0].removeprefix("www.")), shared, -len(start)

        starts = (start for start, scope in self._scopes.items() if url in scope)
        return max(starts, key=nearness, default=None)


def check_site_ties(records: Records, start_urls: Sequence[str], options: MapOptions) -> list[str]:
    """Notes on the sites that no row is tied to. It is an error if that is all of them."""
    if records.sites is None:
        return []
    if options.method != "combined":
        raise InputError("--site-column is for the default method.")
    ties, cells = SiteTies(start_urls, options.site_labels), records.sites.filled().distinct()
    tied = {site for cell in cells for site in ties.sites_of_row(cell)}
    if not tied:
        example = f" It has {cells[0]!r}, for example." if len(cells) else " It is empty."
        raise InputError(
            f"The site column ties no row to any of the crawl's sites, such as {start_urls[0]}."
            f"{example} Its cells must hold a site's address, or the name that a column of the "
            "same header in the --start-urls file gives it."
        )
    if untied := [url for url in start_urls if url not in tied]:
        return [f"Sites that no row is tied to: {len(untied):,}, such as {untied[0]}."]
    return []


def _path(url: str) -> str:
    return f"/{page_key(url).partition('/')[2]}/".replace("//", "/")


def _phrase(text: str) -> str:
    return f" {' '.join(fold(text))} "
