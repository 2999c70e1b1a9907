"""Excel workbooks."""

from __future__ import annotations

import zipfile
import zlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any
from xml.etree.ElementTree import ParseError

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum

from linkcrawl.analysis.mapping.records.cells import cell_text
from linkcrawl.analysis.mapping.records.input_file import FORMAT_ADVICE, InputFile
from linkcrawl.analysis.mapping.records.raw import (
    HEADER_SEARCH_ROWS,
    RawTable,
    Row,
    extent_of,
    find_header,
    header_fit,
)
from linkcrawl.analysis.mapping.records.zero_padding import Paddings, zero_paddings
from linkcrawl.pipelines.errors import InputError

# Sheets are read whole. This is a million rows of about twenty columns.
_MOST_UNPACKED_BYTES = 1_000_000_000
_EXACT_INTEGERS = 2**53  # A workbook keeps every number as a float.
_UNREADABLE = (CalamineError, zipfile.BadZipFile, zlib.error, ParseError, LookupError, ValueError)


def workbook_table(file: InputFile, sheet: str | None, wanted: Collection[str]) -> RawTable:
    """The named sheet, or else the first of those whose header fits best."""
    with _opened(file) as (workbook, package):
        sheets = {
            title: workbook.get_sheet_by_name(title) for title in _titles(workbook, sheet, file)
        }
        headers = {title: h for title, each in sheets.items() if (h := _header(each, wanted))}
        if not headers:
            raise InputError(f"{file.label} is empty.")
        title = max(headers, key=lambda title: header_fit(headers[title][1], wanted))
        chosen, paddings = sheets[title], zero_paddings(package, title)
    position, header = headers[title]
    width = _width(chosen, position)

    def rows() -> Iterator[Row]:
        for row in islice(_values(chosen, paddings), position + 1, None):
            if row != header and any(map(cell_text, row)):
                yield row[:width]

    notes = [f"Read the sheet {title!r} of {file.label}. --table picks another."]
    names = [cell_text(cell) for cell in header[:width]]
    return RawTable(file.label, names, rows, notes=tuple(notes if len(headers) > 1 else ()))


@contextmanager
def _opened(file: InputFile) -> Iterator[tuple[CalamineWorkbook, zipfile.ZipFile]]:
    with file.open() as stream:
        try:
            package = zipfile.ZipFile(stream)
            if sum(part.file_size for part in package.infolist()) > _MOST_UNPACKED_BYTES:
                raise InputError(
                    f"{file.label} unpacks to more than the limit of "
                    f"{_MOST_UNPACKED_BYTES // 10**6:,} MB. Save its table as CSV."
                )
            stream.seek(0)
            yield CalamineWorkbook.from_filelike(stream), package
        except _UNREADABLE as error:
            raise InputError(
                f"{file.label} is not a readable .xlsx workbook ({error}). Save it again as .xlsx "
                f"or CSV, without a password. {FORMAT_ADVICE}"
            ) from error


def _titles(workbook: CalamineWorkbook, sheet: str | None, file: InputFile) -> list[str]:
    titles = [s.name for s in workbook.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
    chosen = [title for title in titles if sheet is None or title.lower() == sheet.lower()]
    if not chosen:
        raise InputError(
            f"{file.label} has no sheet {sheet!r}. Its sheets are: {', '.join(map(repr, titles))}."
        )
    return chosen


def _header(sheet: CalamineSheet, wanted: Collection[str]) -> tuple[int, Row] | None:
    first_rows = list(islice(_values(sheet, {}), HEADER_SEARCH_ROWS))
    position = find_header(first_rows, wanted)
    return None if position is None else (position, first_rows[position])


def _width(sheet: CalamineSheet, header_row: int) -> int:
    """As far as any row of the table reaches, since a column may have no heading."""
    width = 0
    for row in islice(sheet.iter_rows(), header_row, None):
        width += extent_of(row[width:])
    return width


def _values(sheet: CalamineSheet, paddings: Paddings) -> Iterator[list[Any]]:
    """The rows from the sheet's first, each from the first column in use."""
    _, first_column = sheet.start or (0, 0)
    for number, cells in enumerate(sheet.iter_rows()):
        row = list(map(_value, cells))
        for column, digits in paddings.get(number, ()):
            place = column - first_column
            if 0 <= place < len(row) and type(row[place]) is int:
                row[place] = str(row[place]).zfill(digits)
        yield row


def _value(cell: Any) -> Any:
    if type(cell) is float and cell.is_integer() and abs(cell) <= _EXACT_INTEGERS:
        return int(cell)
    return None if cell == "" else cell
