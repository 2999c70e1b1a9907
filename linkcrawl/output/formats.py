"""One writer for each file format. All of them stream, and return the number of rows."""

from __future__ import annotations

import csv
import json
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import IO, Any, TypeAlias

from linkcrawl.output.safety import inert, without_controls
from linkcrawl.pipelines.errors import InputError

# Column names in order, each with its type: str, int, float or bool. Any cell may be None.
Columns: TypeAlias = Mapping[str, type]
Rows: TypeAlias = Iterable[Sequence[Any]]

_PARQUET_GROUP_ROWS = 65_536
# Excel's own limits.
_SHEET_ROWS = 1_048_576
_CELL_CHARACTERS = 32_767


def write_delimited(columns: Columns, rows: Rows, stream: IO[str], delimiter: str = ",") -> int:
    writer = csv.writer(stream, delimiter=delimiter, lineterminator="\n")
    # The csv module quotes only the line ending in use, and a bare carriage return ends a row too.
    quoting_writer = csv.writer(
        stream, delimiter=delimiter, lineterminator="\n", quoting=csv.QUOTE_ALL
    )
    writer.writerow([inert(without_controls(name)) for name in columns])
    count = 0
    for row in rows:
        cells, has_return = list(row), False
        for position, cell in enumerate(cells):
            if isinstance(cell, str):
                cells[position] = inert(without_controls(cell))
                has_return = has_return or "\r" in cell
        (quoting_writer if has_return else writer).writerow(cells)
        count += 1
    return count


def write_json_lines(columns: Columns, rows: Rows, stream: IO[str]) -> int:
    encode = json.JSONEncoder(ensure_ascii=False, default=str).encode
    count = 0
    for row in rows:
        stream.write(encode(dict(zip(columns, row, strict=True))) + "\n")
        count += 1
    return count


def write_parquet(columns: Columns, rows: Rows, path: Path) -> int:
    import pyarrow as pa
    from pyarrow import parquet

    types = {str: pa.string(), int: pa.int64(), float: pa.float64(), bool: pa.bool_()}
    schema = pa.schema([(name, types[kind]) for name, kind in columns.items()])
    remaining, count = iter(rows), 0
    with parquet.ParquetWriter(path, schema) as writer:
        while group := list(islice(remaining, _PARQUET_GROUP_ROWS)):
            writer.write_table(pa.table(list(zip(*group, strict=True)), schema=schema))
            count += len(group)
    return count


def write_workbook(columns: Columns, rows: Rows, path: Path) -> int:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    def cell_of(value: Any) -> Any:
        if not isinstance(value, str):
            return value
        cell = WriteOnlyCell(sheet, without_controls(value)[:_CELL_CHARACTERS])
        cell.data_type = "s"  # openpyxl takes "=..." for a formula and "#N/A" for an error.
        return cell

    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet("linkcrawl")
    sheet.freeze_panes = "A2"
    sheet.append([cell_of(name) for name in columns])
    count = 0
    try:
        for row in rows:
            count += 1
            if count >= _SHEET_ROWS:
                raise InputError(
                    f"A workbook holds at most {_SHEET_ROWS - 1:,} rows, and there are more. "
                    "Write .csv or .parquet instead."
                )
            sheet.append([cell_of(value) for value in row])
    finally:
        sheet.close()
    workbook.save(path)
    return count
