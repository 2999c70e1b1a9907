from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from linkcrawl.analysis.facets.read.product import (
    FIELDS,
    learn_template,
    read_product,
    read_stored_product,
)
from linkcrawl.extract import Extractor
from tests.support.products import NAME, URL, cards, fields, json_ld, page, product, read

SALE = page(
    "<p><del>$80.00</del> <ins>$60.00</ins></p><p>SKU: T-1</p><p>Availability: Sold out</p>"
)


def test_the_tree_is_left_as_it_was():
    tree = LexborHTMLParser(SALE)
    before = tree.html
    assert read_product(tree, URL).price == 60
    assert tree.html == before


@pytest.mark.parametrize("html", [SALE, page(head=json_ld(product(60, sku="T-1", image="/a.jpg")))])
def test_a_page_stored_without_its_html_reads_alike(html):
    stored = Extractor().page(URL, 200, {"content-type": "text/html"}, html.encode(), 0)
    stored.body = b""
    assert read_stored_product(stored).fields() == read(html).fields()


def test_facts_have_the_names_of_the_rows():
    assert [fact[:2] for fact in read(SALE).facts()] == [
        ("Name", NAME),
        ("Price", "60.00"),
        ("Regular price", "80.00"),
        ("Currency", "USD"),
        ("Availability", "OutOfStock"),
        ("SKU", "T-1"),
    ]


@pytest.mark.parametrize(
    "body",
    [
        cards(12, 14, 16, 18),
        "".join(f'<div><p class="price">${n}</p><button>Buy</button></div>' for n in range(11, 16)),
        "<p>When the mill opened, a throw of this kind would have cost a weaver about $3, then a "
        "week's pay.</p>",
    ],
)
def test_a_listing_or_an_article_is_no_product(body):
    found = read(page(body, form=None), "http://shop.test/2024051")
    assert (found.declared, found.price, found.sku) == (False, None, None)


def test_a_record_that_is_not_for_sale_keeps_its_pairs():
    rows = {"Name": "Norway", "Currency": "Krone", "Model": "K2", "Status": "Available"}
    pairs = "".join(f"<dt>{name}</dt><dd>{value}</dd>" for name, value in rows.items())
    found = read(page(f"<dl>{pairs}</dl>", name="View country", form=None))
    assert {fact.attribute: fact.value for fact in found.facts()} == rows


def test_an_empty_page_has_no_product():
    assert read("") is None


def test_what_every_item_page_has_is_not_the_items():
    def item(number):
        shared = '<p class="price">$5.00</p><p>Ref: 2024-A</p><p class="stock">Sold out</p>'
        logo = '<meta property="og:image" content="/shop.jpg">'
        return page(f"{shared}<p>${number}.00</p>", logo, f"Throw {number}", form=None)

    template = learn_template(LexborHTMLParser(item(number)) for number in (11, 12, 13))
    assert fields(item(60), "price", "sku") == ("5.00", "2024-A")
    assert fields(item(60), "price", "sku", "image", template=template) == ("60.00", None, None)


def test_a_best_seller_keeps_its_name_and_price():
    def item(number):
        best = "<footer><b>Throw 60</b><b>$60.00</b></footer>"
        return page(f"<p>${number}.00</p>", name=f"Throw {number}") + best

    template = learn_template(LexborHTMLParser(item(number)) for number in (11, 12, 13))
    assert fields(item(60), "name", "price", template=template) == ("Throw 60", "60.00")


def test_two_pages_or_copies_of_one_teach_no_template():
    pages = [page(name=name) for name in ("A", "B", "B")]
    assert learn_template(map(LexborHTMLParser, pages)) == frozenset()


def test_the_card_settles_between_prices_and_names():
    html = page("<p>Hire $9.00</p><p>Keep it for good, at $60.00</p>")
    assert fields(html, "price") == "9.00"
    assert fields(html, "price", price=Decimal(60)) == "60.00"
    headless = "<h1>Loomwell</h1><h2>Details</h2><p><b>Alder Throw</b></p>"
    assert fields(headless, "name", name=NAME) == NAME


KEYS = """@type @id @graph name offers price lowPrice priceSpecification priceType hasVariant sku
url image brand availability mainEntity itemOffered additionalProperty value referenceQuantity
variants options attributes products label gtin priceCurrency""".split()
WORDS = ["Product", "Offer", NAME, "#a", "60", "1e9", "-1", "9" * 40, "http://[", "\ud800", "²"]
JSON = st.recursive(
    st.sampled_from([*WORDS, "", None, True, 1.5, float("nan")]),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=5)
    ),
    max_leaves=15,
)
PIECES = ["<p>", "<del>", "<b class=price>", "</b>", "<select>", "<option value=1>", "$", "€", "1"]
PIECES += ["99", ",", ".", " ", "-", "SKU:", "EAN ", "²", "٣", "İ", "<i itemprop=price>", "R"]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.dictionaries(st.sampled_from(KEYS), JSON, max_size=6),
    st.lists(st.sampled_from(PIECES), max_size=20).map("".join),
)
def test_any_page_gives_a_well_formed_record(data, body):
    declared = json_ld(product(60) | data)
    found = read(page(body, declared + declared.replace("ld+json", "json"), form=body))
    assert found.bases.keys() == {name for name in FIELDS if getattr(found, name) is not None}
    assert found.price is None or found.price > 0
    assert found.regular_price is None or found.regular_price > found.price
    assert all(fact.value.encode() and 0 < fact.confidence < 1 for fact in found.facts())
