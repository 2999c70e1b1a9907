"""`--refresh` gives the results of a fresh crawl, and asks only for what may have changed."""

import re
from dataclasses import replace

import pytest

import linkcrawl
from linkcrawl.demo.server import HTML, Response, serve
from linkcrawl.demo.shop import Hazard, Shop, ShopOptions
from linkcrawl.pipelines.store import Store
from tests.support.crawls import Web, crawl, linking, watched

HATS = 60
SPARE = 13  # the audited pages, and those that show what an item's page looks like
QUIET = 33  # a hat that is neither


class Hats:
    """One listing of hats, whose cards show a price and a badge but no SKU."""

    def __init__(self, *, sitemap=False, etags=False, moved=False):
        self.prices = dict.fromkeys(range(HATS), 20)
        self.skus = {n: f"H-{n}" for n in range(HATS)}
        self.dates = dict.fromkeys(range(HATS), "2026-01-01")
        self.badges = {}
        self.checked = set()  # hats whose page is a browser check
        self.barred = "/nothing"
        self.sitemap, self.etags, self.moved = sitemap, etags, moved
        self.sent, self.asked = set(), set()

    def __call__(self, request):
        if request.path == "/robots.txt":
            named = f"Sitemap: {request.base}/sitemap.xml" * self.sitemap
            return Response.text(f"User-agent: *\nDisallow: {self.barred}\n{named}")
        if request.path == "/sitemap.xml":
            entry = "<url><loc>{}/hat/{}</loc><lastmod>{}</lastmod></url>"
            urls = "".join(entry.format(request.base, *dated) for dated in self.dates.items())
            return Response.text(f"<urlset>{urls}</urlset>", "application/xml")
        if request.path == "/":
            return Response.html(f"<h1>Hats</h1><ul>{''.join(map(self._card, self.prices))}</ul>")
        number = int(request.path.rpartition("/")[2])
        self.asked.add(number)
        if self.moved and request.path.startswith("/hat/"):
            return Response.redirect(f"/moved/{number}")
        return self._page(number, request.headers.get("if-none-match"))

    def _card(self, n):
        return (
            f'<li><h2><a href="/hat/{n}">Hat no. {n}</a></h2><span class="price">'
            f"${self.prices[n]}.00</span><em>{self.badges.get(n, '')}</em></li>"
        )

    def _page(self, n, held):
        tag = f'"{self.skus[n]}"'
        if self.etags and held == tag:
            return Response(b"", 304, {})
        self.sent.add(n)
        if n in self.checked:
            return Response.html("<p>Checking your browser")
        markup = (
            f'<a href="/">Hats</a><div itemscope itemtype="https://schema.org/Product">'
            f'<h1 itemprop="name">Hat no. {n}</h1><p class="price">${self.prices[n]}.00</p>'
            f'<p itemprop="sku">{self.skus[n]}</p><p itemprop="brand">Bérets Noël</p></div>'
        )
        headers = {"content-type": "text/html; charset=windows-1252"}
        return Response(
            markup.encode("cp1252"), 200, headers | ({"etag": tag} if self.etags else {})
        )


def rows_of(db):
    with linkcrawl.Store(db) as store:
        return store.attributes().rows


def refreshed(db, hats, change, **options):
    """Refresh after a change, and check the rows against a fresh crawl's. Gives the notes."""
    with serve(hats) as base:
        crawl(db, base, spider="facets")
        change()
        crawl(fresh := db.with_name("fresh.db"), base, spider="facets")
        hats.sent, hats.asked = set(), set()
        summary = crawl(db, base, spider="facets", refresh=True, **options).summary
    assert rows_of(db) == rows_of(fresh)
    assert any(row.value == "Bérets Noël" for row in rows_of(db))
    return " ".join(summary.notes)


@pytest.mark.parametrize("moved", [False, True])
def test_a_page_is_asked_for_again_if_its_card_has_changed(db, moved):
    hats = Hats(moved=moved)

    def change():
        hats.prices[QUIET] = 15
        hats.badges[QUIET + 1], hats.skus[QUIET + 1] = "Sold out", "H-GONE"

    notes = refreshed(db, hats, change)
    assert {QUIET, QUIET + 1} <= hats.asked and len(hats.asked) <= SPARE + 2
    assert f"Reused {HATS - len(hats.asked)} item pages of crawl 1" in notes


