"""Which of a page's links to items are its results, and how far they go."""

import pytest

from tests.facets.hats import ALL, COLOURS, EVEN, ITEM_PAGES, ODD, RED_AND_BLUE, cards, found, paths
from tests.support.guided import analyse, items_by_value, site_of

LISTINGS = {"/": ALL, "/?c=1": ODD, "/?c=2": EVEN}


def test_a_byline_does_not_head_the_posts_after_it(tmp_path):
    def posts(numbers):
        return "".join(f'<h2><a href="/p/{n}">Hat {n}</a></h2><h6>By Ann</h6>' for n in numbers)

    pages = {
        path: f"{COLOURS}<main><h1>Hats</h1>{posts(numbers)}</main>"
        for path, numbers in LISTINGS.items()
    }
    assert found(tmp_path, pages | ITEM_PAGES) == RED_AND_BLUE


def test_a_manuals_sidebar_lists_every_item_on_every_page(tmp_path):
    def entries(numbers):
        return "<ul>" + "".join(f'<li><a href="/p/{n}">Hat {n}</a>' for n in numbers) + "</ul>"

    def page(title, body):
        section = (
            f'<section id="{title.lower().replace(" ", "-")}"><h1>{title}</h1>{body}</section>'
        )
        return f"{section}<div class=side>{entries(ALL)}</div>"

    tags = '<p><a href="/tag/wool">Wool</a> <a href="/tag/felt">Felt</a></p>'
    pages = {f"/p/{n}": page(f"Hat {n}", "<p>A hat.</p>") for n in ALL}
    pages["/"] = page("All hats", tags + entries(ALL))
    pages |= {"/tag/wool": page("Wool", entries(ODD)), "/tag/felt": page("Felt", entries(EVEN))}
    assert found(tmp_path, pages) == {("Tag", "Wool"): paths(ODD), ("Tag", "Felt"): paths(EVEN)}


@pytest.mark.parametrize("form", ["/c/{}", "/?c={}"])
def test_a_home_page_shows_a_few_items_in_the_markup_of_results(tmp_path, form):
    caps, hats = form.format(1), form.format(2)
    menu = f'<nav><a href="{caps}">Caps</a> <a href="{hats}">Hats</a></nav>'
    listings = {"/": [1, 2, 3], caps: range(1, 6), hats: range(6, 13)}
    pages = {path: menu + cards(numbers) for path, numbers in listings.items()}
    assert found(tmp_path, pages | ITEM_PAGES) == {
        ("Category", "Caps"): paths(range(1, 6)),
        ("Category", "Hats"): paths(range(6, 13)),
    }


def test_a_link_to_more_stands_for_the_heading_over_it(tmp_path):
    rows = {"Caps": range(1, 6), "Hats": range(6, 13)}
    pages = {f"/c/{name}": f"<h1>{name}</h1>{cards(numbers)}" for name, numbers in rows.items()}
    pages["/"] = "".join(
        f'<div><h2>{name}</h2><a href="/c/{name}">View all</a>{cards(numbers[:2])}</div>'
        for name, numbers in rows.items()
    )
    assert found(tmp_path, pages | ITEM_PAGES) == {
        ("Category", name): paths(numbers) for name, numbers in rows.items()
    }


def test_a_full_page_with_neither_pager_nor_count_may_have_another(tmp_path):
    listings = {"/": ALL[:8], "/?page=2": ALL[8:], "/?c=1": ALL[:8], "/?c=1&page=2": [9]}
    listings["/?c=2"] = [10, 11, 12]
    pages = {path: COLOURS + cards(numbers) for path, numbers in listings.items()}
    outcome, fetched = analyse(tmp_path, site_of(pages | ITEM_PAGES))
    assert items_by_value(outcome)["Colour", "Red"] == paths(range(1, 10))
    assert all(page.status == 200 for page in fetched)


@pytest.mark.parametrize("maker_of", [lambda n: n % 3, lambda n: 0 if n < 9 else n % 2 + 1])
@pytest.mark.parametrize("row", ["<td>{hat}<td>{maker}", "<td>{maker}<td>{hat}"])
def test_a_row_links_its_item_and_its_maker_in_the_same_markup(tmp_path, row, maker_of):
    def table(numbers):
        hat, maker = '<a href="/p/{0}">Hat {0}</a>', '<a href="/maker/{1}">Maker {1}</a>'
        cells = f"<tr>{row.format(hat=hat, maker=maker)}<td>felt"
        return f"{COLOURS}<table>{''.join(cells.format(n, maker_of(n)) for n in numbers)}</table>"

    pages = {path: table(numbers) for path, numbers in LISTINGS.items()}
    pages |= {f"/maker/{n}": f"<h1>Maker {n}</h1>" for n in range(3)}
    assert found(tmp_path, pages | ITEM_PAGES) == RED_AND_BLUE


def test_a_select_that_a_script_names_once_it_is_used(tmp_path):
    form = '<form><select data-param="c" aria-label="Colour"><option value="">-----'
    form += '<option value="1">Red<option value="2">Blue</select></form>'
    pages = {path: form + cards(numbers) for path, numbers in LISTINGS.items()}
    assert found(tmp_path, pages | ITEM_PAGES) == RED_AND_BLUE


def test_the_value_2_is_not_the_second_page_of_the_value_4(tmp_path):
    side = '<aside><h3>Holes</h3><a href="/?h=2">2</a> <a href="/?h=4">4</a></aside>'
    listings = {"/": ALL[:6], "/?page=2": ALL[6:], "/?h=2": [1, 2], "/?h=4": [3, 4, 5]}
    pages = {path: side + cards(numbers) for path, numbers in listings.items()}
    pages["/"] += '<p class=pager><a href="/?page=2">2</a></p>'
    pages["/?h=4"] = pages["/?h=4"].replace("/?h=2", "/?h=2&from=4")
    pages["/?h=2&from=4"] = pages["/?h=2"]
    assert found(tmp_path, pages | ITEM_PAGES)["Holes", "4"] == paths([3, 4, 5])


