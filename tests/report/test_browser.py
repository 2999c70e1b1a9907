"""The report in real Chromium."""

import pytest
from playwright.sync_api import expect, sync_playwright

from linkcrawl.pipelines.results import AttributeRow, MappingRow, Outcome
from linkcrawl.pipelines.store import Store
from linkcrawl.report.catalogue import catalogue_data
from linkcrawl.report.crawl import crawl_data
from linkcrawl.report.page import render_page
from tests.support.commands import rows_of, run
from tests.support.reports import Results
from tests.support.services import program
from tests.support.stores import fill, page_at

pytestmark = pytest.mark.services

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
MARKUP = '</script><img src=x onerror="document.title=1"><!-- {{ 7*7 }}'


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    return Results(tmp_path_factory.mktemp("results"))


@pytest.fixture(scope="module")
def report(results):
    return results.report().as_uri()


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"), args=QUIET)


@pytest.fixture
def page(browser):
    """Fails the test on any script error, breach of the security policy or network request."""
    with browser.new_context(offline=True) as context:
        page, problems = context.new_page(), []
        page.on("pageerror", lambda error: problems.append(error))
        page.on("console", lambda message: problems.append(message.text))
        page.on("request", lambda r: r.url.startswith(("file:", "blob:")) or problems.append(r))
        yield page
    assert not problems


def downloaded_decisions(page, path):
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    download.value.save_as(path)
    return rows_of(path.read_text())


def test_filters_narrow_across_attributes_and_widen_within_one(page, report, results):
    items = {}
    for url, attribute, value in results.facts:
        items.setdefault(attribute, {}).setdefault(value, set()).add(url)
    (first, firsts), (second, seconds) = items.items()
    (a, b, _), (c, *_) = firsts, seconds

    def option(attribute, value):
        facet = page.locator(".facet", has=page.get_by_text(attribute, exact=True))
        return facet.locator("label", has=page.get_by_text(value, exact=True))

    page.goto(f"{report}#2/catalogue")
    option(first, a).click()
    expect(page.locator(".item")).to_have_count(len(firsts[a]))
    expect(option(first, b).locator(".amount")).to_have_text(str(len(firsts[b])))
    expect(option(second, c).locator(".amount")).to_have_text(str(len(firsts[a] & seconds[c])))
    option(first, b).click()
    option(second, c).click()
    expect(page.locator(".item")).to_have_count(len((firsts[a] | firsts[b]) & seconds[c]))


def test_search_finds_an_item_and_opening_it_shows_the_evidence(page, report, results):
    url, attribute, value = results.facts[0]
    page.goto(f"{report}#2/catalogue")
    page.get_by_role("searchbox").fill(url.upper())
    page.locator(".item summary").click()
    row = page.locator("tbody tr", has_text=attribute)
    expect(row).to_contain_text(value)
    assert row.locator("a").first.get_attribute("href").startswith("http://shop.test/")


def test_a_rejected_match_is_gone_from_the_next_map(page, report, results, tmp_path):
    page.goto(f"{report}#3/matches")
    page.get_by_label("Status").select_option("matched")
    page.locator(".match").nth(1).click()
    detail = page.locator(".match-detail")
    url = detail.locator("a").first.inner_text()
    expect(detail.locator(".path").first.locator("a").last).to_have_attribute("href", url)
    expect(detail.locator(".clue").first).to_be_visible()
    before = {row["url"]: row["record_id"] for row in rows_of(results.map())}

    for key in "raku":  # Reject this one; accept the next, and take that back.
        page.keyboard.press(key)
    page.reload()
    rejection = {"url": url, "record_id": before[url], "decision": "reject"}
    assert downloaded_decisions(page, tmp_path / "d.csv") == [rejection]
    after = rows_of(results.map("--decisions", tmp_path / "d.csv"))
    assert (url, before[url]) not in {(row["url"], row["record_id"]) for row in after}

    page.goto(f"{results.report('second.html').as_uri()}#3/matches")
    page.keyboard.press("a")
    earlier, new = downloaded_decisions(page, tmp_path / "d.csv")
    assert (earlier, new["decision"]) == (rejection, "accept")


@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (360, "dark")])
def test_every_view_fits_the_screen(page, report, width, scheme):
    page.set_viewport_size({"width": width, "height": 800})
    page.emulate_media(color_scheme=scheme)
    views = {2: "catalogue coverage accuracy changes crawl", 3: "matches places accuracy"}
    for crawl, names in views.items():
        for name in names.split():
            page.goto(f"{report}#{crawl}/{name}")
            expect(page.locator(".views [aria-current]")).to_have_text(name.title())
            assert page.evaluate("document.documentElement.scrollWidth") == width, name


def test_a_sites_markup_stays_text(page, tmp_path):
    script = "javascript:document.title=1"
    clue = {"kind": MARKUP, "text": MARKUP, "source": script, "weight": 1}
    details = {script: {"paths": [[{"url": script, "anchor": MARKUP}] * 2], "evidence": [clue]}}
    value = AttributeRow(script, MARKUP, MARKUP, "both", 1, f"{MARKUP} {script}")
    match = MappingRow(script, "=1+1", MARKUP, "matched", 1, MARKUP)
    with Store.open(tmp_path / "s.db", create=True) as store:
        crawl = fill(store, [page_at("/", title=MARKUP, content_type=MARKUP)])
        store.save(crawl, "attributes", Outcome("guided", [value], notes=[MARKUP]))
        store.save(crawl, "map", Outcome("combined", [match], details=details))
    run("report", "--store", tmp_path / "s.db", "-o", tmp_path / "r.html")

    for view in "catalogue", "coverage", "crawl", "matches":
        page.goto(f"{(tmp_path / 'r.html').as_uri()}#1/{view}")
        if view == "catalogue":
            page.locator(".item summary").click()
            expect(page.locator("td").first).to_have_text(MARKUP)
        expect(page.locator("main")).to_contain_text(MARKUP)
        expect(page.locator("img, main a:not([href^=http])")).to_have_count(0)
    assert page.title().startswith(MARKUP)
    page.keyboard.press("a")
    assert downloaded_decisions(page, tmp_path / "d.csv")[0]["record_id"] == "'=1+1"


def test_100_000_items_keep_the_document_small(page, tmp_path):
    rows = [
        AttributeRow(f"http://shop.test/{item}", f"Mod {n}", f"{item % n}", "interaction", 1, "")
        for item in range(100_000)
        for n in (2, 5)
    ]
    with Store.open(tmp_path / "s.db", create=True) as store:
        crawl = crawl_data(store, fill(store, [page_at("/")]), {})
    catalogue = catalogue_data(Outcome("guided", rows))
    (tmp_path / "r.html").write_text(render_page([crawl | {"catalogue": catalogue}]))
    page.goto((tmp_path / "r.html").as_uri())
    for facet in page.locator(".facet").all():
        facet.locator("label").first.click()
    expect(page.get_by_role("status")).to_contain_text("10,000 items")
    assert page.locator("*").count() < 2_000


def test_crawls_of_one_name_are_told_apart(page, results, tmp_path):
    crawls = ("--crawl", 1, "--crawl", 2, "--crawl", 3)
    run("report", "--store", results.store, "-o", tmp_path / "all.html", *crawls)
    page.goto((tmp_path / "all.html").as_uri())
    first, second, third = page.locator("nav.crawls a").all_inner_texts()
    assert first.endswith("(crawl 1)") and second.endswith("(crawl 2)")
    assert "(crawl" not in third
    expect(page.locator(".legend")).to_contain_text("known only from filters")
