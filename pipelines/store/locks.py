"""One lock for each crawl. The system frees it when its process dies, however that happens."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import Final

import filelock

from linkcrawl.pipelines.store.database import Database, Session
from linkcrawl.pipelines.store.errors import CrawlBusyError, StoreError

# PostgreSQL's advisory locks are pairs of numbers. The first sets this store's apart from
# those of other programs, and of stores in other schemas of the database.
_LOCK_SPACE: Final = "hashtext(concat('linkcrawl ', current_schema()))"
_MIGRATION: Final = 0  # Crawls are numbered from 1.
_NO_TIMEOUTS: Final = (
    "SELECT set_config(name, '0', true) FROM pg_settings"
    " WHERE name IN ('idle_in_transaction_session_timeout', 'transaction_timeout')"
)
# `is_locked` holds a file's lock for an instant, which a writer must not take for a rival.
_PATIENCE_SECONDS: Final = 0.3


def crawl_lock(
    database: Database, crawl_id: int, *, shared: bool = False
) -> AbstractContextManager[None]:
    """Hold a crawl, or raise `CrawlBusyError`. Only PostgreSQL lets `shared` holders coexist."""
    if path := _lock_path(database, crawl_id):
        return _file_lock(path, database, crawl_id)
    return _advisory_lock(database, crawl_id, shared)


def is_locked(database: Database, crawl_id: int) -> bool:
    if path := _lock_path(database, crawl_id):
        try:
            if path.exists():
                with _file_lock(path, database, crawl_id):
                    pass
        except CrawlBusyError:
            return True
        return False
    with database.read() as session:
        holders = session.query(
            "SELECT pid FROM pg_locks JOIN pg_database d ON d.oid = database"
            " WHERE d.datname = current_database() AND locktype = 'advisory'"
            f" AND classid = {_LOCK_SPACE}::oid AND objid = ?::oid",
            crawl_id,
        )
    return bool(holders)


def wait_to_migrate(session: Session) -> None:
    """Let one transaction at a time change the schema. SQLite's write lock does so already."""
    if not session.is_sqlite:
        session.query(f"SELECT pg_advisory_xact_lock({_LOCK_SPACE}, ?)", _MIGRATION)


def _lock_path(database: Database, crawl_id: int) -> Path | None:
    path = database.location.path
    return path and path.with_name(f"{path.name}-crawl{crawl_id}.lock")


@contextmanager
def _file_lock(path: Path, database: Database, crawl_id: int) -> Iterator[None]:
    lock = filelock.FileLock(path, timeout=_PATIENCE_SECONDS, thread_local=False)
    try:
        lock.acquire()
    except filelock.Timeout:
        raise _busy(database, crawl_id) from None
    except OSError as error:
        raise StoreError(f"Cannot write beside {database.name}: {error.strerror}.") from None
    try:
        yield
    finally:
        with suppress(OSError):
            path.unlink()
        lock.release()


@contextmanager
def _advisory_lock(database: Database, crawl_id: int, shared: bool) -> Iterator[None]:
    """The lock is that of a transaction which stays open, and writes nothing.

    A pooler such as PgBouncer lends a connection for one transaction at a time, so a lock of the
    session would pass to whoever borrows it next.
    """
    function = "pg_try_advisory_xact_lock_shared" if shared else "pg_try_advisory_xact_lock"
    with database.explaining("write to"):
        connection = database.engine.connect().execution_options(isolation_level="READ COMMITTED")
    try:
        session = Session(connection)
        with database.explaining("write to"):
            connection.begin()
            session.query(_NO_TIMEOUTS)
            [(granted,)] = session.query(f"SELECT {function}({_LOCK_SPACE}, {crawl_id:d})")
        if not granted:
            raise _busy(database, crawl_id)
        yield
    finally:
        with suppress(StoreError), database.explaining("write to"):
            connection.close()


def _busy(database: Database, crawl_id: int) -> CrawlBusyError:
    return CrawlBusyError(
        f"Another process is working on crawl {crawl_id} of {database.name}. "
        "Wait for it to end, or use another --store."
    )
