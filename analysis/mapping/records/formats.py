"""Choosing a table's reader, by the end of its file's name."""

from __future__ import annotations

from collections.abc import Collection
from pathlib import Path

from linkcrawl.analysis.mapping.records.dblp import dblp_table
from linkcrawl.analysis.mapping.records.delimited import delimited_table
from linkcrawl.analysis.mapping.records.frame import frame_table
from linkcrawl.analysis.mapping.records.input_file import InputFile
from linkcrawl.analysis.mapping.records.json_lines import json_table
from linkcrawl.analysis.mapping.records.parquet import parquet_table
from linkcrawl.analysis.mapping.records.raw import RawTable
from linkcrawl.analysis.mapping.records.source import RecordSource
from linkcrawl.pipelines.errors import InputError

_WORKBOOKS = ("xlsx", "xlsm")
# Formats that name their own columns. A file of any other name is delimited text.
_READERS = {
    "json": json_table,
    "jsonl": json_table,
    "ndjson": json_table,
    "jl": json_table,
    "parquet": parquet_table,
    "pq": parquet_table,
    "xml": dblp_table,
}
_UNREAD = {
    "xls": "an old .xls workbook. Save it as .xlsx or CSV",
    "ods": "an OpenDocument workbook. Save it as .xlsx or CSV",
    "zip": "a ZIP archive. Unpack it first",
    "pdf": "a PDF file. Save its table as CSV",
}


def open_source(source: RecordSource) -> RawTable:
    if source.is_database:
        from linkcrawl.analysis.mapping.records.database import database_table

        return database_table(source)
    if source.frame is not None:
        return frame_table(source.frame)
    file = InputFile(Path(source.location), source.format, source.encoding, source.delimiter)
    known = ("csv", "tsv", *_WORKBOOKS, *_READERS)
    if source.format and file.extension not in known:
        raise InputError(
            f"--format must be one of {', '.join(known)}, with .gz, .bz2 or .xz after it if the "
            f"file is compressed. It cannot be {source.format!r}."
        )
    return open_file(file, source.named_columns, source.table)


def open_file(file: InputFile, wanted: Collection[str], sheet: str | None = None) -> RawTable:
    """Open a table in any format. `wanted` are column names, which help to find its header."""
    if file.extension in _UNREAD:
        raise InputError(f"By its name, {file.label} is {_UNREAD[file.extension]}.")
    if file.extension in _WORKBOOKS:
        from linkcrawl.analysis.mapping.records.workbook import workbook_table

        return workbook_table(file, sheet, wanted)
    if sheet is not None:
        raise InputError(
            f"--table is for a database or a workbook, and {file.label} is named as neither. "
            "Give an SQLite file as sqlite:///PATH, and a workbook with --format xlsx."
        )
    if file.extension in _READERS:
        return _READERS[file.extension](file)
    return delimited_table(file, wanted)


def is_delimited(file: InputFile) -> bool:
    return file.extension not in (*_WORKBOOKS, *_READERS, *_UNREAD)
