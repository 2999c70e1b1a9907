import asyncio
import threading

import pytest

from linkcrawl.crawling import CrawlOptions, run_crawl
from linkcrawl.demo.server import Response, serve
from linkcrawl.demo.shop import Hazard, Pager, Shop, ShopOptions
from linkcrawl.pipelines.errors import LinkcrawlError
from linkcrawl.pipelines.store import Store, Writer
from tests.support.crawls import Web, crawl, in_turn, linking, watched

FORM = '<form><label><input type="checkbox" name="c" value="red"> Red</label></form>'


def chain(request):
    return linking(f"/{int(request.path[1:] or 0) + 1}")


def test_the_site_spider_goes_four_links_deep(db):
    with serve(site := Web({}, chain)) as base:
        stored = crawl(db, base)
    assert site.asked == ["/", "/1", "/2", "/3", "/4"]
    assert stored.pages["/5"] == (None, 5)
    assert stored.stats["skipped"] == {"too deep": 1}
    assert "raise --depth" in stored.summary.lines()[-1]
    assert stored.stats["requests"] == len(site.requests) == 6


def test_depth_is_the_shortest_way_whatever_the_order_of_fetching(db):
    far_end = threading.Event()

    def slow(_):
        far_end.wait(30)
        return linking("/a")

    def reached(_):
        far_end.set()
        return linking("/below")

    pages = {"/": linking("/slow", "/1"), "/slow": slow, "/3": linking("/a"), "/a": reached}
    with serve(Web(pages | {"/below": linking("/last"), "/last": ""}, chain)) as base:
        stored = crawl(db, base)
    assert [stored.pages[url] for url in ("/a", "/below", "/last")] == [(200, d) for d in (2, 3, 4)]


def test_several_start_urls_all_lie_at_depth_zero(db):
    with serve(Web({"/a": linking("/b"), "/b": linking("/c")}, "")) as base:
        stored = crawl(db, f"{base}/a", f"{base}/b", depth=1)
    assert stored.pages == {"/a": (200, 0), "/b": (200, 0), "/c": (200, 1)}


@pytest.mark.parametrize("fetch_offsite", [False, True])
def test_other_sites_are_nodes_and_fetched_for_one_hop_on_request(db, fetch_offsite):
    other = Web({"/there": linking("/further"), "/old": Response.redirect("/new"), "/new": ""})
    with serve(other) as away, serve(Web({"/": linking(f"{away}/there", f"{away}/old")})) as base:
        stored = crawl(db, base, fetch_offsite=fetch_offsite)
    assert sorted(other.asked) == (["/new", "/old", "/there"] if fetch_offsite else [])
    assert f"{away}/there" in stored.pages


def test_subdomains_and_allowed_domains_are_in_scope(db, dns):
    hosts = ("eu.shop.test", "blog.test", "noshop.test")

    def home(request):
        return linking(*(request.base.replace("www.shop.test", host) + "/in" for host in hosts))

    with serve(site := Web({"/": home, "/in": ""})) as base:
        start = base.replace("127.0.0.1", "www.shop.test")
        crawl(db, start, allow_domains=["blog.test"], settings=dns)
    asked = {r.headers["host"].partition(":")[0] for r in site.requests if r.path == "/in"}
    assert asked == {"eu.shop.test", "blog.test"}


@pytest.mark.parametrize(("spider", "options"), [("site", {}), ("facets", {"strategy": "full"})])
def test_only_the_full_strategy_follows_form_options(db, spider, options):
    with serve(site := Web({"/": FORM}, "")) as base:
        crawl(db, base, spider=spider, **options)
    assert site.asked == (["/", "/?c=red"] if spider == "facets" else ["/"])


def test_links_that_act_are_never_followed_even_by_a_redirect(db):
    site = Web(
        {"/": linking("/logout", "/cart/add/7", "/go"), "/go": Response.redirect("/signout")}
    )
    with serve(site) as base:
        stored = crawl(db, base)
    assert site.asked == ["/", "/go"]
    assert stored.stats["skipped"] == {"link acts": 3}


@pytest.mark.parametrize("obey", [False, True])
def test_nofollow_links_are_followed_unless_asked(db, obey):
    page = '<a rel="nofollow" href="/a">a</a><a rel="nofollow" href="/b">b</a>' + linking("/b")
    with serve(site := Web({"/": page}, "")) as base:
        crawl(db, base, obey_nofollow=obey)
    assert sorted(site.asked) == (["/", "/b"] if obey else ["/", "/a", "/b"])


def test_a_url_is_sent_as_a_browser_sends_it(db):
    hrefs = ["/t/100%25-wool", "/t/no%235", "/l?f[]=a|b&x=%FB", "/a%2Fb"]
    with serve(site := Web({"/": linking(*hrefs)}, "")) as base:
        crawl(db, base)
    assert sorted(site.asked) == sorted(["/", *hrefs])


def test_an_error_page_is_stored_but_its_links_are_left(db):
    with serve(Web({"/": linking("/gone"), "/gone": Response.html(linking("x"), 404)})) as base:
        stored = crawl(db, base)
    assert stored.pages == {"/": (200, 0), "/gone": (404, 1), "/x": (None, 2)}
    assert stored.summary.lines()[1] == "Error pages: 404 (1)."


