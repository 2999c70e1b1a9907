"""Which of a page's lists of items are its results, and which are boxes and advertisements."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Final, NamedTuple

from linkcrawl.analysis.facets.profile.guess import LIKELY, STATED, TESTED, Guess
from linkcrawl.analysis.facets.read.places import akin, same_card
from linkcrawl.analysis.facets.read.view import Card, CardList

SPONSORED: Final = "a sign of being sponsored"
PROMOTED: Final = "the title of a promotion"
_MAX_LEAD_ITEMS: Final = 2  # that a template sets apart at the top of the first page
_MOST_STRANGERS: Final = 4  # times the results. A filter may have fewer items than a box beside it.
_MAX_SUSPECT_MARKS: Final = 3  # If more would explain a surplus, they do so by chance.


class ItemList(NamedTuple):
    cards: CardList
    items: list[tuple[int, Card]]


class Spot(NamedTuple):
    """Where some cards stood, and what they had in common."""

    place: str
    marks: frozenset[str]


class Shown:
    """Every item on the pages of one listing, by where it stood."""

    def __init__(self) -> None:
        self.spots: dict[Spot, list[int]] = defaultdict(list)
        self.pages: Counter[str] = Counter()  # by place, in page order, which settles ties
        self.titles: dict[str, str] = {}  # the first at each place, in page order
        self.stated = False

    def add(self, lists: Sequence[ItemList]) -> None:
        self.stated |= any(cards.stated for cards, _ in lists)
        lists = [entry for entry in lists if entry.cards.stated or not self.stated]
        self.pages.update(dict.fromkeys((cards.place for cards, _ in lists), 1))
        for cards, items in lists:
            self.titles.setdefault(cards.place, cards.title)
            around = {f"the title {cards.title}", *[PROMOTED] * (cards.promoted > cards.stated)}
            for item, card in items:
                marks = card.marks.union(around, [SPONSORED] * card.sponsored)
                self.spots[Spot(cards.place, marks)].append(item)

    def items(self, places: Iterable[str], strangers: Iterable[str]) -> set[int]:
        return set(self.cards(places, strangers))

    def cards(self, places: Iterable[str], strangers: Iterable[str]) -> Iterator[int]:
        """The item of each card, so twice for one that stood on two pages."""
        wanted, unwanted = set(places), frozenset(strangers)
        for spot, items in self.spots.items():
            if spot.place in wanted and spot.marks.isdisjoint(unwanted):
                yield from items


class Results(NamedTuple):
    items: set[int]
    place: str = ""


class ResultPlaces:
    """The place that grows as pages turn, or with the query, holds results.

    Another counts only if it proves itself: the site's total includes it, or it is a first page's
    lead item that the list then omits. A mark, such as a badge or a title, is a stranger's if the
    total is met exactly without the cards that have it.
    """

    def __init__(self) -> None:
        self.first = ""  # where the items were first found, which may be a box of teasers
        self.main: dict[str, Guess[str]] = {}
        self.strangers = {
            mark: Guess(mark, LIKELY, "such cards are seldom results")
            for mark in (SPONSORED, PROMOTED)
        }
        self._side: set[str] = set()
        self._sizes: dict[str, int] = {}  # of the first listing that each place led

    def is_results(self, place: str) -> bool:
        return place in self.main or any(akin(place, main) for main in self.main)

    def is_beside(self, place: str) -> bool:
        """Whether a place is known to hold a box of items beside the results."""
        return place in self._side

    def is_kin(self, place: str) -> bool:
        """Whether cards at a place have the markup of items' cards."""
        known = (self.first, *self.main, *self._sizes)
        return any(akin(place, other) or same_card(place, other) for other in known)

    def results(self, shown: Shown) -> Results:
        """The results by what is known so far."""
        lead = self._lead(shown)
        if lead is None:
            return Results(set())
        return Results(shown.items(self._places(shown, lead), self.strangers), lead)

    def learn(self, shown: Shown, total: int | None) -> None:
        """Take in a listing that has been read to its end. `total` is the site's own count."""
        if total and len(self.results(shown).items) != total:
            self._meet(shown, total)
        items, lead = self.results(shown)
        if not items:
            return
        if shown.stated:
            self.main.setdefault(lead, Guess(lead, STATED, "the profile says so"))
        elif shown.pages[lead] > 1:
            self.prove(lead, "its cards change as the pages turn")
        elif len(items) == total:
            self.prove(lead, "its cards are as many as the site says")
        elif self._sizes.setdefault(lead, len(items)) != len(items):
            self.prove(lead, "its length differs between pages, unlike that of a box of teasers")
        for place in shown.pages:
            if self._leads_in(shown, place, lead) and total != len(items):
                self.prove(place, "a first page sets its first items apart there")
            elif lead in self.main and place not in self._places(shown, lead):
                self._side.add(place)

    def prove(self, place: str, because: str) -> None:
        self.main.setdefault(place, Guess(place, TESTED, because))
        self._side.discard(place)

    def _lead(self, shown: Shown) -> str | None:
        sizes = {place: len(shown.items([place], self.strangers)) for place in shown.pages}
        usable = [place for place, size in sizes.items() if size and place not in self._side]
        known = [place for place in usable if self.is_results(place)]
        return max(known or usable, key=sizes.__getitem__, default=None)

    def _places(self, shown: Shown, lead: str) -> list[str]:
        def is_same_list(place: str) -> bool:
            return akin(place, lead) and shown.titles[place] == shown.titles[lead]

        usable = (place for place in shown.pages if place not in self._side)
        return [place for place in usable if place in self.main or is_same_list(place)]

    def _leads_in(self, shown: Shown, place: str, lead: str) -> bool:
        if place != next(iter(shown.titles)) or not shown.pages[lead] > 1 == shown.pages[place]:
            return False
        items = shown.items([place], self.strangers)
        return 0 < len(items) <= _MAX_LEAD_ITEMS and items.isdisjoint(shown.items([lead], ()))

    def _meet(self, shown: Shown, total: int) -> None:
        """Find the one change that makes the results as many as the site says."""
        found, lead = self.results(shown)
        places = self._places(shown, lead) if lead else []
        because = f"the site's count of {total} is met only so"
        if len(found) > _MOST_STRANGERS * total:
            return
        if len(found) > total:
            marks = sorted({mark for spot in shown.spots for mark in spot.marks})
            fitting = [m for m in marks if len(shown.items(places, [*self.strangers, m])) == total]
            if 0 < len(fitting) <= _MAX_SUSPECT_MARKS:
                self.strangers[fitting[0]] = Guess(fitting[0], TESTED, because)
            return
        for mark in list(self.strangers):
            # Paid cards may fill a gap by chance, but then some of them also repeat results.
            cards = list(shown.cards(places or shown.pages, self.strangers.keys() - {mark}))
            if len(cards) == len(set(cards)) == total:
                del self.strangers[mark]
                return
        for place in [place for place in shown.pages if place not in self._side]:
            if len(shown.items([*places, place], self.strangers)) == total:
                self.prove(place, because)
