"""Fetch what the guided plan asks for."""

from __future__ import annotations

from linkcrawl.analysis.facets.explore.forecast import requests_in_all
from linkcrawl.analysis.facets.explore.ledger import Ledger
from linkcrawl.analysis.facets.explore.scripted.passes import explore_site
from linkcrawl.analysis.facets.explore.walls import Wall
from linkcrawl.analysis.facets.item_records import ItemRecords
from linkcrawl.analysis.facets.plan import Action, Detail, Open, OpenFeed, Plan
from linkcrawl.analysis.facets.profile.site import SiteProfile
from linkcrawl.analysis.facets.profile.stated import parse_profile
from linkcrawl.analysis.facets.read.view import Subject
from linkcrawl.analysis.facets.views import StoredViews
from linkcrawl.crawling.frontiers.base import Frontier
from linkcrawl.crawling.reasons import Reason
from linkcrawl.crawling.run import CrawlRun
from linkcrawl.middlewares.robots import RobotsMiddleware
from linkcrawl.pipelines.items import Flag, Page
from linkcrawl.pipelines.storing import Visit


class GuidedFrontier(Frontier):
    """Drives the plan in rounds. Stored pages are never fetched again, so a resumed crawl replays.

    A round's pages are kept only until the plan has been sent them. A round that needs nothing
    from the store commits nothing, since a next-only pager makes one round of every page.
    """

    def __init__(self, run: CrawlRun) -> None:
        super().__init__(run)
        options = run.options
        self._views = StoredViews(
            run.reader, self._new_profile().reader, keep=run.writer.keep_reading
        )
        self._records: dict[tuple[str, ...], ItemRecords] = {}  # by their samples
        self._ledger = Ledger()
        self._plan = self._whole_plan()
        self._round: list[Action] | None = None
        self._actions: dict[str, Action] = {}  # of this round, by their keys
        self._fetched: dict[str, Page] = {}
        self._ended = False
        self._item_pages = not options.skip_item_pages
        self._wall: Wall | None = None
        # With --obey-nofollow: hashes of the URLs that only nofollow links lead to, and the others.
        self._nofollow: set[int] = set()
        self._followable = set(map(hash, options.start_urls))
        self._starts = frozenset(options.start_urls)

    def take(self) -> Visit | None:
        visit = super().take()
        if visit is not None and (action := self._actions.get(visit.url)) is not None:
            visit.whole_body = action.detail in (Detail.DATA, Detail.TEXT)
            visit.action = None if isinstance(action, Open) else action
            visit.own_session, visit.uncached = action.alone, bool(action.again)
            visit.stamp = action.stamp
        return visit

    def done(self, visit: Visit) -> None:
        super().done(visit)
        if visit.page is not None:
            self._fetched.update(dict.fromkeys(visit.urls, visit.page))
            action = self._actions.get(visit.url)
            if action and action.subject and action.subject.url == visit.url:
                self._read_ahead(visit.page, action.subject)

    def close(self) -> None:
        """Behind a wall the crawl stays unfinished, and asks for those pages when it resumes."""
        self._run.outlook.revise(self._requests_in_all, now=True)
        if self._wall is None or self._run.closed:
            super().close()
            return
        self._run.writer.discard(self._wall.keys, Reason.BLOCKED.value)
        self._run.close(exhausted=False, why=self._wall.note)

    def _read_ahead(self, page: Page, subject: Subject) -> None:
        writer, samples = self._run.writer, subject.samples
        if samples not in self._records:
            writer.flush()
            self._records[samples] = ItemRecords(self._run.reader, samples)
        self._records[samples].read_ahead(page, subject, writer.keep_reading)

    def _refill(self) -> None:
        while not (self._ready or self._visits or self._ended or self._run.shutdown.cause):
            try:
                self._round = next(self._plan) if self._round is None else self._answer(self._round)
            except StopIteration:
                self._ended = True
            else:
                self._queue(self._views.lacking(self._round))
                self._run.outlook.revise(self._requests_in_all)

    def _whole_plan(self) -> Plan[None]:
        options = self._run.options
        # The start pages come first, because where they redirect to is part of the scope.
        yield [Open(url) for url in options.start_urls]
        found = yield from explore_site(
            self._new_profile,
            options.start_urls,
            item_pages=self._item_pages,
            presses=options.presses,
            new_ledger=self._new_ledger,
        )
        self._wall = found.wall

    def _requests_in_all(self) -> int:
        item_pages = self._item_pages and self._run.refresh is None
        return requests_in_all(self._ledger, item_pages=item_pages)

    def _new_ledger(self) -> Ledger:
        self._ledger = Ledger()
        return self._ledger

    def _new_profile(self) -> SiteProfile:
        options = self._run.options
        stated = parse_profile(options.profile_text)
        return SiteProfile(
            self._run.policy.scope, options.item_rule(), stated, routes=options.routes
        )

    def _queue(self, actions: list[Action]) -> None:
        self._actions = {action.key: action for action in actions}
        settled = self._settled(self._actions)
        for key, action in reversed(self._actions.items()):
            if key in settled or self._is_known_to_be_idle(action) or self._is_off(action):
                continue
            if key in self._starts:
                self._ready[key] = 0
            elif action.url not in self._starts and (reason := self._refusal(action.url)):
                self._run.writer.skip(key, reason.value)
            else:
                self._ready[key] = None
        self._run.writer.queue(self._ready)

    def _is_known_to_be_idle(self, action: Action) -> bool:
        """The plan reads robots.txt only for its sitemaps, and the crawl has fetched it already."""
        robots = self._run.crawler.get_downloader_middleware(RobotsMiddleware)
        return robots is not None and robots.names_no_sitemap(action.url)

    def _is_off(self, action: Action) -> bool:
        return isinstance(action, OpenFeed) and not self._run.settings.getbool("LINKCRAWL_FEEDS")

    def _refusal(self, url: str) -> Reason | None:
        if hash(url) in self._nofollow and hash(url) not in self._followable:
            return Reason.NOFOLLOW
        return self._run.policy.refusal(url)

    def _answer(self, actions: list[Action]) -> list[Action]:
        """Send the plan the views of a round, and get its next one."""
        fetched, self._fetched = self._fetched, {}
        if any(action.key not in fetched for action in self._views.lacking(actions)):
            self._run.writer.flush()
        if self._run.options.obey_nofollow:
            self._note_nofollow(actions, fetched)
        return self._plan.send(self._views.answer(actions, fetched))

    def _note_nofollow(self, actions: list[Action], fetched: dict[str, Page]) -> None:
        stored = self._run.reader.get((a.key for a in actions if a.key not in fetched), text=False)
        for page in filter(None, (*fetched.values(), *stored.values())):
            for link in page.links():
                is_nofollow = link.place.flags & Flag.NOFOLLOW
                (self._nofollow if is_nofollow else self._followable).add(hash(link.target))
