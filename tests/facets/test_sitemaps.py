"""Sitemaps give the items that no listing shows, and check that none is missed."""

import gzip

from linkcrawl.demo.server import Response, serve
from tests.facets.teas import TEAS, Teas
from tests.support.commands import rows_of, run


def xml(outer, inner, urls):
    entries = "".join(f"<{inner}><loc>{url}</loc></{inner}>" for url in urls)
    return f'<{outer} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{outer}>'


class Mapped(Teas):
    """robots.txt names an index, which names a compressed sitemap. Listings end at `in_stock`."""

    robots = "User-agent: *\nDisallow:\nSitemap: {base}/index.xml\n"

    def __init__(self, in_stock):
        self.in_stock = in_stock

    def results(self, asked):
        return [tea for tea in super().results(asked) if tea <= self.in_stock]

    def other(self, path):
        base = self.request.base
        if path == "/index.xml":
            return Response.text(xml("sitemapindex", "sitemap", [f"{base}/a.xml.gz"]), "text/xml")
        if path == "/a.xml.gz":
            text = xml("urlset", "url", [f"{base}/", *(f"{base}/tea/{tea}" for tea in TEAS)])
            return Response(gzip.compress(text.encode()), 200, {"content-type": "application/gzip"})
        return super().other(path)


def attributes(tmp_path, shop, exit_code):
    with serve(shop) as base:
        options = ("--delay", 0, "--strict", "--store", tmp_path / "teas.db")
        return run("attributes", base, *options, exit_code=exit_code)


def test_a_few_unlisted_items_are_added(tmp_path):
    result = attributes(tmp_path, Mapped(in_stock=55), 0)
    names = {row["value"] for row in rows_of(result.stdout) if row["attribute"] == "Name"}
    assert names == {f"Tea {tea}" for tea in TEAS}
    assert "The sitemap has 5 items that no listing shows." in result.stderr


def test_many_unlisted_items_suggest_a_missed_category(tmp_path):
    result = attributes(tmp_path, Mapped(in_stock=30), 3)
    assert "Incomplete: the sitemap has 30 items that no listing shows" in result.stderr
