"""A store: many crawls, and the results of analysing them."""

from __future__ import annotations

import json
import os
from collections.abc import Collection, Generator, Mapping, Sequence
from dataclasses import replace
from typing import Any, Final, Self

import sqlalchemy as sa

from linkcrawl.pipelines.errors import InputError
from linkcrawl.pipelines.results import AttributeRow, MappingRow, Outcome
from linkcrawl.pipelines.store import schema
from linkcrawl.pipelines.store.batch import Batch, BatchWriter
from linkcrawl.pipelines.store.crawls import (
    Crawl,
    CrawlState,
    insert_crawl,
    select_crawls,
    set_state,
    set_warning,
)
from linkcrawl.pipelines.store.database import Database
from linkcrawl.pipelines.store.location import Location
from linkcrawl.pipelines.store.locks import crawl_lock, is_locked
from linkcrawl.pipelines.store.opening import prepare
from linkcrawl.pipelines.store.outcomes import delete_outcomes, load_outcome, save_outcome
from linkcrawl.pipelines.store.reader import Reader
from linkcrawl.pipelines.store.serialisation import Row, to_json
from linkcrawl.pipelines.store.stats import crawl_stats
from linkcrawl.pipelines.store.tables import SqlTables
from linkcrawl.pipelines.store.writer import Writer

_STREAMED_ROWS: Final = 5_000


