"""Where the user's records are, and which of their columns mean what."""

from __future__ import annotations

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path

from linkcrawl.pipelines.errors import InputError

# Raise this when the same file would now be read differently, so that cached indexes lapse.
_READER_VERSION = 2


@dataclass(frozen=True)
class RecordSource:
    """A file or a database table. Column names match in any case."""

    location: str  # a path, or an SQLAlchemy URL
    column: str | None = None  # the names; without it, every text column is searched
    id_column: str | None = None  # by default "id", a table's primary key, or the row number
    alias_column: str | None = None
    context: tuple[str, ...] = ()
    table: str | None = None  # of a database, or the sheet of a workbook
    encoding: str | None = None  # of a text file; UTF-8 by default
    format: str | None = None  # such as "xlsx" or "csv.gz"; by default the end of the file's name
    delimiter: str | None = None  # of a CSV file; by default the one in its header

    def __post_init__(self) -> None:
        """Take a Path for the location, and one name or any list of them for the context."""
        location: object = self.location
        if not isinstance(location, str | os.PathLike):
            raise InputError(
                f"Records come from a path or a database URL, not from {type(location).__name__}. "
                'For records in memory, use Records.of(frame["name"], ids=frame["id"]).'
            )
        context: tuple[str, ...] | str = self.context or ()
        names = (context,) if isinstance(context, str) else tuple(context)
        object.__setattr__(self, "location", os.fspath(location))
        object.__setattr__(self, "context", names)

    @property
    def is_database(self) -> bool:
        return "://" in self.location or self.location.lower().endswith(
            (".db", ".sqlite", ".sqlite3")
        )

    def fingerprint(self) -> str | None:
        """A key that changes whenever the records may have, found without reading them.

        None where that cannot be known: for a database, a pipe, or a file that is missing.
        """
        path = Path(self.location)
        if self.is_database or not path.is_file():
            return None
        status = path.stat()
        identity = (
            _READER_VERSION,
            str(path.resolve()),
            (status.st_size, status.st_mtime_ns, status.st_ctime_ns),
            (self.column, self.id_column, self.alias_column, self.context),
            (self.table, self.encoding, self.format, self.delimiter),
        )
        return hashlib.blake2b(repr(identity).encode(), digest_size=16).hexdigest()
