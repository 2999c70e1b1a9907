"""Number the items, so that one item is one number under all its URLs."""

from __future__ import annotations

import sys

from linkcrawl.analysis.facets.profile.canonical import Rewrites
from linkcrawl.analysis.facets.profile.shapes import Shape, address_of, without_referrer
from linkcrawl.analysis.facets.queries import parameters, selects
from linkcrawl.analysis.facets.read.view import Card, Subject
from linkcrawl.pipelines.items import text_digest


class Register:
    """An item is its URL's path, or its id parameter: the rest of the query is listing state.

    Two links are also one item if they lead to one canonical URL, or if their paths end alike and
    their cards say the same.
    """

    def __init__(self) -> None:
        self.cards: list[Card] = []  # each item's, under the shortest URL that leads to it
        self.linked: list[str] = []  # each item's URL as first linked
        self.badges: list[int] = []  # a digest of its card's short texts, such as "Sold out"
        self.rewrites = Rewrites()
        self._shapes: list[Shape] = []
        self._by_key: dict[str, int] = {}
        self._by_tail: dict[str, int] = {}
        self._constant: dict[Shape, set[str]] = {}  # parameters in every link
        self._queries: set[str] = set()  # up to two, of items that their paths name

    def __len__(self) -> int:
        return len(self.cards)

    def find(self, url: str, shape: Shape | None) -> int | None:
        address = address_of(url)
        return self._by_key.get(shape.key(address) if shape else url.partition("://")[2])

    def number(self, card: Card, shape: Shape) -> int:
        address = address_of(card.url)
        self._note_query(address.query, shape)
        key = shape.key(address)
        if (item := self._by_key.get(key)) is None:
            item = self._by_key[key] = self._first_sight(card, shape)
            if len(address.path) < len(address_of(self.cards[item].url).path):
                self.cards[item] = self.cards[item]._replace(url=card.url)
                self._shapes[item] = shape
        self.complete(item, card)
        return item

    def complete(self, item: int, card: Card) -> None:
        """Take a card in place of the item's, if it has a name or a price that that one lacks."""
        known = self.cards[item]
        if (card.name and not known.name) or (card.price is not None and known.price is None):
            self.cards[item] = _to_keep(card, known.url)
            self.badges[item] = _badges(card)

    def subject(self, item: int, samples: tuple[str, ...]) -> Subject:
        card = self.cards[item]
        return Subject(self.linked[item], card.name, card.price, samples)

    def url(self, item: int) -> str:
        """The item's URL with no trace of the listing that led to it."""
        url, shape = self.cards[item].url, self._shapes[item]
        if canonical := self.rewrites.canonical(url):
            return canonical
        address, _, route = url.partition("#")
        path, _, query = address.partition("?")
        # Where the path names the item, a query that varies at all is the listing's, as a whole.
        constant = self._constant[shape] if shape.id_name or len(self._queries) < 2 else set()
        kept = [
            pair
            for pair in query.split("&")
            if pair and (pair in constant or parameters(pair)[0][0] == shape.id_name)
        ]
        path = without_referrer(path)
        return path + (f"?{'&'.join(kept)}" if kept else "") + (f"#{route}" if route else "")

    def _note_query(self, query: str, shape: Shape) -> None:
        if (constant := self._constant.get(shape)) is None:
            self._constant[shape] = set(filter(selects, query.split("&")))
        elif constant:
            constant.intersection_update(query.split("&"))
        if not shape.id_name and len(self._queries) < 2:
            self._queries.add(query)

    def _first_sight(self, card: Card, shape: Shape) -> int:
        """The number for a URL that has not been seen, which may still be a known item's."""
        canonical = self.rewrites.canonical(card.url)
        if canonical is None:
            return self._twin_or_new(card, shape)
        address = address_of(canonical)
        own = shape.key(address) if shape.fits(address) else canonical.partition("://")[2]
        if own not in self._by_key:
            self._by_key[own] = self._twin_or_new(card, shape)
        return self._by_key[own]

    def _twin_or_new(self, card: Card, shape: Shape) -> int:
        tail = shape.tail(address_of(card.url))
        twin = self._by_tail.get(tail)
        if twin is not None and (self.rewrites.moves or _say_the_same(card, self.cards[twin])):
            return twin
        self._by_tail.setdefault(tail, len(self.cards))
        self.cards.append(_to_keep(card, card.url))
        self.linked.append(card.url)
        self.badges.append(_badges(card))
        self._shapes.append(shape)
        return len(self.cards) - 1


def _to_keep(card: Card, url: str) -> Card:
    """Without its marks, and with nothing of its own that all the cards can share."""
    currency = card.currency and sys.intern(card.currency)
    return Card(url, card.name, card.price, card.regular_price, currency, card.image)


def _badges(card: Card) -> int:
    """Its classes are left out, as they tell its place in the row too."""
    return text_digest("\0".join(sorted(mark for mark in card.marks if mark[0] != ".")))


def _say_the_same(card: Card, other: Card) -> bool:
    """A box may leave out the price, and a sitemap the name too."""
    same_price = card.price == other.price or None in (card.price, other.price)
    return same_price and (card.name == other.name or not (card.name and other.name))
