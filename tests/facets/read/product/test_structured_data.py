import json

import pytest

from tests.support.products import NAME, URL, fields, json_ld, page, product, read

OFFER = {"@type": "Offer", "price": "60", "priceCurrency": "USD"}
OWN = product(60, sku="T-1")


def script(text):
    return f'<script type="application/ld+json">{text}</script>'


@pytest.mark.parametrize(
    "markup",
    [
        script(f"/*<![CDATA[*/{json.dumps(OWN)}/*]]>*/"),
        script(f"//<![CDATA[\n{json.dumps(OWN)}\n//]]>"),
        script(f"<!-- {json.dumps(OWN)} -->"),
        script(json.dumps(OWN)[:-1] + ', "note": "it\\\'s http://a.test", // why\n};'),
        script('{"@type": "WebSite"}' + json.dumps(OWN)),
        json_ld([OWN]),
        json_ld({"@type": "ItemPage", "mainEntity": OWN}),
        json_ld(OWN | {"@type": ["Thing", "https://schema.org/Product"]}),
        json_ld({"@graph": [product(sku="T-1", offers={"@id": "#o"}), OFFER | {"@id": "#o"}]}),
        json_ld(OFFER | {"itemOffered": product(sku="T-1")}),
        json_ld(product(sku="T-1", offers={"@type": "AggregateOffer", "lowPrice": "60"}), OFFER),
        json_ld(product(sku="T-1"), product(60)),
        f"""<div itemScope itemType="http://schema.org/Product"><b itemProp="name">{NAME}</b>
          <meta itemProp="sku" content="T-1"><div itemProp="offers" itemScope>
          <meta itemProp="price" content="60.00"></div></div>""",
        f"""<div typeof="schema:Product"><b property="schema:name">{NAME}</b>
          <i property="schema:sku" content="T-1"></i><div property="schema:offers" typeof="Offer">
          <i property="schema:price" content="60"></i></div></div>""",
        '<meta itemprop="price" content="60"><meta itemprop="sku" content="T-1">',
        """<meta property="product:price:amount" content="60,00">
          <meta property="product:retailer_item_id" content="T-1">""",
    ],
)
def test_the_product_is_found_however_it_is_written(markup):
    found = read(page(markup))
    assert (found.price, found.sku) == (60, "T-1")


@pytest.mark.parametrize(
    "other",
    [
        product(15, name="Birch Throw", sku="T-2", url="/products/birch-throw"),
        product(15, sku="T-2", url="/products/alder-throw-in-plum"),
        product(15, name="Alder Throw Brush", sku="T-2"),
        {"@type": "ItemList", "itemListElement": [product(15, sku="T-2")]},
        {"@type": "Store", "name": "Loomwell", "offers": OFFER | {"price": 15}},
        {"@type": "ImageObject", "name": "photo.jpg"},
    ],
)
def test_another_thing_before_it_is_passed_over(other):
    html = page(head=json_ld(other, OWN | {"url": URL}))
    assert fields(html, "name", "price", "sku") == (NAME, "60.00", "T-1")


@pytest.mark.parametrize(
    "other",
    [
        product(15, name="Birch Rug", url="/products/birch-rug"),
        {"@type": "Store", "name": "Loomwell", "telephone": "1"},
        {"@type": "ImageObject", "name": "photo.jpg", "width": "9"},
    ],
)
def test_another_thing_alone_is_not_the_product(other):
    found = read(page(head=json_ld(other)))
    assert (found.name, found.price, found.specs) == (NAME, None, ())


@pytest.mark.parametrize("body", ["", "<p><del>$100.00</del> <ins>$60.00</ins></p>"])
def test_a_list_of_prices_gives_the_one_to_pay_and_the_former(body):
    prices = [
        {"price": 100, "priceType": "https://schema.org/ListPrice"},
        {"price": 12, "referenceQuantity": {"value": 1, "unitCode": "KGM"}},
        {"price": 55, "validForMemberTier": {"name": "Gold"}},
        {"price": 60, "priceCurrency": "USD"},
    ]
    html = page(body, json_ld(product(offers=[{"priceSpecification": prices}])))
    assert fields(html, "price", "regular_price", "currency") == ("60.00", "100.00", "USD")


def test_a_declared_price_that_is_struck_out_is_the_former_one():
    html = page("<p><s>$100.00</s> $60.00</p>", json_ld(product(100)))
    assert fields(html, "price", "regular_price") == ("60.00", "100.00")


@pytest.mark.parametrize(("declared", "price"), [("2.449", "2449.00"), (244900, "2449.00")])
def test_a_declared_price_is_taken_in_the_units_that_are_printed(declared, price):
    assert fields(page("<p>$ 2.449</p>", json_ld(product(declared))), "price") == price


@pytest.mark.parametrize("body", ["<p>Free shipping over $50</p>", "<p>$5,000 $417</p>"])
def test_a_stray_sum_does_not_unseat_a_declared_price(body):
    assert fields(page(body, json_ld(product(5000))), "price", "regular_price") == ("5000.00", None)


def test_a_price_of_zero_is_none():
    assert fields(page(head=json_ld(product("0.00"))), "price", "currency") == (None, None)


def test_entities_references_and_relative_addresses_are_resolved():
    name = "Salt &amp;amp; Pepper &#8211; Mill"
    item = product(name=name, image={"@id": "#i"}, brand={"@id": "#b"}, gtin13="4006381333931")
    others = [{"@id": "#i", "url": "/a.jpg?w=1&copy=2"}, {"@id": "#b", "name": "Orlan"}]
    html = page(head=json_ld({"@graph": [item, *others]}), name="Salt &amp; Pepper – Mill")
    assert fields(html, "name", "image", "brand", "gtin") == (
        "Salt & Pepper – Mill",
        "http://shop.test/a.jpg?w=1&copy=2",
        "Orlan",
        "4006381333931",
    )


def test_other_pairs_keep_their_names():
    item = product(
        60,
        mpn="A-9",
        weight={"value": 1.2, "unitCode": "KGM"},
        aggregateRating={"ratingValue": 4.5, "reviewCount": 3},
        additionalProperty=[{"name": "Washable", "value": True}],
    )
    rows = {"Weight": "heavy", "Fibre": "Hemp", "Price": "$60", "Availability": "Ask us"}
    table = "".join(f"<tr><th>{name}</th><td>{value}</td></tr>" for name, value in rows.items())
    found = read(page(f"<table>{table}</table>", json_ld(item), form=None))
    assert {fact.attribute: fact.value for fact in found.specs} == {
        "MPN": "A-9",
        "Weight": "1.2 kg",
        "Rating": "4.5",
        "Review count": "3",
        "Washable": "yes",
        "Fibre": "Hemp",
        "Availability (text)": "Ask us",
    }


def test_sources_that_agree_raise_the_confidence():
    alone = read(page(head=json_ld(OWN))).bases["price"]
    both = read(page("<p>$60</p>", json_ld(OWN))).bases["price"]
    assert (alone.source, both.source) == ("structured data", "structured data, text")
    assert alone.confidence < both.confidence
