"""Servers that answer as the platforms' documents say, beside a listing with one filter."""

import json

import pytest

import linkcrawl
from linkcrawl.demo.server import Response, serve
from tests.support.crawls import Web

HATS = range(1, 256)
SIGNS = {
    "shopify": "<script>Shopify.shop = 'hats';</script>",
    "woocommerce": '<link rel="https://api.w.org/" href="{base}/wp-json/"><p class="woocommerce">',
    "none": "",
}


def colour(n):
    return ("Red", "Tan")[n % 2]


def of_shopify(n, _):
    def variant(size, price, available):
        fields = {"option1": size, "sku": f"H{n}{size}", "price": price, "available": available}
        return fields | {"id": n, "option2": None, "compare_at_price": "15.00"}

    return {
        "id": n,
        "title": f"Hat {n}",
        "handle": f"hat-{n}",
        "vendor": "Brim & Co",
        "tags": ["Felt"],
        "options": [{"name": "Size", "values": ["S", "L"]}],
        "variants": [variant("S", "12.00", True), variant("L", "14.00", False)],
    }


def of_woocommerce(n, base):
    prices = {"price": "1200", "regular_price": "1500", "currency_code": "USD"}
    sizes = [{"name": size, "slug": size.lower()} for size in "SL"]
    return {
        "id": n,
        "name": f"Hat {n}",
        "permalink": f"{base}/products/hat-{n}",
        "sku": f"H{n}S",
        "prices": prices | {"currency_minor_unit": 2},
        "is_in_stock": True,
        "brands": [{"name": "Brim &amp; Co", "link": f"{base}/"}],
        "tags": [{"name": "Felt", "link": f"{base}/tag/felt"}] * (n < 9)
        + [{"name": "Straw", "link": f"{base}/tag/straw"}] * (n > 250),
        "attributes": [
            {"name": "Size", "terms": sizes},
            {"name": "Colour", "terms": [{"name": "Wrong", "slug": "wrong"}]},
        ],
        "variations": [
            {"id": 1000 * i + n, "attributes": [{"name": "Size", "value": size}]}
            for i, size in enumerate("sl", start=1)
        ],
    }


def variations(base):
    return [
        of_woocommerce(n, base)
        | {"id": 1000 * i + n, "parent": n, "sku": f"H{n}{size}", "is_in_stock": size == "S"}
        for n in HATS[:40]
        for i, size in enumerate("SL", start=1)
    ]


def shop(platform, pages=()):
    def answer(request):
        asked, base = dict(request.parameters), request.base
        size, page = (
            int(asked.get("limit") or asked.get("per_page") or 0),
            int(asked.get("page", 1)),
        )
        if request.path == "/products.json":
            records = [of_shopify(n, base) for n in HATS][(page - 1) * size :][:size]
            return Response.text(json.dumps({"products": records}), "application/json")
        if request.path == "/wp-json/wc/store/v1/products":
            records = (
                variations(base) if "type" in asked else [of_woocommerce(n, base) for n in HATS]
            )
            return Response.text(
                json.dumps(records[(page - 1) * size :][:size]), "application/json"
            )
        if request.path.startswith("/products/"):
            return f'<h1>Hat {request.path[14:]}</h1><p>$12.00</p><a href="/">All hats</a>'
        tagged = {"/": HATS, "/tag/felt": HATS[:8], "/tag/straw": HATS[250:]}.get(request.path, ())
        hats = (n for n in tagged if asked.get("colour") in (None, colour(n)))
        cards = "".join(f'<li><h3><a href="/products/hat-{n}">Hat {n}</a></h3>$12.00' for n in hats)
        links = "".join(f'<li><a href="/?colour={x}">{x}</a>' for x in ("Red", "Tan"))
        listing = f"<aside><h3>Colour</h3><ul>{links}</ul></aside><main><ul>{cards}</ul></main>"
        return SIGNS[platform].format(base=base) + listing

    return Web(dict(pages), answer)


def crawl(tmp_path, site, variants=False, **settings):
    """The rows of the third hat and its variants, the feed's requests, and the whole result."""
    with serve(site) as base, linkcrawl.Store(tmp_path / "s.db") as store:
        options = {"skip_item_pages": True, "delay": 0, "settings": settings}
        store.crawl(linkcrawl.CrawlOptions(spider="facets", urls=[base], **options))
        found = store.attributes(), store.attributes(variants=variants)
    rows = {
        (url[len(f"{base}/products/hat-3") :], attribute, value)
        for url, attribute, value, *_ in (*found[0].rows, *found[1].rows)
        if url.partition("#")[0].endswith("/hat-3")
    }
    return rows, [path for path in site.asked if "json" in path], found[0]


@pytest.mark.parametrize(("platform", "requests"), [("shopify", 2), ("woocommerce", 4)])
def test_a_feed_gives_fields_and_variants_without_the_items_pages(tmp_path, platform, requests):
    rows, asked, found = crawl(tmp_path, shop(platform), variants=True)
    assert rows >= {
        ("", "SKU", "H3S"),
        ("", "Brand", "Brim & Co"),
        ("", "Availability", "InStock"),
        ("", "Regular price", "15.00"),
        ("", "Tags", "Felt"),
        ("#variant=H3L", "Size", "L"),
        ("#variant=H3L", "Availability", "OutOfStock"),
    }
    assert {value for _, attribute, value in rows if attribute == "Colour"} == {"Tan"}
    assert (len(asked), found.complete) == (requests, True)
    assert sum(row.attribute == "SKU" for row in found.rows) == len(HATS)


def test_a_tag_that_only_the_feed_names_is_read_from_its_own_listing(tmp_path):
    *_, found = crawl(tmp_path, shop("woocommerce"))
    read = {(row.value, row.found) for row in found.coverage if row.attribute == "Tags"}
    assert read == {("Felt", 8), ("Straw", 5)}


@pytest.mark.parametrize(
    ("site", "settings", "requests"),
    [
        (shop("none"), {}, 0),
        (shop("shopify"), {"LINKCRAWL_FEEDS": False}, 0),
        (
            shop("shopify", {"/robots.txt": Response.text("User-agent: *\nDisallow: /*.json")}),
            {},
            0,
        ),
        (shop("shopify", {"/products.json?limit=250&page=1": "<h1>Not here</h1>"}), {}, 1),
        (
            shop(
                "shopify",
                {
                    "/products.json?limit=250&page=1": Response.text(
                        '{"products": [{"id": 1}]}', "application/json"
                    )
                },
            ),
            {},
            1,
        ),
    ],
)
def test_without_a_feed_the_filters_give_what_they_gave(tmp_path, site, settings, requests):
    rows, asked, found = crawl(tmp_path, site, **settings)
    assert {attribute for _, attribute, _ in rows} == {"Colour", "Name", "Price", "Currency"}
    assert (len(asked), found.complete) == (requests, True)
