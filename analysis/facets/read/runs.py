"""Controls as the markup gathers them, before it is known what they are for."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from linkcrawl.analysis.facets.read.view import Control


class Run(NamedTuple):
    """Controls at one place of the template, under one title."""

    title: str
    place: str
    zone: int
    controls: list[Control]
    in_cards: bool = False
    of_options: bool = True  # otherwise they are buttons that open or send something
    of_cards: bool = False  # each is the link to a card's subject
    field: str = ""  # the name under which a form sends them
    boxed: bool = False  # they are ticked: checkboxes, radio buttons, or links drawn as those
    region: int = -1  # the part of the page, such as its sidebar, if that is known
    caption: str = ""  # a title that names no attribute, such as "Filter by"

    def most(self, test: Callable[[Control], object]) -> bool:
        return 2 * sum(1 for control in self.controls if test(control)) > len(self.controls)

    @property
    def counted(self) -> bool:
        return self.most(lambda control: control.count is not None)