class Store:
    """An SQLite file or a PostgreSQL database. Open it with `Store.open`."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self.name = database.name  # the location, less any password

    @classmethod
    def open(cls, location: str | os.PathLike[str], create: bool = False) -> Self:
        """Open the store at a path or SQLAlchemy URL. What is not a store is left untouched."""
        database = Database(Location.parse(location))
        try:
            prepare(database, create=create)
        except BaseException:
            database.engine.dispose()
            raise
        return cls(database)

    def close(self) -> None:
        self._database.engine.dispose()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()

    @property
    def location(self) -> str:
        """What opens this store again. It may hold a password: show `name` instead."""
        location = self._database.location
        return str(location.path or location.url.render_as_string(hide_password=False))

    @property
    def is_file(self) -> bool:
        return self._database.location.path is not None

    def create_crawl(
        self, kind: str, start_urls: Sequence[str], options: Mapping[str, Any] | None = None
    ) -> Crawl:
        """Begin a crawl. Its start URLs lie at depth 0, and are queued unless it is an import."""
        stage = schema.Stage.LINKED if kind == "import" else schema.Stage.QUEUED
        batch = Batch(starts=[*start_urls], marks=[(url, int(stage), None) for url in start_urls])
        with self._database.write() as session:
            crawl_id = insert_crawl(session, kind, start_urls, options or {})
            BatchWriter(crawl_id).write(session, batch)
            return select_crawls(session, crawl_id)[0]

    def find_crawl(
        self, kind: str, start_urls: Sequence[str], options: Mapping[str, Any] | None = None
    ) -> Crawl | None:
        """The latest crawl that was created with these same arguments."""
        wanted = Crawl(0, kind, tuple(start_urls), json.loads(to_json(dict(options or {}))))
        return next(filter(wanted.repeats, reversed(self.crawls())), None)

    def crawls(self) -> list[Crawl]:
        """All of them, oldest first."""
        with self._database.read() as session:
            return select_crawls(session)

    def crawl(self, id: int | None = None, kinds: Collection[str] | None = None) -> Crawl:
        """The crawl with this id, or else the latest of these kinds, preferring one with pages."""
        crawls = self.crawls()
        if id is not None:
            fitting = [crawl for crawl in crawls if crawl.id == id]
            missing = f"crawl {id}. 'linkcrawl crawls' lists those it has"
        else:
            fitting = [crawl for crawl in crawls if kinds is None or crawl.kind in kinds]
            missing = f"{' or '.join(kinds)} crawl" if kinds and crawls else "crawl yet"
        if not fitting:
            raise InputError(f"The store {self.name} has no {missing}.")
        return next((c for c in reversed(fitting) if self.has_pages(c)), fitting[-1])

    def latest_crawl(self) -> Crawl:
        """The last one begun, even if it fetched nothing."""
        crawls = self.crawls()
        return crawls[-1] if crawls else self.crawl()

    def page_count(self, crawl: Crawl) -> int:
        """Its responses other than redirects."""
        sql = "SELECT count(*) FROM responses WHERE crawl_id = ? AND redirect_id IS NULL"
        with self._database.read() as session:
            return int(session.query(sql, crawl.id)[0][0])

    def has_pages(self, crawl: Crawl) -> bool:
        return SqlTables(self._database, crawl.id).size("responses") > 0

    def is_busy(self, crawl: Crawl) -> bool:
        """Whether a living process is writing this crawl."""
        return is_locked(self._database, crawl.id)

    def writer(self, crawl: Crawl, *, shared: bool = False) -> Writer:
        """Take a crawl for writing. On PostgreSQL, any number of `shared` writers may do so."""
        self._database.check()
        return Writer(self._database, crawl, shared=shared)

    def reader(self, crawl: Crawl) -> Reader:
        return Reader(SqlTables(self._database, crawl.id), self.crawl(crawl.id))

    def stats(self, crawl: Crawl) -> dict[str, Any]:
        current = self.crawl(crawl.id)
        with self._database.read() as session:
            return crawl_stats(session, current)

    def view(self, name: str, crawl: Crawl, columns: Sequence[str]) -> Generator[Row, None, None]:
        """Stream one crawl's rows of the view `pages` or `links`."""
        view = sa.table(name, *map(sa.column, {*columns, "crawl"}))
        statement = sa.select(*[view.c[c] for c in columns]).where(view.c.crawl == crawl.id)
        if name == "pages":
            statement = statement.order_by(sa.column("id"))
        elif not self.is_file:  # SQLite's nested loops give page order without a sort.
            statement = statement.order_by(*map(sa.column, ("source_id", "block", "position")))
        with self._database.read() as session:
            connection = session.connection.execution_options(yield_per=_STREAMED_ROWS)
            with connection.execute(statement) as result:
                yield from map(tuple, result)

    def save(self, crawl: Crawl, job: str, outcome: Outcome[Any]) -> None:
        """Keep what the job "attributes" or "map" found."""
        with self._database.write() as session:
            save_outcome(session, crawl.id, job, outcome)

    def has_outcome(self, crawl: Crawl, job: str) -> bool:
        sql = "SELECT id FROM outcomes WHERE crawl_id = ? AND job = ?"
        with self._database.read() as session:
            return bool(session.query(sql, crawl.id, job))

    def load_attributes(
        self, crawl: Crawl, method: str | None = None
    ) -> Outcome[AttributeRow] | None:
        """The attributes last saved for a crawl, by any method unless one is named."""
        with self._database.read() as session:
            return load_outcome(session, crawl.id, "attributes", method)

    def load_mappings(self, crawl: Crawl, method: str | None = None) -> Outcome[MappingRow] | None:
        """The mappings last saved for a crawl, by any method unless one is named."""
        with self._database.read() as session:
            return load_outcome(session, crawl.id, "map", method)

    def mark(self, crawl: Crawl, warning: str, *, failed: bool = False) -> Crawl:
        """Record why a crawl's results should not be trusted."""
        warning = self._database.location.redact(warning)
        with self._database.write() as session:
            set_warning(session, crawl.id, warning)
            if failed:
                set_state(session, crawl.id, CrawlState.FAILED, crawl.note)
        return replace(crawl, warning=warning, state=CrawlState.FAILED if failed else crawl.state)

    def delete(self, crawl: Crawl) -> None:
        """Remove a crawl and its results, unless a process is writing it."""
        with crawl_lock(self._database, crawl.id), self._database.write() as session:
            delete_outcomes(session, crawl.id)
            for table in schema.GRAPH_TABLES:
                session.connection.execute(table.delete().where(table.c.crawl_id == crawl.id))
            session.connection.execute(schema.crawls.delete().where(schema.crawls.c.id == crawl.id))

    def compact(self) -> None:
        """Give the space of deleted crawls back to the disk. PostgreSQL sees to that itself."""
        if self.is_file:
            with (
                self._database.explaining("compact"),
                self._database.engine.connect() as connection,
            ):
                connection.exec_driver_sql("VACUUM")
