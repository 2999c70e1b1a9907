"""From a source to records: read the columns that matter, and check the ids."""

from __future__ import annotations

import re
from array import array
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import reduce
from operator import itemgetter
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import compute

from linkcrawl.analysis.mapping.keys.recognition import keys_in_cell
from linkcrawl.analysis.mapping.keys.types import KEY_TYPES
from linkcrawl.analysis.mapping.records.cells import (
    ALIAS_SEPARATOR,
    MARKUP,
    column_text,
    without_markup,
)
from linkcrawl.analysis.mapping.records.formats import open_file, open_source
from linkcrawl.analysis.mapping.records.input_file import InputFile
from linkcrawl.analysis.mapping.records.raw import RawTable, batches
from linkcrawl.analysis.mapping.records.roles import Roles, find_roles
from linkcrawl.analysis.mapping.records.source import RecordSource
from linkcrawl.analysis.mapping.records.table import (
    KeyColumn,
    Records,
    TextColumn,
    check_ids,
    left_out,
)
from linkcrawl.pipelines.errors import InputError

# How R, pandas, Excel and SQL clients write a missing value. As a name, each could be real.
_MISSING = ("NA", "N/A", "n/a", "#N/A", "NULL", "null", "NaN", "nan", "None", "-")
_ROUNDED = re.compile(r"\d[.,]\d+[eE]\+\d+")
_KEYS_CHECKED = 1_000


def load_records(source: RecordSource) -> Records:
    """Read the records. Rows without a name or a key are left out, and a note says how many."""
    table = open_source(source)
    roles = find_roles(table, source)
    columns = _read_columns(table, roles.all)
    ids, names = _ids_and_names(columns, roles)
    aliases = [_without_missing(_plain(columns[position])) for position in roles.aliases]
    has_name = compute.not_equal(names, "")
    nameless = len(names) - (compute.sum(has_name).as_py() or 0)
    name_header = " + ".join(table.header[position] for position in roles.name)
    if nameless == len(names):
        raise InputError(f"{table.label} has no rows with a value in {name_header!r}.")

    def kept(column: Any) -> TextColumn:
        return TextColumn(column.filter(has_name) if nameless else column)

    def facts(position: int) -> TextColumn:
        return kept(_context_cells(columns[position]))

    keys = tuple(KeyColumn.of(table.header[p], facts(p), kind) for p, kind in roles.keys.items())
    records = Records(
        ids=kept(ids),
        names=kept(names),
        aliases=kept(_joined(aliases, ALIAS_SEPARATOR) if aliases else pa.repeat("", len(names))),
        context={table.header[position]: facts(position) for position in roles.context},
        column=name_header,
        notes=(*table.notes, *_notes(table, source, roles, nameless), *map(_note_on_key, keys)),
        keys=keys,
        sites=None if roles.site is None else facts(roles.site),
        headers=tuple(table.header),
    )
    if roles.id is not None:
        place = f"{table.label}'s column {table.header[roles.id]!r}"
        check_ids(records, place, "name another column with --id-column")
    return records


def ids_and_names(source: RecordSource | Records) -> Iterator[tuple[str, str]]:
    """Of every row of the table, also those without a name."""
    if isinstance(source, Records):
        return zip(source.ids, source.names, strict=True)
    table = open_source(source)
    roles = find_roles(table, source)
    ids, names = _ids_and_names(_read_columns(table, {roles.id, *roles.name, *roles.keys}), roles)
    return zip(TextColumn(ids), TextColumn(names), strict=True)


def _ids_and_names(columns: Mapping[int, Any], roles: Roles) -> tuple[Any, Any]:
    """A row without a name goes by its key."""
    parts = [_plain(columns[position]) for position in roles.name]
    names = _joined(parts if len(parts) == 1 else list(map(_without_missing, parts)), " ")
    for position in roles.keys:
        names = compute.if_else(compute.equal(names, ""), _context_cells(columns[position]), names)
    return pa.array(np.arange(1, len(names) + 1)) if roles.id is None else columns[roles.id], names


