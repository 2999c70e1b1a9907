"""Fetch what the guided plan asks for."""

from __future__ import annotations

from linkcrawl.analysis.facets.guided import plan
from linkcrawl.analysis.facets.plan import Plan
from linkcrawl.crawling.frontiers.base import Frontier
from linkcrawl.crawling.reasons import Reason
from linkcrawl.crawling.run import CrawlRun
from linkcrawl.pipelines.items import Flag, Page
from linkcrawl.pipelines.storing import Visit


class GuidedFrontier(Frontier):
    """Drives the plan in rounds. Stored pages are never fetched again, so a resumed crawl replays.

    A round's pages are kept only until the plan has been sent them. A round that needs nothing
    from the store commits nothing, since a next-only pager makes one round of every page.
    """

    def __init__(self, run: CrawlRun) -> None:
        super().__init__(run)
        self._plan = self._whole_plan()
        self._round: list[str] | None = None
        self._fetched: dict[str, Page] = {}
        self._ended = False
        # With --obey-nofollow: hashes of the URLs that some link lets us follow.
        self._followable = set(map(hash, run.options.start_urls))
        self._starts = frozenset(run.options.start_urls)

    def done(self, visit: Visit) -> None:
        super().done(visit)
        if visit.page is not None:
            self._fetched.update(dict.fromkeys(visit.urls, visit.page))

    def _refill(self) -> None:
        while not (self._ready or self._visits or self._ended or self._run.shutdown.cause):
            try:
                self._round = next(self._plan) if self._round is None else self._answer(self._round)
            except StopIteration:
                self._ended = True
            else:
                self._queue(self._round)

    def _whole_plan(self) -> Plan[None]:
        options = self._run.options
        # The start pages come first, because where they redirect to is part of the scope.
        if any((yield list(options.start_urls)).values()):
            rule = options.item_rule()
            scope = self._run.policy.scope
            yield from plan(options.start_urls, scope, rule, item_pages=not options.skip_item_pages)

    def _queue(self, urls: list[str]) -> None:
        settled = self._settled(urls)
        for url in reversed(urls):
            if url in settled:
                continue
            if url in self._starts:
                self._ready[url] = 0
            elif reason := self._refusal(url):
                self._run.writer.skip(url, reason.value)
            else:
                self._ready[url] = None
        self._run.writer.queue(self._ready)

    def _refusal(self, url: str) -> Reason | None:
        if self._run.options.obey_nofollow and hash(url) not in self._followable:
            return Reason.NOFOLLOW
        return self._run.policy.refusal(url)

    def _answer(self, urls: list[str]) -> list[str]:
        """Send the plan the pages of a round, and get its next one."""
        pages = {url: self._fetched.get(url) for url in urls}
        self._fetched = {}
        if others := [url for url, page in pages.items() if page is None]:
            self._run.writer.flush()
            pages.update(self._run.reader.get(others))
        if self._run.options.obey_nofollow:
            links = (link for page in pages.values() if page for link in page.links())
            self._followable.update(
                hash(link.target) for link in links if not link.place.flags & Flag.NOFOLLOW
            )
        return self._plan.send(pages)
