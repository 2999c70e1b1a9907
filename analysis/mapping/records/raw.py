"""A table as its file or database has it, before anything is known of what its columns mean."""

from __future__ import annotations

import difflib
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple, TypeAlias

from linkcrawl.analysis.mapping.records.cells import cell_text, header_key
from linkcrawl.pipelines.errors import InputError

Row: TypeAlias = Sequence[Any]

# Rows are handled this many at a time: few enough that the garbage collector never sees them age.
BATCH_ROWS = 512
# Title rows and notes above a header are never as many as this.
HEADER_SEARCH_ROWS = 60
_COMMON_HEADERS = frozenset({"id", "name", "fullname", "title", "url", "recordid", "aliases"})
_LISTED_COLUMNS = 40


class Preset(NamedTuple):
    """What the columns mean, where the format itself says so."""

    id_column: str | None = None
    column: str | None = None
    alias_column: str | None = None
    context: tuple[str, ...] = ()


@dataclass(frozen=True)
class RawTable:
    label: str  # how messages name it
    header: Sequence[str]
    # Each call reads from the start. Rows are as wide as the header, and none is blank.
    rows: Callable[[], Iterator[Row]]
    preset: Preset = Preset()  # noqa: RUF009 (immutable)
    notes: tuple[str, ...] = ()

    def find(self, name: str) -> int | None:
        """The position of a column: by its exact name, else in any case and spacing."""
        found = [i for i, header in enumerate(self.header) if header == name] or [
            i for i, header in enumerate(self.header) if header_key(header) == header_key(name)
        ]
        if len(found) > 1:
            raise InputError(
                f"{self.label} has {len(found)} columns named {name!r}. Rename all but one."
            )
        return found[0] if found else None

    def position(self, name: str) -> int:
        """The position of a column that must be there."""
        position = self.find(name)
        if position is not None:
            return position
        headers = [header for header in self.header if header]
        listed = ", ".join(repr(header[:60]) for header in headers[:_LISTED_COLUMNS])
        near = difflib.get_close_matches(name, headers, n=1)
        raise InputError(
            f"{self.label} has no column {name!r}. Its columns are: {listed}"
            + (", ..." if len(headers) > _LISTED_COLUMNS else ".")
            + (f" Did you mean {near[0]!r}?" if near else "")
        )


def batches(rows: Iterable[Row]) -> Iterator[list[Row]]:
    remaining = iter(rows)
    while batch := list(islice(remaining, BATCH_ROWS)):
        yield batch


def header_fit(row: Row, wanted: Collection[str]) -> tuple[int, int]:
    """How many of the wanted column names a row holds, and how many common ones."""
    keys = {header_key(cell) for cell in row if isinstance(cell, str)}
    return len(keys & {header_key(name) for name in wanted}), len(keys & _COMMON_HEADERS)


def find_header(first_rows: Sequence[Row], wanted: Collection[str]) -> int | None:
    """Which row of a sheet is its header, below any titles and notes. None if all are blank.

    It is the row that best fits the column names. Without any, it is the first that reaches as far
    to the right as rows usually do.
    """
    extents = {i: extent for i, row in enumerate(first_rows) if (extent := extent_of(row))}
    if not extents:
        return None
    tally = Counter(extents.values())
    usual = max(tally, key=lambda extent: (tally[extent], extent))
    first_full = next(i for i, extent in extents.items() if extent >= usual)
    fits = {i: header_fit(first_rows[i], wanted) for i in extents}
    # A lone "Title" far down is a value, and a lone "Name" above wider rows is a caption.
    named = [
        i
        for i, (asked, common) in fits.items()
        if asked or common > 1 or (common and first_full <= i <= first_full + 2)
    ]
    return max(named, key=lambda i: (fits[i], extents[i], -i), default=first_full)


def extent_of(row: Row) -> int:
    """The number of cells up to the last filled one."""
    return max((i + 1 for i, cell in enumerate(row) if cell_text(cell)), default=0)
