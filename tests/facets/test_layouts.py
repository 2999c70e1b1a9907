"""Small sites, each with one habit of real site software."""

import pytest

from linkcrawl.analysis.facets.item_rule import ItemRule
from tests.facets.hats import (
    ALL,
    COLOURS,
    EVEN,
    ITEM_PAGES,
    ODD,
    RED_AND_BLUE,
    cards,
    found,
    paths,
    shop,
)
from tests.support.guided import BASE, analyse, items_by_value, site_of


@pytest.mark.parametrize(
    "rule", [None, ItemRule(r"/p/\d+"), ItemRule(text="buy ME"), ItemRule(css="b.buy")]
)
def test_items_are_found_unaided_or_by_any_rule(tmp_path, rule):
    assert found(tmp_path, shop(), rule=rule) == RED_AND_BLUE


@pytest.mark.parametrize(
    ("first", "second", "values"),
    [
        (
            "<span>Size 4</span><span>6</span>",
            "<span>Size 5</span><span>6</span>",
            ["Size 4", "Size 5"],
        ),
        ("Red 6", "Blue 6", ["Red", "Blue"]),
        ("4 cylinders", "8 cylinders", ["4 cylinders", "8 cylinders"]),
        ("1970 to 1973", "1974 to 1977", ["1970 to 1973", "1974 to 1977"]),
        ("Rioja (2019)", "Cava (2020)", ["Rioja (2019)", "Cava (2020)"]),
        ("2", "3", ["2", "3"]),
    ],
)
def test_a_number_is_a_count_only_if_it_is_the_listings_size(tmp_path, first, second, values):
    side = COLOURS.replace("Red", first).replace("Blue", second)
    assert found(tmp_path, shop(side)) == {
        ("Colour", values[0]): paths(ODD),
        ("Colour", values[1]): paths(EVEN),
    }


def test_an_index_names_its_listings_and_a_landing_page_is_their_ancestor(tmp_path):
    menu = '<nav><a href="/makers">Makers</a> <a href="/men">Men</a> <a href="/w">Women</a></nav>'
    letters = '<h3>A</h3><ul><li><a href="/m/a">Alder</a></ul>'
    letters += '<h3>B</h3><ul><li><a href="/m/b">Birch</a></ul>'
    listings = {"/": ALL, "/m/a": ODD, "/m/b": EVEN, "/men/caps": [1, 2], "/men/hats": [3, 4, 5]}
    pages = {path: menu + cards(numbers) for path, numbers in listings.items()} | ITEM_PAGES
    pages["/w"] = menu + cards(range(6, 13))
    pages["/makers"] = menu + letters
    pages["/men"] = menu + '<p><a href="/men/caps">Caps</a> <a href="/men/hats">Hats</a></p>'
    assert found(tmp_path, pages) == {
        ("Makers", "Alder"): paths(ODD),
        ("Makers", "Birch"): paths(EVEN),
        ("Category", "Men"): paths(range(1, 6)),
        ("Category", "Women"): paths(range(6, 13)),
        ("Category", "Caps"): paths([1, 2]),
        ("Category", "Hats"): paths([3, 4, 5]),
    }


def test_an_index_may_list_the_items_itself(tmp_path):
    sections = "".join(
        f"<h2>{tag}</h2><ul>"
        + "".join(f'<li><a href="/p/{n}">Hat {n}</a>' for n in numbers)
        + "</ul>"
        for tag, numbers in (("wool", ODD), ("felt", [1, 2]))
    )
    pages = {"/": '<nav><a href="/tags">Tags</a></nav>' + cards(ALL), "/tags": sections}
    assert found(tmp_path, pages | ITEM_PAGES) == {
        ("Tags", "wool"): paths(ODD),
        ("Tags", "felt"): paths([1, 2]),
    }


def test_a_single_result_may_be_shown_in_full(tmp_path):
    side = COLOURS.replace("</aside>", '<a href="/?c=3">Gold</a></aside>')
    assert found(tmp_path, shop(side, **{"/?c=3": "/p/7"}))["Colour", "Gold"] == {"/p/7"}


