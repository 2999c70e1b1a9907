"""Many crawls in one store, their views, and their saved results."""

import re
from pathlib import Path

import numpy as np
import pytest

from linkcrawl.pipelines.errors import InputError
from linkcrawl.pipelines.results import AttributeRow, MappingRow, Outcome
from linkcrawl.pipelines.store import Store
from linkcrawl.pipelines.store.database import Database
from linkcrawl.pipelines.store.location import Location
from linkcrawl.pipelines.store.retention import prune_crawls, superseded
from tests.support.stores import at, fill, page_at


def test_the_views_give_whole_urls_in_page_order(store: Store) -> None:
    fill(store, [page_at("/another-crawl", "/x")])
    pages = [
        page_at("/", "/z", "/old", "/go", "/z", title="Home"),
        page_at("/old", redirect="/new"),
        page_at("/go", redirect="http://other.test/"),
        page_at("/new", "/"),
    ]
    crawl = fill(store, pages)
    assert list(store.view("links", crawl, ["source", "target", "anchor", "linked_as"])) == [
        (at("/"), at("/z"), "/z", at("/z")),
        (at("/"), at("/new"), "/old", at("/old")),
        (at("/"), at("/go"), "/go", at("/go")),
        (at("/"), at("/z"), "/z", at("/z")),
        (at("/new"), at("/"), "/", at("/")),
    ]
    rows = store.view("pages", crawl, ["url", "status", "depth", "title", "state", "page"])
    assert {url: tuple(rest) for url, *rest in rows} == {
        at("/"): (200, 0, "Home", "fetched", at("/")),
        at("/z"): (None, 1, None, "linked", at("/z")),
        at("/old"): (301, 1, "", "fetched", at("/new")),
        at("/new"): (200, 1, "", "fetched", at("/new")),
        at("/go"): (301, 1, "", "fetched", "http://other.test/"),
        "http://other.test/": (None, 1, None, "linked", "http://other.test/"),
    }


def test_the_same_command_finds_its_crawl(store: Store) -> None:
    options = {"depth": 2, "domains": ("a.test",)}
    store.create_crawl("site", [at("/"), at("/b")], options)
    latest = store.create_crawl("site", [at("/"), at("/b")], options)
    store.create_crawl("site", [at("/"), at("/b")], {"depth": 3})
    assert store.find_crawl("site", [at("/b"), at("/")], options) == latest
    assert store.find_crawl("facets", [at("/b"), at("/")], options) is None


def test_the_default_crawl_is_the_latest_that_fits(store: Store) -> None:
    with pytest.raises(InputError, match="no crawl yet"):
        store.crawl()
    facets, site = (fill(store, [page_at("/")], kind=kind) for kind in ("facets", "site"))
    empty = store.create_crawl("site", [at("/")])
    assert (store.crawl(), store.crawl(kinds=["facets"])) == (site, facets)
    assert store.crawl(empty.id) == store.latest_crawl() == empty
    with pytest.raises(InputError, match="no import crawl"):
        store.crawl(kinds=["import"])
    with pytest.raises(InputError, match=f"no crawl {2**70}"):
        store.crawl(2**70)


def test_outcomes_round_trip_and_the_latest_wins(store: Store) -> None:
    crawl = fill(store, [page_at("/")])
    row = AttributeRow(at("/"), "Colour", "Röd\t", "both", 0.1, "'; --")
    guided = Outcome("guided", [row], {"items": "x"}, ["Note."], {"n": np.int64(1)}, {"u": [1]})
    paper = Outcome("paper", [row._replace(value="Blue"), row])
    mapped = Outcome("combined", [MappingRow(at("/"), "007", "Ann", "matched", 1.0, "title")])
    assert store.load_attributes(crawl) is None
    for outcome in (paper, guided, paper):
        store.save(crawl, "attributes", outcome)
    store.save(crawl, "map", mapped)
    assert store.load_attributes(crawl) == paper
    assert store.load_attributes(crawl, "guided") == guided
    assert store.load_mappings(crawl) == mapped


def test_pruning_keeps_the_last_good_crawls_of_each_site(store: Store) -> None:
    busy, old, good, shrunken = (fill(store, [page_at("/", "/a")]) for _ in range(4))
    other = fill(store, [page_at("http://other.test/")])
    store.mark(shrunken, "It found far fewer items.")
    store.save(old, "attributes", Outcome[AttributeRow]("guided", []))
    with store.writer(busy):
        assert superseded(store, keep=2) == []
        assert superseded(store, keep=1) == [old]
    prune_crawls(store, [old, other])
    assert [crawl.id for crawl in store.crawls()] == [busy.id, good.id, shrunken.id]
    assert store.load_attributes(old) is None
    assert list(store.view("pages", old, ["url"])) == []
    assert list(store.reader(good).pages()) == [page_at("/", "/a")]
    assert store.create_crawl("site", [at("/")]).id > other.id


def test_the_documented_queries_give_rows(store: Store, store_location: str) -> None:
    crawl = fill(store, [page_at("/", "/gone", "/unfetched"), page_at("/gone", status=404)])
    row = AttributeRow(at("/"), "Colour", "Red", "both", 1, "")
    store.save(crawl, "attributes", Outcome("guided", [row]))
    manual = (Path(__file__).parents[2] / "docs" / "store.md").read_text()
    database = Database(Location.parse(store_location))
    with database.read() as session:
        answers = [session.query(sql) for sql in re.findall(r"```sql\n(.*?)```", manual, re.DOTALL)]
    database.engine.dispose()
    assert [len(rows) for rows in answers] == [1, 2, 1, 1]
    assert answers[0] == [(at("/"), "/gone", at("/gone"), 404)]
