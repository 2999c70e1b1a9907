"""Pages that lead to listings: tiles, menus and indexes."""

import pytest

from linkcrawl import Attributes
from tests.facets.hats import ALL, EVEN, ITEM_PAGES, ODD, cards, found, paths
from tests.support.guided import analyse, items_by_value, site_of

TREE = {"Men": {"Caps": [1, 2, 3], "Hats": [4, 5, 6, 7]}, "Kids": {"Bonnets": ALL[7:]}}
EXPECTED = {
    ("Category", name): paths(numbers)
    for above, below in TREE.items()
    for name, numbers in [*below.items(), (above, [n for part in below.values() for n in part])]
}


def listings(menu):
    return ITEM_PAGES | {
        f"/c/{above}/{name}": f"{menu}<h1>{name}</h1>{cards(numbers)}"
        for above, below in TREE.items()
        for name, numbers in below.items()
    }


@pytest.mark.parametrize(
    "tile",
    [
        '<a href="{url}"><img src=x><h3>{name}</h3><p>Warm and dry</p></a>',
        '<h3>{name}</h3><p>Warm and dry</p><a href="{url}">Browse</a>',
        '<a href="{url}"><img src=x></a><h3><a href="{url}">{name}</a></h3>',
    ],
)
def test_a_tile_is_labelled_by_its_title(tmp_path, tile):
    menu = '<nav><a href="/c/Men">Men</a> <a href="/c/Kids">Kids</a></nav>'
    pages = {"/": f"{menu}<h2>New</h2>{cards([1, 4, 8])}", **listings(menu)}
    for above, below in TREE.items():
        tiles = (tile.format(url=f"/c/{above}/{name}", name=name) for name in below)
        row = "".join(f"<div class=tile>{markup}</div>" for markup in tiles)
        pages[f"/c/{above}"] = f"{menu}<main><h1>{above}</h1><div>{row}</div></main>"
    assert found(tmp_path, pages) == EXPECTED


def test_show_all_stands_for_the_category_that_it_names(tmp_path):
    menu = "<nav><ul>"
    for above, below in TREE.items():
        menu += "".join(f'<li><a href="/c/{above}/{name}">{name}</a>' for name in below)
        menu += f'<li><a href="/c/{above}">Show all {above}</a>'
    menu += "</ul></nav>"
    pages = {"/": menu, **listings(menu)}
    for above, below in TREE.items():
        numbers = [n for part in below.values() for n in part]
        pages[f"/c/{above}"] = f"{menu}<h1>{above}</h1>{cards(numbers)}"
    assert found(tmp_path, pages) == EXPECTED


@pytest.mark.parametrize(
    ("title", "entry"),
    [("<h2>{} <span>6</span></h2>", "<p>{}</p>"), ("<dt>{}</dt>", "<dd>{}</dd>")],
)
def test_an_index_that_lists_every_item_under_its_tags(tmp_path, title, entry):
    index = "".join(
        title.format(tag) + "".join(entry.format(f'<a href="/p/{n}">Hat {n}</a>') for n in numbers)
        for tag, numbers in (("wool", ODD), ("felt", EVEN))
    )
    pages = {"/": '<nav><a href="/tags">Tags</a></nav>' + cards(ALL), "/tags": f"<dl>{index}</dl>"}
    assert found(tmp_path, pages | ITEM_PAGES) == {
        ("Tags", "wool"): paths(ODD),
        ("Tags", "felt"): paths(EVEN),
    }


def test_a_page_of_the_menu_may_be_an_index_although_it_only_adds_a_parameter(tmp_path):
    menu = '<nav><a href="/?doc=7">Find your hat</a></nav>'
    index = '<h1>Find</h1><h2>Tags</h2><a href="/?tag=wool">wool</a> <a href="/?tag=felt">felt</a>'
    listings = {"/": ALL, "/?tag=wool": ODD, "/?tag=felt": EVEN}
    pages = {path: menu + cards(numbers) for path, numbers in listings.items()}
    assert found(tmp_path, {**pages, **ITEM_PAGES, "/?doc=7": menu + index}) == {
        ("Tags", "wool"): paths(ODD),
        ("Tags", "felt"): paths(EVEN),
    }


def test_a_category_that_only_its_siblings_name(tmp_path):
    """The home page says "More" over each shelf, and every page links back to it."""
    siblings = (
        '<p><a href="/">Home</a></p><div><a href="/c/1">Felt</a><a href="/c/2">Straw</a></div>'
    )
    pages = {
        "/": cards([1, 2, 3, 4]) + '<div><a href="/c/1">More</a><a href="/c/2">More</a></div>',
        "/c/1": siblings + cards(ODD),
        "/c/2": siblings + cards(EVEN),
        **ITEM_PAGES,
    }
    values = {value: items for (_, value), items in found(tmp_path, pages).items()}
    assert values == {"Felt": paths(ODD), "Straw": paths(EVEN)}


@pytest.mark.parametrize("around", ["<footer>{}</footer>", "<nav class=offers>{}</nav>"])
def test_lists_of_offers_apart_from_the_categories_are_named_but_are_no_values(tmp_path, around):
    menu = '<nav class=main><a href="/felt">Felt</a><a href="/straw">Straw</a></nav>'
    offers = around.format('<ul><li><a href="/cheap">Reduced</a><li><a href="/new">New in</a></ul>')
    listings = {"/": ALL, "/felt": ODD, "/straw": EVEN, "/cheap": ALL[:5], "/new": ALL[4:7]}
    pages = {path: menu + cards(numbers) + offers for path, numbers in listings.items()}
    outcome, _ = analyse(tmp_path, site_of(pages | ITEM_PAGES))
    assert {value for _, value in items_by_value(outcome)} == {"Felt", "Straw"}
    assert 'no categories: "Reduced" and "New in".' in " ".join(outcome.notes)


def test_sort_orders_spelled_in_a_categorys_path_are_no_values(tmp_path):
    menu = '<nav><a href="/c/std/felt">Felt</a><a href="/c/std/straw">Straw</a></nav>'
    pages = {"/": menu + cards(ALL), **ITEM_PAGES}
    for name, numbers in ("felt", ODD), ("straw", EVEN):
        links = f'<div><a href="/c/up/{name}">Upp</a><a href="/c/down/{name}">Niður</a></div>'
        for order, step in ("std", 1), ("up", 1), ("down", -1):
            pages[f"/c/{order}/{name}"] = menu + links + cards(numbers[::step])
    assert {value for _, value in found(tmp_path, pages)} == {"Felt", "Straw"}


def test_a_category_under_two_parents_has_both_paths(tmp_path):
    listings = {"/men": ALL[:6], "/men/caps": ALL[:2], "/men/hats": ALL[2:6]}
    listings |= {"/kids": ALL[6:], "/kids/caps": ALL[6:9], "/kids/hats": ALL[9:]}
    below = '<ul><li><a href="/{0}/caps">Caps</a><li><a href="/{0}/hats">Hats</a></ul>'
    branch = '<li><a href="/{0}">{1}</a>' + below
    menu = f"<nav><ul>{branch.format('men', 'Men')}{branch.format('kids', 'Kids')}</ul></nav>"
    pages = {path: menu + cards(numbers) for path, numbers in {"/": ALL, **listings}.items()}
    outcome, _ = analyse(tmp_path, site_of(pages | ITEM_PAGES))
    wide = {row["Name"]: row["Category"] for row in Attributes(1, outcome).wide()}
    assert (wide["Hat 1"], wide["Hat 7"]) == ("Men > Caps", "Kids > Caps")
