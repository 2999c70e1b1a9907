"""The user's own table with the mapped pages added: the second paper's Figure 1."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from linkcrawl.analysis.mapping.records.cells import cell_text
from linkcrawl.analysis.mapping.records.formats import open_source
from linkcrawl.analysis.mapping.records.raw import RawTable, Row, batches
from linkcrawl.analysis.mapping.records.roles import find_id_column
from linkcrawl.analysis.mapping.records.source import RecordSource

_INT64 = range(-(2**63), 2**63)


class Additions(NamedTuple):
    """New cells for the user's table."""

    columns: Sequence[str]
    by_record: Mapping[str, Sequence[str]]  # a cell for each column, "" where none was found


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
            types.append(str)
        types[position] = str
        targets.append(position)
    id_column = find_id_column(table, source)

    def rows() -> Iterator[Row]:
        padding = [None] * (len(header) - len(table.header))
        for number, row in enumerate(table.rows(), 1):
            record_id = str(number) if id_column is None else cell_text(row[id_column])
            cells = [*row, *padding]
            for position, new in zip(targets, additions.by_record.get(record_id, ()), strict=False):
                if new and (overwrite or not cell_text(cells[position])):
                    cells[position] = new
            yield [_as(kind, cell) for kind, cell in zip(types, cells, strict=True)]

    return dict(zip(_distinct(header), types, strict=True)), rows()


def _column_types(table: RawTable) -> list[type]:
    """Numbers and truth values keep their type. A column of anything else becomes text."""
    seen: list[set[type]] = [set() for _ in table.header]
    for batch in batches(table.rows()):
        for types, cells in zip(seen, zip(*batch, strict=True), strict=True):
            types.update(map(type, cells))
            if int in types and any(type(c) is int and c not in _INT64 for c in cells):
                types.add(str)
        if all(str in types for types in seen):
            break
    return [_common_type(types - {type(None)}) for types in seen]


def _common_type(types: set[type]) -> type:
    if types in ({int}, {bool}):
        return types.pop()
    return float if types and types <= {int, float} else str


def _as(kind: type, cell: Any) -> Any:
    return cell if kind is not str or cell is None or type(cell) is str else cell_text(cell)


def _distinct(header: Sequence[str]) -> list[str]:
    """Formats that go by column name cannot hold a blank or a repeated one."""
    names: list[str] = []
    for number, name in enumerate(header, 1):
        name = name or f"column_{number}"
        while name in names:
            name = f"{name}_{number}"
        names.append(name)
    return names
