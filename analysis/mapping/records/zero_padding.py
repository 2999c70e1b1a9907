"""The cells of a workbook whose format, such as "000", shows the number 7 as the id 007.

The library that reads the values leaves formats out.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import TypeAlias
from xml.etree.ElementTree import Element, fromstring, iterparse
from zipfile import ZipFile

# By row: each padded cell's column and number of digits. Rows and columns count from 0.
Paddings: TypeAlias = Mapping[int, list[tuple[int, int]]]

_ZERO_PADDED = re.compile("00+")
_STYLES = "xl/styles.xml"


def zero_paddings(package: ZipFile, title: str) -> Paddings:
    paddings = defaultdict(list)
    if digits := _digits_by_style(package):
        for row, column, style in _styles_of_cells(package, _part_of(package, title)):
            if style in digits:
                paddings[row].append((column, digits[style]))
    return paddings


def _digits_by_style(package: ZipFile) -> dict[int, int]:
    if _STYLES not in package.namelist():
        return {}
    styles = fromstring(package.read(_STYLES))
    digits = {
        format.get("numFmtId"): len(code)
        for format in styles.iterfind("{*}numFmts/{*}numFmt")
        if _ZERO_PADDED.fullmatch(code := format.get("formatCode", ""))
    }
    formats = (style.get("numFmtId") for style in styles.iterfind("{*}cellXfs/{*}xf"))
    return {style: digits[format] for style, format in enumerate(formats) if format in digits}


def _part_of(package: ZipFile, title: str) -> str:
    sheets = fromstring(package.read("xl/workbook.xml")).iterfind("{*}sheets/{*}sheet")
    [sheet] = (sheet for sheet in sheets if sheet.get("name") == title)
    [relation] = (value for name, value in sheet.items() if name.endswith("}id"))
    relations = fromstring(package.read("xl/_rels/workbook.xml.rels"))
    target = {each.get("Id"): each.get("Target", "") for each in relations}[relation]
    return target.lstrip("/") if target.startswith("/") else f"xl/{target}"


def _styles_of_cells(package: ZipFile, part: str) -> Iterator[tuple[int, int, int]]:
    """A row or cell that does not state its place follows the one before it."""
    row = 0
    with package.open(part) as xml:
        for _, element in iterparse(xml):
            if element.tag.endswith("}row"):
                row, column = int(element.get("r", row + 1)), 0
                for cell in element:
                    column = _stated_column(cell) or column + 1
                    yield row - 1, column - 1, int(cell.get("s", 0))
                element.clear()


def _stated_column(cell: Element) -> int:
    from openpyxl.utils import coordinate_to_tuple

    return int(coordinate_to_tuple(place)[1]) if (place := cell.get("r")) else 0
