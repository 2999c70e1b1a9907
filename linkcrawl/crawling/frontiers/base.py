"""What all frontiers share: which URLs are being fetched, and which need no fetching."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Collection

from linkcrawl.crawling.run import CrawlRun
from linkcrawl.pipelines.items import UrlState
from linkcrawl.pipelines.storing import Visit

# Far more than the writer holds back, so a settled URL is always remembered or committed.
_REMEMBERED = 10_000
_SETTLED = (UrlState.FETCHED, UrlState.FAILED)


class Frontier(ABC):
    """Hands out URLs, and is told when the visit to each has been written."""

    def __init__(self, run: CrawlRun) -> None:
        self.at_limit = False  # whether the page limit holds back the next visit
        self._run = run
        self._ready: dict[str, int | None] = {}  # URLs with their depths, the next one last
        self._active: set[str] = set()  # handed out, or claimed along a redirect
        self._visits = 0
        self._drained = False
        self._recent: dict[str, None] = {}

    @abstractmethod
    def _refill(self) -> None:
        """Put further URLs in `_ready`, if there are any yet."""

    def take(self) -> Visit | None:
        """The next visit to make, unless there is none for now or the page limit is reached."""
        if not self._ready:
            self._refill()
        self._drained = not self._ready and not self._visits
        self.at_limit = bool(self._ready) and not self._has_room()
        if self.at_limit or not self._ready:
            return None
        url, depth = self._ready.popitem()
        self._active.add(url)
        self._visits += 1
        return Visit(url, depth)

    def claim(self, url: str) -> bool:
        """Take on a redirect's target, unless it is stored or another visit is fetching it."""
        if url in self._active or self._settled([url]):
            return False
        self._ready.pop(url, None)
        self._active.add(url)
        return True

    def done(self, visit: Visit) -> None:
        self._visits -= 1
        self._active.difference_update(visit.urls)
        self._recent.update(dict.fromkeys(visit.urls))
        if len(self._recent) > 2 * _REMEMBERED:
            self._recent = dict.fromkeys(list(self._recent)[-_REMEMBERED:])

    @property
    def exhausted(self) -> bool:
        """Whether `take` found nothing left to fetch, with no visit under way to bring more."""
        return self._drained

    async def late_arrivals(self) -> AsyncIterator[Visit]:
        """Visits that turn up while nothing happens here. Only other workers bring any."""
        nothing: tuple[Visit, ...] = ()
        for visit in nothing:
            yield visit

    def close(self) -> None:
        self._run.close(exhausted=self.exhausted)

    def _has_room(self) -> bool:
        limit = self._run.options.max_pages
        return limit is None or self._run.pages + self._visits < limit

    def _settled(self, urls: Collection[str]) -> set[str]:
        recent = {url for url in urls if url in self._recent}
        stored = self._run.reader.states(url for url in urls if url not in recent)
        return recent | {url for url, state in stored.items() if state in _SETTLED}
