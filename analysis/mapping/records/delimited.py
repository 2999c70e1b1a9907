"""CSV and TSV, as people and their programs really save them."""

from __future__ import annotations

import csv
import re
from collections import deque
from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from linkcrawl.analysis.mapping.records.cells import cell_text
from linkcrawl.analysis.mapping.records.input_file import FORMAT_ADVICE, InputFile
from linkcrawl.analysis.mapping.records.raw import (
    HEADER_SEARCH_ROWS,
    Preset,
    RawTable,
    Row,
    extent_of,
    find_header,
    header_fit,
)
from linkcrawl.analysis.mapping.records.text_lines import LONGEST_LINE, not_text, text_lines
from linkcrawl.pipelines.errors import InputError

_SEPARATOR = re.compile(r"[,;\t|]")
_NO_SEPARATOR = "\x1f"  # for a table of one column, whose cells may hold any of those
_QUOTED = re.compile(r'"[^"]*"')
_JSON_OR_MARKUP = re.compile(r'\s*(?:\[\s*)?\{\s*"|\s*<(?:[?!]|html|table)', re.IGNORECASE)
_NAMES_HEADER = re.compile(
    r"(?i)(?:name|title)s?\s*$"
    r"|^\W*(?:(?:product|item|article|model|description|compan(?:y|ie)|code|number|no"
    r"|sku|mpn|isbn|gtin|ean|upc|doi|orcid|ticker|e-?mail|website)s?[\W\d_]*)+$"
)
_SAMPLE_CHARACTERS = 1 << 18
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


def delimited_table(file: InputFile, wanted: Collection[str]) -> RawTable:
    # The csv module's own limit, 128 kB, is less than some abstracts.
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))
    layout = _find_layout(file, wanted)
    if not wanted and len(layout.header) == 1 and not _NAMES_HEADER.search(layout.header[0]):
        # A bare list of names. If its first line is a header after all, that matches no page.
        layout = layout._replace(header_row=layout.header_row - 1, header=["name"])
    header = [cell_text(cell) for cell in layout.header]
    preset = next((p for start, p in _IMDB_PRESETS.items() if start == tuple(header[:2])), None)
    if layout.delimiter == "\t" and (preset or not _quotes_pair_up(file, layout)):
        layout = layout._replace(quoted=False)
    return RawTable(file.label, header, lambda: _rows(file, layout), preset or Preset())


def _find_layout(file: InputFile, wanted: Collection[str]) -> _Layout:
    lines = _first_lines(file)
    delimiter = _given_delimiter(file) or _headers_delimiter(file, lines, wanted)
    rows = list(_Layout(delimiter, 0, []).reader(lines, strict=False))
    position = find_header(rows, wanted)
    if position is None:
        raise InputError(f"{file.label} is empty.")
    header = rows[position]
    if len(header) == 1:
        return _Layout(_NO_SEPARATOR, position, header)
    body = [row for row in rows[position + 1 :] if extent_of(row)]
    if body and all(len(row) == 1 and _SEPARATOR.search(row[0]) for row in body):
        raise _unclear_delimiter(file, f"has {delimiter!r} in its header, but not in its rows")
    return _Layout(delimiter, position, header)


def _first_lines(file: InputFile) -> list[str]:
    """Enough to find the header. A file of another kind must not pass for a list of names."""
    lines, room = [], _SAMPLE_CHARACTERS
    for line in islice(text_lines(file), HEADER_SEARCH_ROWS):
        lines.append(line[:room])
        if (room := room - len(line)) <= 0:
            break
    if lines and "\x00" in lines[0]:
        raise not_text(file, file.encoding or "utf-8", lines[0][:20])
    if _JSON_OR_MARKUP.match("".join(lines)):
        raise InputError(f"{file.label} is JSON, XML or HTML, and not CSV. {FORMAT_ADVICE}")
    return lines


def _given_delimiter(file: InputFile) -> str | None:
    given = "\t" if file.delimiter in ("tab", "\\t") else file.delimiter
    if given and (len(given) > 1 or given in '" \r\n'):
        raise InputError(f"--delimiter must be tab, or one character such as ';', not {given!r}.")
    return given


def _headers_delimiter(file: InputFile, lines: list[str], wanted: Collection[str]) -> str:
    """The separator in the line that names the columns, or else in the first that has one."""

    def fit(line: str) -> tuple[tuple[int, int], bool]:
        cells = _SEPARATOR.split(line.replace('"', ""))
        return header_fit(cells, wanted), bool(_separators(line))

    found = _separators(max(lines, key=fit, default=""))
    if "\t" in found and file.extension == "tsv":
        return "\t"
    if len(found) > 1:
        raise _unclear_delimiter(file, f"has {' and '.join(map(repr, found))} in its header")
    return found[0] if found else _NO_SEPARATOR


def _separators(line: str) -> list[str]:
    return sorted(set(_SEPARATOR.findall(_QUOTED.sub("", line))))


def _unclear_delimiter(file: InputFile, problem: str) -> InputError:
    return InputError(
        f"{file.label} {problem}, so it is not clear what separates its cells. Leave only that "
        "character there or, for --records, name it with --delimiter."
    )


def _quotes_pair_up(file: InputFile, layout: _Layout) -> bool:
    """Spreadsheets quote the cells of a TSV file. Databases write a quote as any other letter."""
    try:
        deque(layout.reader(text_lines(file)), maxlen=0)
    except csv.Error:
        return False
    return True


def _rows(file: InputFile, layout: _Layout) -> Iterator[Row]:
    width, first_header = len(layout.header), layout.header[0].strip(_BLANK)
    text = text_lines(file)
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
