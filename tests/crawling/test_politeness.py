"""Only least waits are asserted, so a slow machine cannot fail these tests."""

import time
from itertools import pairwise

import pytest

from linkcrawl.crawling.fetching.pacing import retry_after
from linkcrawl.demo.server import Response, serve
from linkcrawl.pipelines.errors import LinkcrawlError
from tests.support.crawls import Web, crawl, in_turn, linking

ONE_TRY = {"RETRY_TIMES": 0}


def with_robots(answer, *links):
    robots = Response.text(answer) if isinstance(answer, str) else answer
    return Web({"/robots.txt": robots, "/": linking(*links)}, "")


def test_the_most_specific_rule_of_our_own_group_decides(db):
    rules = """\ufeffUser-agent: LinkCrawl\nDisallow: /shop\nAllow: /shop/open\nDisallow: /*?sort=
        \nDisallow: /*.pdf$\n\nUser-agent: *\nDisallow: /"""
    site = with_robots(rules, "/shop/x", "/shop/open", "/l?sort=a", "/l?c=b", "/a.pdf", "/a.pdfs")
    with serve(site) as base:
        stored = crawl(db, base)
    assert sorted(site.asked) == ["/", "/a.pdfs", "/l?c=b", "/shop/open"]
    assert stored.stats["skipped"] == {"robots.txt": 3}
    assert {request.headers["user-agent"].split()[0] for request in site.requests} == {"linkcrawl"}


def test_a_forbidden_start_says_how_to_override_it(db):
    with serve(site := with_robots("User-agent: *\nDisallow: /")) as base:
        with pytest.raises(LinkcrawlError, match=r"robots.txt.*--ignore-robots"):
            crawl(db, base)
        assert site.asked == []
        assert crawl(db, base, ignore_robots=True).stats["requests"] == 1


@pytest.mark.parametrize("status", [401, 403, 404, 410])
def test_an_unavailable_robots_file_allows_everything(db, status):
    with serve(with_robots(Response(b"User-agent: *\nDisallow: /", status))) as base:
        assert crawl(db, base).fetched == {"/"}


@pytest.mark.parametrize("status", [407, 429, 500, 503, 599])
def test_an_unreachable_robots_file_forbids_everything(db, status):
    site, message = with_robots(Response(b"", status)), rf"robots.txt unreachable \(HTTP {status}\)"
    with serve(site) as base, pytest.raises(LinkcrawlError, match=message):
        crawl(db, base, settings=ONE_TRY)
    assert site.asked == []


def test_a_moved_and_oversized_robots_file_is_obeyed(db):
    site = with_robots(Response.redirect("/rules"), "/a", "/b")
    site.pages["/rules"] = Response.text("User-agent: *\nDisallow: /a\n" + "# filler\n" * 3_000_000)
    with serve(site) as base:
        assert crawl(db, base).fetched == {"/", "/b"}


@pytest.mark.parametrize(
    ("robots", "delay"), [("User-agent: *\nCrawl-delay: 0.3", 0), ("", 0.3), ("", None)]
)
def test_requests_keep_their_distance(db, robots, delay):
    with serve(site := with_robots(robots, "/a", "/b", "/c")) as base:
        crawl(db, base, delay=delay)
    # Each request is sent after robots.txt has arrived, so a late arrival cannot hide a gap.
    least = 0.25 if delay is None else 0.3
    assert len(site.times) == 5
    assert all(at - site.times[0] >= least * (n - 1) for n, at in enumerate(site.times))
    assert max(b - a for a, b in pairwise(site.times)) >= 0.9 * least


@pytest.mark.parametrize("status", [429, 503])
def test_retry_after_rests_the_whole_host(db, status):
    busy = in_turn(Response(b"", status, {"retry-after": "1"}), "")
    with serve(site := Web({"/": linking("/a", "/b", "/c"), "/a": busy}, "")) as base:
        stored = crawl(db, base, settings={"CONCURRENT_REQUESTS_PER_DOMAIN": 1})
    refused = [request.path for request in site.requests].index("/a")
    assert site.times[refused + 1] - site.times[refused] >= 1
    assert stored.fetched == {"/", "/a", "/b", "/c"}


def test_a_rate_limit_costs_no_page(db):
    answered = []

    def three_at_a_time(_):
        now = time.monotonic()
        if sum(now - at < 0.1 for at in answered) >= 3:
            return Response(b"", 429, {"retry-after": "0.1"})
        answered.append(now)
        return ""

    with serve(Web({"/": linking(*(f"/{n}" for n in range(45)))}, three_at_a_time)) as base:
        assert len(crawl(db, base).fetched) == 46


@pytest.mark.parametrize("status", [403, 429])
def test_a_site_that_asks_for_a_rest_of_days_stops_the_crawl_until_it_is_run_again(db, status):
    busy = Response(b"", status, {"retry-after": "200000"})
    home = linking("/a")
    with serve(Web({"/": in_turn(home, busy), "/a": in_turn(busy, "")})) as base:
        with pytest.raises(LinkcrawlError, match=r"asks for a rest of 200,000 s.*after that"):
            crawl(db, base)
        stored = crawl(db, base)
    assert (stored.summary.resumed, stored.fetched) == (True, {"/", "/a"})


def test_one_url_that_asks_for_a_rest_of_days_fails_alone(db):
    busy = Response(b"", 429, {"retry-after": "86400"})
    with serve(site := Web({"/": linking("/api", "/a"), "/api": busy}, "")) as base:
        stored = crawl(db, base)
    assert (stored.summary.finished, stored.stats["failed"]) == (True, {"HTTP 429": 1})
    assert (stored.pages["/a"], site.asked.count("/api")) == ((200, 1), 1)


def test_another_site_that_asks_for_a_rest_of_days_is_left_alone(db):
    with serve(other := Web({}, Response(b"", 429, {"retry-after": "86400"}))) as away:
        site = Web({"/": linking(*(f"{away}/{n}" for n in range(6)))})
        with serve(site) as base:
            stored = crawl(db, base, fetch_offsite=True, settings={"CONCURRENT_REQUESTS": 1})
    assert stored.summary.finished
    assert len(other.asked) + stored.stats["skipped"]["asked to stay away"] == 6
    assert len(other.asked) <= 2


@pytest.mark.parametrize(
    ("group", "obeyed"),
    [("Link", False), ("crawl", False), ("linkcrawler", False), ("LinkCrawl/1.0 # us", True)],
)
def test_a_group_is_ours_only_by_our_whole_name(db, group, obeyed):
    rules = f"User-agent: {group}\nDisallow: /a\n\nUser-agent: *\nDisallow: /b"
    with serve(with_robots(rules, "/a", "/b")) as base:
        assert crawl(db, base).fetched == {"/", "/b" if obeyed else "/a"}


@pytest.mark.parametrize(
    ("value", "seconds"),
    [
        ("3", 3),
        ("1.5", 1.5),
        ("Tue, 01 Jan 2030 00:01:00 GMT", 60),
        ("Mon, 01 Jan 2001 00:00:00 GMT", 0),
        *((junk, None) for junk in ("", "soon", "-1", "²", "nan", "1 Jan 99999999999 0:0")),
    ],
)
def test_retry_after_is_read_by_the_servers_clock(value, seconds):
    assert retry_after({"retry-after": value, "date": "Tue, 01 Jan 2030 00:00:00 GMT"}) == seconds