def test_pages_that_only_a_script_turns_are_tried_by_number(tmp_path):
    pages = shop()
    for path, numbers, joint in (("/", ALL, "?"), ("/?c=1", ODD, "&"), ("/?c=2", EVEN, "&")):
        for page, start in enumerate(range(0, len(numbers), 4), start=1):
            html = f"{COLOURS}<p>{len(numbers)} results</p>{cards(numbers[start : start + 4])}"
            pages[f"{path}{joint}page={page}" if start else path] = html
    assert found(tmp_path, pages) == RED_AND_BLUE


def test_numbered_filters_do_not_take_the_place_of_pages(tmp_path):
    side = '<h3>Seats</h3><a href="/?s=2">2</a> <a href="/?s=3">3</a>'
    pager = '<div><a href="/?p=2">2</a> <a href="/?p=3">3</a></div>'
    listings = {"/": ALL[:4], "/?p=2": ALL[4:8], "/?p=3": ALL[8:], "/?s=2": [1, 2], "/?s=3": [9]}
    pages = {
        path: cards(numbers) + pager * ("s" not in path) + f"<aside>{side}</aside>"
        for path, numbers in listings.items()
    }
    outcome, _ = analyse(tmp_path, site_of(pages | ITEM_PAGES))
    assert outcome.summary["items"] == 12
    assert items_by_value(outcome) == {("Seats", "2"): paths([1, 2]), ("Seats", "3"): paths([9])}


def test_the_next_entry_of_a_manuals_menu_is_no_next_page(tmp_path):
    menu = '<nav><ul><li><a href="/tag/odd">odd</a><li><a href="/tag/even">even</a></ul></nav>'
    pages = {
        "/": '<link rel=next href="/tag/odd">' + menu + cards(ALL),
        "/tag/odd": '<link rel=next href="/tag/even">' + menu + cards(ODD),
        "/tag/even": menu + cards(EVEN),
    }
    assert found(tmp_path, pages | ITEM_PAGES) == {
        ("Tag", "odd"): paths(ODD),
        ("Tag", "even"): paths(EVEN),
    }


@pytest.mark.parametrize("switch", ["/de/", "/?lang=de", "http://de.shop.test/"])
def test_the_same_shop_in_another_language_is_not_crawled(tmp_path, switch):
    pages = shop(f'<header><a href="{switch}">Deutsch</a></header>{COLOURS}')
    outcome, fetched = analyse(tmp_path, site_of(pages))
    assert items_by_value(outcome) == RED_AND_BLUE
    assert not any(page.url.endswith(switch) for page in fetched)


def test_values_may_sound_like_the_sites_own_controls(tmp_path):
    side = (
        '<p>View</p><ul><li><a href="/?v=1">Sea</a><li><a href="/?age_limit=2">Not rated</a></ul>'
    )
    side += '<p><a href="/tag/privacy">Privacy</a> <a href="/tag/node.js">Node.js</a></p>'
    listings = {
        "/": ALL,
        "/?v=1": ODD,
        "/?age_limit=2": [4],
        "/tag/privacy": [1],
        "/tag/node.js": [2],
    }
    pages = {path: side + cards(numbers) for path, numbers in listings.items()} | ITEM_PAGES
    assert {value for _, value in found(tmp_path, pages)} == {
        "Sea",
        "Not rated",
        "Privacy",
        "Node.js",
    }


def titled_cards(numbers, heading):
    entries = "".join(
        f'<div class=card><h5>Hat {n}</h5><p>${n}.00</p><a href="/p/{n}">View details</a></div>'
        for n in numbers
    )
    return f"<main><h2>{heading}</h2><div class=row>{entries}</div></main>"


