"""Telling a table's format from its first bytes, since file names often mislead."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from linkcrawl.analysis.mapping.records.dblp import dblp_table
from linkcrawl.analysis.mapping.records.delimited import delimited_table
from linkcrawl.analysis.mapping.records.encoding import find_encoding, open_text
from linkcrawl.analysis.mapping.records.json_lines import json_table
from linkcrawl.analysis.mapping.records.opening import InputFile
from linkcrawl.analysis.mapping.records.parquet import parquet_table
from linkcrawl.analysis.mapping.records.raw import RawTable
from linkcrawl.analysis.mapping.records.source import RecordSource
from linkcrawl.analysis.mapping.records.workbook import workbook_table
from linkcrawl.pipelines.errors import InputError

_HEAD = 4096
_NOT_TABLES = {
    b"\xd0\xcf\x11\xe0": "an old .xls workbook, or one with a password. Save it as .xlsx or CSV",
    b"SQLite format 3\x00": "an SQLite database. Give it as sqlite:///PATH, with --table",
    b"%PDF-": "a PDF file. Save its table as CSV",
}
_MARKUP = re.compile(rb"(?:\xef\xbb\xbf)?\s*<(?:\?xml|!doctype|html|table|dblp)", re.IGNORECASE)
_JSON_EXTENSIONS = frozenset({".json", ".jsonl", ".ndjson"})
_JSON = re.compile(r'\s*(?:(\[)\s*[{\]]|\{\s*["}])')


def open_source(source: RecordSource) -> RawTable:
    if source.is_database:
        from linkcrawl.analysis.mapping.records.database import database_table

        return database_table(source)
    named = (source.column, source.id_column, source.alias_column, *source.context)
    file = InputFile(Path(source.location))
    return open_file(file, [name for name in named if name], source.table, source.encoding)


def open_file(
    file: InputFile, wanted: Collection[str], sheet: str | None = None, encoding: str | None = None
) -> RawTable:
    """Open a table in any format. `wanted` are column names, which help to find its header."""
    head = file.head(_HEAD)
    if head.startswith(b"PK\x03\x04"):
        return workbook_table(file, sheet, wanted)
    for magic, description in _NOT_TABLES.items():
        if head.startswith(magic):
            raise InputError(f"{file.label} is {description}.")
    if sheet is not None:
        raise InputError(f"--table is for a database or a workbook, and {file.label} is neither.")
    if head.startswith(b"PAR1"):
        return parquet_table(file)
    if _MARKUP.match(head):
        if b"<dblp" not in head:
            raise InputError(f"{file.label} is XML or HTML, and not DBLP's dump. Save it as CSV.")
        return dblp_table(file)
    return _text_table(file, wanted, encoding)


def _text_table(file: InputFile, wanted: Collection[str], given_encoding: str | None) -> RawTable:
    encoding, notes = find_encoding(file, given_encoding)
    with open_text(file, encoding) as text:
        start = text.read(_HEAD)
    if "\x00" in start.partition("\n")[0]:
        raise InputError(
            f"{file.label} is not a table that can be read. Give CSV, TSV, xlsx, JSON Lines or "
            "Parquet."
        )
    json_start = _JSON.match(start)
    if json_start or _JSON_EXTENSIONS.intersection(file.path.suffixes):
        table = json_table(file, encoding, one_list=bool(json_start and json_start[1]))
    else:
        table = delimited_table(file, encoding, wanted)
    return replace(table, notes=notes)
