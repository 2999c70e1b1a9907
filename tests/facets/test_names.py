"""Where sites put the name of an attribute, and what only looks like one."""

import pytest

from tests.facets.hats import ALL, COLOURS, EVEN, ITEM_PAGES, ODD, cards, found, paths, shop
from tests.support.guided import analyse, site_of


def two_listings(side, first, second, **more):
    listings = {"/": ALL, first: ODD, second: EVEN}
    return {path: side + cards(numbers) for path, numbers in listings.items()} | ITEM_PAGES | more


@pytest.mark.parametrize(
    ("title", "parameter", "name"),
    [
        ("<h3>Trim (array)</h3>", "trim__arraycontains", "Trim"),
        ("<h3>Width (cm)</h3>", "width_cm", "Width (cm)"),
        ("", "made__year", "Made"),
        ("<p>2 makers in total</p>", "maker", "Maker"),
        ("<p>颜色：</p>", "c", "颜色"),
        ("<h3>Makers<a href=#m>¶</a></h3>", "m", "Makers"),
        ("<h3>Makers</h3><h4>A</h4>", "m", "Makers"),
    ],
)
def test_a_title_is_cleaned(tmp_path, title, parameter, name):
    first, second = f"/?{parameter}=1", f"/?{parameter}=2"
    side = f'<aside>{title}<ul><li><a href="{first}">One</a><li><a href="{second}">Two</a></ul>'
    pages = two_listings(f"{side}</aside>", first, second)
    assert set(found(tmp_path, pages)) == {(name, "One"), (name, "Two")}


def test_years_divide_an_archive_and_do_not_name_it(tmp_path):
    side = "<aside><h3>Archive</h3>" + "".join(
        f'<h6>{year}</h6><ul><li><a href="/{year}/{number}">{month}</a></ul>'
        for year, number, month in ((2020, 3, "March"), (2021, 5, "May"))
    )
    pages = two_listings(f"{side}</aside>", "/2020/3", "/2021/5")
    assert set(found(tmp_path, pages)) == {("Archive", "March"), ("Archive", "May")}


@pytest.mark.parametrize(
    ("label", "name"), [("View all tags", "Tags"), ("Tag cloud", "Tag"), ("Sitemap", "Category")]
)
def test_the_link_to_an_index_gives_only_the_attributes_name(tmp_path, label, name):
    index = '<ul><li><a href="/t/wool">Wool</a><li><a href="/t/felt">Felt</a></ul>'
    menu = f'<nav><a href="/list">{label}</a></nav>'
    pages = two_listings(menu, "/t/wool", "/t/felt", **{"/list": index})
    assert set(found(tmp_path, pages)) == {(name, "Wool"), (name, "Felt")}


def test_a_links_relation_names_it_where_nothing_else_does(tmp_path):
    side = '<p><a rel=author href="/u/ann">Ann</a> <a rel=author href="/u/bo">Bo</a></p>'
    pages = two_listings(side, "/u/ann", "/u/bo")
    assert set(found(tmp_path, pages)) == {("Author", "Ann"), ("Author", "Bo")}


def test_a_tag_nested_under_an_author_is_not_the_authors(tmp_path):
    side = '<ul><li><a href="/author/ann">Ann</a><ul><li><a href="/tag/felt">Felt</a>'
    side += '<li><a href="/tag/wool">Wool</a></ul><li><a href="/author/bo">Bo</a></ul>'
    pages = two_listings(side, "/author/ann", "/author/bo")
    pages |= {"/tag/felt": side + cards([2]), "/tag/wool": side + cards([1, 2, 3])}
    assert found(tmp_path, pages)["Author", "Ann"] == paths(ODD)


def test_a_filter_that_one_category_offers_has_it_as_its_parent(tmp_path):
    menu = '<nav><a href="/caps">Caps</a> <a href="/hats">Hats</a></nav>'
    peaks = '<aside><h3>Peak</h3><a href="/caps?k=1">Flat</a> <a href="/caps?k=2">Bent</a></aside>'
    pages = shop(menu + COLOURS, **{"/hats": menu + cards(range(5, 13))})
    for path, numbers in (("/caps", range(1, 5)), ("/caps?k=1", [1]), ("/caps?k=2", [2, 3])):
        pages[path] = menu + peaks + cards(numbers)
    coverage = analyse(tmp_path, site_of(pages))[0].summary["values"]
    parents = {entry["value"]: entry["parent"] for entry in coverage if entry["parent"]}
    assert parents == {"Flat": "Caps", "Bent": "Caps"}


@pytest.mark.parametrize("label", ["Next", "Last", "Previous", "More", "Back", "Feed", "Popular"])
@pytest.mark.parametrize("form", ["/tag/{}", "/?tag={}"])
def test_a_value_that_its_url_spells_is_no_control(tmp_path, label, form):
    first, second = form.format(label.lower()), form.format("felt")
    side = f'<aside><h3>Tags</h3><a href="{first}">{label}</a> <a href="{second}">Felt</a></aside>'
    pages = two_listings(side, first, second)
    pages[first] = f"<title>{label}</title>{side}<h2>Hats tagged {label}</h2>{cards(ODD)}"
    assert found(tmp_path, pages) == {("Tags", label): paths(ODD), ("Tags", "Felt"): paths(EVEN)}


def test_breadcrumbs_put_a_category_under_another(tmp_path):
    menu = '<p><a href="/men">Men</a> <a href="/women">Women</a></p><div class=tiles>'
    menu += "".join(f'<a href="/{name}">{name}</a> ' for name in ("caps", "hats", "veils"))
    pages = {"/": f"{menu}</div>", "/men": "<h1>Men</h1>", "/women": "<h1>Women</h1>"}
    parts = [("men", "caps", [1, 2]), ("men", "hats", ALL[2:6]), ("women", "veils", ALL[6:])]
    for above, name, numbers in parts:
        trail = f'<li><a href="/">Home</a><li><a href="/{above}">{above.title()}</a><li>{name}'
        pages[f"/{name}"] = f"<ol class=breadcrumb>{trail}</ol>{cards(numbers)}"
    assert found(tmp_path, pages | ITEM_PAGES)["Category", "Men"] == paths(ALL[:6])


def test_neither_a_tagline_nor_a_hash_sign_is_part_of_a_tag(tmp_path):
    side = "<div><h2>Fine hats daily</h2></div><article><p>Filed under: "
    side += '<a href="/tag/wool">#wool</a> <a href="/tag/felt">#felt</a></p></article>'
    pages = two_listings(side, "/tag/wool", "/tag/felt")
    assert set(found(tmp_path, pages)) == {("Tag", "wool"), ("Tag", "felt")}


def test_a_title_that_names_the_site_names_the_attribute_without_it(tmp_path):
    links = '<a href="/?b=1">One</a> <a href="/?b=2">Two</a>'
    side = f"<title>Hatters</title><aside><h3>Brands at Hatters</h3>{links}</aside>"
    assert set(found(tmp_path, two_listings(side, "/?b=1", "/?b=2"))) == {
        ("Brands", "One"),
        ("Brands", "Two"),
    }
