"""The result of the mapping job, and the ways to put it into the user's table."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple

from linkcrawl.analysis.mapping.by_record import every_row
from linkcrawl.analysis.mapping.records import Records, RecordSource
from linkcrawl.analysis.mapping.records.cells import header_key
from linkcrawl.analysis.mapping.records.formats import open_source
from linkcrawl.analysis.mapping.records.frame import with_columns
from linkcrawl.analysis.mapping.records.joining import Additions, join
from linkcrawl.analysis.mapping.records.loading import ids_and_names
from linkcrawl.analysis.mapping.records.write_back import WriteBack, write_back
from linkcrawl.analysis.mapping.weights import Factor
from linkcrawl.api.lookup import own_spelling
from linkcrawl.output import columns_of, write_rows
from linkcrawl.pipelines.errors import InputError
from linkcrawl.pipelines.results import MappingRow, Outcome, RecordRow
from linkcrawl.pipelines.wording import counted

_ROW_TYPES: dict[str, type[MappingRow] | type[RecordRow]] = {
    "page": MappingRow,
    "record": RecordRow,
}
_IN_A_FRAME = ("url", "status", "confidence", "evidence")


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
        self.rows: list[MappingRow] = list(outcome.rows)
        self.notes: list[str] = outcome.notes  # what was chosen unasked, and what is missing
        self._details, self._summary = outcome.details, outcome.summary
        # The columns that were read off the pages: extracted ones, and the shop's attributes.
        self._fields: list[str] = outcome.summary.get("fields", [])
        self._attributes: list[str] = outcome.summary.get("attributes", [])
        self._numbers: list[str] = outcome.summary.get("numbers", [])
        self._records = records

    def __repr__(self) -> str:
        statuses = Counter(row.status for row in self.rows)
        return (
            f"{counted(len(self.rows), 'page')}: {statuses['matched']:,} matched, "
            f"{statuses['ambiguous']:,} ambiguous, {statuses['none']:,} with no record"
        )

    def coverage(self) -> tuple[int, int]:
        """How many records have a page, and how many there are."""
        return len({row.record_id for row in self.rows} - {""}), self._summary["records"]

    def table(self, by: str = "page") -> list[dict[str, Any]]:
        """A row for each "page" or for each "record", with the columns read off the pages."""
        columns = self._columns(by)
        return [dict(zip(columns, map(_plain, row), strict=True)) for row in self._rows(by)]

    def to_frame(self) -> Any:
        """The data frame that the records came from, with each row's page in further columns."""
        frame = self._records.frame if isinstance(self._records, RecordSource) else None
        if frame is None:
            raise InputError(
                'The records came from no frame. Give table(by="record") to pandas or Polars.'
            )
        rows = self.table("record")
        wanted = [*_IN_A_FRAME, *list(self._columns("record"))[len(RecordRow._fields) :]]
        names = _beside(map(str, frame.columns), wanted, wanted)
        cells = ([row[column] for row in rows] for column in wanted)
        return with_columns(frame, dict(zip(names, cells, strict=True)))

    def explain(self, url: str) -> Explanation:
        """One page's link paths, ranked evidence and candidate records."""
        row = self._row_of(url)
        details = self._details.get(row.url, {})
        return Explanation(
            row,
            [[Step(**step) for step in path] for path in details.get("paths", [])],
            [Evidence(**each) for each in details.get("evidence", [])],
            [Candidate(**each) for each in details.get("candidates", [])],
        )

    def factors(self, url: str) -> list[Factor]:
        """What each rule adds to the log odds of the confidence in a page's best candidate."""
        details = self._details.get(self._row_of(url).url, {})
        return [Factor(*each) for each in details.get("factors", [])]

    def write(self, path: str | os.PathLike[str] | None = None, *, by: str = "page") -> None:
        """Write the rows in the format of the path's extension, or to standard output."""
        write_rows(self._columns(by), self._rows(by), None if path is None else Path(path))

    def write_joined(self, path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        """Write a copy of the records' table with `url` and the columns read off the pages."""
        source = self._source()
        additions = self._additions(open_source(source).header)
        write_rows(*join(source, additions, overwrite=overwrite), Path(path))

    def write_back(self, *, overwrite: bool = False, dry_run: bool = False) -> WriteBack:
        """Add those columns to the records' SQL table itself, in one transaction."""
        # Every attribute is marked, or a later run could not tell its columns from the user's own.
        additions = self._additions(self._attributes)
        return write_back(self._source(), additions, overwrite=overwrite, dry_run=dry_run)

    def _row_of(self, url: str) -> MappingRow:
        rows = {row.url: row for row in self.rows}
        return rows[own_spelling(url, rows, "pages")]

    def _columns(self, by: str) -> dict[str, type]:
        if by not in _ROW_TYPES:
            raise InputError(f"by must be one of {', '.join(_ROW_TYPES)}, not {by!r}.")
        own = dict(columns_of(_ROW_TYPES[by]))
        types = (Decimal if field in self._numbers else str for field in self._fields)
        return own | dict(zip(_beside(own, self._fields, self._attributes), types, strict=True))

    def _rows(self, by: str) -> Iterator[Sequence[Any]]:
        rows: Iterator[MappingRow | RecordRow] = iter(self.rows)
        if by == "record":
            rows = every_row(self._summary["by_record"], ids_and_names(self._records))
        return ((*row, *self._cells(row.url)) for row in rows)

    def _texts(self, url: str) -> list[str]:
        values = self._summary.get("extracted", {}).get(url, {})
        return [values.get(field, "") for field in self._fields]

    def _cells(self, url: str) -> list[str | Decimal | None]:
        return [
            (Decimal(text) if text else None) if field in self._numbers else text
            for field, text in zip(self._fields, self._texts(url), strict=True)
        ]

    def _additions(self, taken: Collection[str]) -> Additions:
        # Where several pages share a record, the surest is written last, and stays.
        matched = sorted(
            (row for row in reversed(self.rows) if row.status == "matched"),
            key=lambda row: row.confidence,
        )
        names = _beside(taken, self._fields, self._attributes)
        decisions = self._summary.get("decisions", [])
        return Additions(
            ["url", *names],
            {row.record_id: (row.url, *self._texts(row.url)) for row in matched},
            frozenset((url, record) for url, record, verdict in decisions if verdict == "reject"),
            [
                name
                for name, field in zip(names, self._fields, strict=True)
                if field in self._numbers
            ],
        )

    def _source(self) -> RecordSource:
        if isinstance(self._records, Records):
            raise InputError("These records were given in memory, so there is no table to add to.")
        return self._records


def _beside(headers: Iterable[str], names: Sequence[str], own: Collection[str]) -> list[str]:
    """Names for new columns. One of `own` is marked if the table has it: the site's price."""
    taken = set(map(header_key, headers))
    return [f"{n} (site)" if n in own and header_key(n) in taken else n for n in names]


def _plain(cell: object) -> object:
    return float(cell) if isinstance(cell, Decimal) else cell
