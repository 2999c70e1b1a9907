"""Which links are a listing's items."""

from decimal import Decimal

import pytest

from tests.support.listings import CARD, HOST, ITEMS, each, grid, links, listing, read, view_of

NAME = '<a href="/p/hat-{n}">Hat {n}</a> <b>$1{n}.00</b>'
PICTURED = '<a href="/p/hat-{n}"><img src="/{n}.jpg"></a>' + NAME
SWATCHES = "".join(f'<a href="/p/hat-{{n}}?colour={c}" title="{c}"></a>' for c in "abc")
SIZES = "".join(
    f'<div><a href="/size/{{n}}-{s}">{s}-{{n}}</a> Each $9.00</div>' for s in ("sm", "lg")
)
PROMOTED = CARD.replace("/p/hat", "/p/scarf")
PRODUCT = """<script type="application/ld+json">{"@type": "Product", "name": "Hats", "sku": "H1",
    "offers": {"@type": "Offer", "price": "10.00", "priceCurrency": "USD"}}</script>
    <meta property="og:type" content="product">"""


@pytest.mark.parametrize(
    "inside",
    [
        PICTURED,
        PICTURED + '<a href="/quick/{n}">Quick view</a><a href="/wishlist/add/{n}">Save</a>',
        '<a href="/brand/ash">Ash</a>' + PICTURED + '<a href="/size-guide">Size guide</a>',
        f'<img src="/{{n}}.jpg"><div class="colours">{SWATCHES}</div><div>{NAME}</div>',
        f"{PICTURED}<div class='sizes'>{SIZES}</div>",
    ],
    ids=["picture and name", "tools", "shared links", "swatches", "rows of sizes"],
)
def test_a_card_has_one_item(inside):
    assert read(listing(cards=grid(f'<li class="tile">{inside}</li>')))["items"] == ITEMS


def test_a_card_that_comes_back_with_another_price_is_read_again():
    def price(markup):
        cards = grid(f'<li class="tile">{NAME.replace("$1{n}.00", markup)}</li>')
        return str(view_of(listing(cards=cards)).lists[0].cards[2].price)

    assert [price(markup) for markup in ("$5", "$6", "¥5", "$5")] == ["5.00", "6.00", "5", "5.00"]


def test_a_card_says_its_name_price_and_picture():
    card = view_of(listing()).lists[0].cards[2]
    assert (card.name, card.price, card.image) == ("Hat 2", Decimal(12), f"{HOST}/2.jpg")


def test_a_sponsored_card_is_marked():
    paid = CARD.format(n=9).replace("</li>", "<span>Sponsored</span></li>")
    cards = view_of(listing(cards=grid(more=paid))).lists[0].cards
    assert [card.url for card in cards if card.sponsored] == [f"{HOST}/p/hat-9"]


def test_rows_of_a_table_are_cards():
    row = '<tr><td><a href="/p/hat-{n}">Hat {n}</a></td><td><a href="/by/{n}">Ash</a></td></tr>'
    assert read(listing(cards=f"<table>{each(row, range(6))}</table>"))["items"] == ITEMS


def test_a_grids_last_column_may_have_a_class_of_its_own():
    cell = "<div class='tile'><div>" + PICTURED + "</div></div>"
    cells = [cell.format(n=n) for n in range(6)]
    row = "<tr><td>{}</td><td>{}</td><td class='edge'>{}</td></tr>"
    table = f"<table>{row.format(*cells[:3])}{row.format(*cells[3:])}</table>"
    assert read(listing(cards=table))["items"] == ITEMS


def test_a_banner_in_the_grid_is_no_item():
    banner = '<li class="tile"><div><a href="/info/club">Join us and save $10.00</a></div></li>'
    assert read(listing(cards=grid(more=banner)))["items"] == ITEMS


def test_a_pager_in_the_grid_is_no_item():
    pager = '<li><nav class="pagination"><a href="?page=2">2</a></nav></li>'
    page = read(listing(cards=grid(more=pager)))
    assert (page["items"], page["next"]) == (ITEMS, f"{HOST}/c/hats?page=2")


@pytest.mark.parametrize(
    "box",
    ["<div><h2>You may also like</h2>{}</div>", "<div class='swiper'><h2>Suositut</h2>{}</div>"],
)
def test_a_promotion_is_not_the_results(box):
    assert read(listing(after=box.format(grid(PROMOTED, 8))))["items"] == ITEMS


def test_the_chosen_order_is_no_title_of_the_results():
    assert read(listing("<div><button>Best selling</button></div>"))["items"] == ITEMS


def test_links_are_given_as_the_page_spells_them():
    page = read(listing(cards=grid(CARD.replace('{n}">', '{n}?utm_source=a b#top">', 1))))
    assert page["items"] == [f"{item}?utm_source=a b" for item in ITEMS]


def test_a_listing_that_declares_a_product_is_a_listing():
    filters = f"<div class='filters'><h3>Colour</h3>{links('c', 'Red,Blue')}</div>"
    page = read(listing(filters, after='<a rel="next" href="?page=2">Next</a>', head=PRODUCT))
    assert (page["kind"], page["items"]) == ("listing", ITEMS)


def test_a_product_with_a_shelf_of_others_is_an_item():
    page = read(listing("<p>$10.00</p><p>24 reviews</p>", head=PRODUCT))
    assert (page["kind"], page["product"]["sku"]) == ("item", "H1")
