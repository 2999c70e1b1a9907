"""Crawl a practice site without a socket."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator

from linkcrawl.demo.server import Request, Site
from linkcrawl.extract import Extractor
from linkcrawl.pipelines.items import Flag, Page
from linkcrawl.pipelines.urls import Scope


def every_page(site: Site, start: str, item_css: str | None = None) -> Iterator[Page]:
    """All that links lead to from `start`, breadth first."""
    extractor, scope = Extractor(item_css=item_css), Scope([start])
    queue, seen = deque([start]), {start}
    while queue:
        response = site(Request.of(url := queue.popleft()))
        yield (page := extractor.page(url, response.status, response.headers, response.body, 0.0))
        targets = [link.target for link in page.links() if not link.place.flags & Flag.ACTS]
        for target in [page.redirect] if page.redirect else targets:
            if target not in seen and target in scope:
                seen.add(target)
                queue.append(target)