def test_cards_whose_link_is_a_button_and_suggestions_in_place_of_results(tmp_path):
    side = COLOURS.replace("</aside>", '<a href="/?c=3">Gold</a></aside>')
    listings = {"/": ALL, "/?c=1": ODD, "/?c=2": EVEN}
    pages = {path: side + titled_cards(numbers, "Hats") for path, numbers in listings.items()}
    pages["/?c=3"] = side + titled_cards([1, 2, 3], "Popular right now")
    for n in ALL:
        pages[f"/p/{n}"] = f"<h1>Hat {n}</h1><p>${n}.00</p>" + titled_cards([1, 2], "Related")
    outcome, _ = analyse(tmp_path, site_of(pages), item_pages=True)
    assert items_by_value(outcome) == RED_AND_BLUE
    static = {row[1:3] for row in outcome.rows if row[::3] == (f"{BASE}/p/5", "static")}
    assert static == {("Name", "Hat 5"), ("Price", "5.00"), ("Currency", "USD")}
    (tmp_path / "skipped").mkdir()
    assert (
        analyse(tmp_path / "skipped", site_of(pages))[0].summary["names"][f"{BASE}/p/5"] == "Hat 5"
    )


def test_a_swatch_says_only_its_value(tmp_path):
    side = COLOURS.replace(">Red<", ' aria-label="Filter by Colour: Red"><')
    assert found(tmp_path, shop(side.replace(">Blue<", " title=Blue><"))) == RED_AND_BLUE


def test_teasers_on_other_pages_make_no_value(tmp_path):
    footer = '<footer><a href="/story">Our story</a> <a href="/news">News</a></footer>'
    teasers = '<div class=teasers><a href="/p/1">Hat 1</a><a href="/p/2">Hat 2</a></div>'
    pages = shop(COLOURS + footer, **{"/story": teasers, "/news": teasers})
    assert found(tmp_path, pages) == RED_AND_BLUE


def test_tags_that_only_item_pages_link_to(tmp_path):
    pages = {"/": cards(ALL), "/tag/odd": cards(ODD), "/tag/even": cards(EVEN)}
    for n in ALL:
        tag = "odd" if n % 2 else "even"
        pages[f"/p/{n}"] = f'<h1>Hat {n}</h1><p>Tags: <a href="/tag/{tag}">{tag}</a></p>'
    outcome, _ = analyse(tmp_path, site_of(pages), item_pages=True)
    assert items_by_value(outcome) == {("Tags", "odd"): paths(ODD), ("Tags", "even"): paths(EVEN)}
    assert outcome.summary["hidden_share"] == 0


def test_a_page_without_structured_data_gives_its_name_and_price(tmp_path):
    pages = shop(**{"/p/1": "<p>Free delivery over $50</p><h1>Hat 1</h1><p>$1.00</p><p>In red</p>"})
    outcome, _ = analyse(tmp_path, site_of(pages), item_pages=True)
    assert {row[1:4] for row in outcome.rows if row.url == f"{BASE}/p/1"} == {
        ("Colour", "Red", "both"),
        ("Name", "Hat 1", "static"),
        ("Price", "1.00", "static"),
        ("Currency", "USD", "static"),
    }


def test_an_item_takes_the_url_that_its_canonical_link_would(tmp_path):
    pages = {path: html.replace('"/p/', '"/view?pos=1&id=') for path, html in shop().items()}
    for n in ALL:
        pages[f"/view?pos=1&id={n}"] = f'<link rel=canonical href="/p/{n}"><h1>Hat {n}</h1>'
    assert found(tmp_path, pages) == RED_AND_BLUE


@pytest.mark.parametrize(
    ("pages", "rule", "advice"),
    [
        (shop('<a href="#!/red">Red</a><a href="#!/blue">Blue</a>'), None, "--render browser"),
        ({"/": "<h1>Hello</h1>"}, None, "no item pages were recognised"),
        (shop(), ItemRule("/product/"), "matches '/product/'"),
        (shop(""), None, "links to no filters"),
        ({}, None, "the start page did not load"),
    ],
)
def test_an_empty_result_says_why(tmp_path, pages, rule, advice):
    outcome, fetched = analyse(tmp_path, site_of(pages), rule=rule)
    assert items_by_value(outcome) == {}
    assert outcome.notes[0].startswith("Incomplete: ")
    assert advice in outcome.notes[0]
    assert [page.url for page in fetched].count(f"{BASE}/") == 1
