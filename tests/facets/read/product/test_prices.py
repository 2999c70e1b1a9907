from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from linkcrawl.analysis.facets.read.product import card_prices, has_price


def card(markup, url=""):
    tree = LexborHTMLParser(f'<ul><li><a href="/p/1">Throw 12</a>{markup}</li></ul>')
    return tuple(value and str(value) for value in card_prices(tree.css_first("li"), url))


@pytest.mark.parametrize(
    ("printed", "price", "currency"),
    [
        ("$19.9", "19.90", "USD"),
        ("£1,233.00", "1233.00", "GBP"),
        ("1.233,50 €", "1233.50", "EUR"),
        ("1\u202f233,50\xa0€", "1233.50", "EUR"),
        ("EUR 12,44", "12.44", "EUR"),
        ("$.75", "0.75", "USD"),
        ("118, 99 TL", "118.99", "TRY"),
        ("35€ 99", "35.99", "EUR"),
        ("19€99", "19.99", "EUR"),
        ("CHF 1'450.–", "1450.00", "CHF"),
        ("R$ 1.759,99", "1759.99", "BRL"),
        ("C $11.19", "11.19", "CAD"),
        ("Rs. 1,23,450", "123450.00", "INR"),
        ("Rp1.250.000", "1250000", "IDR"),
        ("12 490 Ft", "12490", "HUF"),
        ("1 299:-", "1299.00", "SEK"),
        ("2 190 руб.", "2190.00", "RUB"),
        ("3,980円", "3980", "JPY"),
        ("KWD 1.250", "1.250", "KWD"),
        ("\u200f١٢٦٫٥٠ ر.س", "126.50", "SAR"),
        ("R 1 299", "1299.00", "ZAR"),
        ("<span>$</span><span>19</span><sup>99</sup>", "19.99", "USD"),
        ("<b>19<i>.</i></b><b>99</b><b>€</b>", "19.99", "EUR"),
        ("1.299<sup>99</sup> <span>Lei</span>", "1299.99", "RON"),
        ("<span>19</span><sup>€99</sup>", "19.99", "EUR"),
        ('<span class="price">49.90</span>', "49.90", None),
    ],
)
def test_a_price_is_read_in_its_countrys_spelling(printed, price, currency):
    assert card(f"<p>{printed}</p>") == (price, None, currency)


@pytest.mark.parametrize(
    "markup",
    [
        "<del>$80.00</del> <ins>$60.00</ins>",
        "<ins>$60.00</ins> <s>$80.00</s>",
        "<del>$80.00</del><i>Original price was: $80.00.</i><ins>$60.00</ins><i>Now: $60.00.</i>",
        '<b class="price-new">$60.00</b> <b class="price-old">$80.00</b><p>Ex Tax: $50.00</p>',
        '<p style="text-decoration: line-through">$80</p><p>Save $20</p><p>$60</p>',
        "<p>Was $80</p><p>Now $60</p>",
        "<p>$80.00 $60.00</p>",
        "<p>-$20.00</p><p>$60.00</p><p>RRP: $80.00</p>",
    ],
)
def test_a_sale_gives_both_prices(markup):
    assert card(markup) == ("60.00", "80.00", "USD")


@pytest.mark.parametrize(
    "markup",
    [
        "<p>$60.00 – $80.00</p>",
        "<p>60.00 – 80.00 $</p>",
        "<p>Size 10 - 60.00 $</p>",
        "<p>$60.00 ex VAT</p>",
        "<p>$60.00</p><p>Excl. tax: $50.00</p>",
        "<p>From $60</p>",
        '<p class="regular-price">$60.00</p>',
        "<p>Free shipping over $50</p><p>$60.00</p>",
        "<p>$60.00</p><p>$7.50 shipping</p>",
        "<p>$60.00 &amp; free shipping</p>",
        "<p>4 payments of $15.00</p><p>$60.00</p>",
        "<p>$60.00 ($12.00 / kg)</p>",
        "<p>$5/mo</p><p>$60.00</p>",
        "<div>4.5</div><div><b>$</b><b>60</b></div><div>31</div>",
        '<p hidden>$45.00</p><p>$60.00</p><script>"$1"</script>',
    ],
)
def test_other_sums_are_neither_price(markup):
    assert card(markup) == ("60.00", None, "USD")


def test_a_shared_sign_goes_by_the_domain():
    assert card("<p>$60</p>", "https://shop.example.com.au/")[2] == "AUD"
    assert card("<p>60 kr</p>", "https://shop.example.dk/")[2] == "DKK"


@pytest.mark.parametrize("text", ["Throw 12", "$", "Canon R5", "R1250GS", "12 EUROPE", "3 knots"])
def test_a_number_alone_is_no_price(text):
    assert not has_price(text)
    assert card(f"<p>{text}</p>") == (None, None, None)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.integers(1, 10**9),
    st.sampled_from([(",", "."), (".", ","), ("\xa0", ","), ("'", "."), ("", "."), ("", ",")]),
    st.sampled_from(["€{}", "€ {}", "{}€", "{} €", "EUR {}", "<b>{}</b><i>€</i>"]),
)
def test_any_sum_is_read_back(cents, separators, form):
    amount = Decimal(cents).scaleb(-2)
    spelled = f"{amount:,}".translate(dict(zip(map(ord, ",."), separators, strict=True)))
    assert card(f"<p>{form.format(spelled)}</p>") == (str(amount), None, "EUR")
