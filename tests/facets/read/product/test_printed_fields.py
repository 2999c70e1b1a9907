import pytest

from tests.support.products import NAME, cards, fields, json_ld, page, product, read


@pytest.mark.parametrize(
    "body",
    [
        "<p>Free delivery on orders over $50</p><p>$60.00</p>",
        '<p class="price">$60.00</p><p>or 4 interest-free payments of $15.00</p>',
        "<ul><li><h2>$60.00</h2></li><li>Ex Tax: $50.00</li></ul>",
        f"{cards(12, 14)}<p>$60.00</p>",
        f"<p>$60.00</p>{cards(60, 14).replace('</b>', '</b><del>$90</del>')}",
        '<div style="display: none"><p class="price">$45.00</p></div><p>$60.00</p>',
        '<input id="w" type="checkbox"><label for="w">Gift wrap $4.00</label><p>$60.00</p>',
        "<table><tr><th>Price</th><td>$60.00</td></tr></table>",
    ],
)
def test_the_price_is_told_from_the_sums_around_it(body):
    assert fields(page(body), "price", "regular_price") == ("60.00", None)


def test_a_product_without_a_price_does_not_take_its_neighbours():
    found = read(page(f"<p>Currently unavailable.</p><p>SKU: T-1</p>{cards(12, 14)}", form=None))
    assert (found.price, found.availability, found.declared) == (None, "OutOfStock", True)


def test_a_printed_sign_or_the_domain_gives_the_currency():
    assert fields(page("<p>60 €</p>", json_ld(product(60))), "currency") == "EUR"
    assert fields(page("<p>$60</p>"), "currency", url="http://shop.example.ca/p") == "CAD"


@pytest.mark.parametrize(
    ("body", "form", "availability"),
    [
        ("", "", "InStock"),
        ("", None, None),
        ("<p>Availability: Out Of Stock</p>", "", "OutOfStock"),
        ("<p>Nicht auf Lager</p>", None, "OutOfStock"),
        ('<p class="stock">Rupture de stock</p>', None, "OutOfStock"),
        ("<p>Available on backorder</p>", "", "BackOrder"),
        ("<p>Pre-order</p>", "", "PreOrder"),
        ('<p class="badge">Sold out</p>', "", "InStock"),
        ("<p hidden>Sold out</p><p>3 in stock</p>", None, "InStock"),
        ("<p>Tell me when it is in stock</p><p>Image not available</p>", None, None),
        (cards(1, 2).replace("</b>", "</b><p>Sold out</p>"), None, None),
    ],
)
def test_stock(body, form, availability):
    assert fields(page(f"<p>$60</p>{body}", form=form), "availability") == availability


def test_stock_of_other_variants_counts():
    head = json_ld(product(offers={"price": 60, "availability": "OutOfStock"}))
    assert fields(page(head=head), "availability") == "OutOfStock"
    html = page("<p>Product available with different options</p>", head)
    assert fields(html, "availability") == "InStock"


@pytest.mark.parametrize(
    ("body", "path", "sku"),
    [
        ("<p>SKU: 0638</p>", "a", "0638"),
        ("<p><b>Art.-Nr.</b>: <i>TH 12-B</i></p>", "a", "TH 12-B"),
        ("<dl><dt>Артикул</dt><dd>116738</dd></dl>", "a", "116738"),
        ("<p>Model: X200</p><p>Item #4711 | In stock</p>", "a", "4711"),
        ("<p>Model: X200</p>", "a", "X200"),
        ('<p class="product-sku">TH-120</p>', "a", "TH-120"),
        ("<p>Reference: QB7</p><p>Item number: 8812345</p>", "8812345", "8812345"),
        ("<p>1002/710</p>", "throw-p11002710.html", "1002/710"),
        ("", "throw-987929.html", "987929"),
        ("", "throw-2024", None),
        ("<p>SKU: N/A</p>", "a", None),
        ("<p>SKU:</p><p>Vendor:</p>", "a", None),
        (cards(1, 2).replace("</b>", "</b><p>SKU: 99</p>"), "a", None),
    ],
)
def test_the_sku(body, path, sku):
    assert fields(page(f"<p>$60</p>{body}"), "sku", url=f"http://shop.test/{path}") == sku


def test_a_printed_sku_comes_before_a_declared_one_and_the_form_has_the_last():
    assert fields(page("<p>Product code: T-1</p>", json_ld(product(60, sku="77"))), "sku") == "T-1"
    assert fields(page("<p>$60</p>", form='<input name="sku" value="T-2">'), "sku") == "T-2"


def test_the_printed_sku_of_one_variant_is_not_the_products():
    head = json_ld(product(60, sku="T-1"))
    assert fields(page("<p>Reference T-1-S</p>", head), "sku") == "T-1"


def test_a_printed_gtin_needs_its_check_digit():
    assert fields(page("<p>EAN: 4006381333931</p>"), "gtin") == "4006381333931"
    assert fields(page("<p>EAN: 4006381333932</p>"), "gtin") is None


def test_brand_and_picture_without_structured_data():
    pictures = f'<img src="/logo.png" alt="{NAME}"><img data-src="/a.jpg" src="/x" alt="{NAME}">'
    html = page(f'{pictures}<p>Marke: <a href="/o">Orlan</a></p><p>60 €</p>')
    assert fields(html, "brand", "image") == ("Orlan", "http://shop.test/a.jpg")


def test_the_name_is_not_the_shops_heading_nor_a_badge():
    html = page("<p>$60</p>").replace("h1", "h2").replace("<header>", "<header><h1>Loomwell</h1>")
    assert fields(html, "name") == NAME
    assert fields(page().replace("</h1>", " <i>New</i></h1>"), "name") == NAME


@pytest.mark.parametrize(
    ("path", "sku"),
    [("ab-4711", "AB.4711"), ("xab4711", "AB.4711"), ("ab--4711", None), ("ab-4711x", None)],
)
def test_a_lone_code_is_the_sku_if_the_address_has_it(path, sku):
    markup = page("<p>AB.4711</p><p>$60.00</p>")
    assert fields(markup, "sku", url=f"http://shop.test/{path}") == sku
