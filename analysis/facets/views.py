"""Answer a plan's actions with the views of stored pages."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Final

from linkcrawl.analysis.facets.plan import Action, Detail, Views
from linkcrawl.analysis.facets.queries import Query, page_position, query_of
from linkcrawl.analysis.facets.read.page import PageReader
from linkcrawl.analysis.facets.read.view import Fetch, PageView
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


class StoredViews:
    """With `loosely`, a URL that was not fetched is answered by another of the same query.

    That serves a crawl that some other plan made: an exhaustive one, an archive or an older one.
    """

    def __init__(self, reader: Reader, pages: PageReader, *, loosely: bool = False) -> None:
        self._reader = reader
        self._pages = pages
        self._loosely = loosely
        self._recent: OrderedDict[tuple[str, Detail], PageView] = OrderedDict()

    def lacking(self, actions: Sequence[Action]) -> list[Action]:
        return [action for action in actions if (action.key, action.detail) not in self._recent]

    def answer(self, actions: Sequence[Action], fetched: Mapping[str, Page] = {}) -> Views:
        """`fetched` are pages, by their action's key, that need not be loaded from the store."""
        views = {a: view for a in actions if (view := self._recent.get((a.key, a.detail)))}
        wanted = [action for action in actions if action not in views]
        pages = {**self._load([a for a in wanted if a.key not in fetched]), **fetched}
        missing = self._missing([action.key for action in wanted if pages[action.key] is None])
        for action in wanted:
            page = pages[action.key]
            if page is None:
                views[action] = PageView(action.url, *missing[action.key])
            else:
                views[action] = self._remember(action, view_of(self._pages, page, action))
        return {action: views[action] for action in actions}

    def _load(self, actions: Sequence[Action]) -> dict[str, Page | None]:
        if not actions:
            return {}
        body = any(action.detail is not Detail.STATUS for action in actions)
        pages = self._reader.get([action.key for action in actions], body=body)
        absent = [action for action in actions if pages[action.key] is None and not action.again]
        if self._loosely and absent:
            others = {a.key: url for a in absent if (url := self._by_query.get(_spot(a.url)))}
            found = self._reader.get(others.values(), body=body)
            pages |= {key: found[url] for key, url in others.items()}
        return pages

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
    def _by_query(self) -> dict[tuple[Query, int | None], str]:
        urls = sorted(self._reader.page_urls(), key=len, reverse=True)
        return {_spot(url): url for url in urls}


def view_of(reader: PageReader, page: Page, action: Action) -> PageView:
    if page.url == action.key != action.url:
        page = replace(page, url=action.url)
    if action.detail is Detail.STATUS:
        return reader.status(page)
    return reader.view(page, menus=action.detail is Detail.ALL)


def _spot(url: str) -> tuple[Query, int | None]:
    return query_of(url), page_position(url)
