"""Find out by pressing which groups of controls are filters."""

from __future__ import annotations

import re
from typing import Final

from linkcrawl.analysis.facets.explore.observation import TELLING_SIZE
from linkcrawl.analysis.facets.explore.scripted.channels import Pressed
from linkcrawl.analysis.facets.explore.scripted.panels import Panel, kind_of, new_groups
from linkcrawl.analysis.facets.explore.scripted.spots import Spot
from linkcrawl.analysis.facets.plan import Choice, Plan, ask, together
from linkcrawl.analysis.facets.read.scripted.screens import Screen, cards_at, identity_of
from linkcrawl.analysis.facets.read.view import Control, Group, Role

_MAX_TRIALS: Final = 4  # values of a group that are pressed before it is given up
_MAX_CHOICES: Final = 4  # one under another
_TREE: Final = re.compile(r"[ck]at[eé]gor|department", re.IGNORECASE)


class Filters:
    def __init__(self, plain_titles: set[str]) -> None:
        self.panels: dict[Spot, Panel] = {}
        self._works = dict.fromkeys(plain_titles, False)  # by kind. These need no pressing.
        self._reveals: set[tuple[int, str]] = set()  # filters that bring more, by level and title
        self._trees: dict[str, Spot] = {}  # where a filter that may be a tree is pressed in full

    def is_idle(self, kind: str) -> bool:
        """Whether there is nothing to gain by pressing such a group."""
        return self._works.get(kind) is False

    def reveals(self, spot: Spot) -> bool:
        """Whether the last choice of a spot may bring further filters or values."""
        level, title = len(spot.choices), spot.choices[-1].title
        return (level, title) in self._reveals or self._trees.get(title) == spot.parent

    def note(self, spot: Spot, pressed: Pressed, *, links: bool, repeats: bool = False) -> None:
        """With `repeats`, the filters that were on offer before the last choice are so again."""
        parent = self.panels.get(spot.parent) if spot.choices else None
        groups = new_groups(pressed.screen, spot, parent, links=links)
        if repeats:
            taken = {choice.title for choice in spot.choices} | {group.title for group in groups}
            others = new_groups(pressed.screen, spot, None, links=links)
            groups += [group for group in others if group.title not in taken]
        groups = groups if len(spot.choices) < _MAX_CHOICES else []
        self.panels[spot] = Panel(spot, pressed, parent, groups)

    def sort_out(self, panel: Panel) -> Plan[None]:
        """Try the groups of a kind that has not been tried, and keep those that are filters."""
        untried = [group for group in panel.groups if kind_of(group) not in self._works]
        verdicts = yield from together(self.try_values(panel, group, 1) for group in untried)
        for group, works in zip(untried, verdicts, strict=True):
            if works or len(panel.pressed.cards) >= TELLING_SIZE:
                self._works[kind_of(group)] = works
            # Without counts, the values that are tried may be the only ones without branches.
            if works and _TREE.search(group.title) and group.controls[0].count is None:
                self._trees.setdefault(group.title, panel.spot)
        panel.groups = [group for group in panel.groups if self._works.get(kind_of(group))]

    def try_values(self, panel: Panel, group: Group, wanted: int) -> Plan[bool]:
        """Press until so many values have changed the results. Says whether any had an effect."""
        works = False
        for control in _in_trial_order(group)[:_MAX_TRIALS]:
            if len(panel.trials_of(group)) >= wanted:
                return True
            works |= yield from self._try(panel, group, Choice.of(group, control))
        return works

    def _try(self, panel: Panel, group: Group, choice: Choice) -> Plan[bool]:
        spot, before = panel.spot.then(choice), panel.pressed
        press = before.press.choosing(spot.choices, unfolds=True)
        screen = yield from ask(press)
        if not isinstance(screen, Screen):
            return False
        pressed = Pressed(press, screen, cards_at(screen, press.place))
        if not pressed.cards or _leads_elsewhere(pressed, group, panel):
            return False
        if _is_alike(pressed, before):  # The first page may all have the value.
            is_asked = screen.trace.exchanges or screen.url != before.screen.url
            return bool(is_asked) and group.role is Role.FILTER
        panel.trials[choice] = pressed
        if any(not self.is_idle(kind_of(x)) for x in new_groups(screen, spot, panel, links=False)):
            self._reveals.add((len(spot.choices), choice.title))
        return True


def _in_trial_order(group: Group) -> list[Control]:
    """A large value may have branches, and one of several words shows how a label is spelled."""
    largest, *others = sorted(group.controls, key=lambda control: -(control.count or 0))
    return [largest, *sorted(others, key=lambda control: control.label.isalnum())]


def _leads_elsewhere(pressed: Pressed, group: Group, panel: Panel) -> bool:
    """A button may undo an earlier choice, or open another page of the shop."""
    if panel.parent and any(_is_alike(pressed, x.pressed) for x in panel.parent.line()):
        return not _is_alike(pressed, panel.pressed)
    own, other = pressed.screen, panel.pressed.screen
    return group.role is not Role.FILTER and not group.title and own.heading != other.heading


def _is_alike(pressed: Pressed, other: Pressed) -> bool:
    def shown(each: Pressed) -> object:
        totals = [number.value for number in each.screen.numbers if number.signs]
        return list(map(identity_of, each.cards)), totals

    return shown(pressed) == shown(other)
