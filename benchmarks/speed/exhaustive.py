"""An exhaustive crawl of a made-up shop, written straight to a store.

Every combination of 8 filters of 6 values that lists an item is a query. A page has 200 links: a
menu of 120 queries, those that add or remove a filter value, two for each of up to 24 items, a
pager, and help pages. Queries are written broadest first, until there are enough links.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from itertools import combinations, islice, product
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from linkcrawl.extract import block_of
from linkcrawl.pipelines.items import Anchor, Block, Link, Page, Place
from linkcrawl.pipelines.store import Store

ITEM_PATTERN = r"/item/\d+$"
# The proportions of the paper's whole crawl of a shop: 2.4 billion links, 11.8 million listing
# pages and 124,839 items.
LINKS_A_PAGE = 200
PAGES_AN_ITEM = 95.0

_BASE = "http://shop.test"
_FILTERS, _VALUES, _PAGE_SIZE, _WINDOW = 8, 6, 24, 2
_MENU_LINKS = 120
_ANY = -1
_REMOVE = Anchor("Remove", "Remove")
_FILTER_PLACES = [Place("aside/div/ul/li/a", caption=f"Filter {n}") for n in range(_FILTERS)]
_VALUE_ANCHORS = [
    [Anchor(f"{letter}{value}", f"{letter}{value}") for value in range(_VALUES)]
    for letter in "ABCDEFGH"
]

Query = tuple[int, ...]  # a value, or _ANY, for each filter


def write_crawl(path: Path, links: int, pages_an_item: float = PAGES_AN_ITEM) -> int:
    """Store a crawl of `links` links, and return how many items its shop has."""
    pages = links // LINKS_A_PAGE
    items = round(pages / pages_an_item)
    with Store.open(path, create=True) as store:
        options = {"items": ITEM_PATTERN, "strategy": "full", "skip_item_pages": True}
        crawl = store.create_crawl("facets", [f"{_BASE}/shop"], options)
        with store.writer(crawl) as writer:
            for page in islice(_pages(items), pages):
                writer.add(page)
                pages -= 1
            writer.finish()
    if pages:
        raise ValueError(f"The shop has too few queries for {links:,} links.")
    return items


def truth(items: int) -> list[tuple[str, str, str]]:
    """Each item's filter values. The menu's departments, which are pairs of them, are left out."""
    return [
        (f"{_BASE}/item/{item}", _FILTER_PLACES[n].caption, _VALUE_ANCHORS[n][value].text)
        for item, values in enumerate(_values(items).tolist())
        for n, value in enumerate(values)
    ]


def _values(items: int) -> NDArray[np.int64]:
    return np.random.default_rng(0).integers(_VALUES, size=(items, _FILTERS))


def _pages(items: int) -> Iterator[Page]:
    values = _values(items)
    cards = [_card(item) for item in range(items)]
    menu = _menu()
    for query, members in _queries(values):
        url, filters = _url(query), _filters(query, values[members])
        last = -(-len(members) // _PAGE_SIZE)
        for number in range(1, last + 1):
            shown = members[(number - 1) * _PAGE_SIZE : number * _PAGE_SIZE].tolist()
            blocks = [menu, filters, *(cards[item] for item in shown), _pager(url, number, last)]
            footer = _footer(LINKS_A_PAGE - sum(len(block.links) for block in blocks))
            filled = tuple(block for block in (*blocks, footer) if block.links)
            yield Page(_paged(url, number), 200, "text/html", template=1, blocks=filled)


def _queries(values: NDArray[np.int64]) -> Iterator[tuple[Query, NDArray[np.intp]]]:
    for depth in range(_FILTERS + 1):
        for chosen in combinations(range(_FILTERS), depth):
            cell = values[:, chosen] @ _VALUES ** np.arange(depth)[::-1]
            order = cell.argsort(kind="stable")
            for members in np.split(order, np.flatnonzero(np.diff(cell[order])) + 1):
                first = values[members[0]].tolist()
                yield tuple(first[n] if n in chosen else _ANY for n in range(_FILTERS)), members


@cache
def _url(query: Query) -> str:
    chosen = "&".join(f"f{n}={value}" for n, value in enumerate(query) if value != _ANY)
    return f"{_BASE}/shop?{chosen}".rstrip("?")


def _paged(url: str, number: int) -> str:
    return url if number == 1 else f"{url}{'&' if '?' in url else '?'}page={number}"


def _filters(query: Query, values: NDArray[np.int64]) -> Block:
    """Links to remove each chosen value, and to add each value that one of the items has."""
    links = []
    for n, held in enumerate(values.T.tolist()):
        for value in sorted(set(held)) if query[n] == _ANY else [_ANY]:
            anchor = _REMOVE if value == _ANY else _VALUE_ANCHORS[n][value]
            links.append(
                Link(_url((*query[:n], value, *query[n + 1 :])), anchor, _FILTER_PLACES[n])
            )
    return block_of(links)


def _card(item: int) -> Block:
    url, name = f"{_BASE}/item/{item}", f"Item {item}"
    picture = Link(url, Anchor(name, name, alt=name), Place("main/ul/li/a"), (name,))
    return block_of([picture, Link(url, Anchor(name, name), Place("main/ul/li/h2/a"), (name,))])


def _pager(url: str, number: int, last: int) -> Block:
    window = range(max(1, number - _WINDOW), min(last, number + _WINDOW) + 1)
    place = Place("main/nav/a")
    return block_of(
        Link(_paged(url, n), Anchor(str(n), str(n)), place) for n in window if n != number
    )


def _menu() -> Block:
    """Links to broad queries, like the departments and brands over every page of a large shop."""
    place = Place("nav/ul/li/a", caption="Departments")
    pairs = product(range(1, _FILTERS), range(_VALUES), range(_VALUES))
    queries = [
        (first, *(second if n == other else _ANY for n in range(1, _FILTERS)))
        for other, first, second in pairs
    ]
    return block_of(
        Link(_url(query), Anchor(f"Department {n}", f"Department {n}"), place)
        for n, query in enumerate(queries[:_MENU_LINKS])
    )


@cache
def _footer(size: int) -> Block:
    anchors = (Anchor(f"Help {n}", f"Help {n}") for n in range(size))
    return block_of(Link(f"{_BASE}/help/{n}", a, Place("footer/a")) for n, a in enumerate(anchors))
