"""The filters that one screen offers."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from linkcrawl.analysis.facets.explore.scripted.channels import Pressed
from linkcrawl.analysis.facets.explore.scripted.spots import Spot
from linkcrawl.analysis.facets.explore.scripted.templates import Codes, spellings
from linkcrawl.analysis.facets.plan import Choice
from linkcrawl.analysis.facets.read.scripted.documents import names_in
from linkcrawl.analysis.facets.read.scripted.handles import handle_of
from linkcrawl.analysis.facets.read.scripted.pressables import filters_of
from linkcrawl.analysis.facets.read.scripted.screens import Screen
from linkcrawl.analysis.facets.read.view import Control, Group, How, Role


def kind_of(group: Group) -> str:
    """What one filter's groups share, on every page of the site."""
    return group.title or group.place


@dataclass(eq=False)
class Panel:
    """The filters at one spot, less the values that were on offer before its last choice."""

    spot: Spot
    pressed: Pressed
    parent: Panel | None
    groups: list[Group]
    trials: dict[Choice, Pressed] = field(default_factory=dict)  # that changed the results

    def line(self) -> Iterator[Panel]:
        yield self
        yield from self.parent.line() if self.parent else ()

    def find(self, choice: Choice) -> tuple[Group, Control] | None:
        pairs = ((group, control) for group in self.groups for control in group.controls)
        return next((pair for pair in pairs if Choice.of(*pair) == choice), None)

    def trials_of(self, group: Group) -> dict[Choice, Pressed]:
        own = (Choice.of(group, control) for control in group.controls)
        return {choice: self.trials[choice] for choice in own if choice in self.trials}

    def codes_of(self, control: Control) -> Codes:
        handle = handle_of(control.handle)
        by_label = {**spellings(control.label), **self._names.get(control.label, {})}
        return {**({} if control.twin else by_label), **(handle.codes if handle else {})}

    def offered(self) -> list[Group]:
        """Each value with the URL that stands for pressing it."""

        def pressable(group: Group, control: Control) -> Control:
            url = self.spot.then(Choice.of(group, control)).url
            is_branch = bool(self.spot.choices) and self.spot.choices[-1].title == group.title
            parent = self.spot.url if is_branch else None
            return control._replace(how=How.PRESS, urls=(url,), parent=parent, handle="")

        return [
            group._replace(
                title=group.title or _name_for(group),
                role=Role.FILTER,
                controls=tuple(pressable(group, control) for control in group.controls),
            )
            for group in self.groups
        ]

    @cached_property
    def _names(self) -> dict[str, dict[str, str]]:
        labels = {control.label for group in self.groups for control in group.controls}
        return names_in((reply for _, reply in self.pressed.screen.trace.exchanges), labels)


def new_groups(screen: Screen, spot: Spot, parent: Panel | None, *, links: bool) -> list[Group]:
    """The values on a screen that can be chosen, and that the screens before it did not have."""
    earlier = [panel.pressed.screen for panel in parent.line()] if parent else []
    known = {(g.title, c.label) for each in earlier for g in each.groups for c in g.controls}
    labels, titles = {label for _, label in known}, {title for title, _ in known}
    prompted = {g.title for g in screen.groups if len(g.controls) > 1}  # A list may open with it.
    chosen = [re.compile(rf"(?:^|: ?){re.escape(x.label)}\W*x?$") for x in spot.choices]

    def is_new(title: str, control: Control) -> bool:
        handle = handle_of(control.handle)
        if handle is None or handle.disabled or control.count == 0 or control.selected:
            return False
        if control.label == title and control.count is None and title in prompted:
            return False
        if any(pattern.search(control.label) for pattern in chosen):
            return False  # a chip that undoes the choice
        # A chosen value may be taken for the title of its neighbours.
        is_retitled = control.label in labels and (not title or _is_chosen(title, spot))
        is_recut = control.is_band and title in titles
        return not ((title, control.label) in known or is_retitled or is_recut)

    groups: dict[str, Group] = {}
    for group in filters_of(screen, links=links or bool(earlier)):
        if new := [control for control in group.controls if is_new(group.title, control)]:
            same = groups.get(kind_of(group), group._replace(controls=()))
            controls = {Choice.of(group, control): control for control in (*same.controls, *new)}
            groups[kind_of(group)] = same._replace(controls=tuple(controls.values()))
    return list(groups.values())


def _is_chosen(title: str, spot: Spot) -> bool:
    return any(choice.label == title for choice in spot.choices)


def _name_for(untitled: Group) -> str:
    """A lone box, such as "In stock", is its own attribute. No real URL could name another."""
    return untitled.controls[0].label if len(untitled.controls) == 1 else "Filter"
