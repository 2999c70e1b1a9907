"""What follows a crawl that nobody is watching."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from linkcrawl.demo.server import Request, Response, serve
from linkcrawl.demo.shop import Shop, ShopOptions
from linkcrawl.pipelines.errors import LinkcrawlError
from linkcrawl.pipelines.store import Store
from tests.support.crawls import Web, crawl, linking


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)


def test_analyses_run_and_a_shrunken_crawl_is_marked(caplog: pytest.LogCaptureFixture) -> None:
    shop = Shop(ShopOptions(items=60))
    settings = {"LINKCRAWL_ANALYSIS": "diff -o changes.csv\nattributes --wide -o 'my items.csv'"}

    def site(request: Request) -> Response:
        return shop(request)

    with serve(site) as base:
        for items in (60, 54, 24):
            shop = Shop(ShopOptions(items=items))
            start = base + shop.start_path
            found = crawl(
                "shop.db", start, spider="facets", skip_item_pages=True, settings=settings
            )
            assert len(Path("my items.csv").read_text().splitlines()) == 1 + items
            assert Path("changes.csv").exists() == (items < 60)
            assert bool(found.stats["warning"]) == (items == 24)
    assert found.stats["warning"] == "It found far fewer items than crawl 2: 24 against 54."
    assert "Crawl 3 is suspect. It found far fewer items" in caplog.text


def test_a_failed_crawl_is_marked_and_keeps_the_last_results(
    caplog: pytest.LogCaptureFixture,
) -> None:
    settings = {"LINKCRAWL_ANALYSIS": "export pages -o pages.csv"}
    web = Web({"/": linking("/a"), "/a": "A"})
    with serve(web) as base:
        crawl("site.db", base, settings=settings)
        good = Path("pages.csv").read_text()
        web.pages["/"] = Response.html("No robots", 403)
        with pytest.raises(LinkcrawlError, match="Nothing was fetched"):
            crawl("site.db", base, settings=settings)
    assert "Crawl 2 failed: Nothing was fetched" in caplog.text
    assert Path("pages.csv").read_text() == good
    with Store.open("site.db") as store:
        assert [each.state for each in store.crawls()] == ["finished", "failed"]


def test_a_failed_analysis_is_marked_and_fails_the_run() -> None:
    settings = {"LINKCRAWL_ANALYSIS": "map --records missing.csv"}
    with serve(Web({"/": "Home"})) as base, pytest.raises(LinkcrawlError, match="missing"):
        crawl("site.db", base, settings=settings)
    with Store.open("site.db") as store:
        assert store.crawl().warning.startswith("The analysis 'map' failed")


def test_a_job_that_overlaps_another_is_skipped() -> None:
    environment = {"SCRAPY_PROJECT": "linkcrawl", "SCRAPY_SETTINGS_MODULE": "linkcrawl.settings"}
    with serve(web := Web({"/": linking("/a"), "/a": "A"})) as base:
        crawl("linkcrawl.db", base, max_pages=1)
        with Store.open("linkcrawl.db") as store, store.writer(store.crawl()):
            job = subprocess.run(
                [sys.executable, "-m", "scrapy", "crawl", "site", "-a", f"url={base}"],
                env={**os.environ, **environment},
                capture_output=True,
                text=True,
            )
    assert (job.returncode, web.asked) == (0, ["/"])
    assert "Skipped, since it overlaps an earlier run" in job.stderr
