"""The tables of one crawl, in SQL or in Parquet. All reading of pages and links goes through it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Final, Protocol

import numpy as np
from numpy.typing import NDArray

from linkcrawl.pipelines.store.database import Database
from linkcrawl.pipelines.store.errors import DamagedStoreError
from linkcrawl.pipelines.store.schema import metadata
from linkcrawl.pipelines.store.serialisation import DECODING_ERRORS, Row

# Rows joined into one string by `numbers`: a few megabytes a column.
_NUMBERS_CHUNK: Final = 200_000


class CrawlTables(Protocol):
    """Tables keyed by `id`. Every row that a method gives holds just the columns asked for."""

    @property
    def name(self) -> str:
        """Where they are, for messages."""

    def size(self, table: str) -> int:
        """One more than the highest id."""

    def after(self, table: str, columns: Sequence[str], start: int, limit: int) -> list[Row]:
        """The first `limit` rows whose id is `start` or more, in order."""

    def among(
        self, table: str, columns: Sequence[str], values: Iterable[int], by: str = "id"
    ) -> list[Row]:
        """The rows whose column `by` has one of the values, in any order."""

    def numbers(self, table: str, column: str, size: int) -> NDArray[np.int64]:
        """An integer column of a table whose ids have no gaps, indexed by id."""


def scan(
    tables: CrawlTables, table: str, columns: Sequence[str], chunk: int
) -> Iterator[list[Row]]:
    """A whole table in id order, a chunk at a time. Each row starts with its id."""
    start = 0
    while found := tables.after(table, ("id", *columns), start, chunk):
        yield found
        start = found[-1][0] + 1


@contextmanager
def decoding(tables: CrawlTables) -> Iterator[None]:
    """Report rows that make no sense as damage, which the database itself may not notice."""
    try:
        yield
    except DECODING_ERRORS as error:
        raise DamagedStoreError(tables.name, f"a row cannot be read: {error!r}") from error


class SqlTables:
    """`CrawlTables` in the store. It keeps no transaction open, so a crawl may go on meanwhile."""

    def __init__(self, database: Database, crawl_id: int) -> None:
        self._database = database
        self._crawl_id = crawl_id
        self.name = database.name

    def size(self, table: str) -> int:
        with self._database.read() as session:
            return session.next_id(metadata.tables[table], self._crawl_id)

    def after(self, table: str, columns: Sequence[str], start: int, limit: int) -> list[Row]:
        sql = f"{_select(table, columns)} AND id >= ? ORDER BY id LIMIT ?"
        with self._database.read() as session:
            return session.query(sql, self._crawl_id, start, limit)

    def among(
        self, table: str, columns: Sequence[str], values: Iterable[int], by: str = "id"
    ) -> list[Row]:
        with self._database.read() as session:
            return session.query_among(table, columns, self._crawl_id, values, by)

    def numbers(self, table: str, column: str, size: int) -> NDArray[np.int64]:
        # One string of numbers parses ten times faster than the driver makes a tuple for each.
        values = np.empty(size, np.int64)
        with self._database.read() as session:
            if session.is_sqlite:
                joined = [f"group_concat({name})" for name in ("id", column)]
            else:
                joined = [f"string_agg({name}::text, ',')" for name in ("id", column)]
            sql = f"{_select(table, joined)} AND id >= ? AND id < ?"
            for start in range(0, size, _NUMBERS_CHUNK):
                stop = min(start + _NUMBERS_CHUNK, size)
                [texts] = session.query(sql, self._crawl_id, start, stop)
                ids, found = (np.fromstring(text, dtype=np.int64, sep=",") for text in texts)
                if len(ids) != stop - start:
                    raise DamagedStoreError(self.name, f"rows of {table!r} are missing")
                values[ids] = found
        return values


def _select(table: str, columns: Sequence[str]) -> str:
    return f"SELECT {', '.join(columns)} FROM {table} WHERE crawl_id = ?"
