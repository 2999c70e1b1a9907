"""The result of the attributes job."""

from __future__ import annotations

import os
from decimal import Decimal
from pathlib import Path
from typing import Any, Literal, overload

from linkcrawl.analysis.facets.wide import WideTable
from linkcrawl.api.lookup import own_spelling
from linkcrawl.output import columns_of, write_rows
from linkcrawl.pipelines.results import AttributeRow, CoverageRow, Outcome, coverage_rows
from linkcrawl.pipelines.wording import counted


class Attributes:
    """Every value of every item. `rows` and `wide()` go straight into pandas or Polars."""

    def __init__(self, crawl: int, outcome: Outcome[AttributeRow]) -> None:
        self.crawl: int = crawl
        self.method: str = outcome.method
        self._rows = outcome.rows
        self.notes: list[str] = outcome.notes  # what was chosen unasked, and what is missing
        # Whether nothing is known or suspected to be missing. The paper's method cannot tell.
        self.complete: bool = outcome.summary.get("complete", False)
        self.coverage: list[CoverageRow] = coverage_rows(outcome)
        self.profile: str = outcome.summary.get("profile", "")  # the text of a profile file
        self._parents = outcome.summary.get("paths", {})

    @property
    def rows(self) -> list[AttributeRow]:
        """They stay compressed until this is first read, which `write` does not need."""
        if not isinstance(self._rows, list):
            self._rows = list(self._rows)
        return self._rows

    @rows.setter
    def rows(self, rows: list[AttributeRow]) -> None:
        self._rows = rows

    @property
    def empty(self) -> bool:
        return not self._rows

    def __repr__(self) -> str:
        urls, names = set(), set()
        for row in self._rows:
            urls.add(row.url)
            names.add(row.attribute)
        items, attributes = counted(len(urls), "item"), counted(len(names), "attribute")
        return f"{counted(len(self._rows), 'value')} of {attributes} for {items}"

    @overload
    def wide(self, *, numbers: Literal[False] = False) -> list[dict[str, str]]: ...
    @overload
    def wide(self, *, numbers: bool) -> list[dict[str, Any]]: ...
    def wide(self, *, numbers: bool = False) -> list[dict[str, Any]]:
        """One row for each item, one column for each attribute. Values are joined by " | ".

        Every cell is text, unless `numbers` asks for prices as floats, with None for a missing one.
        """
        table = WideTable(self._rows, self._parents)
        columns, cell_of = table.columns, _number_cell if numbers else _text_cell
        return [dict(zip(columns, map(cell_of, row), strict=True)) for row in table.rows()]

    def explain(self, url: str) -> list[AttributeRow]:
        """One item's values, each with the listing and link that prove it."""
        url = own_spelling(url, {row.url for row in self.rows}, "items")
        return [row for row in self.rows if row.url == url]

    def write(self, path: str | os.PathLike[str] | None = None, *, wide: bool = False) -> None:
        """Write the rows in the format of the path's extension, or to standard output."""
        target = None if path is None else Path(path)
        if wide:
            table = WideTable(self._rows, self._parents)
            write_rows(table.columns, table.rows(), target)
        else:
            write_rows(columns_of(AttributeRow), self._rows, target)


def _text_cell(cell: str | Decimal | None) -> str:
    return "" if cell is None else str(cell)


def _number_cell(cell: str | Decimal | None) -> str | float | None:
    return float(cell) if isinstance(cell, Decimal) else cell
