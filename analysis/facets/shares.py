"""Read many stored pages, in shares so small that no process holds more than a few of them."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from typing import Final, TypeAlias, TypeVar

from linkcrawl.pipelines.gc_pause import collecting_its_own
from linkcrawl.pipelines.items import Page
from linkcrawl.pipelines.store import Reader

Task = TypeVar("Task")
Result = TypeVar("Result")
Share: TypeAlias = list[tuple[Page | None, Task]]

_MOST_PAGES: Final = 32  # Fewer would spend more on the store's queries than on their answers.
_LEAST_PAGES: Final = 2  # which take as long to read as a share takes to send
_MOST_BYTES: Final = 2 << 20  # of the bodies in a share, so that large pages go in smaller ones


def read_here(
    reader: Reader, read: Callable[[Page, Task], Result], tasks: Iterable[tuple[str, Task]]
) -> Iterator[Result | None]:
    """`read` the page at each task's URL, in order. None stands for one that is not stored."""
    shares = _shares(reader, tasks, _MOST_PAGES)
    return chain.from_iterable(_read_share(read, share) for share in shares)


def read_shared(
    reader: Reader,
    read: Callable[[Page, Task], Result],
    tasks: Iterable[tuple[str, Task]],
    size: int = _MOST_PAGES,
) -> Iterator[Result | None]:
    """The same on the reader's workers, each of which is sent `size` pages at a time."""
    shares = _shares(reader, tasks, size)
    return chain.from_iterable(reader.spread(partial(_read_share, read), shares))


def read_round(
    reader: Reader, read: Callable[[Page, Task], Result], tasks: Sequence[tuple[str, Task]]
) -> Iterator[Result | None]:
    """The same for pages that a plan waits for. Each worker gets a run, unless they are few."""
    workers = min(reader.workers, len(tasks) // _LEAST_PAGES)
    if workers < 2:
        return read_here(reader, read, tasks)
    return read_shared(reader, read, tasks, min(_MOST_PAGES, math.ceil(len(tasks) / workers)))


def _shares(reader: Reader, tasks: Iterable[tuple[str, Task]], size: int) -> Iterator[Share[Task]]:
    waiting = iter(tasks)
    while run := list(islice(waiting, size)):
        pages = reader.get([url for url, _ in run], body=True)
        weight = sum(len(page.body) for page in pages.values() if page)
        step = math.ceil(len(run) / (1 + weight // _MOST_BYTES))
        for first in range(0, len(run), step):
            yield [(pages[url], task) for url, task in run[first : first + step]]


@collecting_its_own()
def _read_share(read: Callable[[Page, Task], Result], share: Share[Task]) -> list[Result | None]:
    return [None if page is None else read(page, task) for page, task in share]
