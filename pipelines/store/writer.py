"""Writing a crawl: its pages, its frontier, and how it ended."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from typing import Final, Self

from linkcrawl.pipelines.errors import LinkcrawlError
from linkcrawl.pipelines.gc_pause import collector_paused
from linkcrawl.pipelines.items import Page, UrlState
from linkcrawl.pipelines.store.batch import Batch, BatchWriter
from linkcrawl.pipelines.store.crawls import Crawl, CrawlState, begin_commit, set_state
from linkcrawl.pipelines.store.database import Database, Session
from linkcrawl.pipelines.store.errors import StoreError
from linkcrawl.pipelines.store.locks import crawl_lock
from linkcrawl.pipelines.store.reader import Reader
from linkcrawl.pipelines.store.schema import UNREACHED, Stage
from linkcrawl.pipelines.store.settling import refresh_statistics, save_aliases, save_depths
from linkcrawl.pipelines.store.spellings import find_spellings
from linkcrawl.pipelines.store.tables import SqlTables

# A kill loses one batch and the requests in flight, which together must stay under 100 pages.
BATCH_PAGES: Final = 50
# So that a slow, polite crawl shows in the store as it goes.
BATCH_SECONDS: Final = 2.0
# Bounds the memory of a batch of very large pages.
BATCH_LINKS: Final = 50_000
TOO_DEEP: Final = "too deep"

_PASSED_OVER, _QUEUED = int(Stage.PASSED_OVER), int(Stage.QUEUED)


class Writer:
    """Holds a crawl's lock, and commits its news in batches.

    A URL's state only rises, so news may repeat and may come in any order. Once a write has
    failed, every later one raises the same error: nothing is dropped in silence.
    """

    def __init__(self, database: Database, crawl: Crawl, *, shared: bool = False) -> None:
        self.crawl = crawl
        self._database = database
        self._shared = shared
        self._batches = BatchWriter(crawl.id)
        self._batch = Batch()
        self._links = 0
        self._counts: Counter[str] = Counter()
        self._last_commit: int | None = None
        self._flushed_at = time.monotonic()
        self._refusal: str | None = None
        with ExitStack() as stack:
            stack.enter_context(crawl_lock(database, crawl.id, shared=shared))
            with self._commit() as session:
                set_state(session, crawl.id, CrawlState.RUNNING)
            self._lock: ExitStack | None = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _type: object, error: BaseException | None, _traceback: object) -> None:
        if error is None:
            self.close()
        elif self._lock:
            with suppress(LinkcrawlError):  # The first error is the one to report.
                if isinstance(error, Exception):
                    self.finish(CrawlState.FAILED, self._database.location.redact(str(error)))
                else:
                    self.close()

    def add(
        self, page: Page, *, queue: Iterable[str] = (), skip: Mapping[str, str] | None = None
    ) -> None:
        """Store a page, with the URLs that it queues and those it passes over, by reason.

        A URL that was passed over is still queued if another page asks for it.
        """
        batch = self._batch
        batch.pages[page.url] = page
        batch.marks += [(url, _QUEUED, None) for url in queue]
        if skip:
            batch.marks += [(url, _PASSED_OVER, reason) for url, reason in skip.items()]
        self._links += sum([len(block.links) for block in page.blocks])
        self._flush_if_due()

    def queue(self, urls: Iterable[str]) -> None:
        self._batch.marks += [(url, _QUEUED, None) for url in urls]
        self._flush_if_due()

    def fail(self, url: str, reason: str, status: int | None = None) -> None:
        """Record a fetch that went wrong. `retry_failed` queues it again."""
        self._batch.failed_statuses[url] = status
        self._batch.marks.append((url, int(Stage.FAILED), reason))
        self._flush_if_due()

    def skip(self, url: str, reason: str) -> None:
        """Take a URL off the frontier for good."""
        self._batch.marks.append((url, int(Stage.SKIPPED), reason))
        self._flush_if_due()

    def keep_reading(self, digest: int, reading: bytes) -> None:
        """Store what was made of a page that has been added, for `Reader.readings`."""
        self._batch.readings[digest] = reading
        self._flush_if_due()

    def count(self, name: str, amount: int = 1) -> None:
        self._counts[name] += amount

    def flush(self) -> None:
        if self._refusal or self._batch or self._counts:
            with self._commit():
                pass

    def frontier(
        self, limit: int, max_depth: int | None = None, exclude: Collection[str] = ()
    ) -> list[tuple[str, int | None]]:
        """Up to `limit` queued URLs with their depths, nearest to the start first."""
        self.flush()
        with self._database.read() as session:
            rows = session.query(
                f"SELECT url, depth FROM urls {'INDEXED BY frontier' * session.is_sqlite}"
                f" WHERE crawl_id = ? AND stage = {_QUEUED} AND depth <= ?"
                " ORDER BY depth, id LIMIT ?",
                self.crawl.id,
                UNREACHED if max_depth is None else min(max_depth, UNREACHED),
                limit + len(exclude),
            )
        found = [(url, None if d == UNREACHED else d) for url, d in rows if url not in exclude]
        return found[:limit]

    def states(self, urls: Iterable[str]) -> dict[str, UrlState]:
        self.flush()
        return self._reader().states(urls)

    def retry_failed(self) -> int:
        """Put the failed URLs back on the frontier, and count them."""
        with self._commit() as session:
            count = self._restage(session, Stage.FAILED, Stage.QUEUED, None)
        self._last_commit = None
        return count

    def discard(self, urls: Iterable[str], reason: str) -> None:
        """Take back pages that proved not to be the site's own. They then count as failed."""
        self.flush()
        spellings = find_spellings(self._reader().tables, urls).items()
        keys = [(self.crawl.id, s[0].id) for url, s in spellings if s and s[0].url == url]
        with self._commit() as session:
            for table in ("responses", "contents", "bodies"):
                session.change_each(f"DELETE FROM {table} WHERE crawl_id = ? AND id = ?", keys)
            session.change("DELETE FROM readings WHERE crawl_id = ?", self.crawl.id)
            failed = f"stage = {Stage.FAILED:d}, reason = ?"
            sql = f"UPDATE urls SET {failed} WHERE crawl_id = ? AND id = ?"
            session.change_each(sql, [(reason, *key) for key in keys])
        self._last_commit = None

    def finish(self, state: CrawlState = CrawlState.FINISHED, note: str = "") -> None:
        """Record how the crawl ended, join its aliases, and release it."""
        try:
            self.flush()
            self._batches = BatchWriter(self.crawl.id)  # Frees the caches for the graph.
            graph = self._reader().graph()
            with self._commit() as session:
                save_aliases(session, self.crawl.id, graph)
                # Depths steer a resumed crawl, which must go the way of an unbroken one.
                if state is CrawlState.FINISHED or self.crawl.kind == "import":
                    save_depths(session, self.crawl.id, graph)
                    self._restage(session, Stage.QUEUED, Stage.SKIPPED, TOO_DEEP)
                set_state(session, self.crawl.id, state, note)
                refresh_statistics(session)
        finally:
            self._release()

    def close(self) -> None:
        """Stop without finishing. A shared writer leaves the crawl's state to the others."""
        if not self._lock:
            return
        if not self._shared and not self._refusal:
            self.finish(CrawlState.STOPPED)
            return
        try:
            self.flush()
        finally:
            self._release()

    def _flush_if_due(self) -> None:
        if (
            self._refusal
            or len(self._batch.pages) >= BATCH_PAGES
            or self._links + len(self._batch.marks) >= BATCH_LINKS
            or time.monotonic() - self._flushed_at >= BATCH_SECONDS
        ):
            self.flush()

    @contextmanager
    def _commit(self) -> Iterator[Session]:
        """A transaction that starts with the pending batch."""
        if self._refusal:
            raise StoreError(self._refusal)
        # Until the commit is through, the caches hold ids that the store may never get.
        self._refusal = f"A write to the store {self._database.name} was interrupted."
        try:
            with collector_paused(), self._database.write() as session:
                session.cache_for_a_crawl()
                number = begin_commit(session, self.crawl.id, self._counts)
                if self._batch:
                    if self._last_commit != number - 1:
                        self._batches.catch_up(session)
                    self._batches.write(session, self._batch)
                    self._last_commit = number
                elif self._last_commit == number - 1:
                    self._last_commit = number
                yield session
        except LinkcrawlError as error:
            self._refusal = str(error)
            raise
        self._refusal = None
        self._batch, self._links, self._counts = Batch(), 0, Counter()
        self._flushed_at = time.monotonic()

    def _restage(self, session: Session, old: Stage, new: Stage, reason: str | None) -> int:
        sql = f"UPDATE urls SET stage = {new:d}, reason = ? WHERE crawl_id = ? AND stage = {old:d}"
        return session.change(sql, reason, self.crawl.id)

    def _reader(self) -> Reader:
        return Reader(SqlTables(self._database, self.crawl.id), self.crawl)

    def _release(self) -> None:
        self._refusal = self._refusal or f"The writer of crawl {self.crawl.id} is closed."
        if self._lock:
            self._lock.close()
            self._lock = None
