"""The list of a store's crawls."""

from __future__ import annotations

import json
import time
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from linkcrawl.pipelines.store.database import Session
from linkcrawl.pipelines.store.errors import StoreError
from linkcrawl.pipelines.store.schema import crawls
from linkcrawl.pipelines.store.serialisation import clean, to_json


class CrawlState(StrEnum):
    RUNNING = "running"  # or killed, which nobody was left to record
    STOPPED = "stopped"  # interrupted, or at its page limit; it can be resumed
    FINISHED = "finished"
    FAILED = "failed"


@dataclass(frozen=True)
class Crawl:
    """One crawl, as it stood when it was read."""

    id: int
    kind: str  # "facets", "site" or "import"
    start_urls: tuple[str, ...]
    options: dict[str, Any]  # those that identify it, so that the same command finds it again
    state: CrawlState = CrawlState.RUNNING
    counters: dict[str, int] = field(default_factory=dict)
    started_at: float = 0.0  # seconds since the epoch
    ended_at: float | None = None
    note: str = ""  # why it stopped or failed
    warning: str = ""  # why its results are suspect

    @property
    def finished(self) -> bool:
        return self.state is CrawlState.FINISHED

    @property
    def sound(self) -> bool:
        return self.finished and not self.warning

    def repeats(self, other: Crawl) -> bool:
        """Whether the same command made both."""
        mine, theirs = ((c.kind, set(c.start_urls), c.options) for c in (self, other))
        return mine == theirs


def insert_crawl(
    session: Session, kind: str, start_urls: Sequence[str], options: Mapping[str, Any]
) -> int:
    statement = crawls.insert().values(
        kind=kind,
        start_urls=to_json(list(start_urls)),
        options=to_json(dict(options)),
        state=CrawlState.RUNNING.value,
        counters="{}",
        note="",
        warning="",
        started_at=time.time(),
        commits=0,
    )
    return int(session.connection.execute(statement.returning(crawls.c.id)).scalar_one())


def select_crawls(session: Session, crawl_id: int | None = None) -> list[Crawl]:
    """All the crawls, oldest first, or the one with this id."""
    statement = crawls.select().order_by(crawls.c.id)
    if crawl_id is not None:
        statement = statement.where(crawls.c.id == crawl_id)
    return [
        Crawl(
            row.id,
            row.kind,
            tuple(json.loads(row.start_urls)),
            json.loads(row.options),
            CrawlState(row.state),
            json.loads(row.counters),
            row.started_at,
            row.ended_at,
            row.note,
            row.warning,
        )
        for row in session.connection.execute(statement)
    ]


def begin_commit(session: Session, crawl_id: int, counts: Mapping[str, int]) -> int:
    """Add to a crawl's counters, and number this commit.

    The update holds the crawl's row until the transaction ends, so its writers take turns.
    """
    rows = session.query(
        "UPDATE crawls SET commits = commits + 1 WHERE id = ? RETURNING commits, counters", crawl_id
    )
    if not rows:
        raise StoreError(f"Crawl {crawl_id} is no longer in the store.")
    [(number, stored)] = rows
    if counts:
        counters = Counter(json.loads(stored))
        counters.update(counts)
        session.change("UPDATE crawls SET counters = ? WHERE id = ?", to_json(counters), crawl_id)
    return int(number)


def set_state(session: Session, crawl_id: int, state: CrawlState, note: str = "") -> None:
    ended_at = None if state is CrawlState.RUNNING else time.time()
    statement = crawls.update().values(state=state.value, note=clean(note), ended_at=ended_at)
    session.connection.execute(statement.where(crawls.c.id == crawl_id))


def set_warning(session: Session, crawl_id: int, warning: str) -> None:
    statement = crawls.update().values(warning=clean(warning))
    session.connection.execute(statement.where(crawls.c.id == crawl_id))
