"""Follow every link, nearest to the start first."""

from __future__ import annotations

from http import HTTPStatus

from linkcrawl.crawling.frontiers.base import Frontier
from linkcrawl.crawling.run import CrawlRun
from linkcrawl.pipelines.storing import Visit

# Each read of the store's frontier commits, so it is read in long runs.
_READ_AT_ONCE = 2_000


class BreadthFrontier(Frontier):
    """The queued URLs of the store. Only a few thousand of them are ever in memory.

    The store keeps each URL's least depth whatever order pages arrive in, so one slow page holds
    nothing up, and the same pages lie within the depth limit in every run.
    """

    def __init__(self, run: CrawlRun) -> None:
        super().__init__(run)
        self._stale = True  # whether the store may have URLs that were not read yet
        if run.resumed and run.policy.sequences is not None:
            rows = run.store.view("pages", run.crawl, ["url", "depth", "status"])
            depths = {url: depth or 0 for url, depth, status in rows if status == HTTPStatus.OK}
            run.policy.sequences.replay(depths, lambda url: run.reader.get([url])[url])

    def done(self, visit: Visit) -> None:
        super().done(visit)
        # A page that queues nothing may still bring queued URLs within the depth limit.
        self._stale |= bool(visit.queue) or not self._visits

    def _refill(self) -> None:
        if self._stale:
            queued = self._queued(self._active)
            self._ready = dict(reversed(queued))
            self._stale = len(queued) == _READ_AT_ONCE

    def _queued(self, taken: set[str]) -> list[tuple[str, int | None]]:
        return self._run.writer.frontier(_READ_AT_ONCE, self._run.options.depth_limit, taken)
