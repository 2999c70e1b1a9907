"""A listing's next page, and its total."""

import pytest

from tests.support.listings import HOST, URL, each, links, listing, read, view_of


def numbers(href, pages):
    return f"<div>{each(f'<a href={href}>{{v}}</a> ', pages)}</div>"


@pytest.mark.parametrize(
    ("own", "pager", "following"),
    [
        ("", numbers("?page={v}", "2,3,9"), "?page=2"),
        ("?page=2", numbers("?page={v}", "1,3,4"), "?page=3"),
        ("/page/2", numbers("/c/hats/page/{v}", "1,3"), "/page/3"),
        ("", f'<div class="pagination">{numbers("?x={v}", "2,3")}</div>', "?x=2"),
        ("", '<a href="?start=20">21-40</a> <a href="?start=40">41-45</a>', "?start=20"),
        ("", '<a href="?after=abc">Weiter</a>', "?after=abc"),
        ("", '<a href="?page=2">›</a>', "?page=2"),
        ("", '<a href="?page=2">Load more</a>', "?page=2"),
        ("", '<link rel="next" href="?page=2">', "?page=2"),
        ("", '<link rel="next" href="/c/hats/2">', "/2"),
        ("?c=1", numbers("?c=1&page={v}", "2,3") + '<a href="?page=2">Next</a>', "?c=1&page=2"),
        ("?page=3", numbers("?page={v}", "1,2") + '<a href="?page=2">Previous</a>', None),
        ("", f"<h3>Brand</h3>{links('b', 'Ash,Elm,Next,Oak,Yew')}", None),
        ("", f"<h3>Size</h3>{links('s', '2,3,4')}", None),
    ],
)
def test_the_next_page(own, pager, following):
    assert read(listing(after=pager), URL + own)["next"] == (following and URL + following)


def test_a_button_turns_the_page_by_script():
    pager = view_of(listing(after="<button>Load more</button>")).pager
    assert (pager.next, pager.button) == (None, "Load more")


def test_the_largest_page_size_is_offered():
    html = listing(numbers("?limit={v}", "12,24,48"), after='<a href="?page=2">Next</a>')
    assert view_of(html).pager.larger == f"{HOST}/c/hats?limit=48"


def test_a_filter_that_says_where_its_link_stood_is_no_page():
    entries = each('<li><a rel="nofollow" href="?c={n}&from=top">{v}</a></li>', "Red,Blue")
    page = read(listing(f"<div class='filters'><h3>Colour</h3><ul>{entries}</ul></div>"))
    assert [entry["value"] for entry in page["filters"]] == ["Red", "Blue"]


@pytest.mark.parametrize(
    ("text", "total"),
    [
        ("Showing 1-6 of 1,204", 1204),
        ("72 products", 72),
        ("1 bis 6 von 1.204 Artikeln", 1204),
        ("Results: 72", 72),
        ("Page 1 of 12", None),
        ("12 items in your basket", None),
        ("Rated by 90 people", None),
    ],
)
def test_the_total(text, total):
    assert read(listing(f"<p>{text}</p>"))["total"] == total
