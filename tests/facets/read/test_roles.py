"""Which controls are filters, and which only look like them."""

import pytest

from linkcrawl.analysis.facets.read.view import Role
from tests.support.listings import URL, boxes, each, filters_of, links, listing, panel, view_of

COLOUR = f"<section><h3>Colour</h3>{links('c', 'Red,Blue')}</section>"
SIZE = f"<section><h3>Size</h3>{links('s', 'Small,Large')}</section>"
BOTH = {"Colour": "Red,Blue", "Size": "Small,Large"}


def select(name, labels):
    return f"<select name='{name}'>{each('<option>{v}</option>', labels)}</select>"


def paths(folder, labels):
    return "<ul>" + each(f'<li><a href="{folder}/{{v}}">{{v}}</a></li>', labels) + "</ul>"


NO_FILTERS = {
    "orders by their field": (select("sort_by", "Hinta,Nimi"), Role.SORTING),
    "orders by their words": (links("x", "Preis aufsteigend,Preis absteigend"), Role.SORTING),
    "page sizes": (each('<a href="?n={v}">{v}</a>', "12,24,48"), Role.PAGE_SIZE),
    "layouts": ('<a href="?x=grid">Raster</a><a href="?x=list">Liste</a>', Role.SETTING),
    "ends of a range": (select("a", "Min,100,200") + select("b", "Max,200,300"), Role.SETTING),
    "radius": (select("r", "5 km,10 km,25 km"), Role.SETTING),
    "countries": (select("ship_to", [f"Land {n}" for n in range(60)]), Role.SETTING),
    "toolbar": ("<button>Valmis</button><button>Peruuta</button>", Role.OTHER),
}


@pytest.mark.parametrize("kind", NO_FILTERS)
def test_a_panel_holds_more_than_filters(kind):
    markup, role = NO_FILTERS[kind]
    html = panel(f"{COLOUR}{SIZE}<div><h3>Muut</h3><div>{markup}</div></div>")
    assert filters_of(html) == BOTH
    assert {group.role for group in view_of(html).groups if group.title == "Muut"} == {role}


def test_layouts_are_no_filter_on_the_page_of_one_of_them():
    assert filters_of(listing(NO_FILTERS["layouts"][0]), f"{URL}?x=grid") == {}


def test_a_long_menu_in_the_header_is_one_of_tags_whatever_it_is_called():
    tags = [f"tag{n}" for n in range(50)]
    bar = f"<header><div class='filter'><h3>Sort by tag</h3>{select('t', tags)}</div></header>"
    assert filters_of(listing().replace("<main>", f"{bar}<main>")) == {
        "Sort by tag": ",".join(tags)
    }


def test_a_menu_that_slides_in_is_no_list_of_categories():
    columns = "".join(
        f"<h3>{name}</h3>{paths(f'/c/{name}', 'new,old')}" for name in "AA BB CC DD".split()
    )
    assert filters_of(listing(f"<aside class='category-menu'>{columns}</aside>")) == {}


def test_a_table_of_counted_links_beside_the_panel_holds_filters():
    row = '<tr><td><input type="checkbox" name="column"></td><th>{}:</th><td>{}</td></tr>'
    rows = row.format("Fit", each('<a href="?f={n}">{v} (3)</a> ', "Slim,Wide"))
    html = listing(f"<div class='filters'>{COLOUR}{SIZE}</div><table>{rows}</table>")
    assert filters_of(html) == BOTH | {"Fit": "Slim,Wide"}


def test_a_wrapper_may_be_named_for_the_pager_too():
    inner = f"<div class='filter-list'>{COLOUR}{SIZE}</div>"
    assert filters_of(listing(f"<div class='filters-and-pagination'>{inner}</div>")) == BOTH


def test_ticked_groups_need_no_telling_class():
    group = "<div class='p-2'><p class='bold'>{}</p><div>{}</div></div>"
    html = group.format("Colour", boxes("c", "Red,Blue")) + group.format(
        "Size", boxes("s", "Small,Large")
    )
    assert filters_of(listing(f"<div>{html}</div>")) == BOTH


def test_a_lone_counted_link_is_no_filter():
    assert filters_of(listing(after='<div><a href="/reviews">Reviews (90)</a></div>')) == {}


def test_a_poll_is_no_filter():
    assert filters_of(listing(f"<div><h3>Do you like us?</h3>{boxes('p', 'Yes,No')}</div>")) == {}


def test_a_panel_may_be_named_for_screen_readers_only():
    html = listing(f"<div aria-label='Filters'><h3>Colour</h3>{boxes('c', 'Red,Blue')}</div>")
    assert filters_of(html) == {"Colour": "Red,Blue"}


def test_links_that_keep_the_search_under_another_path_are_filters():
    entry = '<li><a href="/find/{v}?words=hat&r={v}">{v}</a></li>'
    html = "".join(
        f"<h3>{name}</h3><ul>{each(entry, values)}</ul>" for name, values in BOTH.items()
    )
    assert filters_of(listing(f"<div>{html}</div>"), f"{URL}?q=hat") == BOTH


def test_a_sidebar_lists_categories_in_any_language():
    sidebar = f"<h3>Osastot</h3>{paths('/category', 'caps,berets')}<h3>Tietoa</h3>"
    html = listing(f"<aside>{sidebar}{paths('/info', 'toimitus,palautus')}</aside>")
    assert filters_of(html, "http://shop.test/category/hats") == {"Osastot": "caps,berets"}


@pytest.mark.parametrize(
    "around",
    ["<header>{}</header>", "<nav>{}</nav>", "<footer>{}</footer>", "<div><p>{}</p></div>"],
)
def test_menus_and_prose_may_link_to_the_pages_below(around):
    below = around.format(each('<a href="/c/hats/{v}">{v}</a> ', "caps,berets"))
    assert filters_of(listing().replace("<main>", f"{below}<main>")) == {}


def test_counted_links_far_from_the_panel_are_no_filters():
    towns = f"<div><h3>Towns nearby</h3>{paths('/t', 'Ely (3),Rye (4)')}</div>"
    assert filters_of(listing(f"<div class='filters'>{COLOUR}{SIZE}</div>", after=towns)) == BOTH


def test_the_path_to_the_category_is_no_filter():
    trail = '<nav class="breadcrumbs"><a href="/c">Clothes</a></nav>'
    above = '<div><a href="/c">Clothes</a></div>'
    assert filters_of(listing(f"{trail}<div class='filters'>{above}{COLOUR}{SIZE}</div>")) == BOTH
