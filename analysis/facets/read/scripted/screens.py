"""What the browser showed, and what its page sent, as they are stored and read back."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, fields, replace
from decimal import Decimal
from typing import Any, Final, NamedTuple

from linkcrawl.analysis.facets.read.page import PageReader
from linkcrawl.analysis.facets.read.places import akin, same_card
from linkcrawl.analysis.facets.read.scripted.fields import Request
from linkcrawl.analysis.facets.read.scripted.pressables import Pressables
from linkcrawl.analysis.facets.read.view import Card, CardList, Fetch, PageView
from linkcrawl.pipelines.items import Page

TRACE: Final = "trace"  # the key in a stored page's data
_OF_THE_VISIT: Final = re.compile(
    r"(?:_\w+|query_?id|qid|index_?name|object_?id|pos(?:ition)?|rank|ref|search_?id)=", re.I
)


class Exchange(NamedTuple):
    request: Request
    reply: str


@dataclass
class Trace:
    """All that followed the last choice, or the loading of the page if none was made."""

    addresses: list[str] = field(default_factory=list)  # in the address bar, at each page
    exchanges: list[Exchange] = field(default_factory=list)
    later: list[Card] = field(default_factory=list)  # the new results on the pages after the first
    goes_on: bool = False  # there may be further pages
    scrolled: bool = False  # scrolling brought some of them
    fault: str = ""  # why the choice could not be made, or the next page not be had
    barred: bool = False  # the fault is that robots.txt, or an option of the crawl, forbids it

    def stored(self) -> dict[str, Any]:
        return vars(self) | {"later": list(map(_stored_card, self.later))}

    @classmethod
    def of(cls, stored: dict[str, Any]) -> Trace:
        exchanges = [Exchange(Request(*request), reply) for request, reply in stored["exchanges"]]
        later = list(map(_card, stored["later"]))
        return replace(cls(**stored), exchanges=exchanges, later=later)


@dataclass(frozen=True, slots=True)
class Screen(PageView):
    """The first page of results after a press."""

    trace: Trace = field(default_factory=Trace)


@dataclass(frozen=True, slots=True)
class Text(PageView):
    body: str = ""


def screen_of(reader: PageReader, page: Page) -> PageView:
    trace = Trace.of(page.data[TRACE])
    if not trace.addresses:
        return PageView(page.url, Fetch.BARRED if trace.barred else Fetch.FAILED, trace.fault)
    view = reader.view(replace(page, url=trace.addresses[0]))
    groups = Pressables(page.body, view, results_in(view)).safe_groups()
    return Screen(**_fields(replace(view, groups=groups)), trace=trace)


def text_of(reader: PageReader, page: Page) -> PageView:
    return Text(**_fields(reader.status(page)), body=page.body.decode(errors="replace"))


def body_of(view: PageView) -> str:
    return view.body if isinstance(view, Text) and view.loaded else ""


def results_in(view: PageView, place: str = "", *, only: bool = False) -> CardList | None:
    """The cards at a place that is known to hold results. Unless `only`, else the likeliest."""
    lists = [cards for cards in view.lists if not cards.promoted]
    known = [cards for cards in lists if cards.place == place]
    known = known or [cards for cards in lists if akin(cards.place, place) and not cards.secondary]
    known = known or [x for x in lists if _is_redrawn(x, place) and not view.says_empty]
    others = [] if only else [cards for cards in lists if not cards.secondary]
    best = max(known or others, key=lambda cards: (cards.stated, cards.score), default=None)
    if best is None:
        return None
    return best._replace(cards=distinct(c for x in lists if x.place == best.place for c in x.cards))


def cards_at(view: PageView, place: str) -> tuple[Card, ...]:
    results = results_in(view, place, only=True)
    return results.cards if results else ()


def identity_of(card: Card) -> str:
    """Its URL, less what tells where the link stood or which search it answered."""
    address, _, query = card.url.partition("?")
    return "&".join([address, *(x for x in query.split("&") if x and not _OF_THE_VISIT.match(x))])


def distinct(cards: Iterable[Card]) -> tuple[Card, ...]:
    first: dict[str, Card] = {}
    for card in cards:
        first.setdefault(identity_of(card), card)
    return tuple(first.values())


def _is_redrawn(cards: CardList, place: str) -> bool:
    """A script may put the same cards in the same part of the page, in wrappers of its own."""
    steps = place.split(" > ")
    begins_alike = cards.place.startswith(" > ".join(steps[: len(steps) // 2 + 1]))
    return begins_alike and same_card(cards.place, place)


def _fields(view: PageView) -> dict[str, Any]:
    return {each.name: getattr(view, each.name) for each in fields(view)}


def _stored_card(card: Card) -> dict[str, Any]:
    prices = {name: str(value) for name, value in card._asdict().items() if type(value) is Decimal}
    return card._asdict() | prices | {"marks": sorted(card.marks)}


def _card(stored: dict[str, Any]) -> Card:
    prices = {name: Decimal(stored[name]) for name in ("price", "regular_price") if stored[name]}
    read: dict[str, Any] = {**stored, **prices, "marks": frozenset(stored["marks"])}
    return Card(**read)
