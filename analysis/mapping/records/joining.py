"""The user's own table with the mapped pages added: the second paper's Figure 1."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any, NamedTuple

from linkcrawl.analysis.mapping.records.cells import cell_text
from linkcrawl.analysis.mapping.records.formats import open_source
from linkcrawl.analysis.mapping.records.raw import RawTable, Row, batches
from linkcrawl.analysis.mapping.records.roles import find_id_column
from linkcrawl.analysis.mapping.records.source import RecordSource
from linkcrawl.pipelines.results import OwnText
from linkcrawl.pipelines.urls import MalformedUrlError, normalise

_INT64 = range(-(2**63), 2**63)
_TYPED_CELLS = (int, float, Decimal, date, time, timedelta)
# Each type of column, with the types of cell that it can hold.
_COLUMN_TYPES: dict[type, set[type]] = {
    str: {str},
    bool: {bool},
    int: {int},
    float: {int, float},
    date: {date},
    datetime: {date, datetime},
    time: {time},
}


class Additions(NamedTuple):
    """New cells for the user's table."""

    columns: Sequence[str]
    by_record: Mapping[str, Sequence[str]]  # a cell for each column, "" where none was found
    # URLs that the user has rejected, each with a record's id, or with "" for every record.
    rejected: frozenset[tuple[str, str]] = frozenset()
    numbers: Sequence[str] = ()  # those of the columns that hold decimals

    def cells(self, record_id: str, present: Sequence[str], overwrite: bool) -> list[str | None]:
        """What to write over a row's present cells: None to keep one, "" to empty it.

        The first column is the page's. If the user has rejected that page, it goes, and what the
        new page gives replaces what was read off the old one.
        """
        url = present[0]
        withdrawn = bool(url) and not self.rejected.isdisjoint(_pairs(url, record_id))
        found = self.by_record.get(record_id) or [""] * len(self.columns)
        cells = [
            new if new and new != old and (overwrite or withdrawn or not old) else None
            for old, new in zip(present, found, strict=True)
        ]
        return [found[0], *cells[1:]] if withdrawn else cells


def _pairs(url: str, record_id: str) -> set[tuple[str, str]]:
    try:
        return {(normalise(url, routes=True), each) for each in (record_id, "")}
    except MalformedUrlError:
        return set()


def join(
    source: RecordSource, additions: Additions, *, overwrite: bool = False
) -> tuple[dict[str, type], Iterator[Row]]:
    """The columns and rows of the whole table, with the additions.

    Where the table has such a column already, its filled cells stay unless `overwrite` is set.
    """
    table = open_source(source)
    header, types = list(table.header), _column_types(table)
    targets = []
    for name in additions.columns:
        position = table.find(name)
        if position is None:
            position = len(header)
            header.append(name)
            types.append(Decimal if name in additions.numbers else str)
        elif types[position] is not str or name in additions.numbers:
            types[position] = object
        targets.append(position)
    id_column = find_id_column(table, source)

    def rows() -> Iterator[Row]:
        padding = [None] * (len(header) - len(table.header))
        for number, row in enumerate(table.rows(), 1):
            record_id = str(number) if id_column is None else cell_text(row[id_column])
            cells = [*map(_own_cell, row), *padding]
            present = [cell_text(cells[position]) for position in targets]
            found = additions.cells(record_id, present, overwrite)
            for position, name, new in zip(targets, additions.columns, found, strict=True):
                if new is not None:
                    cells[position] = Decimal(new) if name in additions.numbers else new or None
            yield cells

    return dict(zip(_distinct(header), types, strict=True)), rows()


def _column_types(table: RawTable) -> list[type]:
    """The type that a column's cells share, or `object` where they differ."""
    seen: list[set[type]] = [set() for _ in table.header]
    for batch in batches(table.rows()):
        for types, cells in zip(seen, zip(*batch, strict=True), strict=True):
            types.update(map(_type_of, cells))
    return [_common_type(types - {type(None)}) for types in seen]


def _type_of(cell: Any) -> type:
    if type(cell) is int and cell not in _INT64:
        return object
    return object if getattr(cell, "tzinfo", None) else type(cell)


def _common_type(types: set[type]) -> type:
    fitting = (kind for kind, members in _COLUMN_TYPES.items() if types <= members)
    return next(fitting, object)


def _own_cell(cell: Any) -> Any:
    """A cell of the user's. One that no format has a type for, such as a list, becomes text."""
    if cell is None or isinstance(cell, _TYPED_CELLS):
        return cell
    return OwnText(cell if isinstance(cell, str) else cell_text(cell))


def _distinct(header: Sequence[str]) -> list[str]:
    """Formats that go by column name cannot hold a blank or a repeated one."""
    names: list[str] = []
    for number, name in enumerate(header, 1):
        name = name or f"column_{number}"
        while name in names:
            name = f"{name}_{number}"
        names.append(name)
    return names