def test_a_sitemaps_date_shows_a_change_that_no_card_does(db):
    hats = Hats(sitemap=True, etags=True)

    def change():
        hats.skus[QUIET], hats.dates[QUIET] = "H-NEW", "2026-02-01"

    refreshed(db, hats, change)
    assert QUIET in hats.sent and len(hats.asked) <= SPARE + 1


def test_without_dates_a_validator_is_put_to_the_site(db):
    hats = Hats(etags=True)
    notes = refreshed(db, hats, lambda: hats.skus.update({QUIET: "H-NEW"}))
    assert len(hats.asked) == HATS
    assert QUIET in hats.sent and len(hats.sent) <= SPARE + 1
    assert "that the site called unchanged" in notes


def test_pages_that_change_behind_their_cards_are_all_fetched(db):
    hats = Hats()
    notes = refreshed(db, hats, lambda: hats.skus.update({n: f"N-{n}" for n in range(0, HATS, 3)}))
    assert len(hats.sent) == HATS
    assert "no sign of it in any listing" in notes


def test_an_old_copy_is_not_reused(db):
    hats = Hats()
    settings = {"LINKCRAWL_REFRESH_DAYS": 0}
    refreshed(db, hats, lambda: hats.skus.update({QUIET: "H-NEW"}), settings=settings)
    assert len(hats.sent) == HATS


def test_a_browser_check_in_place_of_a_page_is_not_reused(db):
    hats = Hats()
    hats.checked.add(QUIET)
    refreshed(db, hats, hats.checked.clear)
    assert QUIET in hats.sent and len(hats.sent) <= SPARE + 1


def test_robots_txt_holds_for_a_copy_too(db):
    hats = Hats()
    refreshed(db, hats, lambda: setattr(hats, "barred", f"/hat/{QUIET}"))
    assert len(hats.asked) <= SPARE


def test_a_copy_keeps_its_age_through_any_number_of_refreshes(db):
    with serve(hats := Hats()) as base:
        first = crawl(db, base, spider="facets", refresh=True).summary
        crawl(db, base, spider="facets", refresh=True)
        hats.asked = set()
        crawl(db, base, spider="facets", refresh=True)
    assert "no earlier crawl" in first.notes[0] and len(hats.asked) <= SPARE
    with Store.open(db) as store:
        url = f"{base}/hat/{QUIET}"
        assert len({store.reader(c).get([url])[url].fetched_at for c in store.crawls()}) == 1


def test_a_shop_whose_links_carry_the_listings_state_is_refreshed(db):
    shop = Shop(ShopOptions(items=200, page_size=24, hazards=Hazard.ITEM_STATE))
    with serve(web := watched(shop)) as base:
        start = base + shop.start_path
        crawl(db, start, spider="facets")
        shop.revise(0.02)
        crawl(fresh := db.with_name("fresh.db"), start, spider="facets")
        web.requests.clear()
        crawl(db, start, spider="facets", refresh=True)
    assert rows_of(db) == rows_of(fresh)
    assert sum(bool(re.search(shop.item_pattern, r.url)) for r in web.requests) <= SPARE + 8


def test_a_site_crawl_asks_on_condition_and_follows_a_copys_links(db):
    date = "Mon, 05 Jan 2026 10:00:00 GMT"
    dated = Response(linking("/a").encode(), 200, {"content-type": HTML, "last-modified": date})

    def home(request):
        unchanged = request.headers.get("if-modified-since") == date
        return replace(dated, status=304, body=b"") if unchanged else dated

    with serve(web := Web({"/": home, "/a": linking()})) as base:
        crawl(db, base)
        web.pages |= {"/a": linking("/b"), "/b": linking()}
        again = crawl(db, base, refresh=True)
    assert again.pages == {"/": (200, 0), "/a": (200, 1), "/b": (200, 2)}
    assert again.stats["counters"]["revalidated"] == 1


@pytest.mark.parametrize("hazards", [Hazard.NONE, Hazard.HOME])
def test_a_crawl_says_early_how_many_requests_are_left(db, hazards):
    shop = Shop(ShopOptions(items=400, page_size=24, hazards=hazards))
    with serve(shop) as base:
        early = crawl(db, base + shop.start_path, spider="facets", max_pages=70).summary
        whole = crawl(db, base + shop.start_path, spider="facets").summary
    said = re.search(r"about (\d+) requests and \d+ s to go", " ".join(early.notes))
    assert int(said[1]) == pytest.approx(whole.pages - early.pages, rel=0.25)
