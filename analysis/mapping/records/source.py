"""Where the user's records are, and which of their columns mean what."""

from __future__ import annotations

import hashlib
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from linkcrawl.analysis.mapping.records.frame import LABEL, is_frame
from linkcrawl.pipelines.errors import InputError

# Raise this when the same file would now be read differently, so that cached indexes lapse.
_READER_VERSION = 3


@dataclass(frozen=True)
class RecordSource:
    """A file, a database table or a data frame. Column names match in any case."""

    location: Any  # a path, an SQLAlchemy URL, or a pandas or Polars frame; kept as text
    # The names, or several columns to join into them. Without any, every text column is searched.
    column: str | tuple[str, ...] | None = None
    id_column: str | None = None  # by default "id", a table's primary key, or the row number
    alias_column: str | None = None
    context: tuple[str, ...] = ()
    table: str | None = None  # of a database, or the sheet of a workbook
    encoding: str | None = None  # of a text file; UTF-8 by default
    format: str | None = None  # such as "xlsx" or "csv.gz"; by default the end of the file's name
    delimiter: str | None = None  # of a CSV file; by default the one in its header
    keys: tuple[str, ...] = ()  # columns of ISBNs, SKUs and the like, beside the evident ones
    site_column: str | None = None  # ties each row to one of the crawl's sites
    frame: Any = field(default=None, compare=False, repr=False)  # set from `location`

    def __post_init__(self) -> None:
        """Take a Path or a frame for the location, and one name or any list of them for columns."""
        if is_frame(self.location):
            object.__setattr__(self, "frame", self.location)
            object.__setattr__(self, "location", LABEL)
        if not isinstance(self.location, str | os.PathLike):
            raise InputError(
                "Records come from a path, a database URL or a data frame, not from "
                f"{type(self.location).__name__}. For a list of names, use Records.of(names)."
            )
        names = _names(self.column)
        object.__setattr__(self, "location", os.fspath(self.location))
        object.__setattr__(self, "column", names if len(names) > 1 else next(iter(names), None))
        object.__setattr__(self, "context", _names(self.context))
        object.__setattr__(self, "keys", _names(self.keys))

    @property
    def name_columns(self) -> tuple[str, ...]:
        return _names(self.column)

    @property
    def named_columns(self) -> list[str]:
        """Every column that the user has named."""
        single = (self.id_column, self.alias_column, self.site_column)
        return [*self.name_columns, *filter(None, single), *self.context, *self.keys]

    @property
    def is_database(self) -> bool:
        return "://" in self.location or self.location.lower().endswith(
            (".db", ".sqlite", ".sqlite3")
        )

    @property
    def is_file(self) -> bool:
        return self.frame is None and not self.is_database

    def fingerprint(self) -> str | None:
        """A key that changes whenever the records may have, found without reading them.

        None where that cannot be known: for a database, a frame, a pipe, or a missing file.
        """
        path = Path(self.location)
        if not (self.is_file and path.is_file()):
            return None
        status = path.stat()
        stamp = status.st_size, status.st_mtime_ns, status.st_ctime_ns
        identity = _READER_VERSION, str(path.resolve()), stamp, self
        return hashlib.blake2b(repr(identity).encode(), digest_size=16).hexdigest()


def _names(given: str | tuple[str, ...] | None) -> tuple[str, ...]:
    return (given,) if given and isinstance(given, str) else tuple(given or ())
