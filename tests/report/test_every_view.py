"""What holds for all views of the report, in real browsers."""

import gzip
from pathlib import Path

import pytest

from linkcrawl.pipelines.results import AttributeRow, MappingRow, Outcome
from linkcrawl.pipelines.store import Store
from tests.support.browsers import settled
from tests.support.commands import rows_of, run
from tests.support.reports import large_report
from tests.support.stores import fill, page_at

pytestmark = pytest.mark.services

MARKUP = '</script><img src=x onerror="document.title=1"><!-- {{ 7*7 }}'
FIRST_RELEASE = Path(__file__).parents[1] / "releases" / "0.1" / "store.db.gz"
OVERFLOWING = """() => [...document.querySelectorAll("html, nav, .card, .tile, .tree")]
    .filter((node) => node.scrollWidth > node.clientWidth + 1)
    .map((node) => node.outerHTML.slice(0, 80))"""


def report_of(store, *arguments):
    run("report", "--store", store, "-o", store.with_suffix(".html"), *arguments)
    return store.with_suffix(".html").as_uri()


def every_view(tab):
    """Goes to each tab of each crawl, and gives its address."""
    for crawl in tab.each("nav.crawls a", "(a) => a.hash") or [""]:
        go_to(tab, crawl)
        for view in tab.each("nav.views a", "(a) => a.hash"):
            go_to(tab, view)
            yield view


def go_to(tab, fragment):
    tab.run(
        """(hash) => location.hash === hash || new Promise((done) => {
            addEventListener("hashchange", () => done(), {once: true});
            location.hash = hash;
        })""",
        fragment,
    )


@pytest.fixture(scope="session")
def three_crawls(results):
    return results.report("all.html", "--crawl", 1, "--crawl", 2, "--crawl", 3).as_uri()


def test_every_view_fits_the_screen(tab, three_crawls):
    tab.open(three_crawls)
    first, second, third = tab.texts("nav.crawls a")
    assert first.endswith("(crawl 1)") and second.endswith("(crawl 2)") and "(crawl" not in third
    overflows = {view: tab.run(OVERFLOWING) for view in every_view(tab)}
    assert len({view.partition("/")[2] for view in overflows}) == 8
    assert {view: nodes for view, nodes in overflows.items() if nodes} == {}


@pytest.fixture(scope="session")
def first_release(tmp_path_factory):
    store = tmp_path_factory.mktemp("release") / "store.db"
    store.write_bytes(gzip.decompress(FIRST_RELEASE.read_bytes()))
    return report_of(store, "--crawl", 1, "--crawl", 2)


def test_results_of_the_first_release_are_shown_and_not_called_complete(tab, first_release):
    tab.open(first_release)
    shown = {view: tab.text("main") for view in every_view(tab)}
    assert not any(word in text for text in shown.values() for word in ("undefined", "NaN"))
    assert "pages matched" in shown["#2/matches"] and "Price" in shown["#1/catalogue"]
    go_to(tab, "#1/coverage")
    assert "attributes --crawl 1" in tab.text(".banner")
    assert tab.texts(".meter") and not tab.texts(".good")


@pytest.fixture(scope="session")
def hostile(tmp_path_factory):
    store, script = tmp_path_factory.mktemp("hostile") / "store.db", "javascript:document.title=1"
    clue = {"kind": MARKUP, "text": MARKUP, "source": script, "weight": 1}
    details = {script: {"paths": [[{"url": script, "anchor": MARKUP}] * 2], "evidence": [clue]}}
    values = [
        AttributeRow(script, MARKUP, MARKUP, "both", 1, f"{MARKUP} {script}"),
        AttributeRow(script, "Image", script, "static", 1, ""),
        AttributeRow(script, "Name", "=cmd()", "static", 1, ""),
        AttributeRow(script, "Cold", "-20 °C", "static", 1, ""),
    ]
    match = MappingRow(script, "=1+1", MARKUP, "matched", 1, MARKUP)
    by_record = {"rows": [["=1+1", MARKUP, script, "matched", 1, MARKUP]], "left_out": 7}
    with Store.open(store, create=True) as opened:
        crawl = fill(opened, [page_at("/", title=MARKUP, content_type=MARKUP)])
        opened.save(crawl, "attributes", Outcome("guided", values, notes=[MARKUP]))
        mapped = Outcome("combined", [match], summary={"by_record": by_record}, details=details)
        opened.save(crawl, "map", mapped)
    return report_of(store)


def test_a_sites_markup_stays_text(tab, hostile):
    tab.open(hostile)
    tab.click(".pictures")
    tab.click(".item summary")
    (item,) = rows_of(tab.download(".export").read_text("utf-8-sig"))
    assert (item["Name"], item["Cold"], item[MARKUP]) == ("'=cmd()", "-20 °C", MARKUP)
    for view in every_view(tab):
        assert MARKUP in tab.text("main"), view
        assert not tab.texts("img, main a:not([href^=http], [href^='#'])"), view
    assert tab.run("() => document.title").startswith(MARKUP)
    go_to(tab, "#1/records")
    assert "7 more rows" in tab.text(".banner")
    go_to(tab, "#1/matches")
    tab.press("a")
    assert "'=1+1" in tab.download("button", "Download decisions").read_text()


def test_a_damaged_address_still_shows_a_view(tab, boutique):
    tab.open(f"{boutique.good}#9/nothing?is.Gone=%E0&sort=x&min=y&item=z&q=(%5C")
    assert tab.text(".status strong") == "0 items"
    tab.click(".chip.chosen")
    tab.type(".search", "e")
    assert tab.texts(".item")


@pytest.fixture(scope="session")
def large(tmp_path_factory):
    return large_report(tmp_path_factory.mktemp("large"), 10_000).as_uri()


def test_a_large_catalogue_keeps_the_document_small(tab, large):
    """benchmarks/speed/report.py times one of 100,000 items."""
    tab.open(f"{large}#1/catalogue?is.Filter 2=Value 1&is.Filter 5=Value 0")
    settled(lambda: tab.texts(".status strong") == ["1,000 items"])
    assert tab.run("() => document.querySelectorAll('*').length") < 3_000
