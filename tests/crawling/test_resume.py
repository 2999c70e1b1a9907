import random
import resource
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

import linkcrawl
from linkcrawl.demo.server import Response, serve
from linkcrawl.demo.shop import Shop, ShopOptions
from linkcrawl.pipelines.errors import LinkcrawlError
from linkcrawl.pipelines.store import CrawlBusyError
from tests.support.crawls import LINKCRAWL, Tripwire, Web, crawl, in_turn, linking, read, watched
from tests.support.faults import Flaky, serve_raw

CRAWLS = {
    "site": ("site --depth 2", {"depth": 2}),
    "guided": ("facets", {"spider": "facets"}),
    "full": (
        "facets --strategy full --depth 2",
        {"spider": "facets", "strategy": "full", "depth": 2},
    ),
}


def tree(request):
    number = int(request.path[1:] or 0)
    return linking(
        "/", *(f"/{child}" for child in range(3 * number + 1, 3 * number + 4) if child < 60)
    )


@pytest.mark.parametrize("kind", CRAWLS)
def test_a_crawl_killed_at_seeded_points_ends_with_the_same_graph(tmp_path, kind):
    arguments, options = CRAWLS[kind]
    shop = Shop(ShopOptions(items=240, filters=2, values=3, page_size=24))
    with serve(site := Tripwire(shop)) as base:
        start, db = base + shop.start_path, tmp_path / "killed.db"
        unbroken = crawl(tmp_path / "unbroken.db", start, **options)
        total = len(site.requests)
        command = ["crawl", *arguments.split(), start, "--delay", "0", "--store", str(db)]
        dice = random.Random(kind)
        for point in dice.randint(2, 20), dice.randint(70, 90), dice.randint(60, 80):
            before = len(site.asked), read(db).stats["pages"] if db.exists() else 0
            assert site.run(command, point, signal.SIGKILL)[0] == -signal.SIGKILL
            assert len(site.asked) - before[0] - (read(db).stats["pages"] - before[1]) <= 100
        resumed = crawl(db, start, **options)
    assert total > 200
    assert (resumed.summary.resumed, resumed.stats["crawl"]) == (True, 1)
    assert resumed.graph == unbroken.graph


