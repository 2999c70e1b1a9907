import subprocess
import sys
from pathlib import Path

import pandas
import polars
import pytest

import linkcrawl
from linkcrawl.demo.department import Department
from linkcrawl.demo.server import serve
from linkcrawl.demo.shop import Shop, ShopOptions
from tests.support.commands import add_crawl
from tests.support.crawls import Web

EXAMPLES = Path(__file__).parents[2] / "examples"


def small_shop():
    return Shop(ShopOptions(items=24, filters=2, values=2))


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """Two crawls in one process, then each job on the crawl that fits it."""
    shop, department = small_shop(), Department(people=6, strangers=20)
    records = linkcrawl.Records.of(
        [record["name"] for record in department.records],
        ids=[record["id"] for record in department.records],
    )
    with linkcrawl.Store(tmp_path_factory.mktemp("api") / "store.db") as store:
        for spider, site in ("facets", shop), ("site", department):
            with serve(site) as base:
                store.crawl(
                    linkcrawl.CrawlOptions(spider=spider, urls=base + site.start_path, delay=0)
                )
        yield store.attributes(), store.map(records, extract=["email"]), store.graph()


def test_every_public_name_resolves():
    assert all(getattr(linkcrawl, name).__name__ == name for name in linkcrawl.__all__)
    assert not hasattr(linkcrawl, "Stor")


@pytest.mark.parametrize("frame", [pandas.DataFrame, polars.DataFrame])
def test_rows_go_straight_into_a_data_frame(results, frame):
    found, matches, _ = results
    assert (found.crawl, matches.crawl) == (1, 2)
    assert list(frame(found.rows).columns) == list(linkcrawl.AttributeRow._fields)
    assert len(frame(found.wide())) == 24
    assert list(frame(matches.rows)["url"]) == [row.url for row in matches.rows]
    assert list(frame(matches.table()).columns) == [*linkcrawl.MappingRow._fields, "email"]


def test_an_item_is_explained_by_any_spelling_of_its_url(results):
    found = results[0]
    url = found.rows[0].url
    assert found.explain(f"{url}/#top") == [row for row in found.rows if row.url == url]
    with pytest.raises(linkcrawl.InputError, match="not among the 24 items"):
        found.explain("http://elsewhere.test/")


def test_a_match_is_explained_by_paths_that_the_graph_has(results):
    _, matches, graph = results
    row = next(row for row in matches.rows if row.status == "matched")
    explanation = matches.explain(row.url)
    assert explanation.candidates[0].record_id == row.record_id
    assert explanation.evidence
    *_, before, last = explanation.paths[0]
    assert graph.edges[before.url, row.url]["anchor"] == last.anchor


def test_records_may_be_a_path_or_a_frame(tmp_path):
    department, people = Department(people=3, strangers=3), tmp_path / "people.csv"
    department.write_records(people)
    add_crawl(tmp_path / "store.db", department, "http://cs.test/", "site")
    with linkcrawl.Store(tmp_path / "store.db") as store:
        expected = store.map(linkcrawl.RecordSource(str(people))).rows
        assert expected
        assert store.map(people).rows == store.map(str(people)).rows == expected
        assert store.map(pandas.read_csv(people)).rows == expected
        for wrong in ["Ann Lee"], None:
            with pytest.raises(linkcrawl.InputError, match=r"use Records\.of"):
                store.map(wrong)


def run_example(name, site, folder, *arguments):
    # The examples crawl politely, which a test need not wait for.
    hurry = "import runpy, linkcrawl.settings as s; s.DOWNLOAD_DELAY = s.AUTOTHROTTLE_ENABLED = 0"
    code = f"{hurry}; runpy.run_path({str(EXAMPLES / name)!r})"
    with serve(site) as base:
        command = [sys.executable, "-c", code, base + site.start_path, *arguments]
        return subprocess.check_output(command, cwd=folder, text=True), base


def test_the_catalogue_example(tmp_path):
    shop = small_shop()
    output, base = run_example("catalogue.py", shop, tmp_path)
    assert all(value in output for _, _, value in shop.truth(base))


def test_the_most_linked_people_example(tmp_path):
    department = Department(people=6, strangers=20)
    department.write_records(tmp_path / "people.csv")
    output, base = run_example("most_linked_people.py", department, tmp_path, "people.csv")
    assert any(f"{url}, linked from" in output for url in department.truth(base))
    assert "start > " in output


@pytest.mark.parametrize("frame", [pandas.DataFrame, polars.DataFrame])
def test_a_frame_comes_back_with_each_rows_page(tmp_path, frame):
    page = "<h1>Mira Tolland</h1><p>mt@cs.test"
    site = Web(
        {
            "/": '<a href="/1">Mira Tolland</a> <a href="/2">Tobin Quill</a>',
            "/1": page,
            "/2": "<p>Hi",
        }
    )
    add_crawl(tmp_path / "store.db", site, "http://cs.test/", "site")
    people = frame(
        {
            "who": ["Mira Tolland", None, "Mira Tolland", "Tobin Quill"],
            "contact": [None, None, "mt@cs.test", None],
            "status": [1, 2, 3, 4],
        }
    )
    with linkcrawl.Store(tmp_path / "store.db") as store:
        found = store.map(linkcrawl.RecordSource(people, "who", keys=["contact"])).to_frame()
        with pytest.raises(linkcrawl.InputError, match="came from no frame"):
            store.map(linkcrawl.Records.of(["Tobin Quill"])).to_frame()
    assert type(found) is frame
    assert list(found["status"]) == [1, 2, 3, 4]
    assert list(found["status (site)"]) == ["none", "none", "matched", "matched"]
    assert list(found["url"]) == ["", "", "http://cs.test/1", "http://cs.test/2"]
