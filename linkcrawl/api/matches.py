"""The result of the mapping job, and the ways to put it into the user's table."""

from __future__ import annotations

import os
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from linkcrawl.analysis.mapping.records import Records, RecordSource
from linkcrawl.analysis.mapping.records.joining import Additions, join
from linkcrawl.analysis.mapping.records.write_back import WriteBack, write_back
from linkcrawl.api.lookup import own_spelling
from linkcrawl.output import columns_of, write_rows
from linkcrawl.pipelines.errors import InputError
from linkcrawl.pipelines.results import MappingRow, Outcome
from linkcrawl.wording import counted


class Step(NamedTuple):
    """A page on a link path, and the text of the link that led to it."""

    url: str
    anchor: str


class Evidence(NamedTuple):
    kind: str
    text: str
    source: str  # the page that it stands on, or ""
    weight: float


class Candidate(NamedTuple):
    record_id: str
    record: str
    confidence: float
    context: str = ""  # the record's context cells


class Explanation(NamedTuple):
    """Why a page was matched, or was not. Each list has its best entry first."""

    row: MappingRow
    paths: list[list[Step]]
    evidence: list[Evidence]
    candidates: list[Candidate]


class Matches:
    """Each page and its record. `rows` and `table()` go straight into pandas or Polars."""

    def __init__(
        self, crawl: int, outcome: Outcome[MappingRow], records: RecordSource | Records
    ) -> None:
        self.crawl: int = crawl
        self.method: str = outcome.method
        self.rows: list[MappingRow] = outcome.rows
        self.notes: list[str] = outcome.notes  # what was chosen unasked, and what is missing
        self._details = outcome.details
        self._fields: list[str] = outcome.summary.get("fields", [])
        self._extracted: dict[str, dict[str, str]] = outcome.summary.get("extracted", {})
        self._records = records

    def __repr__(self) -> str:
        statuses = Counter(row.status for row in self.rows)
        return (
            f"{counted(len(self.rows), 'page')}: {statuses['matched']:,} matched, "
            f"{statuses['ambiguous']:,} ambiguous, {statuses['none']:,} with no record"
        )

    def table(self) -> list[dict[str, str | float]]:
        """The rows with their extracted columns."""
        return [
            row._asdict() | dict(zip(self._fields, self._extracted_cells(row), strict=True))
            for row in self.rows
        ]

    def explain(self, url: str) -> Explanation:
        """One page's link paths, ranked evidence and candidate records."""
        rows = {row.url: row for row in self.rows}
        row = rows[own_spelling(url, rows, "pages")]
        details = self._details.get(row.url, {})
        return Explanation(
            row,
            [[Step(**step) for step in path] for path in details.get("paths", [])],
            [Evidence(**each) for each in details.get("evidence", [])],
            [Candidate(**each) for each in details.get("candidates", [])],
        )

    def write(self, path: str | os.PathLike[str] | None = None) -> None:
        """Write the rows in the format of the path's extension, or to standard output."""
        columns = {**columns_of(MappingRow), **dict.fromkeys(self._fields, str)}
        rows = ((*row, *self._extracted_cells(row)) for row in self.rows)
        write_rows(columns, rows, None if path is None else Path(path))

    def write_joined(self, path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        """Write a copy of the records' table with `url` and the extracted columns added."""
        write_rows(*join(self._source(), self._additions(), overwrite=overwrite), Path(path))

    def write_back(self, *, overwrite: bool = False, dry_run: bool = False) -> WriteBack:
        """Add those columns to the records' SQL table itself, in one transaction."""
        return write_back(self._source(), self._additions(), overwrite=overwrite, dry_run=dry_run)

    def _additions(self) -> Additions:
        # Where several pages share a record, the surest is written last, and stays.
        matched = sorted(
            (row for row in reversed(self.rows) if row.status == "matched"),
            key=lambda row: row.confidence,
        )
        cells = {row.record_id: (row.url, *self._extracted_cells(row)) for row in matched}
        return Additions(["url", *self._fields], cells)

    def _extracted_cells(self, row: MappingRow) -> list[str]:
        values = self._extracted.get(row.url, {})
        return [values.get(field, "") for field in self._fields]

    def _source(self) -> RecordSource:
        if isinstance(self._records, Records):
            raise InputError("These records were given in memory, so there is no table to add to.")
        return self._records