def test_namesakes_are_told_apart_by_the_number_before_their_name(tmp_path):
    def page(numbers):
        entries = (f'<li><a href="/t/{n}/hat-{"abc"[n % 3]}">Hat</a> $9.00' for n in numbers)
        return f"{COLOURS}<ul class=results>{''.join(entries)}</ul>"

    pages = {path: page(numbers) for path, numbers in LISTINGS.items()}
    pages |= {f"/t/{n}/hat-{'abc'[n % 3]}": ITEM_PAGES[f"/p/{n}"] for n in ALL}
    assert analyse(tmp_path, site_of(pages))[0].summary["items"] == len(ALL)


def test_the_last_page_may_keep_a_link_to_the_next(tmp_path):
    listings = {"/": (ALL[:7], "/?page=2"), "/?page=2": (ALL[7:], "/?page=3")}
    listings |= {"/?c=1": (ODD, "/?c=1&page=2"), "/?c=2": (EVEN, "/?c=2&page=2")}
    pages = {
        path: f'{COLOURS}{cards(numbers)}<a hidden href="{after}">Next</a>'
        for path, (numbers, after) in listings.items()
    }
    outcome, _ = analyse(tmp_path, site_of(pages | ITEM_PAGES))
    assert [entry["status"] for entry in outcome.summary["values"]] == ["unverified"] * 2


def test_pages_counted_from_zero(tmp_path):
    pages = {path: COLOURS + cards(numbers) for path, numbers in LISTINGS.items()}
    pages["/?c=1"] = f'{COLOURS}{cards(ODD[:4])}<a href="/?c=1&page=1">2</a>'
    pages["/?c=1&page=1"] = COLOURS + cards(ODD[4:])
    assert found(tmp_path, pages | ITEM_PAGES) == RED_AND_BLUE


def test_items_shown_under_no_results_are_suggestions(tmp_path):
    side = COLOURS.replace("</aside>", '<a href="/?c=3">Gold</a></aside>')
    pages = {path: side + cards(numbers) for path, numbers in LISTINGS.items()}
    pages["/?c=3"] = f"{side}<p>No results. Have a look at these:</p>{cards([1, 2])}"
    assert found(tmp_path, pages | ITEM_PAGES) == RED_AND_BLUE


def test_a_box_may_end_with_the_first_result(tmp_path):
    pages = {
        path: f"{COLOURS}<h2>Random</h2>{cards([3, numbers[0]])}<h2>Hats</h2>{cards(numbers)}"
        for path, numbers in LISTINGS.items()
    }
    assert found(tmp_path, pages | ITEM_PAGES) == RED_AND_BLUE


def test_the_start_listing_may_apply_a_choice_by_default(tmp_path):
    listings = {"/": [1, 2, 3], "/?c=1": [1, 2, 3], "/?c=2": ALL[3:]}
    pages = {path: COLOURS + cards(numbers) for path, numbers in listings.items()}
    assert found(tmp_path, pages | ITEM_PAGES)["Colour", "Blue"] == paths(ALL[3:])


def test_a_post_that_mentions_the_next_one_and_tags_outside_any_card(tmp_path):
    def posts(numbers):
        return "".join(
            f'<h2><a href="/p/{n}">Hat {n}</a></h2><div class=text><p>{"Warm. " * 30}'
            + '<a href="/p/2">See also</a>' * (n == 1)
            + f'</p></div><p>Tags: <a href="/tag/{tag_of(n)}">{tag_of(n)}</a></p><hr>'
            for n in numbers
        )

    def tag_of(number):
        return "silk" if number > 9 else ("felt", "wool")[number % 2]

    tags = {tag: [n for n in ALL if tag_of(n) == tag] for tag in ("wool", "felt", "silk")}
    pages = {"/": posts(ALL[:6]) + '<a href="/?page=2">Next</a>', "/?page=2": posts(ALL[6:])}
    pages |= {f"/tag/{tag}": posts(numbers) for tag, numbers in tags.items()}
    assert found(tmp_path, pages | ITEM_PAGES) == {("Tags", t): paths(n) for t, n in tags.items()}


def test_each_category_has_more_values_behind_a_link_of_its_own(tmp_path):
    def panel(path, whole):
        links = [f'<li><a href="{path}?c={n}{"&all=1" * whole}">Tint {n}</a>' for n in range(3)]
        more = f'<li><a href="{path}?all=1">More</a>'
        entries = "".join(links if whole else [*links[:2], more])
        return f"<aside><h3>Colour</h3><ul>{entries}</ul></aside>"

    menu = '<nav><a href="/c/felt">Felt</a><a href="/c/straw">Straw</a></nav>'
    pages = {"/": menu + cards(ALL), **ITEM_PAGES}
    for path, numbers in ("/c/felt", ODD), ("/c/straw", EVEN):
        pages[path] = menu + panel(path, False) + cards(numbers)
        pages[f"{path}?all=1"] = menu + panel(path, True) + cards(numbers)
        for n in range(3):
            tinted = cards([number for number in numbers if number % 3 == n])
            pages[f"{path}?c={n}"] = menu + panel(path, False) + tinted
            pages[f"{path}?c={n}&all=1"] = menu + panel(path, True) + tinted
    values = {value: items for (_, value), items in found(tmp_path, pages).items()}
    tints = {f"Tint {n}": paths(ALL[(n - 1) % 3 :: 3]) for n in range(3)}
    assert values == {"Felt": paths(ODD), "Straw": paths(EVEN), **tints}
