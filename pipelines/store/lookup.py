"""A crawl's URLs, anchors, places or cards by id, read only when asked for."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from operator import itemgetter
from typing import Final, Generic, SupportsIndex, TypeVar

from linkcrawl.pipelines.store import schema, serialisation
from linkcrawl.pipelines.store.caches import Recent
from linkcrawl.pipelines.store.serialisation import Row
from linkcrawl.pipelines.store.tables import CrawlTables, decoding, scan

Value = TypeVar("Value")

# Neighbouring ids were first seen on one page, so they tend to be wanted together.
_CHUNK: Final = 128
# Two generations hold half a million values, some 100 MB.
_GENERATION: Final = 2048
_SCAN_ROWS: Final = 20_000


class Lookup(Generic[Value]):
    """One table as a lazy sequence. For many ids, `take` beats indexing."""

    def __init__(
        self,
        tables: CrawlTables,
        table: str,
        columns: Sequence[str],
        of_row: Callable[[Row], Value],
    ) -> None:
        self._tables = tables
        self._table = table
        self._columns = columns
        self._of_row = of_row
        self._chunks: Recent[int, list[Value]] = Recent(_GENERATION)

    def __len__(self) -> int:
        return self._tables.size(self._table)

    def __getitem__(self, index: SupportsIndex) -> Value:
        number, offset = divmod(index.__index__(), _CHUNK)
        chunk: list[Value] | None = self._chunks[number]
        if chunk is None or offset >= len(chunk):  # The last chunk grows with the crawl.
            if number < 0:
                raise IndexError(index)
            found = self._tables.after(self._table, self._columns, number * _CHUNK, _CHUNK)
            self._chunks.trim()
            with decoding(self._tables):
                chunk = self._chunks[number] = list(map(self._of_row, found))
        return chunk[offset]

    def __iter__(self) -> Iterator[Value]:
        for chunk in scan(self._tables, self._table, self._columns, _SCAN_ROWS):
            with decoding(self._tables):
                values = [self._of_row(row[1:]) for row in chunk]
            yield from values

    def take(self, ids: Iterable[SupportsIndex]) -> list[Value]:
        """The values of these ids, in their order. None of them is cached."""
        wanted = [index.__index__() for index in ids]
        distinct = sorted(set(wanted))
        columns = ("id", *self._columns)
        values = {}
        with decoding(self._tables):
            for start in range(0, len(distinct), _SCAN_ROWS):
                part = distinct[start : start + _SCAN_ROWS]
                for row in self._tables.among(self._table, columns, part):
                    values[row[0]] = self._of_row(row[1:])
            return [values[index] for index in wanted]


class Lookups:
    """All that a link's four ids stand for."""

    def __init__(self, tables: CrawlTables) -> None:
        self.urls: Lookup[str] = Lookup(tables, "urls", ("url",), itemgetter(0))
        self.anchors = Lookup(
            tables, "anchors", schema.anchors.c.keys()[2:], serialisation.anchor_of
        )
        self.places = Lookup(tables, "places", schema.places.c.keys()[2:], serialisation.place_of)
        self.cards = Lookup(tables, "cards", ("texts",), serialisation.card_of)
