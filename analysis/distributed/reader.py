"""A reader whose `map` and `spread` run on a cluster."""

from __future__ import annotations

import pickle
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from functools import partial
from itertools import tee
from pathlib import Path
from typing import Any, Final, TypeVar
from uuid import uuid4

from distributed import Client, Future, KilledWorker
from distributed.comm.core import CommClosedError

from linkcrawl.analysis.distributed.tasks import run_file, run_part
from linkcrawl.pipelines.errors import LinkcrawlError
from linkcrawl.pipelines.store import Reader

Part = TypeVar("Part")
Result = TypeVar("Result")

# Keeps each worker busy while results come back in order, and bounds those that wait.
_PARTS_AHEAD_A_WORKER: Final = 3


class ClusterReader(Reader):
    def __init__(self, local: Reader, client: Client, folder: Path) -> None:
        super().__init__(local.tables, local.crawl)
        self._client = client
        self._folder = self.shared_folder = folder
        self._exported = False
        self.workers = max(1, sum(client.nthreads().values()))  # type: ignore[no-untyped-call]

    def map(
        self, function: Callable[[Reader, Part], Result], parts: Iterable[Part]
    ) -> Iterator[Result]:
        if not self._exported:
            from linkcrawl.pipelines.store.parquet import export_parquet  # Arrow takes 35 MB.

            export_parquet(self.tables, self._folder)
            self._exported = True
        yield from self._run(partial(run_part, function, self._folder, self.crawl), parts)

    def spread(self, function: Callable[[Part], Result], parts: Iterable[Part]) -> Iterator[Result]:
        """Each part goes by a file, since Dask keeps its last thousand messages in memory."""
        to_send, to_remove = tee(map(self._file_of, parts))
        for result in self._run(partial(run_file, function), to_send):
            next(to_remove).unlink()
            yield result

    def _file_of(self, part: object) -> Path:
        path = self._folder / f"{uuid4().hex}.part"
        try:
            path.write_bytes(pickle.dumps(part))
        except OSError as error:
            raise LinkcrawlError(f"Cannot write to {self._folder}: {error.strerror}.") from None
        return path

    def _run(self, function: Callable[[Part], Result], parts: Iterable[Part]) -> Iterator[Result]:
        self.used_workers = True
        waiting: deque[Future[Any]] = deque()
        try:
            # As a task of its own, what the function has bound is sent once, and is not lost with
            # a worker as scattered data would be.
            shared = self._client.submit(_Sealed(function).open, pure=False)
            for part in parts:
                waiting.append(self._client.submit(_Sealed(part).give_to, shared, pure=False))
                if len(waiting) > _PARTS_AHEAD_A_WORKER * self.workers:
                    yield waiting.popleft().result()
            while waiting:
                yield waiting.popleft().result()
        except KilledWorker:
            raise LinkcrawlError(
                "One part of the job killed each Dask worker that tried it. "
                "Give the workers more memory."
            ) from None
        except (CancelledError, CommClosedError):
            raise LinkcrawlError("The connection to the Dask scheduler was lost.") from None


class _Sealed:
    """Hides a value from Dask, which would search its lists and tuples for tasks."""

    def __init__(self, value: Any) -> None:
        self._value = value

    def open(self) -> Any:
        return self._value

    def give_to(self, function: Callable[[Any], Any]) -> Any:
        return function(self._value)
