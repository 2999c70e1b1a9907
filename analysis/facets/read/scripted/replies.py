"""Read results from a reply that no browser has drawn: JSON, embedded state or a piece of HTML."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Final, NamedTuple

from linkcrawl.analysis.facets.read.page import PageReader
from linkcrawl.analysis.facets.read.places import akin
from linkcrawl.analysis.facets.read.scripted.documents import Trail, at, document_of, walk
from linkcrawl.analysis.facets.read.scripted.records import AGREEING, CardForm, card_form
from linkcrawl.analysis.facets.read.scripted.screens import distinct
from linkcrawl.analysis.facets.read.view import Card, Number, PageView
from linkcrawl.extract.extractor import Extractor
from linkcrawl.extract.limits import PageRefusedError

_TOTAL: Final = re.compile(
    r"(?:(?:estimated|approx\w*)_?)?total(?:_?(?:num(?:ber)?_?(?:of_?)?)?"
    r"(?:hits|items|results?|products|records|elements|entries|matches|documents))?(?:_?count)?"
    r"|(?:nb|num(?:ber)?_?(?:of)?|found)_?(?:hits|items|results|products|records|found|posts)"
    r"|found|(?:(?:hit|item|result|product|record)s?_?)?(?:count|total)",
    re.IGNORECASE,
)
_TOTAL_WORDING: Final = ("", "in a reply")  # unlike any on a page
_SURE_SIGNS: Final = 3
_NEAR: Final = 3  # keys between a list's holder and its total, as in meta.page.total_results
_MAX_LISTS: Final = 200


class Sheet(NamedTuple):
    """One page of results."""

    cards: tuple[Card, ...]
    numbers: tuple[Number, ...] = ()
    document: Any = None  # in which the cursor to the next page may be
    next: str | None = None  # where its own pager links to


@dataclass(frozen=True)
class Recipe:
    """Where one kind of reply has its results, and how they become cards."""

    trail: Trail
    form: CardForm | str  # of its records, or the place of the cards in its markup
    total: Trail | None = None

    def read(self, reply: str, base: str) -> Sheet | None:
        """None for a reply of another kind, or one with a record that makes no card."""
        document = document_of(reply)
        results, total = at(document, self.trail), _whole_number(at(document, self.total))
        numbers = () if total is None else (Number(total, _TOTAL_WORDING, _SURE_SIGNS),)
        if isinstance(self.form, CardForm) and isinstance(results, list):
            cards = [self.form.card(record, base) for record in results]
            return (
                None if None in cards else Sheet(distinct(filter(None, cards)), numbers, document)
            )
        if isinstance(self.form, str) and isinstance(results, str):
            view = _view(results, base)
            return Sheet(_cards_at(view, self.form), numbers or view.numbers, document)
        return None


def recipe_for(reply: str, cards: Sequence[Card], base: str) -> Recipe | None:
    """How a reply gives the most of the `cards` that the page at `base` made of it."""
    document = document_of(reply)
    shown = {card.url.partition("?")[0] for card in cards}

    def given(recipe: Recipe) -> int:
        sheet = recipe.read(reply, base)
        return sum(card.url.partition("?")[0] in shown for card in sheet.cards) if sheet else 0

    recipes = [*_of_records(document, cards, base), *_of_markup(document, cards, base)]
    return max(filter(given, recipes), key=given, default=None)


def _of_records(document: Any, cards: Sequence[Card], base: str) -> Iterator[Recipe]:
    lists = [
        (trail, value)
        for trail, value in walk(document)
        if isinstance(value, list) and value and isinstance(value[0], dict)
    ]
    lists.sort(key=lambda entry: (len(entry[0]), -len(entry[1])))
    for trail, records in lists[:_MAX_LISTS]:
        if len(records) >= min(2, len(cards)) and (form := card_form(records, cards, base)):
            yield Recipe(trail, form, _total_near(document, trail, len(records)))


def _of_markup(document: Any, cards: Sequence[Card], base: str) -> Iterator[Recipe]:
    shown = {card.url for card in cards}
    for trail, value in walk(document):
        if isinstance(value, str) and value.count("href=") > 1:
            view = _view(value, base)
            for place in dict.fromkeys(each.place for each in view.lists if not each.secondary):
                own = _cards_at(view, place)[: len(cards)]
                if sum(card.url in shown for card in own) >= AGREEING * len(own):
                    yield Recipe(trail, place, _total_near(document, trail, len(own)))


def _total_near(document: Any, trail: Trail, shown: int) -> Trail | None:
    """The nearest number that is named like a total. One in a list counts something else."""
    ranks = {
        (*trail[:cut], *own): (-cut, number == shown, own[-1] == "count", len(own))
        for cut in range(max(0, len(trail) - _NEAR), len(trail))
        for own, value in walk(at(document, trail[:cut]), depth=_NEAR)
        if own and all(isinstance(key, str) for key in own) and _names_a_total(own)
        if (number := _whole_number(value) or 0) >= shown
    }
    return min(ranks, key=ranks.__getitem__, default=None)


def _names_a_total(trail: Trail) -> bool:
    name = trail[-2] if trail[-1] == "value" and len(trail) > 1 else trail[-1]
    return _TOTAL.fullmatch(str(name)) is not None


def _whole_number(value: object) -> int | None:
    return int(text) if (text := str(value)).isdecimal() and len(text) < 10 else None


def _view(markup: str, base: str) -> PageView:
    headers = {"content-type": "text/html; charset=utf-8"}
    markup = f"<table>{markup}</table>" if markup.lstrip().startswith("<tr") else markup
    try:
        page = Extractor().page(base, 200, headers, markup.encode(errors="replace"), 0.0)
    except PageRefusedError:
        return PageView(base)
    return PageReader().view(page, menus=False)


def _cards_at(view: PageView, place: str) -> tuple[Card, ...]:
    lists = (each for each in view.lists if akin(each.place, place) and not each.promoted)
    return distinct(card for each in lists for card in each.cards)
