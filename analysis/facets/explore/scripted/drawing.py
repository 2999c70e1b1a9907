"""Decide which of a site's pages are worth a browser, and have those drawn."""

from __future__ import annotations

from typing import Final

from linkcrawl.analysis.facets.explore.observation import TELLING_SIZE
from linkcrawl.analysis.facets.explore.scripted.filters import Filters
from linkcrawl.analysis.facets.explore.scripted.need import Need, has_new_results, listed_on
from linkcrawl.analysis.facets.explore.scripted.panels import kind_of
from linkcrawl.analysis.facets.plan import Action, Detail, Plan, Press, ask
from linkcrawl.analysis.facets.profile.item_pages import SAME_TEMPLATE, template_distance
from linkcrawl.analysis.facets.profile.site import SiteProfile
from linkcrawl.analysis.facets.queries import query_of
from linkcrawl.analysis.facets.read.scripted.pressables import filters_of
from linkcrawl.analysis.facets.read.view import CardList, PageView

_MAX_IDLE: Final = 4  # pages of one template that a browser adds nothing to, before it is spared


class Drawing:
    def __init__(self, profile: SiteProfile, need: Need, filters: Filters) -> None:
        self.keys: dict[str, str] = {}  # under which drawn item pages are stored, by their URL
        self._profile = profile
        self._need = need
        self._filters = filters
        self._paths: dict[str, set[str]] = {}  # the filters' titles on each path that was drawn
        self._idle: list[PageView] = []
        self._fruitful: list[PageView] = []
        self._presses: dict[str, Press] = {}

    def views_of(self, action: Action) -> Plan[tuple[PageView | None, PageView | None]]:
        """A page as the server sends it and as a browser draws it, or the one that is needed."""
        plain = None
        if action.detail is not Detail.STATUS or not self._draws_items():
            plain = yield from ask(action)
            is_data = action.detail in (Detail.DATA, Detail.TEXT)
            if is_data or not (action.url in self._presses or self._wants(action, plain)):
                return plain, None
        unfolds = action.detail is Detail.ALL
        new = Press(action.url, again=action.again, unfolds=unfolds, routes=self._need.has_routes)
        press = new if action.again else self._presses.setdefault(action.url, new)
        drawn = yield from ask(press)
        if drawn.loaded and self.shows_more(plain, drawn):
            self.keys.setdefault(action.url, press.key)
        if plain is not None:
            self._note(plain, drawn)
        return plain, drawn

    def shows_more(self, plain: PageView | None, drawn: PageView) -> bool:
        """Whether the page's content comes from a script, and not only its filters."""
        if plain is None or plain.is_blank or "#" in plain.url:
            return True
        becomes_product = (drawn.is_product or drawn.has_basket) > (
            plain.is_product or plain.has_basket
        )
        return drawn.loaded and (has_new_results(plain, drawn) or becomes_product)

    def results_on(self, view: PageView) -> CardList | None:
        return None if self._is_an_item(view.url, view) else listed_on(view, self._profile)

    def _wants(self, action: Action, plain: PageView) -> bool:
        if not plain.loaded or plain.is_blank or "#" in action.url:
            return plain.loaded
        if self._profile.items.find(action.url) is not None and self._draws_items():
            return True
        if action.detail is not Detail.ALL or plain.is_product:
            return False
        if self._profile.items.fits(action.url) and self._profile.items.pages.examples:
            return self._draws_items()
        if (results := self.results_on(plain)) is None:
            return self._need.draws_results and self._is_promising(plain)
        return self._may_add_filters(plain) and not self._is_remnant(plain, results)

    def _is_remnant(self, plain: PageView, results: CardList) -> bool:
        """A filtered page, whose items some broader listing has shown."""
        known = (self._profile.items.find(card.url) is not None for card in results.cards)
        return bool(query_of(plain.url).tokens) and len(results.cards) < TELLING_SIZE and all(known)

    def _may_add_filters(self, plain: PageView) -> bool:
        drawn = self._paths.get(query_of(plain.url).path)
        titles = {kind_of(group) for group in filters_of(plain, links=False)} | set(
            plain.closed_groups
        )
        if any(not self._filters.is_idle(title) for title in titles - (drawn or set())):
            return drawn is None or not query_of(plain.url).tokens
        draws = self._need.draws_filters or self._need.draws_results
        return drawn is None and draws and self._is_promising(plain)

    def _draws_items(self) -> bool:
        return any(page.url in self.keys for page in self._profile.items.pages.examples)

    def _is_an_item(self, url: str, view: PageView) -> bool:
        return view.is_product or self._profile.items.find(url) is not None

    def _is_promising(self, plain: PageView) -> bool:
        def alike(pages: list[PageView]) -> int:
            return sum(template_distance(plain, page) <= SAME_TEMPLATE for page in pages)

        return alike(self._fruitful) > 0 or alike(self._idle) < _MAX_IDLE

    def _note(self, plain: PageView, drawn: PageView) -> None:
        titles = {
            kind_of(group) for view in (plain, drawn) for group in filters_of(view, links=False)
        }
        self._paths.setdefault(query_of(plain.url).path, set()).update(titles, plain.closed_groups)
        gains = self.shows_more(plain, drawn) or not all(map(self._filters.is_idle, titles))
        (self._fruitful if gains else self._idle).append(PageView("", template=plain.template))
