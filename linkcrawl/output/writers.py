"""Writers of CSV, JSON Lines and Parquet. All of them stream, and return the number of rows."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime, time
from decimal import Decimal
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import IO, Any, TypeAlias

from linkcrawl.output.safety import inert

# Column names in order, each with its type: str, int, float, bool, date, datetime or time, or
# object for cells that are not of one such type. Any cell may be None.
Columns: TypeAlias = Mapping[str, type]
Rows: TypeAlias = Iterable[Sequence[Any]]

_PARQUET_GROUP_ROWS = 65_536
_REMEMBERED_CELLS = 4096


def write_delimited(columns: Columns, rows: Rows, stream: IO[str], delimiter: str = ",") -> int:
    """As the csv module would, but a text that many rows repeat is checked and quoted once."""

    def field(text: str) -> str:
        return _quoted(text) if delimiter in text or '"' in text or "\n" in text else text

    @lru_cache(maxsize=_REMEMBERED_CELLS, typed=True)
    def inert_field(text: str) -> str:
        return field(inert(text))

    def line_of(row: Sequence[Any]) -> str:
        line = delimiter.join(
            [inert_field(cell) if isinstance(cell, str) else field(_text(cell)) for cell in row]
        )
        if "\r" in line or not line:  # One would end the row, and the other would be no row.
            line = delimiter.join(
                _quoted(inert(cell) if isinstance(cell, str) else _text(cell)) for cell in row
            )
        return line + "\n"

    stream.write(line_of(list(columns)))
    count = 0
    for row in rows:
        stream.write(line_of(row))
        count += 1
    return count


def _text(cell: object) -> str:
    return "" if cell is None else str(cell)


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def write_json_lines(columns: Columns, rows: Rows, stream: IO[str]) -> int:
    encode = json.JSONEncoder(ensure_ascii=False, default=str).encode
    numbers = [name for name, kind in columns.items() if kind is float]
    count = 0
    for row in rows:
        cells = dict(zip(columns, row, strict=True))
        cells |= {name: float(cells[name]) for name in numbers if isinstance(cells[name], Decimal)}
        stream.write(encode(cells) + "\n")
        count += 1
    return count


def write_parquet(columns: Columns, rows: Rows, path: Path) -> int:
    import pyarrow as pa
    from pyarrow import parquet

    types = {
        str: pa.string(),
        int: pa.int64(),
        float: pa.float64(),
        bool: pa.bool_(),
        date: pa.date32(),
        datetime: pa.timestamp("us"),
        time: pa.time64("us"),
        object: pa.string(),
    }
    schema = pa.schema([(name, types[kind]) for name, kind in columns.items()])
    remaining, count = iter(rows), 0
    with parquet.ParquetWriter(path, schema) as writer:
        while group := list(islice(remaining, _PARQUET_GROUP_ROWS)):
            arrays = map(_of_one_type, columns.values(), zip(*group, strict=True))
            writer.write_table(pa.table(list(arrays), schema=schema))
            count += len(group)
    return count


def _of_one_type(kind: type, cells: Sequence[Any]) -> Sequence[Any]:
    if kind is datetime:
        return [datetime.combine(cell, time()) if type(cell) is date else cell for cell in cells]
    if kind in (object, float):
        convert = str if kind is object else float
        return [None if cell is None else convert(cell) for cell in cells]
    return cells
