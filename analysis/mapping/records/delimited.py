"""CSV and TSV, as people and their programs really save them."""

from __future__ import annotations

import csv
import io
import re
from collections import deque
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from linkcrawl.analysis.mapping.records.cells import cell_text
from linkcrawl.analysis.mapping.records.encoding import open_text
from linkcrawl.analysis.mapping.records.opening import InputFile
from linkcrawl.analysis.mapping.records.raw import (
    HEADER_SEARCH_ROWS,
    Preset,
    RawTable,
    Row,
    extent_of,
    find_header,
    header_fit,
)
from linkcrawl.pipelines.errors import InputError

_DELIMITERS = (",", "\t", ";", "|")
_EXCEL_HINT = re.compile(r'"?sep=([^\r\n" ])"?[\r\n]')
_NAMES_HEADER = re.compile(r"(?:name|title)s?\s*$", re.IGNORECASE)
_SAMPLE_CHARACTERS = 1 << 18
_LONGEST_CELL = 1 << 24  # The csv module's own limit, 128 kB, is less than some abstracts.
_BLANK = " \t\u00a0\ufeff\x1a"  # The last is DOS's end of file.

# IMDb's dumps, by their first two columns. They use no quoting: a title may begin with a quote.
_IMDB_PRESETS = {
    ("tconst", "titleType"): Preset("tconst", "primaryTitle", "originalTitle", ("startYear",)),
    ("nconst", "primaryName"): Preset("nconst", "primaryName"),
}


class _Layout(NamedTuple):
    delimiter: str
    header_row: int
    header: list[str]
    quoted: bool = True

    def reader(self, lines: Iterable[str], *, strict: bool = True) -> Any:
        return csv.reader(
            lines,
            delimiter=self.delimiter,
            quoting=csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE,
            skipinitialspace=True,
            strict=strict,
        )


def delimited_table(file: InputFile, encoding: str, wanted: Collection[str]) -> RawTable:
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
    with open_text(file, encoding) as text:
        layout = _find_layout(text.read(_SAMPLE_CHARACTERS), wanted)
    if layout is None:
        raise InputError(f"{file.label} is empty.")
    if not wanted and len(layout.header) == 1 and not _NAMES_HEADER.search(layout.header[0]):
        # A bare list of names. If its first line is a header after all, that matches no page.
        layout = layout._replace(header_row=layout.header_row - 1, header=["name"])
    header = [cell_text(cell) for cell in layout.header]
    preset = next((p for start, p in _IMDB_PRESETS.items() if start == tuple(header[:2])), None)
    if layout.delimiter == "\t" and (preset or not _quotes_pair_up(file, encoding, layout)):
        layout = layout._replace(quoted=False)
    return RawTable(file.label, header, lambda: _rows(file, encoding, layout), preset or Preset())


def _find_layout(sample: str, wanted: Collection[str]) -> _Layout | None:
    """The delimiter under which the header fits best, and most rows are as wide as it is."""
    hint = _EXCEL_HINT.match(sample)
    scored = []
    for delimiter in (hint[1],) if hint else _DELIMITERS:
        rows: list[list[str]] = []
        reader = _Layout(delimiter, 0, []).reader(io.StringIO(sample, newline=""), strict=False)
        with suppress(csv.Error):
            rows.extend(islice(reader, HEADER_SEARCH_ROWS))
        if hint and rows:
            rows[0] = []
        position = find_header(rows, wanted)
        if position is None:
            continue
        header, body = rows[position], [row for row in rows[position:] if row]
        regular = sum(len(row) == len(header) for row in body) / len(body)
        score = (header_fit(header, wanted), len(header) > 1, regular, len(header))
        scored.append((score, _Layout(delimiter, position, header)))
    return max(scored, key=lambda pair: pair[0])[1] if scored else None


def _quotes_pair_up(file: InputFile, encoding: str, layout: _Layout) -> bool:
    """Spreadsheets quote the cells of a TSV file. Databases write a quote as any other letter."""
    with open_text(file, encoding) as text:
        try:
            deque(layout.reader(text), maxlen=0)
        except csv.Error:
            return False
    return True


def _rows(file: InputFile, encoding: str, layout: _Layout) -> Iterator[Row]:
    width, first_header = len(layout.header), layout.header[0].strip(_BLANK)
    with open_text(file, encoding) as text:
        # Titles above the header need not be well-formed CSV.
        preamble = layout.reader(text, strict=False)
        reader, last_line = layout.reader(text), 0
        try:
            deque(islice(preamble, layout.header_row + 1), maxlen=0)
            for row in reader:
                first = row[0].strip(_BLANK) if len(row) == width else ""
                if first and first != first_header:
                    yield row
                elif _holds_data(row, layout):
                    if extent_of(row) > width:
                        line = preamble.line_num + last_line + 1
                        raise InputError(_too_wide(f"Line {line:,} of {file.label}", row, layout))
                    yield row[:width] + [""] * (width - len(row))
                last_line = reader.line_num
        except csv.Error as error:
            raise InputError(
                f"Line {preamble.line_num + last_line + 1:,} of {file.label} has a quote that is "
                f"not closed at the end of its cell ({error}). Put the whole cell in quotes, and "
                "double the quotes inside it."
            ) from error


def _holds_data(row: list[str], layout: _Layout) -> bool:
    """False for a blank row, and for the header again, as in two files joined with `cat`."""
    cells = [cell_text(cell).strip(_BLANK) for cell in row]
    return any(cells) and cells != [cell_text(cell) for cell in layout.header]


def _too_wide(place: str, row: list[str], layout: _Layout) -> str:
    return (
        f"{place} has {extent_of(row)} cells, but the header has {len(layout.header)}. "
        f"A cell that holds {layout.delimiter!r} must be in quotes."
    )
