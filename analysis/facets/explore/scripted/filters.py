"""Find out by pressing which groups of controls are filters, and learn each one's request."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Final

from linkcrawl.analysis.facets.explore.observation import TELLING_SIZE
from linkcrawl.analysis.facets.explore.scripted.channels import Channel, Pressed, begins_alike
from linkcrawl.analysis.facets.explore.scripted.harvest import Harvester
from linkcrawl.analysis.facets.explore.scripted.spots import Spot
from linkcrawl.analysis.facets.explore.scripted.templates import (
    Codes,
    Example,
    Template,
    spellings,
    template_of,
)
from linkcrawl.analysis.facets.plan import Choice, Plan, Press, ask, together
from linkcrawl.analysis.facets.read.scripted.documents import names_in
from linkcrawl.analysis.facets.read.scripted.handles import handle_of
from linkcrawl.analysis.facets.read.scripted.pressables import filters_of
from linkcrawl.analysis.facets.read.scripted.screens import Screen, identity_of, results_in
from linkcrawl.analysis.facets.read.view import CardList, Control, Group, How, Role

_EXAMPLES: Final = 2  # One gives the request, and the other shows what differs in it.
_MAX_TRIALS: Final = 4  # values of a group that are pressed before it is given up
_MAX_CHOICES: Final = 4  # one under another
_TREE: Final = re.compile(r"[ck]at[eé]gor|department", re.IGNORECASE)


@dataclass(eq=False)
class Panel:
    """The filters that one spot offers, and that none before it did."""

    spot: Spot
    pressed: Pressed
    results: CardList
    parent: Panel | None
    groups: dict[str, Group]  # by title
    trials: dict[Choice, Pressed] = field(default_factory=dict)
    lessons: dict[str, Lesson | None] = field(default_factory=dict)  # by title
    codes: Mapping[str, Codes] = field(default_factory=dict)  # by label, from its page's replies
    listed: CardList = field(init=False)  # the results as the explorer sees them

    def __post_init__(self) -> None:
        self.listed = self.parent.listed if self.parent else self.results

    def control(self, choice: Choice) -> Control | None:
        controls = self.groups[choice.title].controls if choice.title in self.groups else ()
        return next((control for control in controls if control.label == choice.label), None)

    def line(self) -> Iterator[Panel]:
        yield self
        yield from self.parent.line() if self.parent else ()


@dataclass
class Lesson:
    """How to ask for any value of one filter."""

    channel: Channel
    template: Template


class Filters:
    def __init__(self, harvester: Harvester, plain_titles: set[str], *, routes: bool) -> None:
        self.panels: dict[Spot, Panel] = {}
        self.controls: dict[Choice, Control] = {}
        self._harvester = harvester
        self._plain_titles = plain_titles  # of the filters that work without a browser
        self._routes = routes
        self._works: dict[str, bool] = {}  # by title
        self._reveals: set[tuple[int, str]] = set()  # filters that bring more, by level and title

    def press_of(self, spot: Spot) -> Press:
        """The press that reaches a spot. It unfolds the filters if there may be new ones."""
        panel, choice = self.panels.get(spot.parent), spot.choices[-1:]
        tried = panel.trials.get(choice[0]) if panel and choice else None
        unfolds = not choice or self.reveals(spot)
        turns = 0 if unfolds else self._harvester.turns
        new = Press(
            spot.page, choices=spot.choices, turns=turns, unfolds=unfolds, routes=self._routes
        )
        return tried.press if tried else new

    def reveals(self, spot: Spot) -> bool:
        """In a tree, the values that were tried may have been the only ones without branches."""
        level, title = len(spot.choices), spot.choices[-1].title
        return (level, title) in self._reveals or (level == 1 and bool(_TREE.search(title)))

    def knows(self, title: str) -> bool:
        return title in self._plain_titles or self._works.get(title) is False

    def study(self, spot: Spot, pressed: Pressed, results: CardList, *, links: bool) -> Plan[None]:
        """Note the filters on a screen, and try those of a kind that has not been tried."""
        if spot in self.panels or len(spot.choices) >= _MAX_CHOICES:
            return
        parent = self.panels.get(spot.parent) if spot.choices else None
        groups = self._new_groups(pressed.screen, spot, parent, links)
        panel = self.panels[spot] = Panel(spot, pressed, results, parent, groups)
        untried = [title for title in groups if title not in self._works]
        yield from together(self._try(panel, title) for title in untried)
        for title in untried:
            works = any(choice.title == title for choice in panel.trials)
            if works or len(pressed.cards) >= TELLING_SIZE:
                self._works[title] = works
        panel.groups = {title: group for title, group in groups.items() if self._works.get(title)}
        for title, group in panel.groups.items():
            self.controls |= {Choice(title, control.label): control for control in group.controls}

    def offered(self, spot: Spot) -> list[Group]:
        """The filters of a spot, each value with the URL that stands for pressing it."""

        def pressable(title: str, control: Control) -> Control:
            is_branch = bool(spot.choices) and spot.choices[-1].title == title
            url, parent = (
                spot.then(Choice(title, control.label)).url,
                spot.url if is_branch else None,
            )
            return control._replace(how=How.PRESS, urls=(url,), parent=parent, handle="")

        groups = self.panels[spot].groups if spot in self.panels else {}
        return [
            Group(
                title, group.place, Role.FILTER, tuple(pressable(title, c) for c in group.controls)
            )
            for title, group in groups.items()
        ]

    def learn(self, panel: Panel, title: str) -> Plan[None]:
        """Make a template of the presses so far, and check it against their results."""
        if title in panel.lessons or title not in panel.groups:
            return
        panel.lessons[title] = None
        if len(panel.groups[title].controls) <= _EXAMPLES:
            return
        yield from self._try(panel, title)
        trials = {choice: x for choice, x in panel.trials.items() if choice.title == title}
        examples, channels = [], set()
        for choice, pressed in trials.items():
            if (source := (yield from self._harvester.source_of(pressed))) is not None:
                channels.add(source[0])
                examples.append(Example(self.codes_of(panel, choice), source[1].request))
        if len(channels) == 1 and (template := template_of(examples)):
            lesson = Lesson(channels.pop(), template)
            if all((yield from together(self._holds(panel, lesson, *x) for x in trials.items()))):
                panel.lessons[title] = lesson

    def codes_of(self, panel: Panel, choice: Choice) -> Codes:
        control = panel.control(choice) or self.controls.get(choice)
        handle = handle_of(control.handle) if control else None
        if not panel.codes:
            labels = {
                control.label for group in panel.groups.values() for control in group.controls
            }
            replies = (reply for _, reply in panel.pressed.screen.trace.exchanges)
            panel.codes = names_in(replies, labels)
        sent = panel.codes.get(choice.label, {})
        return {**spellings(choice.label), **sent, **(handle.codes if handle else {})}

    def _holds(self, panel: Panel, lesson: Lesson, choice: Choice, pressed: Pressed) -> Plan[bool]:
        request = lesson.template.filled(self.codes_of(panel, choice))
        sheet = request and (yield from lesson.channel.fetch(panel.spot.page, request))
        return bool(sheet and begins_alike(sheet.cards, pressed.cards))

    def _try(self, panel: Panel, title: str) -> Plan[None]:
        """Press values until two have changed the results."""
        for control in _in_trial_order(panel.groups[title])[:_MAX_TRIALS]:
            if sum(choice.title == title for choice in panel.trials) >= _EXAMPLES:
                return
            spot = panel.spot.then(choice := Choice(title, control.label))
            press = Press(spot.page, choices=spot.choices, unfolds=True, routes=self._routes)
            screen = yield from ask(press)
            results = results_in(screen, panel.results.place, only=True)
            if isinstance(screen, Screen) and results and _narrows(screen, results, panel):
                panel.trials[choice] = Pressed(press, screen, results.cards)
                if self._new_groups(screen, spot, panel, links=False):
                    self._reveals.add((len(spot.choices), title))

    def _new_groups(
        self, screen: Screen, spot: Spot, parent: Panel | None, links: bool
    ) -> dict[str, Group]:
        earlier = [panel.pressed.screen for panel in parent.line()] if parent else []
        known = {c.label for each in earlier for group in each.groups for c in group.controls}
        chosen = [re.compile(rf"(?:^|: ?){re.escape(x.label)}\W*x?$") for x in spot.choices]

        def is_new(control: Control) -> bool:
            handle = handle_of(control.handle)
            if handle is None or handle.disabled or control.count == 0 or control.selected:
                return False
            is_chip = any(pattern.search(control.label) for pattern in chosen)
            return not (control.label in known or is_chip or (earlier and control.is_band))

        groups: dict[str, Group] = {}
        for group in filters_of(screen, links=links or bool(earlier)):
            if not self.knows(group.title) and (new := list(filter(is_new, group.controls))):
                twin = groups.get(group.title, group._replace(controls=()))
                controls = {c.label: c for c in (*twin.controls, *new)}
                groups[group.title] = twin._replace(controls=tuple(controls.values()))
        return groups


def _in_trial_order(group: Group) -> list[Control]:
    """A large value may have branches, and one of several words shows how a label is spelled."""
    largest, *others = sorted(group.controls, key=lambda control: -(control.count or 0))
    return [largest, *sorted(others, key=lambda control: control.label.isalnum())]


def _narrows(screen: Screen, results: CardList, panel: Panel) -> bool:
    """A chip that undoes a choice changes the results too, but back to an earlier screen's."""
    shown = list(map(identity_of, results.cards))
    return all(
        shown != list(map(identity_of, other.pressed.cards))
        or _signed(screen) != _signed(other.pressed.screen)
        for other in panel.line()
    )


def _signed(screen: Screen) -> list[int]:
    return [number.value for number in screen.numbers if number.signs]