@pytest.mark.parametrize("signal_number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_saves_the_work_without_waiting_for_the_site(tmp_path, db, signal_number):
    with serve(site := Tripwire(Web({}, tree))) as base:
        command = ["crawl", "site", base, "--delay", "0", "--store", str(db)]
        code, errors = site.run([*command, "-s", "DOWNLOAD_TIMEOUT=600"], 30, signal_number)
        assert (code, errors.count("\n"), read(db).stats["state"]) == (130, 1, "stopped")
        assert read(db).stats["pages"] >= 10
        assert crawl(db, base).graph == crawl(tmp_path / "unbroken.db", base).graph


def test_a_full_disk_stops_the_crawl_with_exit_1_and_loses_nothing(tmp_path, db):
    def wordy(request):
        return tree(request) + random.Random(request.path).randbytes(20_000).hex()

    with serve(Web({}, wordy)) as base:
        room = f"import resource; resource.setrlimit({resource.RLIMIT_FSIZE}, (400_000,) * 2)\n"
        command = [sys.executable, "-B", "-c", room + LINKCRAWL[-1], "crawl", "site", base]
        command += ["--delay", "0", "--store", str(db)]
        result = subprocess.run(command, capture_output=True, text=True)
        assert (result.returncode, result.stderr.count("\n")) == (1, 1)
        assert result.stderr.startswith("Error: ") and str(db) in result.stderr
        resumed = crawl(db, base)
        assert resumed.summary.resumed
        assert resumed.graph == crawl(tmp_path / "unbroken.db", base).graph


@pytest.mark.parametrize("kind", CRAWLS)
def test_a_raised_page_limit_carries_on_and_fetches_nothing_twice(tmp_path, db, kind):
    options = CRAWLS[kind][1]
    shop = Shop(ShopOptions(items=24, filters=2, values=2))
    with serve(site := watched(shop)) as base:
        for limit in 1, 7, 7, 20:
            stored = crawl(db, base + shop.start_path, max_pages=limit, **options)
            assert (stored.stats["pages"], stored.stats["state"]) == (limit, "stopped")
        stored = crawl(db, base + shop.start_path, **options)
        # A guided crawl asks for one listing again, to see whether the site remembers a filter.
        assert len(site.asked) - len(set(site.asked)) == (kind == "guided")
        assert stored.stats["requests"] == len(site.requests)
        assert stored.graph == crawl(tmp_path / "whole.db", base + shop.start_path, **options).graph


def test_which_commands_begin_a_new_crawl(db):
    with serve(Web({}, tree)) as base:
        runs = [
            {"max_pages": 2},
            {"depth": 1},
            {"max_pages": 60},
            {"max_pages": 2},
            {"fresh": True},
        ]
        assert [crawl(db, base, **options).summary.crawl_id for options in runs] == [1, 2, 1, 3, 4]


def test_a_failed_page_keeps_its_reason_and_is_retried_on_resume(db):
    down = [Response.html("", 503)] * 2
    pages = {"/": linking("/short", "/1"), "/short": in_turn(*down, linking("/3"))}
    with serve(Web(pages, lambda r: linking(f"/{int(r.path[1:]) + 1}"))) as base:
        options = {"settings": {"RETRY_TIMES": 1, "CONCURRENT_REQUESTS": 1}}
        first = crawl(db, base, max_pages=4, **options)
        assert (first.stats["failed"], first.pages["/short"]) == ({"HTTP 503": 1}, (503, 1))
        stored = crawl(db, base, **options)
    assert stored.stats["failed"] == {}
    assert [stored.pages[url] for url in ("/3", "/5", "/6")] == [(200, 2), (200, 4), (None, 5)]


def test_a_site_that_goes_down_does_not_finish_the_crawl(tmp_path, db):
    def fragile(request):
        return Response.html("", 502) if 20 <= len(site.requests) < recovers else tree(request)

    recovers = 10**6
    with serve(site := Web({}, fragile)) as base:
        with pytest.raises(LinkcrawlError, match=r"has stopped answering \(HTTP 502\)"):
            crawl(db, base, settings={"RETRY_TIMES": 1})
        recovers = 0
        stored = crawl(db, base)
        assert stored.summary.resumed
        assert stored.graph == crawl(tmp_path / "unbroken.db", base).graph


def test_a_second_process_on_the_same_crawl_is_told_so(db):
    refusals = []

    def home(request):
        with pytest.raises(CrawlBusyError, match="Another process") as error:
            crawl(db, request.base)
        refusals.append(error)
        return ""

    with serve(Web({"/": home})) as base:
        assert crawl(db, base).stats["state"] == "finished"
    assert len(refusals) == 1


def test_a_failed_write_is_never_a_success(db):
    def sabotage(request):
        with closing(sqlite3.connect(db)) as connection:
            connection.execute("DROP TABLE contents")
        return ""

    with serve(Web({"/": sabotage})) as base, pytest.raises(LinkcrawlError, match="contents"):
        crawl(db, base)


def test_a_tenth_of_responses_failing_changes_no_attribute(tmp_path):
    shop = Shop(ShopOptions())

    def attributes(name, share):
        site = Flaky(shop, seed=1, share=share)
        with serve_raw(site) as base, linkcrawl.Store(tmp_path / name) as store:
            settings = {"DOWNLOAD_TIMEOUT": 2}
            urls = [base + shop.start_path]
            summary = store.crawl(
                linkcrawl.CrawlOptions(spider="facets", urls=urls, delay=0, settings=settings)
            )
            rows = store.attributes().rows
        assert summary.requests == site.asked.total()
        assert len(site.faults) == (4 if share else 0)
        return {(row.url.removeprefix(base), row.attribute, row.value, row.source) for row in rows}

    clean = attributes("clean.db", 0)
    assert {row[:3] for row in clean} >= set(shop.truth(""))
    assert attributes("flaky.db", 0.1) == clean
