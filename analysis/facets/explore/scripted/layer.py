"""Stand between the explorer and a shop that a script drives, and show it a shop of plain links.

Each control that pressing has proved a filter gets a URL, and each listing comes as one page.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Final, TypeVar

from linkcrawl.analysis.facets.explore.scripted.channels import Pressed
from linkcrawl.analysis.facets.explore.scripted.drawing import Drawing
from linkcrawl.analysis.facets.explore.scripted.filters import Filters
from linkcrawl.analysis.facets.explore.scripted.harvest import Crop, Harvester
from linkcrawl.analysis.facets.explore.scripted.lessons import Lessons
from linkcrawl.analysis.facets.explore.scripted.need import Need
from linkcrawl.analysis.facets.explore.scripted.panels import Panel, kind_of
from linkcrawl.analysis.facets.explore.scripted.spots import Spot, is_later_page, spot_of
from linkcrawl.analysis.facets.plan import (
    Action,
    Choice,
    Detail,
    Plan,
    Press,
    Views,
    ask,
    through,
    together,
)
from linkcrawl.analysis.facets.profile.site import SiteProfile
from linkcrawl.analysis.facets.queries import PAGE_PARAMETER, Query, page_position, query_of
from linkcrawl.analysis.facets.read.scripted.screens import (
    Screen,
    cards_at,
    identity_of,
    results_in,
)
from linkcrawl.analysis.facets.read.view import (
    CardList,
    Control,
    Fetch,
    Group,
    How,
    Pager,
    PageView,
    Role,
    Turn,
)

Result = TypeVar("Result")

_REST: Final = Choice("", "the later pages")  # stands for those that could not be had
_PRESENTING: Final = (Role.SORTING, Role.PAGE_SIZE, Role.SETTING)


class Scripts:
    def __init__(self, profile: SiteProfile, need: Need) -> None:
        self._need = need
        self._harvester = Harvester(profile.totals, has_addresses=not need.is_shell)
        self._filters = Filters(need.plain_titles)
        self._lessons = Lessons(self._filters, self._harvester)
        self.drawing = Drawing(profile, need, self._filters)
        self._views: dict[Spot, PageView] = {}  # of the listings that have been read
        self._results: dict[str, CardList] = {}  # as the explorer first saw them, by page
        self._faults: dict[Spot, str] = {}
        self._wholes: set[Query] = set()

    def over(self, plan: Plan[Result]) -> Plan[Result]:
        return through(plan, self._answer)

    def _answer(self, batch: list[Action]) -> Plan[Views]:
        """Listings are read side by side. Learning goes one by one, so that none is done twice."""
        spots = [spot_of(action.url) for action in batch]
        for spot in spots:
            if (found := self._control_at(spot)) and not self._filters.reveals(spot):
                yield from self._lessons.learn(*found[:2])
        known = set(self._views)
        views = dict(zip(batch, (yield from together(map(self._view, batch))), strict=True))
        for action, spot in zip(batch, spots, strict=True):
            if spot in self._views and spot not in known and not action.again:
                known.add(spot)
                views[action] = self._views[spot] = yield from self._with_filters(spot)
        return views

    def _view(self, action: Action) -> Plan[PageView]:
        spot = spot_of(action.url)
        if spot.choices[-1:] == (_REST,):
            return PageView(action.url, Fetch.FAILED, self._faults[spot.parent])
        if is_later_page(action.url) or self._is_past_the_end(action.url):
            return PageView(action.url, Fetch.GONE, "there is no such page")
        if spot in self._views and not (action.again or action.detail is Detail.TEXT):
            return self._views[spot]
        return (yield from self._chosen(spot, action) if spot.choices else self._page(action))

    def _is_past_the_end(self, url: str) -> bool:
        """The explorer guesses at later pages, but a listing that came whole has none."""
        return page_position(url) is not None and _unpaged(url) in self._wholes

    def _page(self, action: Action) -> Plan[PageView]:
        """A page at a URL of its own."""
        spot = Spot(action.url)
        plain, drawn = yield from self.drawing.views_of(action)
        view = drawn if drawn and self.drawing.shows_more(plain, drawn) else plain or drawn
        assert view is not None
        results = self.drawing.results_on(view) if action.detail is Detail.ALL else None
        is_drawn, url = view is drawn, action.url if view is drawn else view.url
        if results is None or action.again:
            groups = drawn.groups if drawn and drawn.loaded else view.groups
            return replace(view, url=url, groups=groups)
        shown = results_in(drawn, results.place) if drawn else None
        place = (shown or results).place
        press = Press(action.url, unfolds=True, routes=self._need.has_routes, place=place)
        if isinstance(drawn, Screen) and shown:
            self._filters.note(spot, Pressed(press, drawn, shown.cards), links=is_drawn)
            self._results[spot.page] = results
        may_turn = self._need.turns_pages or not self._need.has_plain_pages
        if is_drawn or (may_turn and view.pager.next is None):
            view = self._whole(spot, view, results, (yield from self._harvester.whole(press, view)))
        elif drawn is None:
            return view
        if drawn and drawn.loaded:
            groups = _unguessed(drawn.groups) if is_drawn else drawn.groups
            view = replace(view, groups=groups, closed_groups=drawn.closed_groups)
        self._views[spot] = replace(view, url=url)
        return self._views[spot]

    def _with_filters(self, spot: Spot) -> Plan[PageView]:
        view, panel = self._views[spot], self._filters.panels.get(spot)
        if panel is None:
            return view
        tried = {(group.title, c.label) for group in panel.groups for c in group.controls}
        yield from self._filters.sort_out(panel)
        return replace(view, groups=(*panel.offered(), *_besides(view.groups, panel.groups, tried)))

    def _control_at(self, spot: Spot) -> tuple[Panel, Group, Control] | None:
        """The last choice of a spot. One that a cut list hides is known from another screen."""
        panel = self._filters.panels.get(spot.parent) if spot.choices else None
        if panel is None:
            return None
        if (found := panel.find(spot.choices[-1])) is not None:
            return panel, *found
        others = (other.find(spot.choices[-1]) for other in self._filters.panels.values())
        groups = (group for group in panel.groups if group.title == spot.choices[-1].title)
        seen, group = next(filter(None, others), None), next(groups, None)
        return (panel, group, seen[1]._replace(count=None)) if seen and group else None

    def _chosen(self, spot: Spot, action: Action) -> Plan[PageView]:
        if (panel := self._filters.panels.get(spot.parent)) is None:
            return PageView(action.url, Fetch.FAILED, "the browser does not show it")
        crop = None if action.again else (yield from self._called(spot))
        if crop is None:
            press, screen = yield from self._press(spot, panel, action.again)
            if not isinstance(screen, Screen):
                return replace(screen, url=action.url)
            cards = cards_at(screen, press.place)
            if not (cards or screen.says_empty) and _has_strange_list(screen, panel.pressed.screen):
                return PageView(
                    action.url, Fetch.FAILED, "its results are not where the others are"
                )
            if press.unfolds and cards:
                self._filters.note(spot, Pressed(press, screen, cards), links=False)
            crop = yield from self._harvester.whole(press, screen)
        if self._harvester.is_capped(crop) and not action.again:
            yield from self._offer_all(spot, panel)
        template = self._views[Spot(spot.page)].template
        view = PageView(action.url, template=template, says_empty=not crop.cards)
        view = self._whole(spot, view, self._results[spot.page], crop)
        return view if action.again else self._views.setdefault(spot, view)

    def _offer_all(self, spot: Spot, panel: Panel) -> Plan[None]:
        """A search service may give only so many results. Other filters can divide the rest."""
        press = panel.pressed.press.choosing(spot.choices, unfolds=True)
        screen = yield from ask(press)
        if isinstance(screen, Screen) and (cards := cards_at(screen, press.place)):
            self._filters.note(spot, Pressed(press, screen, cards), links=True, repeats=True)

    def _press(self, spot: Spot, panel: Panel, again: int) -> Plan[tuple[Press, PageView]]:
        """A page may be slow once, so a press that fails is made a second time."""
        if not again and (tried := panel.trials.get(spot.choices[-1])):
            return tried.press, tried.screen
        unfolds = self._filters.reveals(spot)
        turns = 0 if unfolds else self._harvester.turns
        press = panel.pressed.press.choosing(spot.choices, unfolds=unfolds, turns=turns)
        screen = yield from ask(press := replace(press, again=again))
        if screen.fetch is Fetch.FAILED:
            screen = yield from ask(press := replace(press, again=again + 1))
        return press, screen

    def _called(self, spot: Spot) -> Plan[Crop | None]:
        """A value's results by its filter's lesson, unless they are doubtful."""
        if (found := self._control_at(spot)) is None or self._filters.reveals(spot):
            return None
        panel, group, control = found
        lesson = self._lessons.of(panel, group)
        if lesson is None or (request := lesson.request_for(control)) is None:
            return None
        crop = yield from self._harvester.by_request(lesson.channel, spot.page, request)
        if crop is None or control.count == len(crop.cards):
            return crop
        # A code that the site does not know may select nothing, or everything.
        first = set(map(identity_of, panel.pressed.cards))
        is_doubtful = not crop.cards or first <= set(map(identity_of, crop.cards))
        return None if is_doubtful else crop

    def _whole(self, spot: Spot, view: PageView, results: CardList, crop: Crop) -> PageView:
        """A view with all of a listing's results. Missing pages become one that fails to load."""
        others = (each for each in view.lists if each.place != results.place)
        lists = (results._replace(cards=crop.cards),) if crop.cards else ()
        self._faults[spot] = crop.fault
        self._wholes.add(_unpaged(spot.url))
        pager = Pager((Turn(spot.then(_REST).url, 2),)) if crop.fault else Pager()
        return replace(view, lists=(*lists, *others), numbers=crop.numbers, pager=pager)


