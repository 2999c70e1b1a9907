"""A reader that sends each part all that it needs, so that the workers read no export."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from linkcrawl.pipelines.store import Reader
from linkcrawl.pipelines.store.serialisation import Row

Part = TypeVar("Part")
Result = TypeVar("Result")


class SendingReader(Reader):
    """Takes over a cluster's reader, for a job that reads each page once.

    An export would copy the whole crawl first, and Arrow's buffers and imports would take more of
    every process than the pages that it is working on.
    """

    def __init__(self, cluster: Reader) -> None:
        super().__init__(cluster.tables, cluster.crawl)
        self.workers, self.shared_folder = cluster.workers, cluster.shared_folder
        self._cluster = cluster
        cluster.tables = _NothingToExport()

    def spread(self, function: Callable[[Part], Result], parts: Iterable[Part]) -> Iterator[Result]:
        self.used_workers = True
        return self._cluster.map(partial(_without_reader, function), parts)


def _without_reader(function: Callable[[Part], Result], _reader: Reader, part: Part) -> Result:
    return function(part)


class _NothingToExport:
    name = "an empty export"

    def size(self, table: str) -> int:
        return 0

    def after(self, table: str, columns: Sequence[str], start: int, limit: int) -> list[Row]:
        return []

    def among(
        self, table: str, columns: Sequence[str], values: Iterable[int], by: str = "id"
    ) -> list[Row]:
        return []

    def numbers(self, table: str, column: str, size: int) -> NDArray[np.int64]:
        return np.empty(0, np.int64)
