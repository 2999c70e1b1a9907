"""Anchors, places and cards, interned as integers."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from itertools import count
from typing import Final, Generic, TypeVar

import sqlalchemy as sa

from linkcrawl.pipelines.store.caches import Recent
from linkcrawl.pipelines.store.database import Session
from linkcrawl.pipelines.store.serialisation import Row

Value = TypeVar("Value", bound=Hashable)

# Two generations of all three dictionaries take about 50 MB.
_GENERATION: Final = 80_000


class Dictionary(Generic[Value]):
    """Gives ids to the values of one table.

    Only memory is consulted, so a value that has long gone unused is stored a second time. That
    costs a few bytes, where an index would cost a random write for each new value.
    """

    def __init__(
        self,
        table: sa.Table,
        crawl_id: int,
        to_row: Callable[[Value], Row],
        of_row: Callable[[Row], Value],
    ) -> None:
        self._table = table
        self._crawl_id = crawl_id
        self._to_row = to_row
        self._of_row = of_row
        # By 64-bit hash, so that the values themselves need not stay alive.
        self._ids: Recent[int, int] = Recent(_GENERATION)
        self._next_id = 0

    def catch_up(self, session: Session) -> None:
        """Learn what an earlier run or another writer has added."""
        columns = ", ".join(self._table.columns.keys()[1:])
        for row in session.query(
            f"SELECT {columns} FROM {self._table.name} WHERE crawl_id = ? AND id >= ? AND id < ?",
            self._crawl_id,
            self._next_id,
            self._next_id + _GENERATION,
        ):
            self._ids[hash(self._of_row(row[1:]))] = row[0]
        self._next_id = session.next_id(self._table, self._crawl_id)

    def intern(self, session: Session, values: list[Value]) -> list[int]:
        keys = list(map(hash, values))
        by_key = dict(zip(keys, values, strict=True))
        new = dict(zip(self._ids.missing(by_key), count(self._next_id)))
        crawl_id, to_row = self._crawl_id, self._to_row
        session.insert(self._table, [(crawl_id, n, *to_row(by_key[key])) for key, n in new.items()])
        self._next_id += len(new)
        self._ids.update(new)
        found = list(map(self._ids.__getitem__, keys))
        self._ids.trim()
        return found
