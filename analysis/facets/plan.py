"""How pure crawl plans talk to whoever has the pages: a spider, or the store."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Generator, Iterable, Mapping
from typing import TypeAlias, TypeVar

from linkcrawl.pipelines.items import Page

Result = TypeVar("Result")
Pages: TypeAlias = Mapping[str, Page | None]

# A plan yields a batch of URLs and is sent, for each, the page at the end of its redirects, or
# None where there is none (failed, refused, out of scope). It sees nothing else, so the same
# pages give the same plan, whatever order they arrived in, and a resumed crawl replays the store.
Plan: TypeAlias = Generator[list[str], Pages, Result]

MAX_BATCH = 128  # Enough to keep a downloader busy, and few enough pages to hold in memory.
_SIDE_BY_SIDE = 32


def fetch(url: str) -> Plan[Page | None]:
    """The page at `url`, if it loaded."""
    page = (yield [url]).get(url)
    return page if loaded(page) else None


def loaded(page: Page | None) -> bool:
    return page is not None and 200 <= page.status < 300


def together(plans: Iterable[Plan[Result]]) -> Plan[list[Result]]:
    """Run plans side by side, joining their batches. Their results keep their order."""
    waiting = enumerate(plans)
    results: dict[int, Result] = {}
    running: deque[tuple[int, Plan[Result], list[str]]] = deque()

    def advance(index: int, plan: Plan[Result], pages: Pages | None) -> None:
        try:
            running.append((index, plan, next(plan) if pages is None else plan.send(pages)))
        except StopIteration as stop:
            results[index] = stop.value

    while True:
        while len(running) < _SIDE_BY_SIDE and (entry := next(waiting, None)):
            advance(*entry, None)
        if not running:
            return [results[index] for index in range(len(results))]
        turn = [running.popleft()]
        size = len(turn[0][2])
        while running and (size := size + len(running[0][2])) <= MAX_BATCH:
            turn.append(running.popleft())
        answer = yield list(dict.fromkeys(url for _, _, urls in turn for url in urls))
        for index, plan, urls in turn:
            advance(index, plan, {url: answer.get(url) for url in urls})


def run(plan: Plan[Result], get: Callable[[list[str]], Pages]) -> Result:
    """Drive a plan to its end with pages from `get`."""
    try:
        batch = next(plan)
        while True:
            batch = plan.send(get(batch))
    except StopIteration as stop:
        result: Result = stop.value
        return result
