import json
import sys
from itertools import pairwise
from types import SimpleNamespace

import pytest
from selectolax.lexbor import LexborHTMLParser

from linkcrawl.pipelines.results import AttributeRow, MappingRow, Outcome
from linkcrawl.pipelines.store import Store
from linkcrawl.report.catalogue import catalogue_data
from linkcrawl.report.matches import matches_data
from tests.support.commands import run
from tests.support.stores import at, fill, page_at, stored


def data_of(path):
    crawls = json.loads(LexborHTMLParser(path.read_text()).css_first("#data").text())
    return {crawl["id"]: crawl for crawl in crawls}


@pytest.fixture(scope="module")
def data(results):
    return data_of(results.report())


def test_it_covers_the_latest_crawl_of_each_job(data):
    assert list(data) == [3, 2]
    assert dict(data[2]["types"])["Item pages"] == len(data[2]["catalogue"]["urls"])


def test_the_packed_catalogue_holds_every_fact(data, results):
    packed = SimpleNamespace(**data[2]["catalogue"])
    unpacked = {
        (url, packed.attributes[packed.attributeOfValue[value]], packed.texts[value])
        for url, (start, end) in zip(packed.urls, pairwise(packed.starts), strict=True)
        for value, proof in zip(
            packed.valueOfFact[start:end], packed.proofOfFact[start:end], strict=True
        )
        if packed.proofs[proof][0] != "static"
    }
    assert unpacked == set(results.facts)


def test_doubtful_matches_come_first(data):
    rows = [match["row"] for match in data[3]["matches"]["rows"]]
    assert [row["status"] for row in rows] == sorted(row["status"] for row in rows)
    confidences = [row["confidence"] for row in rows if row["record_id"]]
    assert confidences == sorted(confidences)


def test_each_truth_file_gives_curves_for_its_own_crawl(data):
    axes = {id_: [curve["axis"] for curve in data[id_]["accuracy"]["curves"]] for id_ in data}
    assert axes == {2: ["Least confidence", "Threshold d"], 3: ["Least confidence", "λ"]}
    assert dict(data[2]["accuracy"]["figures"])["recall of values"] == 1


def test_changes_are_shown_where_there_is_an_earlier_crawl(data):
    assert data[2]["changes"]["earlier"] == 1
    assert data[2]["changes"]["rows"]
    assert data[3]["changes"] is None


def test_zip_codes_lie_within_the_map(data):
    places = data[3]["places"]
    assert places["points"]
    for point in places["points"]:
        assert places["west"] < point["longitude"] < places["east"]
        assert places["south"] < point["latitude"] < places["north"]


def test_without_the_zip_extra_only_the_map_is_left_out(results, monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "zipcodes", None)
    said = run("report", "--store", results.store, "-o", tmp_path / "a.html").stderr
    assert "pip install '.[zip]'" in said
    assert data_of(tmp_path / "a.html")[3]["matches"]


def test_a_crawl_without_results_says_what_to_run(tmp_path, monkeypatch, results):
    monkeypatch.chdir(tmp_path)
    stored(tmp_path, [page_at("/", "/a")])
    said = run("report", *results.truth).stderr
    assert "no results yet" in said
    assert "facts.csv is not used" in said
    assert data_of(tmp_path / "report.html")[1]["stats"]["pages"] == 1
    assert "must end in .html" in run("report", "-o", "linkcrawl.db", exit_code=2).stderr


@pytest.mark.parametrize(("source", "read"), [("static", True), ("interaction", False)])
def test_item_pages_were_read_if_any_row_came_from_one(source, read):
    outcome = Outcome("guided", [AttributeRow(at("/1"), "Name", "Hat", source, 1, "")])
    assert catalogue_data(outcome)["pagesRead"] is read


def test_an_empty_mapping_adds_no_crawl_and_no_view(tmp_path):
    red = AttributeRow(at("/1"), "Colour", "Red", "interaction", 1, "")
    with Store.open(tmp_path / "a.db", create=True) as store:
        for _ in range(2):
            crawl = fill(store, [page_at("/", "/1")])
            store.save(crawl, "attributes", Outcome("guided", [red]))
        store.save(store.crawl(1), "map", Outcome[MappingRow]("combined", []))
    report = ("report", "--store", tmp_path / "a.db", "-o", tmp_path / "a.html")
    run(*report)
    assert list(data_of(tmp_path / "a.html")) == [2]
    run(*report, "--crawl", 1)
    assert "matches" not in data_of(tmp_path / "a.html")[1]


def test_variants_stand_for_their_item_and_an_item_without_values_is_listed():
    rows = [AttributeRow(at(f"/1#{size}"), "Name", "Hat", "static", 1, "") for size in "SM"]
    outcome = Outcome("guided", rows, summary={"names": {at("/1"): "Hat", at("/2"): "Cap"}})
    assert catalogue_data(outcome)["urls"] == [at("/2"), at("/1#S"), at("/1#M")]


def test_a_decision_finds_its_page_in_any_spelling_or_gets_a_row_of_its_own():
    decisions = [[at("/ann/index.html"), "1", "accept"], [at("/gone"), "2", "reject"]]
    ann = MappingRow(at("/ann/"), "1", "Ann", "matched", 1, "")
    packed = matches_data(Outcome("combined", [ann], summary={"decisions": decisions}))
    pages = [match["row"]["url"] for match in packed["rows"]]
    assert pages == [url for url, *_ in packed["decisions"]] == [at("/ann/"), at("/gone")]
