"""Run the guided plan on a site without a socket, and analyse what it fetched."""

from collections import defaultdict

from linkcrawl.analysis.facets.guided import plan
from linkcrawl.analysis.facets.item_rule import ItemRule
from linkcrawl.analysis.facets.job import find_attributes
from linkcrawl.analysis.facets.plan import run
from linkcrawl.demo.server import Request, Response
from linkcrawl.extract import Extractor
from linkcrawl.pipelines.urls import Scope
from tests.support.stores import stored

BASE = "http://shop.test"


def guided_pages(site, start, rule=None, item_pages=False):
    rule = rule or ItemRule()
    extractor, scope, pages = Extractor(item_css=rule.css), Scope([start]), {}

    def page_at(url):
        if url not in pages:
            response = site(Request.of(url))
            pages[url] = extractor.page(url, response.status, response.headers, response.body, 0.0)
        return page_at(pages[url].redirect) if pages[url].redirect else pages[url]

    run(
        plan([start], scope, rule, item_pages=item_pages),
        lambda urls: {u: page_at(u) for u in urls},
    )
    return list(pages.values())


def analyse(folder, site, path="/", rule=None, item_pages=False):
    """The outcome of a guided crawl, and the pages that it fetched."""
    pages = guided_pages(site, BASE + path, rule, item_pages)
    reader = stored(folder, pages, start=BASE + path, kind="facets")
    return find_attributes(reader, rule=rule or ItemRule(), item_pages=item_pages), pages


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
