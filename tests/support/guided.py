"""Run the guided plan on a site without a socket, and analyse what it fetched."""

from collections import defaultdict

from linkcrawl.analysis.facets.item_rule import ItemRule
from linkcrawl.analysis.facets.job import find_attributes
from linkcrawl.analysis.facets.profile.site import SiteProfile
from linkcrawl.analysis.facets.profile.stated import Stated
from linkcrawl.demo.offline import crawl_offline
from linkcrawl.demo.server import Response
from linkcrawl.pipelines.urls import Scope
from tests.support.stores import stored

BASE = "http://shop.test"
MOST_PAGES = 900


def guided_pages(site, start, rule=None, item_pages=False, stated=None):
    pages = []

    def keep(page):
        pages.append(page)
        assert len(pages) < MOST_PAGES, "The crawl does not end."

    profile = SiteProfile(Scope([start]), rule or ItemRule(), stated or Stated())
    crawl_offline(site, start, profile, keep, item_pages=item_pages)
    return pages


def analyse(folder, site, path="/", rule=None, item_pages=False, stated=None, **options):
    """The outcome of a guided crawl, and the pages that it fetched."""
    pages = guided_pages(site, BASE + path, rule, item_pages, stated)
    reader = stored(folder, pages, start=BASE + path, kind="facets")
    options |= {"item_pages": item_pages, "stated": stated or Stated()}
    outcome = find_attributes(reader, rule=rule or ItemRule(), **options)
    return outcome, [page for page in pages if not page.url.endswith("/robots.txt")]


def items_by_value(outcome):
    found = defaultdict(set)
    for row in outcome.rows:
        if row.source != "static":
            found[row.attribute, row.value].add(row.url.removeprefix(BASE))
    return dict(found)


def site_of(pages):
    """A site from HTML by path and query. A value that starts with "/" is a redirect."""

    def site(request):
        html = pages.get(request.url.removeprefix(BASE))
        if html is None:
            return Response.not_found()
        return Response.redirect(html) if html.startswith("/") else Response.html(html)

    return site
