"""Part the links of one place where each row has several, such as an item's and its maker's."""

from __future__ import annotations

from collections import defaultdict

from linkcrawl.analysis.facets.items.shapes import address_of, shapes_of
from linkcrawl.analysis.facets.lists import by_path
from linkcrawl.pipelines.items import Link

_LEAST_ROWS = 3


def by_column(links: list[Link]) -> dict[str, list[Link]]:
    """Links by their place, and within it by their position in the row, if their URLs differ so."""
    lists = {}
    for path, members in by_path(links).items():
        for index, column in enumerate(_columns(members)):
            lists[f"{path} {index}" if index else path] = column
    return lists


def _columns(links: list[Link]) -> list[list[Link]]:
    rows: dict[tuple[str, ...], list[str]] = defaultdict(list)
    columns: dict[int, list[Link]] = defaultdict(list)
    for link in links:
        row = rows[link.card]
        row += [] if link.target in row else [link.target]
        columns[row.index(link.target)].append(link)
    if () in rows or len(rows) < _LEAST_ROWS or len(columns) == 1:
        return [links]
    parts = list(columns.values())
    return parts if any(_stands_apart(part, parts) for part in parts[:2]) else [links]


def _stands_apart(column: list[Link], columns: list[list[Link]]) -> bool:
    """Whether a column's URLs have a form of their own, unlike those of a grid of items."""
    shapes = shapes_of(link.target for link in column)
    others = (address_of(link.target) for other in columns if other is not column for link in other)
    varied = len({link.target for link in column}) >= _LEAST_ROWS
    return varied and len(shapes) == 1 and not any(map(shapes[0].fits, others))
