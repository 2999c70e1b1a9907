"""One crawl of several sites, with rows that are tied to theirs."""

import pytest

from linkcrawl.analysis.mapping.job import map_pages
from linkcrawl.analysis.mapping.options import MapOptions
from linkcrawl.analysis.mapping.records import RecordSource, read_start_urls
from linkcrawl.extract import Extractor
from linkcrawl.pipelines.errors import InputError
from linkcrawl.pipelines.store import Store

NORTH, SOUTH = "http://cs.north.test/", "http://www.south.test/cs/"
ENTRIES = '<li><a href="wz">Wei Zhang</a><li><a href="http://{}.example/">Mira Tolland</a>'
EXPECTED = {f"{NORTH}wz": "1", f"{SOUTH}wz": "2", "http://b.example/": "3"}


@pytest.fixture
def reader(tmp_path):
    pages = {NORTH: ENTRIES.format("a"), SOUTH: ENTRIES.format("b")}
    with Store.open(tmp_path / "store.db", create=True) as store:
        crawl = store.create_crawl("site", list(pages))
        with store.writer(crawl) as writer:
            for url, html in pages.items():
                writer.add(
                    Extractor().page(url, 200, {"content-type": "text/html"}, html.encode(), 0)
                )
            writer.finish()
        yield store.reader(crawl)


def table(tmp_path, north, south, **options):
    rows = f'1,Wei Zhang,"{north}"\n2,Wei Zhang,"{south}"\n3,Mira Tolland,"{south}"\n'
    (path := tmp_path / "people.csv").write_text(f"id,name,place\n{rows}4,Wei Zhang,west.test\n")
    return RecordSource(path, "name", **options)


def matched(reader, source, labels=()):
    rows = map_pages(reader, source, MapOptions(site_labels=labels)).rows
    return {row.url: row.record_id for row in rows if row.record_id}


@pytest.mark.parametrize(
    "cells",
    [(NORTH, SOUTH), ("north.test", "south.test"), (f"{NORTH}people", "https://south.test")],
)
def test_a_column_of_addresses_ties_each_row_to_its_site(tmp_path, reader, cells):
    assert matched(reader, table(tmp_path, *cells, site_column="place")) == EXPECTED


def test_a_column_that_the_list_of_sites_shares_ties_them_unasked(tmp_path, reader):
    sites = f"name,url,Place\nA,{NORTH},North University\nB,{SOUTH},South Institute\n"
    (path := tmp_path / "sites.csv").write_text(sites)
    source = table(tmp_path, "North University, Ansel", "Dept. of CS, SOUTH INSTITUTE")
    assert matched(reader, *read_start_urls(path).tie(source)) == EXPECTED


def test_a_column_that_ties_no_row_is_refused(tmp_path, reader):
    with pytest.raises(InputError, match="ties no row to any of the crawl's sites"):
        matched(reader, table(tmp_path, "North", "South", site_column="place"))


def test_a_site_without_rows_is_reported(tmp_path, reader):
    source = table(tmp_path, NORTH, "east.test", site_column="place")
    assert (
        f"no row is tied to: 1, such as {SOUTH}"
        in map_pages(reader, source, MapOptions()).notes[-1]
    )
