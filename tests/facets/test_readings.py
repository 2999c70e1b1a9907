"""An analysis takes what the crawl has read, and gets what reading the pages again would give."""

import sqlite3
from contextlib import closing

import pytest

import linkcrawl
from linkcrawl.analysis.facets import item_records, readings
from linkcrawl.analysis.facets.read.page import PageReader
from linkcrawl.demo.server import serve
from linkcrawl.demo.shop import Hazard, Shop, ShopOptions
from tests.support.crawls import crawl

ITEMS = 150


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    hazards = Hazard.CATEGORIES | Hazard.FORMS | Hazard.PROMOTIONS
    shop = Shop(ShopOptions(items=ITEMS, page_size=24, hazards=hazards))
    with serve(shop) as base:
        crawl(db := tmp_path_factory.mktemp("shop") / "shop.db", base, spider="facets")
    return db


@pytest.fixture
def read(monkeypatch):
    """The URLs of the pages that are read, as listings and as products."""
    urls = {"view": [], "product_of": []}

    def watch(owner, name, page_at):
        reading = getattr(owner, name)

        def watched(*arguments, **options):
            urls[name].append(arguments[page_at].url)
            return reading(*arguments, **options)

        monkeypatch.setattr(owner, name, watched)

    watch(PageReader, "view", 1)
    watch(item_records, "product_of", 0)
    return urls


def analysed(db, **options):
    with linkcrawl.Store(db) as store:
        found = store.attributes(**options)
    return found.rows, found.coverage, found.notes, found.profile


def test_only_the_sampled_item_pages_are_read_again(db, read):
    analysed(db)
    assert not read["view"] and 0 < len(read["product_of"]) < ITEMS / 3


def test_the_results_are_the_same_without_the_readings(db, tmp_path):
    with closing(sqlite3.connect(db)) as source, closing(sqlite3.connect(tmp_path / "b")) as bare:
        source.backup(bare)
        assert bare.execute("DELETE FROM readings").rowcount > ITEMS
        bare.commit()
    assert analysed(tmp_path / "b") == analysed(db)


def test_another_item_rule_reads_the_listings_again(db, read):
    analysed(db, item_text="made to last")
    assert read["view"]


def test_another_version_reads_every_page_again(db, read, monkeypatch):
    monkeypatch.setattr(readings, "_code_version", lambda: "a later one")
    analysed(db)
    assert read["view"] and len(read["product_of"]) == ITEMS
