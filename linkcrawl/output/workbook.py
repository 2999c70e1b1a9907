"""Writing an Excel workbook, within what its cells can hold."""

from __future__ import annotations

import logging
import re
from datetime import date, time
from decimal import Decimal
from pathlib import Path
from typing import Any

from linkcrawl.output.safety import printable, without_controls
from linkcrawl.output.writers import Columns, Rows
from linkcrawl.pipelines.errors import InputError

logger = logging.getLogger(__name__)

# Excel's own limits.
_SHEET_ROWS = 1_048_576
_CELL_CHARACTERS = 32_767
_DIGITS = 15
_FIRST_YEAR = 1900
# Excel reads "_x0041_" as "A", and XML reads a carriage return as a line feed.
_TO_ESCAPE = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)|\r")


def write_workbook(columns: Columns, rows: Rows, path: Path) -> int:
    from openpyxl import Workbook

    workbook = Workbook(write_only=True)
    sheet = _Sheet(workbook.create_sheet("linkcrawl"), list(columns))
    try:
        for row in rows:
            sheet.append(row)
    finally:
        sheet.close()
    workbook.save(path)
    if sheet.cut:
        logger.warning(
            "Warning: a workbook's cell holds at most %s characters. Longer cells were cut: %s in "
            "all, the first in %s. A .csv or .parquet file keeps them whole.",
            f"{_CELL_CHARACTERS:,}",
            f"{len(sheet.cut):,}",
            printable(sheet.cut[0]),
        )
    return sheet.rows - 1


class _Sheet:
    def __init__(self, worksheet: Any, header: list[str]) -> None:
        from openpyxl.cell import WriteOnlyCell

        self._worksheet, self._header, self._new_cell = worksheet, header, WriteOnlyCell
        self.rows = 0  # with the header
        self.cut: list[str] = []  # the places of the cells that were too long
        worksheet.freeze_panes = "A2"
        self.append(header)

    def append(self, row: Any) -> None:
        self.rows += 1
        if self.rows > _SHEET_ROWS:
            raise InputError(
                f"A workbook holds at most {_SHEET_ROWS - 1:,} rows, and there are more. "
                "Write .csv or .parquet instead."
            )
        self._worksheet.append(list(map(self._cell, self._header, row)))

    def close(self) -> None:
        self._worksheet.close()

    def _cell(self, column: str, value: Any) -> Any:
        if _has_type_in_excel(value):
            return value
        text = _TO_ESCAPE.sub(_escaped, without_controls(str(value)))
        if len(text) > _CELL_CHARACTERS:
            self.cut.append(f"{column!r} of row {self.rows:,}")
        cell = self._new_cell(self._worksheet, text[:_CELL_CHARACTERS])
        cell.data_type = "s"  # openpyxl takes "=..." for a formula and "#N/A" for an error.
        return cell


def _has_type_in_excel(value: Any) -> bool:
    """False for text, and for a value that Excel would round, shift or refuse."""
    if isinstance(value, date | time):
        is_early = isinstance(value, date) and value.year < _FIRST_YEAR
        return not is_early and getattr(value, "tzinfo", None) is None
    if isinstance(value, int | Decimal):
        number = Decimal(value)
        return number.is_finite() and number == Decimal(f"{number:.{_DIGITS}g}")
    return not isinstance(value, str) and value not in (float("inf"), float("-inf"))


def _escaped(match: re.Match[str]) -> str:
    return f"_x{ord(match[0]):04X}_"
