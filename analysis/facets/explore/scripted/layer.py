"""Stand between the explorer and a shop that a script drives, and show it a shop of plain links.

Each control that pressing has proved a filter gets a URL, and each listing comes as one page.
"""

from __future__ import annotations

from dataclasses import replace
from typing import Final, TypeVar

from linkcrawl.analysis.facets.explore.scripted.channels import Pressed
from linkcrawl.analysis.facets.explore.scripted.drawing import Drawing
from linkcrawl.analysis.facets.explore.scripted.filters import Filters, Panel
from linkcrawl.analysis.facets.explore.scripted.harvest import Crop, Harvester
from linkcrawl.analysis.facets.explore.scripted.need import Need
from linkcrawl.analysis.facets.explore.scripted.spots import Spot, is_later_page, spot_of
from linkcrawl.analysis.facets.plan import Action, Choice, Detail, Plan, Press, Views, ask, together
from linkcrawl.analysis.facets.profile.site import SiteProfile
from linkcrawl.analysis.facets.queries import PAGE_PARAMETER, Query, page_position, query_of
from linkcrawl.analysis.facets.read.scripted.screens import Screen, identity_of, results_in
from linkcrawl.analysis.facets.read.view import (
    CardList,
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
        self._filters = Filters(self._harvester, need.plain_titles, routes=need.is_shell)
        self.drawing = Drawing(profile, need, self._filters)
        self._views: dict[Spot, PageView] = {}  # of the listings that have been read
        self._faults: dict[Spot, str] = {}
        self._wholes: set[Query] = set()

    def over(self, plan: Plan[Result]) -> Plan[Result]:
        try:
            batch = next(plan)
            while True:
                batch = plan.send((yield from self._answer(batch)))
        except StopIteration as stop:
            result: Result = stop.value
            return result

    def _answer(self, batch: list[Action]) -> Plan[Views]:
        """Each filter is learned before its values are asked for, side by side."""
        spots = [spot for action in batch if (spot := spot_of(action.url)).choices]
        for spot in spots:
            if (panel := self._filters.panels.get(spot.parent)) and not self._filters.reveals(spot):
                yield from self._filters.learn(panel, spot.choices[-1].title)
        views = yield from together(map(self._view, batch))
        return dict(zip(batch, views, strict=True))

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
        if results is None or action.again:
            return replace(view, url=action.url) if view is drawn else view
        press, groups = self._filters.press_of(spot), view.groups
        if isinstance(drawn, Screen) and (shown := results_in(drawn, results.place)):
            pressed = Pressed(press, drawn, shown.cards)
            yield from self._filters.study(spot, pressed, shown, links=view is drawn)
            offered = self._filters.offered(spot)
            groups = (*offered, *_besides(view.groups, offered, is_drawn=view is drawn))
            self._filters.panels[spot].listed = results
        if view is drawn or (self._need.turns_pages and view.pager.next is None):
            view = self._whole(
                spot, view, results, (yield from self._harvester.whole(press, view, results.place))
            )
        elif drawn is None:
            return view
        closed = (drawn or view).closed_groups
        url = action.url if drawn else view.url
        self._views[spot] = replace(view, url=url, groups=groups, closed_groups=closed)
        return self._views[spot]

    def _chosen(self, spot: Spot, action: Action) -> Plan[PageView]:
        panel = self._filters.panels.get(spot.parent)
        if panel is None:
            return PageView(action.url, Fetch.FAILED, "the browser does not show it")
        crop = None if action.again else (yield from self._called(spot, panel))
        if crop is None:
            press = replace(self._filters.press_of(spot), again=action.again)
            screen = yield from ask(press)
            if not isinstance(screen, Screen):
                return replace(screen, url=action.url)
            crop = yield from self._pressed(spot, press, screen, panel)
        source = self._views.get(Spot(spot.page), panel.pressed.screen)
        groups = tuple(self._filters.offered(spot))
        view = PageView(
            action.url, template=source.template, groups=groups, says_empty=not crop.cards
        )
        self._views[spot] = self._whole(spot, view, panel.listed, crop)
        return self._views[spot]

    def _called(self, spot: Spot, panel: Panel) -> Plan[Crop | None]:
        """A value's results by its filter's template, unless they are doubtful."""
        choice = spot.choices[-1]
        if (lesson := panel.lessons.get(choice.title)) is None or self._filters.reveals(spot):
            return None
        request = lesson.template.filled(self._filters.codes_of(panel, choice))
        crop = request and (
            yield from self._harvester.by_request(lesson.channel, spot.page, request)
        )
        if not crop or not crop.cards:
            return None
        control = panel.control(choice)
        if control and control.count == len(crop.cards):
            return crop
        # A code that the site does not know may select nothing, or everything.
        source = results_in(self._views[spot.parent], panel.listed.place)
        whole = set(map(identity_of, source.cards if source else ()))
        return None if set(map(identity_of, crop.cards)) >= whole else crop

    def _pressed(self, spot: Spot, press: Press, screen: Screen, panel: Panel) -> Plan[Crop]:
        place = panel.results.place
        if press.unfolds and (results := results_in(screen, place, only=True)):
            pressed = Pressed(press, screen, results.cards)
            yield from self._filters.study(spot, pressed, results, links=False)
        return (yield from self._harvester.whole(press, screen, place))

    def _whole(self, spot: Spot, view: PageView, results: CardList, crop: Crop) -> PageView:
        """A view with all of a listing's results. Missing pages become one that fails to load."""
        others = (each for each in view.lists if each.place != results.place)
        lists = (results._replace(cards=crop.cards),) if crop.cards else ()
        self._faults[spot] = crop.fault
        self._wholes.add(_unpaged(spot.url))
        pager = Pager((Turn(spot.then(_REST).url, 2),)) if crop.fault else Pager()
        return replace(view, lists=(*lists, *others), numbers=crop.numbers, pager=pager)


def _unpaged(url: str) -> Query:
    path, tokens = query_of(url)
    return Query(path, frozenset(x for x in tokens if not PAGE_PARAMETER.fullmatch(x[0])))


def _besides(groups: tuple[Group, ...], offered: list[Group], *, is_drawn: bool) -> list[Group]:
    """The groups that pressing has not taken over. No URL is guessed where each needs a browser."""
    titles = {group.title for group in offered}
    labels = {control.label for group in offered for control in group.controls}

    def is_taken(group: Group) -> bool:
        own = [control for control in group.controls if is_drawn or control.how is not How.LINK]
        pressable = group.role in (Role.FILTER, Role.OTHER) and bool(own)
        is_apart = all(c.how is How.LINK and c.label not in labels for c in group.controls)
        known = (group.title and group.title in titles) or any(c.label in labels for c in own)
        return pressable and bool(known) and not is_apart

    kept = [group for group in groups if not is_taken(group)]
    if not is_drawn:
        return kept
    return [
        group._replace(controls=tuple(c if c.url else c._replace(urls=()) for c in group.controls))
        for group in kept
        if group.role not in _PRESENTING
    ]
