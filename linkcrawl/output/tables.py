"""Choosing where rows go, and in which format."""

from __future__ import annotations

import gzip
from pathlib import Path
from typing import get_type_hints

from linkcrawl.output import writers
from linkcrawl.output.files import check_writable, replacing
from linkcrawl.output.terminal import write_standard_output
from linkcrawl.output.workbook import write_workbook
from linkcrawl.output.writers import Columns, Rows
from linkcrawl.pipelines.errors import InputError

__all__ = ["Columns", "check_output", "columns_of", "write_rows"]

_DELIMITERS = {".csv": ",", ".tsv": "\t"}
_TEXT_FORMATS = (*_DELIMITERS, ".jsonl", ".ndjson")
# Excel takes a file for UTF-8 only by a byte-order mark, which many other programs trip over.
_FOR_EXCEL = (".excel.csv", ".excel.tsv")
_BINARY_WRITERS = {".parquet": writers.write_parquet, ".xlsx": write_workbook}


def columns_of(row_type: type) -> Columns:
    """The columns of a named tuple whose fields are str, int, float or bool."""
    return get_type_hints(row_type)


def check_output(path: Path) -> None:
    """Refuse a path that `write_rows` could not write."""
    check_writable(path)
    _format_of(path)


def write_rows(columns: Columns, rows: Rows, path: Path | None) -> int:
    """Write rows to a file, whole or not at all, or to standard output. Returns their number."""
    if path is None:
        return write_standard_output(columns, rows)
    extension, compressed = _format_of(path)
    with replacing(path) as draft:
        if extension in _BINARY_WRITERS:
            return _BINARY_WRITERS[extension](columns, rows, draft)
        opener = gzip.open if compressed else open
        encoding = "utf-8-sig" if path.name.lower().endswith(_FOR_EXCEL) else "utf-8"
        with opener(
            draft, "wt", encoding=encoding, errors="backslashreplace", newline=""
        ) as stream:
            if extension in _DELIMITERS:
                return writers.write_delimited(columns, rows, stream, _DELIMITERS[extension])
            return writers.write_json_lines(columns, rows, stream)


def _format_of(path: Path) -> tuple[str, bool]:
    name = path.name.lower()
    extension, compressed = Path(name.removesuffix(".gz")).suffix, name.endswith(".gz")
    if extension in _TEXT_FORMATS or (extension in _BINARY_WRITERS and not compressed):
        return extension, compressed
    raise InputError(
        f"Cannot tell which format to write from the name {path.name!r}. "
        "End it in .csv, .tsv, .jsonl, .parquet or .xlsx."
    )
