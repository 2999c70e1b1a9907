"""Connections and transactions, and all that differs between SQLite and PostgreSQL in them."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from math import nan
from typing import Any, Final

import sqlalchemy as sa

from linkcrawl.pipelines.errors import InputError, LinkcrawlError
from linkcrawl.pipelines.store.errors import DamagedStoreError, StoreError
from linkcrawl.pipelines.store.location import Location
from linkcrawl.pipelines.store.serialisation import Row

# Long enough to wait out another process that is pruning or closing a large crawl.
_BUSY_SECONDS: Final = 120
_CONNECT_SECONDS: Final = 10
# A firewall may drop a connection that sat idle through a long analysis.
_REUSE_SECONDS: Final = 240
_ROWS_A_STATEMENT: Final = 32  # Halves the cost of a row; more gains nothing.
_SQLITE_PRAGMAS: Final = (
    "synchronous = NORMAL",  # With WAL, a power cut costs the last commits but never the file.
    "cache_size = -8192",  # In KiB. A reader has the system's cache behind it.
    "wal_autocheckpoint = 16384",  # In pages: an index page that many commits touch is copied once.
)
_CRAWL_CACHE_KIB: Final = 65_536  # holds the URL index of a few million URLs
# A full check reads the file at some 400 MB a second, so larger ones are checked as they are read.
_LARGEST_CHECKED_BYTES: Final = 256 << 20


class Session:
    """One connection. Its raw SQL, for the hot paths, marks parameters with "?"."""

    def __init__(self, connection: sa.Connection) -> None:
        self.connection = connection
        self.is_sqlite = connection.dialect.name == "sqlite"

    def query(self, sql: str, *parameters: object) -> list[Row]:
        cursor = self._cursor()
        cursor.execute(self._spell(sql), parameters)
        return list(cursor.fetchall())

    def query_among(
        self,
        table: str,
        columns: Sequence[str],
        crawl_id: int,
        values: Iterable[int],
        by: str = "id",
    ) -> list[Row]:
        """The rows of a crawl whose indexed column `by` has one of the values.

        Each statement leaves its planner no choice but one index probe for each value. A growing
        crawl has no statistics yet, and without them both databases like to scan it instead.
        """
        listed = ",".join(map(str, sorted(set(values))))
        if not listed:
            return []
        selected = ", ".join(f"t.{column}" for column in columns)
        if self.is_sqlite:
            index = "" if by == "id" else f"INDEXED BY {table}_by_{by}"
            return self.query(
                f"SELECT {selected} FROM json_each(?) v CROSS JOIN {table} t {index}"
                f" WHERE t.crawl_id = ? AND t.{by} = v.value",
                f"[{listed}]",
                crawl_id,
            )
        crawl = f"crawl_id = {crawl_id:d}"
        if by != "id":  # The same test, in a form that the primary key cannot serve.
            crawl = f"({by}, crawl_id) BETWEEN (v, {crawl_id:d}) AND (v, {crawl_id:d})"
        return self.query(
            f"SELECT {selected} FROM unnest(?::bigint[]) v,"
            f" LATERAL (SELECT * FROM {table} WHERE {by} = v AND {crawl} OFFSET 0) t",
            f"{{{listed}}}",
        )

    def change(self, sql: str, *parameters: object) -> int:
        """Run one statement, and count the rows that it changed."""
        cursor = self._cursor()
        cursor.execute(self._spell(sql), parameters)
        return int(cursor.rowcount)

    def change_each(self, sql: str, rows: Sequence[Row]) -> None:
        if rows:
            self._cursor().executemany(self._spell(sql), rows)

    def insert(self, table: sa.Table, rows: Sequence[Row]) -> None:
        """Add whole rows, by the fastest way that the database has."""
        if not rows:
            return
        target = f"{table.name} ({', '.join(table.columns.keys())})"
        if self.is_sqlite:
            self._insert_values(target, rows)
            return
        with self._cursor().copy(f"COPY {target} FROM STDIN") as copy:
            for row in rows:
                copy.write_row(row)

    def cache_for_a_crawl(self) -> None:
        """A crawl's commits touch its indexes all over, and those pages should not spill."""
        if self.is_sqlite:
            self.change(f"PRAGMA cache_size = -{_CRAWL_CACHE_KIB}")

    def next_id(self, table: sa.Table, crawl_id: int) -> int:
        # For max(id), PostgreSQL reads all the rows of a crawl that it takes to be small.
        sql = f"SELECT id FROM {table.name} WHERE crawl_id = ? ORDER BY id DESC LIMIT 1"
        last = self.query(sql, crawl_id)
        return int(last[0][0]) + 1 if last else 0

    def _insert_values(self, target: str, rows: Sequence[Row]) -> None:
        # The driver binds None ten times slower than a float, and SQLite stores NaN as NULL.
        values = [nan if value is None else value for row in rows for value in row]
        width, start = len(rows[0]), 0
        for count in (_ROWS_A_STATEMENT, 1):
            step = width * count
            starts = range(start, len(values) - step + 1, step)
            marks = ",".join([f"({','.join('?' * width)})"] * count)
            # "OR FAIL" spares a journal for each statement; a failure undoes the whole transaction.
            sql = f"INSERT OR FAIL INTO {target} VALUES {marks}"
            self._cursor().executemany(sql, [values[at : at + step] for at in starts])
            start += len(starts) * step

    def _cursor(self) -> Any:
        return self.connection.connection.cursor()

    def _spell(self, sql: str) -> str:
        return sql if self.is_sqlite else sql.replace("?", "%s")


