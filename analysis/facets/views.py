"""Answer a plan's actions with the views of stored pages."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Final, TypeAlias

from linkcrawl.analysis.facets.plan import Action, Detail, Press, Views
from linkcrawl.analysis.facets.queries import page_position, query_of
from linkcrawl.analysis.facets.read.page import PageReader
from linkcrawl.analysis.facets.read.scripted.screens import screen_of, text_of
from linkcrawl.analysis.facets.read.view import Fetch, PageView
from linkcrawl.analysis.facets.readings import Keep, Readings
from linkcrawl.analysis.facets.shares import read_round
from linkcrawl.pipelines.items import Page, UrlState
from linkcrawl.pipelines.store import Reader

_REMEMBERED: Final = 64  # views. A plan asks again for a listing's first page when it needs it.
NOT_STORED: Final = "the crawl did not fetch it"
_FETCHES: Final = {
    UrlState.LINKED: Fetch.ABSENT,
    UrlState.QUEUED: Fetch.ABSENT,
    UrlState.FAILED: Fetch.FAILED,
    UrlState.SKIPPED: Fetch.BARRED,
    UrlState.FETCHED: Fetch.BARRED,  # It redirects to a URL that was not.
}

Source: TypeAlias = tuple[str, Action]  # with the URL whose stored page answers it


class StoredViews:
    """With `loosely`, a URL that was not fetched is answered by another of the same query.

    That serves a crawl that some other plan made: an exhaustive one, an archive or an older one.
    A crawl gives `keep`, and then no page of it has to be read a second time.
    """

    def __init__(
        self, reader: Reader, pages: PageReader, *, loosely: bool = False, keep: Keep | None = None
    ) -> None:
        self._reader = reader
        self._pages = pages
        self._loosely = loosely
        self._keep = keep
        self._readings = Readings(PageView, reader, repr(pages))
        self._recent: OrderedDict[tuple[str, Detail], PageView] = OrderedDict()

    def lacking(self, actions: Sequence[Action]) -> list[Action]:
        return [action for action in actions if (action.key, action.detail) not in self._recent]

    def answer(self, actions: Sequence[Action], fetched: Mapping[str, Page] = {}) -> Views:
        """`fetched` are pages, by their action's key, that need not be loaded from the store."""
        views = {a: view for a in actions if (view := self._recent.get((a.key, a.detail)))}
        stored = {a: _name(a) for a in actions if a not in views and a.key not in fetched}
        found = self._readings.find(stored) if stored else {}
        found |= self._read([a for a in actions if a not in views and a not in found], fetched)
        views |= {action: self._remember(action, view) for action, view in found.items()}
        absent = [action for action in actions if action not in views]
        missing = self._missing([action.key for action in absent])
        views |= {action: PageView(action.url, *missing[action.key]) for action in absent}
        return {action: views[action] for action in actions}

    def _read(self, actions: list[Action], fetched: Mapping[str, Page]) -> dict[Action, PageView]:
        views = {a: view_of(self._pages, fetched[a.key], a) for a in actions if a.key in fetched}
        views |= self._read_stored([(a.key, a) for a in actions if a not in views])
        if self._keep is not None:
            for action, view in views.items():
                if type(view) is PageView:  # A screen or a text has more, and is read again.
                    self._readings.keep(self._keep, _name(action), view)
        if self._loosely:
            absent = [a for a in actions if a not in views and a.key == a.url]
            others = [(url, a) for a in absent if (url := self._by_query.get(_spot(a.url)))]
            views |= self._read_stored(others)
        return views

    def _read_stored(self, sources: list[Source]) -> dict[Action, PageView]:
        """A page's status needs neither its body nor a worker."""
        read = partial(view_of, self._pages)
        if any(action.detail is not Detail.STATUS for _, action in sources):
            views = zip(sources, read_round(self._reader, read, sources), strict=True)
            return {action: view for (_, action), view in views if view}
        pages = self._reader.get(url for url, _ in sources) if sources else {}
        return {action: read(page, action) for url, action in sources if (page := pages[url])}

    def _missing(self, keys: Sequence[str]) -> dict[str, tuple[Fetch, str]]:
        if not keys:
            return {}
        states, reasons = self._reader.states(keys), self._reader.reasons(keys)
        fallback = {UrlState.FETCHED: "it leads to a page that was not fetched"}
        return {
            key: (_FETCHES[state], reasons.get(key) or fallback.get(state, NOT_STORED))
            for key, state in states.items()
        }

    def _remember(self, action: Action, view: PageView) -> PageView:
        if action.detail is Detail.ALL:
            self._recent[action.key, action.detail] = view
            if len(self._recent) > _REMEMBERED:
                self._recent.popitem(last=False)
        return view

    @cached_property
    def _by_query(self) -> dict[int, str]:
        urls = sorted(self._reader.page_urls(), key=len, reverse=True)
        return {_spot(url): url for url in urls}


def view_of(reader: PageReader, page: Page, action: Action) -> PageView:
    if page.url == action.key != action.url:
        page = replace(page, url=action.url)
    if isinstance(action, Press):
        return screen_of(replace(reader, routes=action.routes), page)
    if action.detail is Detail.TEXT:
        return text_of(reader, page)
    if action.detail is Detail.STATUS:
        return reader.status(page)
    return reader.view(page, menus=action.detail is Detail.ALL)


def _name(action: Action) -> str:
    return f"{action.detail.name} {action.key}"


def _spot(url: str) -> int:
    """A hash, since a query for every page of a large shop would take more than its items do."""
    return hash((query_of(url), page_position(url)))
