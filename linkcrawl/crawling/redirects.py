"""Where a visit goes after a redirect, and when it must give up."""

from __future__ import annotations

from contextlib import suppress

from ada_url import join_url

from linkcrawl.crawling.frontiers.base import Frontier
from linkcrawl.crawling.reasons import Reason
from linkcrawl.crawling.run import CrawlRun
from linkcrawl.pipelines.storing import Miss, Visit

# A site may send a visitor round once to set a cookie, and once more to check that it holds.
_ROUND_TRIPS = 2
_REMEMBERED = 10_000


class Redirects:
    """A visit follows its own redirects, so a chain costs no depth and is written as a whole."""

    def __init__(self, run: CrawlRun, frontier: Frontier) -> None:
        self._run = run
        self._frontier = frontier
        self._max_hops = run.settings.getint("REDIRECT_MAX_TIMES")
        # Two visits that meet in one loop each see only their own part of it.
        self._targets: dict[str, str] = {}

    def follow(self, visit: Visit, location: str) -> str | None:
        """The URL to request after the visit's last page. With None, the visit is complete."""
        source, target = visit.pages[-1].url, visit.pages[-1].redirect
        assert target is not None
        loops = visit.urls.count(target) > _ROUND_TRIPS
        if loops or len(visit.pages) > self._max_hops:
            self._give_up(visit, Reason.REDIRECT_LOOP if loops else Reason.TOO_MANY_REDIRECTS)
            return None
        if target in visit.urls:
            visit.urls.append(target)
            with suppress(ValueError):  # The way back may need a session id that `target` lacks.
                return join_url(source, location) if location else target
            return target
        if reason := self._refusal(visit, target):
            visit.skip[target] = reason.value
            if visit.depth == 0:
                visit.miss = Miss(target, reason.value, failed=False)
            return None
        if self._frontier.claim(target):
            visit.urls.append(target)
            return target
        if self._leads_back(target, visit):
            self._give_up(visit, Reason.REDIRECT_LOOP)
            return None
        if len(self._targets) > _REMEMBERED:
            self._targets.clear()
        self._targets.update(dict.fromkeys(visit.urls, target))
        visit.queue.append(target)
        return None

    def _refusal(self, visit: Visit, target: str) -> Reason | None:
        if visit.depth == 0:
            return self._run.policy.start_refusal(target)
        return self._run.policy.refusal(target, anywhere=self._run.options.fetch_offsite)

    def _leads_back(self, url: str, visit: Visit) -> bool:
        for _ in range(self._max_hops):
            if url in visit.urls or url not in self._targets:
                break
            url = self._targets[url]
        return url in visit.urls

    def _give_up(self, visit: Visit, reason: Reason) -> None:
        visit.pages.clear()
        visit.miss = Miss(visit.url, reason.value)
