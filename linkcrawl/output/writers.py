"""Writers of CSV, JSON Lines and Parquet. All of them stream, and return the number of rows."""

from __future__ import annotations

import csv
import json
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime, time
from decimal import Decimal
from itertools import islice
from pathlib import Path
from typing import IO, Any, TypeAlias

from linkcrawl.output.safety import inert

# Column names in order, each with its type: str, int, float, bool, date, datetime or time, or
# object for cells that are not of one such type. Any cell may be None.
Columns: TypeAlias = Mapping[str, type]
Rows: TypeAlias = Iterable[Sequence[Any]]

_PARQUET_GROUP_ROWS = 65_536


def write_delimited(columns: Columns, rows: Rows, stream: IO[str], delimiter: str = ",") -> int:
    writer = csv.writer(stream, delimiter=delimiter, lineterminator="\n")
    # The csv module quotes only the line ending in use, and a bare carriage return ends a row too.
    quoting_writer = csv.writer(
        stream, delimiter=delimiter, lineterminator="\n", quoting=csv.QUOTE_ALL
    )
    writer.writerow([inert(name) for name in columns])
    count = 0
    for row in rows:
        cells, has_return = list(row), False
        for position, cell in enumerate(cells):
            if isinstance(cell, str):
                cells[position] = inert(cell)
                has_return = has_return or "\r" in cell
        (quoting_writer if has_return else writer).writerow(cells)
        count += 1
    return count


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
