"""A reader that sends each part all that it needs, so that the workers read no export."""

from __future__ import annotations

import pickle
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import count, tee
from pathlib import Path
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from linkcrawl.pipelines.errors import LinkcrawlError
from linkcrawl.pipelines.store import Reader
from linkcrawl.pipelines.store.serialisation import Row

Part = TypeVar("Part")
Result = TypeVar("Result")


class SendingReader(Reader):
    """Takes over a cluster's reader, for a job that reads each page once.

    An export would copy the whole crawl first, and Arrow's buffers and imports would take more of
    every process than the pages that it is working on. A part goes by a file in the shared folder,
    since Dask's client and scheduler each keep their last thousand messages.
    """

    def __init__(self, cluster: Reader) -> None:
        super().__init__(cluster.tables, cluster.crawl)
        self.workers, self.shared_folder = cluster.workers, cluster.shared_folder
        self._cluster = cluster
        self._numbers = count()
        cluster.tables = _NothingToExport()

    def spread(self, function: Callable[[Part], Result], parts: Iterable[Part]) -> Iterator[Result]:
        self.used_workers = True
        to_send, to_remove = tee(map(self._file_of, parts))
        for result in self._cluster.map(partial(_on_file, function), to_send):
            next(to_remove).unlink()
            yield result

    def _file_of(self, part: object) -> Path:
        assert self.shared_folder is not None
        path = self.shared_folder / f"part-{next(self._numbers)}.pickle"
        try:
            path.write_bytes(pickle.dumps(part))
        except OSError as error:
            raise LinkcrawlError(f"Cannot write in {path.parent}: {error.strerror}.") from None
        return path


def _on_file(function: Callable[[Part], Result], _reader: Reader, path: Path) -> Result:
    return function(pickle.loads(path.read_bytes()))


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
