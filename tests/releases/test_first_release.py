"""A store that release 0.1 wrote, and its examples. Nothing in the folder 0.1 may change."""

import gzip
import json
import runpy
import sqlite3
import sys
from contextlib import closing
from dataclasses import asdict
from pathlib import Path

import pytest

import linkcrawl
from linkcrawl import settings
from linkcrawl.demo.server import serve
from linkcrawl.pipelines.store import Store
from tests.support.crawls import read

RELEASE = Path(__file__).with_name("0.1")
EXPECTED = json.loads(gzip.decompress((RELEASE / "expected.json.gz").read_bytes()))
SITES = runpy.run_path(str(RELEASE / "make_store.py"))


@pytest.fixture
def db(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    SITES["DEPARTMENT"].write_records(tmp_path / "people.csv")
    (tmp_path / "old.db").write_bytes(gzip.decompress((RELEASE / "store.db.gz").read_bytes()))
    return tmp_path / "old.db"


def view(db, name):
    with closing(sqlite3.connect(db)) as connection:
        connection.row_factory = sqlite3.Row
        return [dict(row) for row in connection.execute(f"SELECT * FROM {name}")]


def assert_holds(new, old):
    """Each old row, in order. A later release may add columns."""
    assert old
    assert [{key: row[key] for key in old[0]} for row in new] == old


def test_its_store_opens_whole(db):
    before = {name: view(db, name) for name in ("pages", "links")}
    with Store.open(db) as store:
        shop, department, _ = crawls = store.crawls()
        assert_holds(json.loads(json.dumps(list(map(asdict, crawls)))), EXPECTED["crawls"])
        assert_holds(
            [r._asdict() for r in store.load_attributes(shop).rows], EXPECTED["attributes"]
        )
        assert_holds(
            [r._asdict() for r in store.load_mappings(department).rows], EXPECTED["matches"]
        )
    for name, rows in before.items():
        assert_holds(view(db, name), rows)


def test_its_store_gives_a_report_and_the_same_results_again(db):
    with linkcrawl.Store(db) as store:
        store.report("report.html", crawls=[1, 2])
        attributes = store.attributes(1).rows
        matches = store.map(linkcrawl.RecordSource("people.csv", column="name"), crawl=2).rows
    assert {(r.url, r.attribute, r.value) for r in attributes} >= {
        (r["url"], r["attribute"], r["value"]) for r in EXPECTED["attributes"]
    }
    assert {(r.url, r.record_id) for r in matches if r.record_id} == {
        (r["url"], r["record_id"]) for r in EXPECTED["matches"] if r["record_id"]
    }


def test_its_unfinished_crawl_carries_on(db, monkeypatch):
    options = SITES["options"]("site", "http://cs.test/", depth=3)
    with serve(SITES["proxy"]) as proxy:
        monkeypatch.setenv("http_proxy", proxy)
        monkeypatch.setenv("no_proxy", "")
        with linkcrawl.Store(db) as old, linkcrawl.Store("new.db") as new:
            assert old.crawl(options).resumed and not new.crawl(options).resumed
    assert read(db).graph == read("new.db").graph


@pytest.mark.parametrize(
    ("example", "site", "arguments", "printed"),
    [
        ("catalogue.py", "SHOP", [], "Colour = "),
        ("most_linked_people.py", "DEPARTMENT", ["people.csv"], "start > "),
    ],
)
def test_its_examples_run_unchanged(db, monkeypatch, capsys, example, site, arguments, printed):
    monkeypatch.setattr(settings, "DOWNLOAD_DELAY", 0)
    monkeypatch.setattr(settings, "AUTOTHROTTLE_ENABLED", False)
    with serve(SITES[site]) as base:
        start = base + getattr(SITES[site], "start_path", "/")
        monkeypatch.setattr(sys, "argv", [example, start, *arguments])
        runpy.run_path(str(RELEASE / "examples" / example), run_name="__main__")
    assert printed in capsys.readouterr().out