def test_a_crawl_that_fetched_nothing_fails_and_is_not_resumed(db):
    with serve(Web({"/": in_turn(Response.html("", 403), "<p>In")})) as base:
        with pytest.raises(LinkcrawlError, match=r"Nothing was fetched from .*HTTP 403.*--cookie"):
            crawl(db, base)
        assert crawl(db, base).pages == {"/": (200, 0)}


def test_a_crawl_runs_inside_a_running_event_loop_and_reports_progress(db):
    reports = []

    async def notebook_cell(base):
        with Store.open(db, create=True) as store:
            options = CrawlOptions(spider="site", urls=[base], delay=0)
            return run_crawl(options, store, lambda *report: reports.append(report))

    with serve(Web({}, chain)) as base:
        assert asyncio.run(notebook_cell(base)).pages == 5
    assert reports[-1] == ("Crawling", 5, None)


def test_a_site_without_links_gets_advice_to_render(db):
    with serve(Web({"/": '<div id="app"></div><script src="/app.js"></script>'})) as base:
        assert "--render" in crawl(db, base).summary.notes[0]


def test_a_crawl_that_scrapy_closes_early_is_no_success(db):
    with serve(Web({}, chain)) as base:
        with pytest.raises(LinkcrawlError, match="closespider_itemcount"):
            crawl(db, base, depth=30, settings={"CLOSESPIDER_ITEMCOUNT": 3})
        assert crawl(db, base, depth=30).summary.resumed


def test_the_full_strategy_leaves_item_pages_on_request(db):
    with serve(site := Web({"/": linking("/p/1", "/about")}, "")) as base:
        crawl(db, base, spider="facets", strategy="full", items=r"/p/\d", skip_item_pages=True)
    assert site.asked == ["/", "/about"]


def test_guided_requests_grow_with_the_values_not_their_combinations(db):
    shop = Shop(ShopOptions(items=40, filters=6, values=5, hazards=Hazard.OPAQUE))
    with serve(site := watched(shop)) as base:
        stored = crawl(db, base + shop.start_path, spider="facets", skip_item_pages=True)
    assert stored.stats["requests"] == len(site.requests) <= 1.5 * shop.floor + 30
    assert [path for path in set(site.asked) if site.asked.count(path) > 1] == [shop.start_path]


def test_a_round_of_one_url_commits_nothing(db, monkeypatch):
    monkeypatch.setattr("linkcrawl.pipelines.store.writer.BATCH_SECONDS", 1e9)
    flush, flushes = Writer.flush, []
    monkeypatch.setattr(Writer, "flush", lambda writer: flushes.append(flush(writer)))
    shop = Shop(ShopOptions(items=600, filters=1, values=2, page_size=3, pager=Pager.NEXT_ONLY))
    with serve(shop) as base:
        stored = crawl(db, base + shop.start_path, spider="facets", skip_item_pages=True)
    assert stored.stats["pages"] >= 200
    assert len(flushes) < 30


def test_a_guided_crawl_can_obey_nofollow(db):
    shop = Shop(ShopOptions(items=24, filters=2, values=2))

    def shy(request):
        response = shop(request)
        head, mark, rest = response.body.partition(b'id="filters"')
        filters, end, tail = rest.partition(b'id="results"')
        body = head + mark + filters.replace(b"<a ", b'<a rel="nofollow" ') + end + tail
        return Response(body, response.status, response.headers)

    with serve(shy) as base:
        stored = crawl(db, base + shop.start_path, spider="facets", obey_nofollow=True)
    assert stored.stats["skipped"]["nofollow"] >= 4


def test_patterns_choose_urls_but_never_bar_a_start(db):
    hrefs = "/shop/a", "/shop/a?print=1", "/blog/", "/café/1", "/shop/moved", "/"
    pages = {"/": Response.redirect("/home"), "/home": linking(*hrefs)}
    with serve(site := Web(pages | {"/shop/moved": Response.redirect("/away")}, "")) as base:
        stored = crawl(db, base, include=["/shop/", "café"], exclude=["print=", "/home"])
    assert sorted(site.asked) == ["/", "/caf%C3%A9/1", "/home", "/shop/a", "/shop/moved"]
    assert stored.stats["skipped"] == {"matches --exclude": 1, "matches no --include": 2}


def test_a_guided_crawl_keeps_to_the_patterns_and_they_make_it_another_crawl(db):
    shop = Shop(ShopOptions(items=24, filters=2, values=2))
    item = shop.truth("")[0][0]
    with serve(site := watched(shop)) as base:
        crawl(db, base + shop.start_path, spider="facets", max_pages=1)
        stored = crawl(db, base + shop.start_path, spider="facets", exclude=f"{item}$")
    assert item not in site.asked
    assert (stored.summary.crawl_id, stored.stats["skipped"]["matches --exclude"]) == (2, 1)


def test_the_sessions_of_a_conference_are_pages_of_their_own(db):
    talks = [f"/talk?session_id={number}" for number in range(1, 6)]
    with serve(Web({"/": linking(*talks)}, "")) as base:
        assert crawl(db, base).fetched == {"/", *talks}