class Database:
    """An engine whose failures come out as the project's errors, with no password in them."""

    def __init__(self, location: Location) -> None:
        self.location = location
        self.name = location.name
        self.engine = _sqlite_engine(location) if location.path else _postgresql_engine(location)
        self._driver_error = self.engine.dialect.loaded_dbapi.Error
        self._checked = False

    @contextmanager
    def read(self) -> Iterator[Session]:
        with self.explaining("read"), self.engine.connect() as connection:
            yield Session(connection)

    @contextmanager
    def write(self) -> Iterator[Session]:
        """One transaction. On SQLite it waits for the file's only write lock at its start."""
        self.check()
        with self.explaining("write to"), self.engine.begin() as connection:
            if self.location.path:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield Session(connection)

    def check(self) -> None:
        """Look an SQLite file over before the first write, so that a corrupt one stays as it is."""
        path = self.location.path
        if not self._checked and path and path.exists():
            if path.stat().st_size <= _LARGEST_CHECKED_BYTES:
                with self.read() as session:
                    [(verdict,)] = session.query("PRAGMA quick_check(1)")
                if verdict != "ok":
                    raise DamagedStoreError(self.name, verdict.splitlines()[-1])
            self._checked = True

    @contextmanager
    def explaining(self, action: str) -> Iterator[None]:
        try:
            yield
        except (sa.exc.SQLAlchemyError, self._driver_error) as error:
            raise self._explain(action, getattr(error, "orig", None) or error) from None

    def _explain(self, action: str, error: Exception) -> LinkcrawlError:
        lines = str(error).strip().splitlines() or [type(error).__name__]
        cause = self.location.redact(lines[0]).rstrip(".")
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code == sqlite3.SQLITE_NOTADB:
            return InputError(f"{self.name} is not a linkcrawl store: it is no SQLite database.")
        if code == sqlite3.SQLITE_CORRUPT:
            return DamagedStoreError(self.name, cause)
        if code == sqlite3.SQLITE_BUSY:
            cause = f"another process has kept it locked for {_BUSY_SECONDS} s"
        return StoreError(f"Cannot {action} the store {self.name}: {cause}.")


def _sqlite_engine(location: Location) -> sa.Engine:
    # With no isolation level, the driver begins no transaction of its own.
    arguments = {"timeout": _BUSY_SECONDS, "isolation_level": None, "check_same_thread": False}
    # The last connection used comes back first, with its page cache warm.
    engine = sa.create_engine(location.url, connect_args=arguments, pool_use_lifo=True)

    @sa.event.listens_for(engine, "connect")
    def tune(connection: sqlite3.Connection, _record: object) -> None:
        for pragma in _SQLITE_PRAGMAS:
            connection.execute(f"PRAGMA {pragma}")

    return engine


def _postgresql_engine(location: Location) -> sa.Engine:
    # Tables grow faster than their statistics, so a plan kept from a small table would scan.
    arguments: dict[str, Any] = {"prepare_threshold": None, "client_encoding": "utf8"}
    if "connect_timeout" not in location.url.query:
        arguments["connect_timeout"] = _CONNECT_SECONDS
    try:
        return sa.create_engine(
            location.url, connect_args=arguments, pool_use_lifo=True, pool_recycle=_REUSE_SECONDS
        )
    except ImportError:
        raise InputError(
            "A PostgreSQL store needs a driver. In linkcrawl's source folder, run: "
            "pip install '.[postgres]'"
        ) from None
