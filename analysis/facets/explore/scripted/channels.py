"""The ways to get a page of results without the browser, and how each is found in a press."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import NamedTuple

from linkcrawl.analysis.facets.explore.scripted.turns import Turning, turning_of
from linkcrawl.analysis.facets.explore.turning import with_filter
from linkcrawl.analysis.facets.plan import Call, Detail, Open, Plan, Press, ask
from linkcrawl.analysis.facets.read.scripted.fields import Request
from linkcrawl.analysis.facets.read.scripted.records import AGREEING
from linkcrawl.analysis.facets.read.scripted.replies import Recipe, Sheet, recipe_for
from linkcrawl.analysis.facets.read.scripted.screens import Screen, body_of, identity_of, results_in
from linkcrawl.analysis.facets.read.view import Card


class Pressed(NamedTuple):
    """A press, its screen, and the results on that screen."""

    press: Press
    screen: Screen
    cards: tuple[Card, ...]

    @property
    def all_cards(self) -> tuple[Card, ...]:
        return *self.cards, *self.screen.trace.later


class Leaf(NamedTuple):
    """A request, and the page of results that it gave."""

    request: Request
    sheet: Sheet


@dataclass(eq=False)
class Channel(ABC):
    turning: Turning | None = field(default=None, kw_only=True)
    page_size: int = field(default=0, kw_only=True)  # the shortest page that had another after it
    links_on: bool = field(default=False, kw_only=True)  # its pages link to the next

    @abstractmethod
    def fetch(self, page: str, request: Request) -> Plan[Sheet | None]:
        """`page` is the URL of the listing that the request is for."""

    @abstractmethod
    def leaves_in(self, pressed: Pressed) -> Plan[list[Leaf]]:
        """The pages of results that came this way during a press, in order."""

    @property
    def can_turn(self) -> bool:
        return self.links_on or self.turning is not None

    def after(self, leaf: Leaf, first: Request) -> Request | None:
        if leaf.sheet.next is not None:
            return Request("GET", with_filter(leaf.sheet.next, first.url))
        if self.links_on or self.turning is None:
            return None
        return self.turning.after(leaf.request, leaf.sheet.document)

    def note_turn(self, before: Leaf, after: Request) -> None:
        size = len(before.sheet.cards)
        self.page_size = min(self.page_size or size, size)
        self.turning = self.turning or turning_of(
            before.request, before.sheet.document, after, size
        )


@dataclass(eq=False)
class Address(Channel):
    """The address bar shows a URL at which the server gives the same results.

    With a `recipe`, it gives them as state for its scripts.
    """

    place: str
    recipe: Recipe | None = None

    def fetch(self, page: str, request: Request) -> Plan[Sheet | None]:
        if self.recipe is not None:
            text = body_of((yield from ask(Open(request.url, Detail.TEXT))))
            return self.recipe.read(text, request.url)
        view = yield from ask(Open(request.url, Detail.CONTENT))
        if not view.loaded or view.is_blank:
            return None
        results = results_in(view, self.place, only=True)
        self.links_on |= view.pager.next is not None
        return Sheet(results.cards if results else (), view.numbers, next=view.pager.next)

    def leaves_in(self, pressed: Pressed) -> Plan[list[Leaf]]:
        first, *later = (Request("GET", url) for url in pressed.screen.trace.addresses)
        if "#" in first.url or (pressed.press.choices and first.url == pressed.press.url):
            return []
        sheet = yield from self.fetch(pressed.press.url, first)
        if sheet is None or not begins_alike(sheet.cards, pressed.cards):
            return []
        if later and later[0] != first:
            self.note_turn(Leaf(first, sheet), later[0])
        return [Leaf(first, sheet)]


@dataclass(eq=False)
class Data(Channel):
    """A script asks for the results, and gets JSON or a piece of HTML."""

    recipe: Recipe
    like: str
    taught_by: Press

    def fetch(self, page: str, request: Request) -> Plan[Sheet | None]:
        call = Call(page, Detail.TEXT, request=request, like=self.like, taught_by=self.taught_by)
        return self.recipe.read(body_of((yield from ask(call))), page)

    def leaves_in(self, pressed: Pressed) -> Plan[list[Leaf]]:
        yield from ()
        leaves = self._leaves(pressed)
        goes_on = len(leaves) > 1 or pressed.screen.trace.goes_on
        if goes_on and self.recipe.total and leaves and _counts_itself(leaves[0].sheet):
            self.recipe = replace(self.recipe, total=None)
            leaves = self._leaves(pressed)
        for before, after in pairwise(leaves):
            self.note_turn(before, after.request)
        return leaves

    def _leaves(self, pressed: Pressed) -> list[Leaf]:
        """A page may ask twice for the same results, or for a few of them to fill a box."""
        shown = set(map(identity_of, pressed.all_cards))
        leaves: dict[frozenset[str], Leaf] = {}
        for request, reply in pressed.screen.trace.exchanges:
            if (sheet := self.recipe.read(reply, pressed.press.url)) and sheet.cards:
                own = frozenset(map(identity_of, sheet.cards))
                if len(own & shown) >= AGREEING * min(len(own), len(shown)):
                    leaves[own] = Leaf(request, sheet)
        return [
            leaf
            for own, leaf in leaves.items()
            if len(own) >= len(pressed.cards) or not any(own < other for other in leaves)
        ]


def _counts_itself(sheet: Sheet) -> bool:
    return any(number.value == len(sheet.cards) for number in sheet.numbers)


def address_for(pressed: Pressed) -> Plan[Address | None]:
    """Ask for the address that a press left, and see whether its results are there."""
    url = pressed.screen.trace.addresses[0]
    view = yield from ask(Open(url, Detail.CONTENT))
    for place in dict.fromkeys(each.place for each in view.lists if not each.secondary):
        results = results_in(view, place, only=True)
        if results and begins_alike(results.cards, pressed.cards):
            return Address(place)
    recipe = recipe_for(body_of((yield from ask(Open(url, Detail.TEXT)))), pressed.cards, url)
    return Address("", recipe) if recipe else None


def data_for(pressed: Pressed) -> Data | None:
    """The first reply from which the page made its first cards, or else its later ones."""
    trace = pressed.screen.trace
    for cards in filter(None, (pressed.cards, trace.later)):
        for request, reply in trace.exchanges:
            if (recipe := recipe_for(reply, cards, pressed.press.url)) is not None:
                return Data(recipe, request.endpoint, pressed.press)
    return None


def begins_alike(cards: Sequence[Card], others: Sequence[Card]) -> bool:
    """Whether two lists are the same as far as the shorter goes, in whatever order."""
    size = min(len(cards), len(others))
    own, theirs = (set(map(identity_of, each[:size])) for each in (cards, others))
    return size > 0 and own == theirs
