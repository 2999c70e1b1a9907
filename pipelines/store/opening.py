"""Making sure that a location holds a store of this version, before anything is written to it."""

from __future__ import annotations

import sqlite3
import time
from pathlib import Path
from typing import Final

import sqlalchemy as sa

from linkcrawl.pipelines.errors import InputError
from linkcrawl.pipelines.store import migrations
from linkcrawl.pipelines.store.database import Database, Session
from linkcrawl.pipelines.store.errors import DamagedStoreError
from linkcrawl.pipelines.store.locks import wait_to_migrate
from linkcrawl.pipelines.store.schema import VERSION_TABLE, metadata

_VIEWS: Final = frozenset({"pages", "links"})
_WAL_ATTEMPTS: Final = 100
_WAL_PAUSE_SECONDS: Final = 0.05


def prepare(database: Database, *, create: bool) -> None:
    """Create or migrate the schema if that is called for. Refuse whatever is not a store."""
    if database.location.path:
        _check_file(database.location.path, database.name, create)
    with database.read() as session:
        revision = _revision(session, database.name)
    if revision == migrations.REVISIONS[-1]:
        return
    if revision is None and not create:
        raise _no_store(database.name)
    if database.location.path:
        _use_wal(database)
    with database.write() as session:
        wait_to_migrate(session)
        migrations.upgrade(session.connection)


def _check_file(path: Path, name: str, create: bool) -> None:
    try:
        if not path.exists():
            if not create:
                raise _no_store(name)
            path.parent.mkdir(parents=True, exist_ok=True)
        elif not path.is_file():
            raise InputError(f"The store {name} is not a file. Name one, such as linkcrawl.db.")
    except OSError as error:
        raise InputError(f"Cannot open the store {name}: {error.strerror}.") from None


def _revision(session: Session, name: str) -> str | None:
    """The store's revision, or None where one can be created."""
    inspector = sa.inspect(session.connection)
    names = {*inspector.get_table_names(), *inspector.get_view_names()}
    if VERSION_TABLE not in names:
        if names and session.is_sqlite:
            raise InputError(f"{name} is another program's database, not a linkcrawl store.")
        if taken := sorted(names & {*metadata.tables, *_VIEWS}):
            raise InputError(
                f"{name} is not a linkcrawl store, and its table {taken[0]!r} is in the way of "
                "one. Use an empty database."
            )
        return None
    revisions = session.query(f"SELECT version_num FROM {VERSION_TABLE}")
    if len(revisions) != 1:
        raise DamagedStoreError(name, "it does not say which version wrote it")
    [(revision,)] = revisions
    if revision not in migrations.REVISIONS:
        raise InputError(
            f"The store {name} was written by a newer version of linkcrawl (schema {revision!r}; "
            f"this one knows {migrations.REVISIONS[-1]!r}). Upgrade linkcrawl to use it."
        )
    if revision == migrations.REVISIONS[-1] and (missing := sorted({*metadata.tables} - names)):
        raise DamagedStoreError(name, f"its table {missing[0]!r} is missing")
    return str(revision)


def _use_wal(database: Database) -> None:
    """SQLite does not wait for a lock here, and another process may be creating the same store."""
    with database.read() as session:
        for _ in range(_WAL_ATTEMPTS):
            try:
                session.query("PRAGMA journal_mode = WAL")
                return
            except sqlite3.OperationalError:
                time.sleep(_WAL_PAUSE_SECONDS)
        session.query("PRAGMA journal_mode = WAL")


def _no_store(name: str) -> InputError:
    return InputError(
        f"There is no store at {name}. Make one with 'linkcrawl crawl' or 'linkcrawl import', "
        "or name another with --store."
    )
