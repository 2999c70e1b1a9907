"""Shops that only a real browser can work, served on loopback."""

import signal
import sqlite3
from urllib.parse import parse_qs

import pytest

import linkcrawl
from linkcrawl.crawling.rendering import performer
from linkcrawl.demo import tour
from linkcrawl.demo.search_shop import KEY, Habits, SearchShop
from linkcrawl.demo.server import Response, serve
from linkcrawl.demo.shop import ScriptedShop, Scripting, Shop, ShopOptions
from linkcrawl.pipelines.store import Store
from tests.support.crawls import Tripwire, Web, watched

QUICK = {"LINKCRAWL_RENDER_QUIET": 0.05, "HTTPPROXY_ENABLED": False}
browser = pytest.mark.services


def attributes(path, start, settings=(), **options):
    options = linkcrawl.CrawlOptions(
        spider="facets",
        urls=[start],
        delay=0,
        settings=QUICK | dict(settings),
        **{"skip_item_pages": True} | options,
    )
    with linkcrawl.Store(path) as store:
        store.crawl(options)
        return store.attributes()


def values(found):
    return {row[:3] for row in found.rows if row.source != "static"}


def stored_pages(path):
    with Store.open(path) as store:
        reader = store.reader(store.crawls()[-1])
        return list(reader.get(reader.page_urls(), body=True).values())


def presses(path):
    return [page for page in stored_pages(path) if "#press-" in page.url]


@browser
@pytest.mark.parametrize(
    "habits",
    [
        Habits("cursor", "scroll", "dropdown", counts=False),
        Habits("fragment", "more", "shadow", cap=16),
        Habits("local", "more", "select", counts=False),
    ],
    ids=lambda habits: f"{habits.data}-{habits.pager}-{habits.panel}",
)
def test_every_value_is_found_and_nothing_is_changed_or_kept_that_must_not_be(tmp_path, habits):
    shop = SearchShop(habits)
    with serve(site := watched(shop)) as base:
        found = attributes(tmp_path / "s.db", base)
    assert (values(found), found.complete) == (set(shop.truth(base)), True)
    assert not [path for path in site.asked if path.startswith("/do/")]
    assert KEY not in repr([(x.url, x.body, x.data) for x in stored_pages(tmp_path / "s.db")])
    calls = [page for page in stored_pages(tmp_path / "s.db") if "#call-" in page.url]
    assert bool(calls) == (habits.data != "local")


@browser
def test_a_crawl_killed_as_it_presses_or_calls_resumes_to_the_same_result(tmp_path):
    shop, db = SearchShop(items=72), tmp_path / "s.db"
    with serve(site := watched(shop)) as base, serve(service := Tripwire(shop)) as shop.service:
        command = ["attributes", base, "--delay", "0", "--skip-item-pages", "--store", str(db)]
        command += ["-s", "LINKCRAWL_RENDER_QUIET=0.05"]
        for requests in 5, 12:
            assert service.run(command, requests, signal.SIGKILL)[0] == -signal.SIGKILL
        assert presses(db)
        found = attributes(db, base)
    assert (values(found), found.complete, found.crawl) == (set(shop.truth(base)), True, 1)
    assert {row.status for row in found.coverage} == {"complete"}
    assert not [path for path in site.asked if path.startswith("/do/")]
    prices = {row.url: row.value for row in found.rows if row.attribute == "Price"}
    assert len(prices) == 72 and all(9 <= float(price) < 99 for price in prices.values())
    assert KEY not in "".join(sqlite3.connect(db).iterdump())


@browser
def test_a_value_whose_search_fails_is_reported_and_gets_no_items(tmp_path):
    shop = SearchShop(Habits(panel="open", counts=False), items=20)

    def site(request):
        return Response(b"", 400) if b'"where":[44]' in request.body else shop(request)

    with serve(site) as base:
        found = attributes(tmp_path / "s.db", base)
    assert values(found) == {row for row in shop.truth(base) if row[2] != "Rust"}
    assert not found.complete
    assert '"Rust": HTTP 400' in found.notes[0]


def postback_shop(request):
    """Each page is one form, whose state the server hands back in a hidden field."""
    if request.path.startswith("/hat/"):
        return f'<h1>Hat {request.path[5:]}</h1><p>$12.00</p><a href="/">All hats</a>'
    sent, size = parse_qs(request.body.decode()), dict(request.parameters).get("size")
    page = int(sent["state"][0]) + 1 if sent else 0
    hats = [n for n in range(1, 25) if size in (None, "SL"[n % 3 == 0])]
    cards = "".join(
        f'<li><h3><a href="/hat/{n}">Hat {n}</a></h3> $12.00</li>' for n in hats[page * 7 :][:7]
    )
    turn = '<a href="javascript:document.forms[0].submit()">Next</a>' * (page * 7 + 7 < len(hats))
    return f"""<form method="post"><input type="hidden" name="state" value="{page}">
        <input type="password" name="password"><aside><h3>Size</h3><ul>
        <li><a href="/?size=S">S</a><li><a href="/?size=L">L</a></ul></aside>
        <main><ul>{cards}</ul><div class="pager">{turn}</div></main></form>"""


