"""Excel workbooks."""

from __future__ import annotations

import re
import warnings
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

from linkcrawl.analysis.mapping.records.cells import cell_text
from linkcrawl.analysis.mapping.records.opening import InputFile
from linkcrawl.analysis.mapping.records.raw import (
    HEADER_SEARCH_ROWS,
    RawTable,
    Row,
    extent_of,
    find_header,
    header_fit,
)
from linkcrawl.pipelines.errors import InputError

_ZERO_PADDED = re.compile("00+")


def workbook_table(file: InputFile, sheet: str | None, wanted: Collection[str]) -> RawTable:
    """The named sheet, or else the first of those whose header fits best."""
    with _opened(file) as workbook:
        titles = [each.title for each in workbook.worksheets]
        chosen = [title for title in titles if sheet is None or title.lower() == sheet.lower()]
        first_rows = {t: list(islice(_values(workbook[t]), HEADER_SEARCH_ROWS)) for t in chosen}
    if not chosen:
        raise InputError(
            f"{file.label} has no sheet {sheet!r}. Its sheets are: {', '.join(map(repr, titles))}."
        )
    headers = {
        title: (position, rows[position])
        for title, rows in first_rows.items()
        if (position := find_header(rows, wanted)) is not None
    }
    if not headers:
        raise InputError(f"{file.label} is empty.")
    title = max(headers, key=lambda title: header_fit(headers[title][1], wanted))
    position, header = headers[title]
    width = max(map(extent_of, first_rows[title][position:]))

    def rows() -> Iterator[Row]:
        with _opened(file) as workbook:
            for row in islice(_values(workbook[title]), position + 1, None):
                if extent_of(row) and row != header:
                    yield _fitted(row, width)

    notes = [f"Read the sheet {title!r} of {file.label}. --table picks another."]
    names = [cell_text(cell) for cell in _fitted(header, width)]
    return RawTable(file.label, names, rows, notes=tuple(notes if len(headers) > 1 else ()))


@contextmanager
def _opened(file: InputFile) -> Iterator[Any]:
    from openpyxl import load_workbook

    with file.open() as stream:
        try:
            with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
                workbook = load_workbook(stream, read_only=True, data_only=True)
            yield workbook
        except Exception as error:  # openpyxl lets through whatever its parsers raise.
            raise InputError(
                f"{file.label} is not a readable .xlsx workbook ({error}). "
                "Save it again as .xlsx or CSV; unpack it first if it is a ZIP archive."
            ) from error


def _values(sheet: Any) -> Iterator[list[Any]]:
    sheet.reset_dimensions()  # Some programs record a wrong size, which would cut the sheet short.
    for row in sheet.iter_rows():
        yield [_shown_value(cell) for cell in row]


def _shown_value(cell: Any) -> Any:
    """A number formatted as "000" is the "007" that the user sees."""
    if type(cell.value) is int and _ZERO_PADDED.fullmatch(cell.number_format or ""):
        return str(cell.value).zfill(len(cell.number_format))
    return None if cell.data_type == "e" else cell.value


def _fitted(row: Row, width: int) -> Row:
    return [*row[:width], *[None] * (width - len(row))]
