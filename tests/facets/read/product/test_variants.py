import html
import json

import pytest

from tests.support.products import NAME, json_ld, page, product, read

SIZES = '<label for="s">Size</label><select id="s" name="size"><option>Pick</option>{}</select>'
PLAIN = SIZES.format('<option value="l">L</option><option value="s">S</option>')
WANTED = [
    ({"Size": "L"}, "T-L", "80.00", "OutOfStock"),
    ({"Size": "S"}, "T-S", "60.00", "InStock"),
]
TRUTH = (("L", 80, False), ("S", 60, True))


def variants(found):
    return [(dict(v.options), v.sku, str(v.price), v.availability) for v in found.variants]


def offer(price, in_stock):
    stock = f"https://schema.org/{'InStock' if in_stock else 'OutOfStock'}"
    return {"price": price, "priceCurrency": "USD", "availability": stock}


def group():
    members = [{"sku": f"T-{size}", "size": size, "offers": offer(*rest)} for size, *rest in TRUTH]
    return json_ld({"@type": "ProductGroup", "name": NAME, "hasVariant": members})


def named_offers():
    offers = [offer(*rest) | {"sku": f"T-{s}", "name": f"{NAME} - {s}"} for s, *rest in TRUTH]
    return json_ld(product(offers=offers))


def state_in_cents():
    members = [
        {"options": [size], "sku": f"T-{size}", "price": price * 100, "available": in_stock}
        for size, price, in_stock in TRUTH
    ]
    state = json.dumps({"title": NAME, "options": ["Size"], "variants": members})
    return f"<script>if (a) {{ go({{b: 1}}); }} window.shop = {{product: {state}}};</script>"


@pytest.mark.parametrize("head", [group(), named_offers(), state_in_cents()])
def test_an_item_has_its_lowest_price_and_is_in_stock_if_any_variant_is(head):
    found = read(page('<p>$80.00</p><p class="stock">Sold out</p>', head, form=PLAIN))
    assert variants(found) == WANTED
    assert (found.price, found.availability, found.sku) == (60, "InStock", "T-S")


def test_only_the_variants_have_offers():
    found = read(page(head=group(), form=None))
    assert (found.price, found.availability, variants(found)) == (60, "InStock", WANTED)


def test_variants_on_the_basket_form():
    members = [
        {"attributes": {"size": size.lower()}, "sku": f"T-{size}", "is_in_stock": in_stock}
        | {"display_price": price, "display_regular_price": price + 10}
        for size, price, in_stock in TRUTH
    ]
    markup = page("<p>$60.00 – $80.00</p>", form=PLAIN)
    found = read(markup.replace("<form", f'<form data-v="{html.escape(json.dumps(members))}"'))
    assert (found.price, found.regular_price, variants(found)) == (60, 70, WANTED)


def test_variants_in_an_index_of_options():
    options = [{"label": size, "products": [size]} for size, *_ in TRUTH]
    index = {
        "attributes": {"9": {"label": "Size", "options": options}},
        "optionPrices": {size: {"finalPrice": {"amount": price}} for size, price, _ in TRUTH},
        "sku": {"L": "T-L", "S": "T-S"},
    }
    script = f"<script>start({json.dumps(index, separators=(',', ':'))})</script>"
    assert variants(read(page("<p>$60</p>", script))) == [(*v[:3], None) for v in WANTED]


def test_options_that_only_the_form_has():
    options = '<option value="1">L (+$20.00)</option><option value="2">S - Sold out</option>'
    found = read(page("<p>$60.00</p>", form=SIZES.format(options)))
    assert variants(found) == [
        ({"Size": "L"}, None, "80.00", None),
        ({"Size": "S"}, None, "60.00", "OutOfStock"),
    ]


def test_pairs_of_options_are_not_invented():
    colours = PLAIN.replace("size", "colour").replace('"s"', '"c"')
    assert read(page("<p>$60.00</p>", form=PLAIN + colours)).variants == ()


def test_sellers_are_no_variants():
    found = read(page(head=json_ld(product(offers=[offer(80, True), offer(60, True)]))))
    assert (found.price, found.variants) == (60, ())


def test_a_scripts_whole_number_needs_a_witness():
    assert read(page(head=state_in_cents())).price is None
