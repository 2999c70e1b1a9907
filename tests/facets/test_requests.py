"""Links that are not worth a request."""

import re
from urllib.parse import parse_qsl, urlencode, urlsplit

from linkcrawl.demo.server import Response
from tests.facets.hats import ALL, COLOURS, EVEN, ITEM_PAGES, ODD, RED_AND_BLUE, cards, shop
from tests.support.guided import analyse, items_by_value, site_of


def requests_with(tmp_path, pages, part):
    outcome, fetched = analyse(tmp_path, site_of(pages))
    assert items_by_value(outcome) == RED_AND_BLUE
    return sum(part in page.url for page in fetched)


def test_a_lone_icon_may_switch_the_session_and_is_left_alone(tmp_path):
    icon = '<div><a href="/sold-only" title="Only sold hats"><i class=icon></i></a></div>'
    assert requests_with(tmp_path, shop(icon + COLOURS), "sold-only") == 0


def test_a_tool_with_a_query_of_its_own_on_each_listing_is_given_up(tmp_path):
    listings = {"/": ALL, "/?c=1": ODD, "/?c=2": EVEN}
    pages = {
        path: f'{COLOURS}{cards(numbers)}<p><a href="/sql?where={index}">Edit the query</a></p>'
        for index, (path, numbers) in enumerate(listings.items())
    }
    assert requests_with(tmp_path, pages | ITEM_PAGES, "/sql") <= 2


def test_an_items_name_does_not_make_each_rows_link_a_filter_of_its_own(tmp_path):
    def table(numbers):
        rows = "".join(
            f'<tr><td><a href="/p/{n}">No. {n}</a><td class=name>Hat {n}'
            f'<td class=maker><a href="/maker/{n}">Maker {n}</a><td>${n}.00'
            for n in numbers
        )
        return f"{COLOURS}<table>{rows}</table>"

    pages = {"/": table(ALL), "/?c=1": table(ODD), "/?c=2": table(EVEN)}
    for path in ("/?c=1", "/?c=2"):
        pages[path] = re.sub(r'<a href="/maker/\d+">', "<a>", pages[path])
    assert requests_with(tmp_path, pages | ITEM_PAGES, "/maker/") <= len(ALL) / 2


def test_the_start_listing_under_other_parameters_is_not_read_twice(tmp_path):
    pages = shop()
    for query in ("", "skin=1"):
        first, second = f"/?{query}".rstrip("?"), f"/?{query}&page=2".replace("?&", "?")
        around = f'{COLOURS}<p>12 results</p><footer><a href="/?skin=1">Dark</a></footer>'
        pages[first] = f'{around}{cards(ALL[:6])}<a rel=next href="{second}">Next</a>'
        pages[second] = around + cards(ALL[6:])
    assert requests_with(tmp_path, pages, "skin=1") == 1


def test_a_parameter_that_every_filter_adds_does_not_multiply_them(tmp_path):
    filters = {"Colour": ("c", 2), "Size": ("s", 3)}

    def site(request):
        chosen = dict(parse_qsl(urlsplit(request.url).query))
        if "/p/" in request.url:
            return site_of(ITEM_PAGES)(request)
        side, numbers = "", list(ALL)
        for title, (name, values) in filters.items():
            queries = (urlencode({**chosen, "run": 1, name: v}) for v in range(values))
            links = (
                f'<a href="/?{query}">{title} {"abc"[v]}</a> ' for v, query in enumerate(queries)
            )
            side += f"<aside><h3>{title}</h3>{''.join(links)}</aside>"
            numbers = [n for n in numbers if chosen.get(name, str(n % values)) == str(n % values)]
        return Response.html(side + cards(numbers))

    outcome, fetched = analyse(tmp_path, site)
    assert len(items_by_value(outcome)) == 5
    assert not any("c=" in page.url and "s=" in page.url for page in fetched)


def test_links_that_sort_are_not_sampled_for_items(tmp_path):
    sorts = "".join(f'<li><a href="/by/{key}">Sort by {key}</a>' for key in ("age", "name", "size"))
    entries = "".join(f'<li><a href="/p/{n}">Hat {n}</a>' for n in ALL)
    pages = {"/": f"<ol>{sorts}</ol><ul>{entries}</ul>", **ITEM_PAGES}
    outcome, fetched = analyse(tmp_path, site_of(pages))
    assert outcome.summary["items"] == len(ALL)
    assert not any("/by/" in page.url for page in fetched)
