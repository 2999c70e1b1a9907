"""The table with one row for each item and one column for each attribute."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from typing import Final

from linkcrawl.analysis.facets.read.product import FIELDS
from linkcrawl.pipelines.results import AttributeRow

_VALUE_SEPARATOR: Final = " | "
_PATH_SEPARATOR: Final = " > "
_PRICES: Final = (FIELDS["price"], FIELDS["regular_price"])
_TYPED: Final = {*_PRICES, FIELDS["availability"]}
_DECIMAL: Final = re.compile(r"[0-9]+(?:\.[0-9]+)?")
_LIST_SEPARATOR: Final = re.compile(r"[,;] ")
_RECURRING: Final = 0.8  # the share of a list's entries that other cells must have too


class WideTable:
    """`parents` gives, for an attribute that is a tree, each value's parents."""

    def __init__(
        self, rows: Sequence[AttributeRow], parents: Mapping[str, Mapping[str, list[str]]]
    ) -> None:
        self._parents = parents
        self._items: dict[str, dict[str, list[str]]] = {}
        rows = with_filters_renamed(rows, clashing_filters(rows))
        lists = _lists(rows)
        for url, attribute, value, source, *_ in rows:
            is_list = source == "static" and attribute in lists
            values = self._items.setdefault(url, {}).setdefault(attribute, [])
            values += _LIST_SEPARATOR.split(value) if is_list else [value]
        self._attributes = found = in_column_order(rows)
        self._numbers = {name for name in _PRICES if name in found and self._is_numeric(name)}

    @property
    def columns(self) -> dict[str, type]:
        kinds = ((_column(a), float if a in self._numbers else str) for a in self._attributes)
        return {"url": str, **dict(kinds)}

    def rows(self) -> Iterator[list[str | Decimal | None]]:
        """A missing text is "", and a missing price None."""
        for url, item in self._items.items():
            yield [url, *(self._cell(name, item.get(name, [])) for name in self._attributes)]

    def _cell(self, attribute: str, values: list[str]) -> str | Decimal | None:
        if attribute in self._numbers:
            return Decimal(values[0]) if values else None
        if attribute in self._parents:
            values = _paths(values, self._parents[attribute])
        return _VALUE_SEPARATOR.join(dict.fromkeys(values))

    def _is_numeric(self, attribute: str) -> bool:
        """A result of an earlier version may have prices as printed, or a filter's bands."""
        cells = (item[attribute] for item in self._items.values() if attribute in item)
        return all(len(cell) == 1 and _DECIMAL.fullmatch(cell[0]) for cell in cells)


def clashing_filters(rows: Sequence[AttributeRow]) -> dict[str, str]:
    """New names for the filters that are named like a field of another meaning.

    A filter's bands of prices are not the price, nor is its "In stock" the page's "InStock".
    """
    fields = {row.attribute for row in rows if row.source == "static"} & _TYPED
    clashing = {row.attribute for row in rows if row.source != "static"} & fields
    return {attribute: f"{attribute} (filter)" for attribute in clashing}


def with_filters_renamed(
    rows: Sequence[AttributeRow], names: Mapping[str, str]
) -> list[AttributeRow]:
    return [
        row._replace(attribute=names[row.attribute])
        if row.attribute in names and row.source != "static"
        else row
        for row in rows
    ]


def in_column_order(rows: Iterable[AttributeRow]) -> list[str]:
    """The rows' attributes, with the product's fields first."""
    found = dict.fromkeys(row.attribute for row in rows)
    return list(dict.fromkeys([*filter(found.__contains__, FIELDS.values()), *found]))


def _column(attribute: str) -> str:
    return f"{attribute} (attribute)" if attribute.lower() == "url" else attribute


def _paths(values: list[str], parents: Mapping[str, list[str]]) -> list[str]:
    """The path to each of an item's categories that leads to no other.

    Two branches may each have a "Shoes", so a path only has categories that the item is in.
    """

    def upward(path: list[str]) -> list[list[str]]:
        above = [p for p in parents.get(path[0], ()) if p in values and p not in path]
        return [longer for parent in above for longer in upward([parent, *path])] or [path]

    paths = [path for value in values for path in upward([value])]
    ends = (p for p in paths if not any(len(p) < len(q) and p[-1] in q for q in paths))
    return [_PATH_SEPARATOR.join(path) for path in ends]


def _lists(rows: Iterable[AttributeRow]) -> set[str]:
    """The attributes whose values on item pages are lists, such as "L, M, XS"."""
    cells = defaultdict(set)
    for row in rows:
        cells[row.attribute].add(row.value)
    return {name for name in cells.keys() - FIELDS.values() if _are_lists(cells[name])}


def _are_lists(cells: set[str]) -> bool:
    """Whether the entries recur in other company, and some stand first here and later there.

    So "Lyon, France" and "3 May, 2020" stay whole.
    """
    split = [_LIST_SEPARATOR.split(cell) for cell in cells]
    counts = Counter(entry for entries in split for entry in set(entries))
    listed = [entry for entries in split if len(entries) > 1 for entry in entries]
    recurring = sum(counts[entry] > 1 for entry in listed)
    first, later = {entries[0] for entries in split}, {e for entries in split for e in entries[1:]}
    return bool(first & later) and recurring >= _RECURRING * len(listed)
