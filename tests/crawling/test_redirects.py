import threading

import pytest

from linkcrawl.demo.server import Response, serve
from linkcrawl.demo.shop import Shop, ShopOptions
from linkcrawl.pipelines.store import Store
from tests.support.crawls import Web, crawl, in_turn, linking, watched

to = Response.redirect


def test_a_redirect_that_only_reorders_the_query_is_no_loop(db):
    pages = {"/": linking("/l?s=m&c=red"), "/l?s=m&c=red": to("/l?c=red&s=m"), "/l?c=red&s=m": ""}
    with serve(Web(pages)) as base:
        assert crawl(db, base).pages["/l?c=red&s=m"] == (200, 1)


def test_a_loop_ends_with_its_reason(db):
    with serve(site := Web({"/": linking("/a"), "/a": to("/b"), "/b": to("/a")})) as base:
        assert crawl(db, base).stats["failed"] == {"redirect loop": 1}
    assert len(site.asked) < 10


def test_a_loop_that_is_entered_at_both_ends_at_once_is_found_too(db):
    both = threading.Barrier(2, timeout=30)

    def other(request):
        both.wait()
        return to("/b" if request.path == "/a" else "/a")

    with serve(Web({"/": linking("/a", "/b")}, other)) as base:
        assert crawl(db, base).stats["failed"] == {"redirect loop": 1}


def test_an_endless_chain_is_given_up_after_twenty(db):
    site = Web({"/": linking("/0")}, lambda request: to(f"/{int(request.path[1:]) + 1}"))
    with serve(site) as base:
        assert crawl(db, base).stats["failed"] == {"too many redirects": 1}
    assert site.asked[-1] == "/20"


def test_a_round_trip_for_a_cookie_or_a_session_id_ends_at_the_page(db):
    pages = {
        "/": lambda request: linking("/l") if "cookie" in request.headers else to("/greet"),
        "/greet": Response(b"", 302, {"location": "/", "set-cookie": "seen=1"}),
        "/l": to("/l?PHPSESSID=77ab"),
        "/l?PHPSESSID=77ab": "",
    }
    with serve(Web(pages)) as base:
        stored = crawl(db, base)
    assert (stored.pages["/"], stored.pages["/l"]) == ((200, 0), (200, 1))


def test_a_failure_and_then_a_redirect_to_a_stored_page_give_one_page(db):
    old = in_turn(Response.html("", 503), to("/new"))
    with serve(site := Web({"/": linking("/new"), "/new": linking("/old"), "/old": old})) as base:
        stored = crawl(db, base)
    assert site.asked == ["/", "/new", "/old", "/old"]
    assert (stored.stats["pages"], stored.stats["requests"]) == (2, 5)
    with Store.open(db) as store:
        nodes = store.reader(store.crawl()).graph().nodes([f"{base}/old", f"{base}/new"])
    assert nodes[f"{base}/old"] == nodes[f"{base}/new"]


def test_a_redirect_out_of_scope_is_stored_and_not_followed(db):
    site, other = Web({"/": linking("/go/5")}), Web({})
    with serve(other) as away, serve(site) as base:
        site.pages["/go/5"] = to(f"{away}/x")
        stored = crawl(db, base)
    assert (stored.pages["/go/5"], stored.pages[f"{away}/x"]) == ((301, 1), (None, 1))
    assert other.requests == []


@pytest.mark.parametrize(
    "answer",
    [
        """<meta http-equiv="refresh" content="0;url=/o'brien/">""",
        Response(b"", 200, {"refresh": "0; URL=/o'brien/"}),
        Response(b"<p>Moved", 200, {"content-type": "text/html", "refresh": """1,"/o'brien/\""""}),
        to("/o'brien/"),
    ],
)
def test_a_refresh_is_a_redirect_and_an_apostrophe_stays(db, answer):
    with serve(site := Web({"/": answer}, "")) as base:
        assert crawl(db, base, depth=0).pages["/o'brien/"] == (200, 0)
    assert site.asked == ["/", "/o'brien/"]


@pytest.mark.parametrize("value", ["0", "5; url=", "30; url=/next", "0; url=/", "soon"])
def test_a_refresh_that_reloads_or_waits_long_is_none(db, value):
    with serve(Web({"/": Response(b"", 200, {"refresh": value})})) as base:
        assert crawl(db, base).stats["redirects"] == 0


@pytest.mark.parametrize("spider", ["site", "facets"])
def test_a_start_url_may_move_to_another_host_also_across_a_resume(tmp_path, dns, spider):
    shop = Shop(ShopOptions(items=24, filters=1, values=2))
    with serve(site := watched(shop)) as real:
        home = real.replace("127.0.0.1", "www.new.test") + shop.start_path
        direct = crawl(tmp_path / "direct.db", home, spider=spider, settings=dns)
        site.requests.clear()
        with serve(Web({}, to(home))) as base:
            start = base.replace("127.0.0.1", "old.test")
            options = {"spider": spider, "headers": ["X-Key: secret"], "settings": dns}
            crawl(tmp_path / "moved.db", start, max_pages=2, **options)
            moved = crawl(tmp_path / "moved.db", start, **options)
    assert moved.stats["pages"] == direct.stats["pages"] > 24
    assert "www.new.test" in moved.summary.notes[0]
    assert "secret" not in str(site.requests)
