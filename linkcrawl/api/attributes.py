"""The result of the attributes job."""

from __future__ import annotations

import os
from pathlib import Path

from linkcrawl.api.lookup import own_spelling
from linkcrawl.output import columns_of, write_rows
from linkcrawl.pipelines.results import AttributeRow, Outcome
from linkcrawl.wording import counted

_VALUE_SEPARATOR = " | "


class Attributes:
    """Every value of every item. `rows` and `wide()` go straight into pandas or Polars."""

    def __init__(self, crawl: int, outcome: Outcome[AttributeRow]) -> None:
        self.crawl: int = crawl
        self.method: str = outcome.method
        self.rows: list[AttributeRow] = outcome.rows
        self.notes: list[str] = outcome.notes  # what was chosen unasked, and what is missing

    def __repr__(self) -> str:
        items = counted(len({row.url for row in self.rows}), "item")
        attributes = counted(len({row.attribute for row in self.rows}), "attribute")
        return f"{counted(len(self.rows), 'value')} of {attributes} for {items}"

    def wide(self) -> list[dict[str, str]]:
        """One row for each item, one column for each attribute. Values are joined by " | "."""
        blank = dict.fromkeys(self._wide_columns(), "")
        items: dict[str, dict[str, str]] = {}
        for url, attribute, value, *_ in self.rows:
            if url not in items:
                items[url] = {**blank, "url": url}
            cells, column = items[url], _column_name(attribute)
            cells[column] += _VALUE_SEPARATOR + value if cells[column] else value
        return list(items.values())

    def explain(self, url: str) -> list[AttributeRow]:
        """One item's values, each with the listing and link that prove it."""
        url = own_spelling(url, {row.url for row in self.rows}, "items")
        return [row for row in self.rows if row.url == url]

    def write(self, path: str | os.PathLike[str] | None = None, *, wide: bool = False) -> None:
        """Write the rows in the format of the path's extension, or to standard output."""
        target = None if path is None else Path(path)
        if wide:
            rows = (list(row.values()) for row in self.wide())
            write_rows(dict.fromkeys(self._wide_columns(), str), rows, target)
        else:
            write_rows(columns_of(AttributeRow), self.rows, target)

    def _wide_columns(self) -> list[str]:
        return ["url", *map(_column_name, dict.fromkeys(row.attribute for row in self.rows))]


def _column_name(attribute: str) -> str:
    return f"{attribute} (attribute)" if attribute.lower() == "url" else attribute
