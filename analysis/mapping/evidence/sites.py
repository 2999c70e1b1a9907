"""Which of a crawl's sites each page is on."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

import numpy as np

from linkcrawl.analysis.graph.site import FIRST_ERROR_STATUS, SiteGraph
from linkcrawl.pipelines.urls import Scope, split

OFF_SITE = -1


class Sites:
    """A site is the host of a start URL, with its subdomains."""

    def __init__(self, site: SiteGraph, start_urls: Sequence[str]) -> None:
        stored = site.stored
        starts = [*start_urls, *(site.urls[node] for node in site.starts)]
        by_host = {split(url)[1].removeprefix("www."): url for url in starts}
        # The longest host first, so that a department is not taken for its university.
        scopes = [Scope([by_host[host]]) for host in sorted(by_host, key=lambda h: (-len(h), h))]

        @cache
        def number(authority: str) -> int:
            url = f"http://{authority}/"
            return next((n for n, scope in enumerate(scopes) if url in scope), OFF_SITE)

        authorities = (url.split("/", 3)[2] for url in site.urls)
        self._numbers = np.fromiter(map(number, authorities), np.int32, site.size)
        self._shown = stored.pages[stored.status[stored.pages] < FIRST_ERROR_STATUS]
        self.offsite = self._numbers == OFF_SITE
        self.numbers: list[int] = np.unique(self._numbers[self._shown]).tolist()

    def number_of(self, page: int) -> int:
        return int(self._numbers[page])

    def pages_of(self, number: int) -> list[int]:
        """The fetched pages of a site, less its errors."""
        pages: list[int] = self._shown[self._numbers[self._shown] == number].tolist()
        return pages
