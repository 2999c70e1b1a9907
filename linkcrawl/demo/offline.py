"""Run the guided crawl on a practice site with no socket, for tests and benchmarks."""

from __future__ import annotations

from collections.abc import Callable

from linkcrawl.analysis.facets.explore.crawl import explore
from linkcrawl.analysis.facets.plan import Action, Views, run
from linkcrawl.analysis.facets.profile.site import SiteProfile
from linkcrawl.analysis.facets.views import view_of
from linkcrawl.demo.server import Request, Response
from linkcrawl.extract import Extractor
from linkcrawl.pipelines.items import Page


def crawl_offline(
    site: Callable[[Request], Response],
    start: str,
    profile: SiteProfile,
    keep: Callable[[Page], object],
    *,
    item_pages: bool,
) -> None:
    """Each page is asked of the site once, and handed to `keep`."""
    extractor = Extractor(item_css=profile.rule.css)
    responses: dict[str, Response] = {}

    def page_at(key: str, url: str) -> Page:
        is_new = key not in responses
        response = responses[key] = site(Request.of(url)) if is_new else responses[key]
        page = extractor.page(key, response.status, response.headers, response.body, 0.0)
        if is_new:
            keep(page)
        return page_at(page.redirect, page.redirect) if page.redirect else page

    def answer(actions: list[Action]) -> Views:
        return {a: view_of(profile.reader, page_at(a.key, a.url), a) for a in actions}

    run(explore(profile, [start], item_pages=item_pages), answer)