def read_table(
    path: Path | InputFile, required: Sequence[str], optional: Sequence[str] = ()
) -> dict[str, list[str]]:
    """Columns of a small table in any format, as text. An optional one may be absent."""
    table = open_file(path if isinstance(path, InputFile) else InputFile(path), required)
    positions = {name: table.position(name) for name in required}
    positions |= {name: found for name in optional if (found := table.find(name)) is not None}
    columns = _read_columns(table, positions.values())
    return {name: columns[position].to_pylist() for name, position in positions.items()}


def _read_columns(table: RawTable, positions: Collection[int | None]) -> dict[int, Any]:
    builders = {position: _ColumnBuilder() for position in positions if position is not None}
    for batch in batches(table.rows()):
        for position, builder in builders.items():
            builder.extend(column_text(list(map(itemgetter(position), batch))))
    return {position: builder.finish() for position, builder in builders.items()}


class _ColumnBuilder:
    """Grows an Arrow array's two buffers in place. Joining chunks would hold the column twice."""

    def __init__(self) -> None:
        self._text = bytearray()
        self._lengths = array("q", [0])

    def extend(self, cells: Sequence[str]) -> None:
        run = "".join(cells)
        self._text += run.encode()
        self._lengths.fromlist(list(map(len, cells if run.isascii() else map(str.encode, cells))))

    def finish(self) -> Any:
        offsets = np.frombuffer(self._lengths, np.int64)
        np.cumsum(offsets, out=offsets)
        return pa.LargeStringArray.from_buffers(
            len(offsets) - 1, pa.py_buffer(offsets), pa.py_buffer(self._text)
        )


def _plain(column: Any) -> Any:
    marked = compute.match_substring_regex(column, MARKUP)
    cleaned = [without_markup(text) for text in column.filter(marked).to_pylist()]
    if not cleaned:
        return column
    return compute.replace_with_mask(column, marked, pa.array(cleaned, column.type))


def _without_missing(column: Any) -> Any:
    missing = compute.is_in(column, pa.array(_MISSING, pa.large_string()))
    return compute.if_else(missing, "", column) if compute.any(missing).as_py() else column


def _context_cells(column: Any) -> Any:
    """pandas saves the year 1987 as "1987.0" when another row's is missing."""
    if compute.any(compute.ends_with(column, ".0")).as_py():
        column = compute.replace_substring_regex(column, r"^(\d+)\.0$", r"\1")
    return _without_missing(column)


def _joined(columns: Sequence[Any], separator: str) -> Any:
    def join(left: Any, right: Any) -> Any:
        both = compute.binary_join_element_wise(left, right, pa.scalar(separator, left.type))
        return compute.utf8_trim(both, separator)

    return reduce(join, columns)


def _notes(table: RawTable, source: RecordSource, roles: Roles, nameless: int) -> Iterator[str]:
    def headers(positions: Sequence[int]) -> str:
        return " and ".join(repr(table.header[position]) for position in positions)

    if not source.column and not table.preset.column:
        others = (*roles.aliases, *roles.context)
        also = f", and searched {headers(others)} too" if others else ""
        yield f"Took the names from {headers(roles.name)}{also}. --column picks one column."
    elif roles.context and not source.context:
        yield f"Used {headers(roles.context)} to tell namesakes apart. --context picks others."
    if roles.site is not None:
        yield f"Kept each row to the site that {headers([roles.site])} ties it to."
    if roles.id is None:
        yield "The records have no 'id' column, so their ids are row numbers. See --id-column."
    if nameless:
        yield left_out(nameless)


def _note_on_key(key: KeyColumn) -> str:
    sample = key.cells.filled().sample(_KEYS_CHECKED)
    note = f"Used {key.header!r} as an exact key: {key.type}."
    if not sample:
        return f"The key {key.header!r} is empty in every row."
    if rounded := next(filter(_ROUNDED.fullmatch, sample), None):
        return f"{note} A spreadsheet has rounded some, such as {rounded}, so they cannot match."
    if invalid := [cell for cell in sample if not keys_in_cell(cell, KEY_TYPES[key.type])]:
        return f"{note} Some are not valid, such as {invalid[0]!r}, and go by their names."
    return note