def _has_strange_list(screen: PageView, before: PageView) -> bool:
    known = {cards.place for cards in before.lists}
    return any(x.priced and not x.promoted and x.place not in known for x in screen.lists)


def _unpaged(url: str) -> Query:
    path, tokens = query_of(url)
    return Query(path, frozenset(x for x in tokens if not PAGE_PARAMETER.fullmatch(x[0])))


def _besides(
    groups: tuple[Group, ...], offered: list[Group], tried: set[tuple[str, str]]
) -> Iterator[Group]:
    """The groups that pressing has not taken over. One that stands among filters is one too."""
    kinds = set(map(kind_of, offered))
    was_tried = [g for g in groups if any((g.title, c.label) in tried for c in g.controls)]
    titles = {(group.place, group.title) for group in was_tried if group.title}
    siblings = Counter(place for place, _ in titles)
    for group in groups:
        if kind_of(group) not in kinds or group.role not in (Role.FILTER, Role.OTHER):
            is_unworked = (group.place, group.title) in titles and siblings[group.place] > 1
            yield group._replace(role=Role.FILTER) if is_unworked else group
        elif group not in was_tried and group.controls[0].how is How.LINK:
            yield group


def _unguessed(groups: tuple[Group, ...]) -> tuple[Group, ...]:
    """Where each page takes a browser, no URL is guessed, and no other order is tried."""
    return tuple(
        group._replace(controls=tuple(c if c.url else c._replace(urls=()) for c in group.controls))
        for group in groups
        if group.role not in _PRESENTING
    )