@browser
def test_a_postback_pager_is_read_to_its_end(tmp_path):
    with serve(Web({}, postback_shop)) as base:
        found = attributes(tmp_path / "s.db", base)
    sizes = {(f"{base}/hat/{n}", "Size", "SL"[n % 3 == 0]) for n in range(1, 25)}
    assert (values(found), found.complete) == (sizes, True)


@browser
@pytest.mark.parametrize("scripting", [Scripting.FILTERS, Scripting.ROUTES])
def test_filters_that_a_script_adds_to_a_plain_listing_are_found_unasked(tmp_path, scripting):
    shop = Shop(ShopOptions(items=24, filters=2, values=2, page_size=8))
    with serve(ScriptedShop(shop, scripting)) as base:
        found = attributes(tmp_path / "s.db", base + shop.start_path)
    assert (values(found), found.complete) == (set(shop.truth(base)), True)


def test_a_shop_of_plain_links_starts_no_browser(tmp_path, monkeypatch):
    monkeypatch.setattr(performer.Performer, "_started", lambda _: pytest.fail("It was started."))
    shop = Shop(ShopOptions(items=24, filters=2, values=2, page_size=8))

    def with_a_script(request):
        response = shop(request)
        body = response.body.replace(
            b"</body>", b'<div id="app"></div><script src="/a.js"></script>'
        )
        return Response(body, response.status, response.headers)

    with serve(site := watched(with_a_script)) as base:
        found = attributes(tmp_path / "s.db", base + shop.start_path)
    assert (values(found), found.complete) == (set(shop.truth(base)), True)
    assert "/a.js" not in site.asked


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ({"settings": {"LINKCRAWL_CHROMIUM": "/no/such/chromium"}}, "playwright install"),
        ({"render": "none"}, "--render auto"),
    ],
)
def test_without_a_browser_the_result_is_incomplete_and_only_get_is_sent(tmp_path, options, advice):
    with serve(site := watched(SearchShop())) as base:
        found = attributes(tmp_path / "s.db", base, **options)
    assert not found.complete
    assert advice in found.notes[0]
    assert {request.method for request in site.requests} == {"GET"}


TREE = """<h1>Coats</h1><aside class="filters"><h3>Range</h3><ul></ul></aside>
<main><ul>{cards}</ul></main><script>
for (const [name, kind] of [["Jackets", 0], ["Capes", 1], ["Jackets", 2]]) {{
  const entry = document.querySelector("ul").appendChild(document.createElement("li"));
  entry.innerHTML = `<label><input type=checkbox> ${{name}}</label>`;
  entry.onchange = () => document.querySelectorAll("main li").forEach((card, n) => {{
    card.style.display = n % 3 == kind ? "" : "none";
  }});
}}</script>"""


@browser
def test_hidden_cards_are_no_results_and_two_values_may_share_a_label(tmp_path):
    cards = "".join(f'<li><h3><a href="/coat/{n}">Coat {n}</a></h3> $12.00</li>' for n in range(12))
    item = '<h1>Coat</h1><p>$12.00</p><a href="/">All coats</a>'
    with serve(Web({"/": TREE.format(cards=cards)}, item)) as base:
        found = attributes(tmp_path / "s.db", base)
    kinds = {(f"{base}/coat/{n}", "Range", "Capes" if n % 3 == 1 else "Jackets") for n in range(12)}
    assert (values(found), found.complete) == (kinds, True)


@browser
def test_the_demo_works_its_scripted_shop(tmp_path):
    with linkcrawl.Store(tmp_path / "s.db") as store:
        assert (
            tour.work_scripted_shop(store, tmp_path).lines[1] == "Precision 100.0%, recall 100.0%."
        )


@browser
def test_a_search_that_robots_txt_forbids_is_not_sent_and_is_named(tmp_path):
    robots = Response.text("User-agent: *\nDisallow: /search")
    with serve(site := Web({"/robots.txt": robots}, SearchShop())) as base:
        found = attributes(tmp_path / "s.db", base)
    assert "/search" not in site.asked
    assert "robots.txt" in found.notes[0]


SHELL = """<title>Mugs</title><main></main><script type="module">
const [, kind, n] = location.pathname.split("/");
const mugs = [1, 2, 3, 4, 5, 6].filter((m) => kind != "size" || (m > 2) == (n == "large"));
document.querySelector("main").innerHTML = kind == "mug"
  ? `<h1>Mug ${n}</h1><p class=price>$1${n}.00</p><p>SKU: M-00${n}</p><button>Add to cart</button>`
  : `<aside><h3>Size</h3><a href=/size/small>Small</a> <a href=/size/large>Large</a></aside><ul>${
    mugs.map((m) => `<li><h3><a href=/mug/${m}>Mug ${m}</a></h3> $1${m}.00</li>`).join("")}</ul>`;
</script>"""


@browser
def test_item_pages_that_a_script_draws_are_read(tmp_path):
    with serve(Web({}, SHELL)) as base:
        found = attributes(tmp_path / "s.db", base, skip_item_pages=False)
    skus = {row.url: row.value for row in found.rows if row.attribute == "SKU"}
    assert skus == {f"{base}/mug/{n}": f"M-00{n}" for n in range(1, 7)}
    assert (len(values(found)), found.complete) == (6, True)
