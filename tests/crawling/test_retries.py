import random

import pytest

from linkcrawl.crawling.fetching.history import HostHistory
from linkcrawl.demo.server import Response, serve
from linkcrawl.pipelines.errors import LinkcrawlError
from tests.support.crawls import Web, crawl, linking

BROKEN = Response.html("", 500)
GOOD = [f"/p/{number}" for number in range(100)]
BAD = [f"/c/{number}?filter[]=1" for number in range(200)]


def test_urls_that_always_fail_do_not_eat_the_crawl(db):
    site = Web({"/": linking(*GOOD, *BAD)}, lambda request: BROKEN if request.query else "")
    with serve(site) as base:
        stored = crawl(db, base)
    assert (stored.stats["pages"], stored.stats["failed"]) == (101, {"HTTP 500": 200})
    assert len(site.asked) - 301 < 130  # With every retry, and a check after each, 1,200.


def test_a_site_that_then_goes_down_is_still_noticed(db):
    def answer(request):
        return BROKEN if request.query or len(site.requests) > 250 else linking(*GOOD, *BAD)

    with serve(site := Web({}, answer)) as base, pytest.raises(LinkcrawlError, match="stopped"):
        crawl(db, base, settings={"RETRY_TIMES": 2})


def fetch(history, query, fails):
    """As the middleware uses the history. Gives the number of requests, and whether one worked."""
    tries = 0
    while fails():
        tries += 1
        if tries > (retries := history.retries_worth_making(query, 500, 5)):
            if retries == 5:
                history.note_giving_up(query, 500)
            return tries, False
    history.note_answer(query, retried=tries > 0)
    return tries + 1, True


@pytest.mark.parametrize("bad_query", ["filter=1", ""])
def test_a_tenth_failing_at_random_loses_no_page_among_urls_that_always_fail(bad_query):
    for seed in range(50):
        dice, history = random.Random(seed), HostHistory()
        for _ in range(400):
            if dice.random() < 0.2:
                fetch(history, bad_query, lambda: True)
            else:
                assert fetch(history, "", lambda dice=dice: dice.random() < 0.1)[1]
