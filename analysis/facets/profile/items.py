"""Tell the cards of items from all others, on any page of the site."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final, NamedTuple

from linkcrawl.analysis.facets.item_rule import ItemRule
from linkcrawl.analysis.facets.profile.candidates import Candidate
from linkcrawl.analysis.facets.profile.identity import Register
from linkcrawl.analysis.facets.profile.item_pages import ItemPages, is_paged
from linkcrawl.analysis.facets.profile.results import ItemList, ResultPlaces
from linkcrawl.analysis.facets.profile.shapes import Shapes
from linkcrawl.analysis.facets.queries import query_of
from linkcrawl.analysis.facets.read.card_lists import RECORD_LIKE
from linkcrawl.analysis.facets.read.cards import url_kind
from linkcrawl.analysis.facets.read.view import Card, CardList, Fetch, PageView
from linkcrawl.pipelines.urls import Scope

MAX_SAMPLES: Final = 20  # item pages fetched only to recognise items
_REMEMBERED_URLS: Final = 200_000  # Links that carry a listing's state never repeat.
_LONG_LIST: Final = 8  # more cards than a box of teasers holds


class Doubt(NamedTuple):
    """A card whose own page would settle whether its like are items, or what their URLs are."""

    cards: CardList
    card: Card


class Items:
    """A card is an item's if its URL has an item's shape, and its list is like one of results.

    Where only one of the two is known, one card's page is compared with the item pages seen so far.
    """

    def __init__(self, scope: Scope, rule: ItemRule, places: ResultPlaces) -> None:
        self.shapes = Shapes()
        self.register = Register()
        self.pages = ItemPages()
        self.priced = False  # the items' cards show prices
        self.home: str | None = None  # the path of a start page that lists the items by itself
        self._scope = scope
        self._rule = rule
        self._places = places
        self._verdicts: dict[object, bool] = {}
        self._sampled: set[str] = set()
        self._refining: set[int] = set()  # hashes of lists
        self._numbered: dict[str, int] = {}  # Each item comes back once for each of its values.

    def adopt(self, best: Candidate) -> None:
        """Take a list as one of items."""
        self.pages.listing, self.priced = best.page, best.cards.priced
        cards = [card for card in best.cards.cards if card.price is not None or not self.priced]
        self._learn_shapes(cards)
        self._places.first = best.cards.place
        self._verdicts.update({_key(best.cards, card): True for card in cards})
        for card, page in best.samples:
            self._learn(card, page)

    def doubt(self, page: PageView) -> Doubt | None:
        if len(self.pages.examples) >= MAX_SAMPLES:
            return None
        for cards in self._lists(page):
            for card in self._in_scope(cards):
                if self.find(card.url) is None and card.url not in self._sampled:
                    verdict = self._verdict(page, cards, card)
                    if verdict is None or (verdict and self._has_new_form(card)):
                        return Doubt(cards, card)
        return None

    def settle(self, page: PageView, doubt: Doubt, sample: PageView) -> None:
        cards, card = doubt
        self._sampled.add(card.url)
        verdict = self._verdict(page, cards, card)
        if verdict is None and sample.fetch in (Fetch.ABSENT, Fetch.BARRED):
            verdict = self.fits(card.url) or (self._places.is_kin(cards.place) and cards.priced)
        elif verdict is None:
            sells = card.price is not None and sample.loaded and not self._lists_items(sample)
            verdict = self.is_item_page(sample) or (sells and self._places.is_kin(cards.place))
        self._verdicts[_key(cards, card)] = verdict
        if verdict and sample.loaded:
            self._learn(card, sample)
        elif verdict:
            self.register.rewrites.learn(card.url, card.url, declared=False)

    def lists_of(self, page: PageView) -> list[ItemList]:
        """A page's lists of items, with each item's number."""
        found = []
        for cards in self._lists(page):
            items = [card for card in self._in_scope(cards) if self._is_item(page, cards, card)]
            if items and (cards.stated or not self.pages.all_show(cards)):
                self._learn_shapes(items)
                found.append(ItemList(cards, [(self.number(card), card) for card in items]))
        return found

    def number(self, card: Card) -> int:
        if (item := self._numbered.get(card.url)) is not None:
            self.register.complete(item, card)
            return item
        if (shape := self.shapes.of(card.url)) is None:
            self._learn_shapes([card])
            shape = self.shapes.of(card.url) or self.shapes.all[-1]
        if len(self._numbered) > _REMEMBERED_URLS:
            self._numbered.clear()
        item = self._numbered[card.url] = self.register.number(card, shape)
        return item

    def find(self, url: str) -> int | None:
        """The number of the item that a URL leads to, if it has been listed."""
        item = self._numbered.get(url)
        return self.register.find(url, self.shapes.of(url)) if item is None else item

    def fits(self, url: str) -> bool:
        """Whether a URL has a form that only items' URLs have."""
        if self._rule.pattern:
            return self._rule.matches_url(url)
        shape = self.shapes.of(url)
        return shape is not None and shape.marked

    def is_item_page(self, page: PageView) -> bool:
        if self._rule.given:
            return page.is_marked
        if page.canonical and self.find(page.canonical) is not None:
            return True
        return self.pages.is_like(page, self._lists_items)

    def _learn_shapes(self, cards: list[Card]) -> None:
        if self.shapes.learn(card.url for card in cards if card.url not in self._numbered):
            self._numbered.clear()
            self._refining.clear()

    def _lists(self, page: PageView) -> list[CardList]:
        """A page alone may take a card's second link for its subject. The site's URLs tell."""
        known = {self._places.first, *self._places.main}
        lists = [cards for cards in page.lists if not cards.secondary or cards.place in known]
        path = query_of(page.url).path
        lists = [cards for cards in lists if not self._only_refines(path, cards)]
        shaped = {cards.place for cards in lists if self._has_shape(cards)}
        rivalled = {cards.place for cards in lists if cards.secondary} & shaped
        return [cards for cards in lists if cards.place not in rivalled or self._has_shape(cards)]

    def _only_refines(self, path: str, cards: CardList) -> bool:
        """Whether a list is of the page's own filters, which all a listing's pages repeat."""
        if self._rule.pattern or cards.stated:
            return False
        urls = [card.url for card in cards.cards]
        if (key := hash((path, *urls))) not in self._refining and all(
            query_of(url).path == path and self.shapes.of(url) is None for url in urls
        ):
            self._refining.add(key)
        return key in self._refining

    def _has_shape(self, cards: CardList) -> bool:
        return self.shapes.of(cards.cards[0].url) is not None

    def _in_scope(self, cards: CardList) -> Iterator[Card]:
        return (c for c in cards.cards if c.url in self._numbered or c.url in self._scope)

    def _is_item(self, page: PageView, cards: CardList, card: Card) -> bool:
        if self.find(card.url) is not None:
            return True
        verdict = self._verdict(page, cards, card)
        if verdict is None:  # No more samples are taken.
            return self.fits(card.url) or (card.price is not None and self.priced)
        return verdict

    def _verdict(self, page: PageView, cards: CardList, card: Card) -> bool | None:
        """Whether a card that has not been seen before is an item's. None asks for a sample."""
        if self._rule.pattern or cards.stated:
            return cards.stated or self._rule.matches_url(card.url)
        shape = self.shapes.of(card.url)
        if shape is None and query_of(card.url).path == query_of(page.url).path:
            return False  # The page's own filters may be tiles too.
        kin = self._places.is_kin(cards.place)
        if shape is not None and kin and (shape.marked or cards.priced or not self.priced):
            return True  # Brands may have the items' cards and URLs too, but not their prices.
        if (verdict := self._verdicts.get(_key(cards, card))) is not None:
            return verdict
        if shape is None and self._is_elsewhere(page) and not cards.priced:
            return False
        return None if kin or self._earns_a_sample(page, cards, card) else False

    def _earns_a_sample(self, page: PageView, cards: CardList, card: Card) -> bool:
        if (shape := self.shapes.of(card.url)) is None:
            return cards.score >= RECORD_LIKE and (cards.priced == self.priced or _is_long(cards))
        long = _is_long(cards) and is_paged(page)
        return cards.score >= RECORD_LIKE or (cards.score > 0 and (long or shape.marked))

    def _is_elsewhere(self, page: PageView) -> bool:
        """A crawl that starts at one table's listing wants no items from the other tables."""
        path = query_of(page.url).path
        return self.home is not None and not f"{path}/".startswith(f"{self.home}/")

    def _has_new_form(self, card: Card) -> bool:
        rewrites = self.register.rewrites
        telling = rewrites.moves or (rewrites.declared and self.priced) or not self.pages.examples
        return telling and rewrites.needs_sample(card.url)

    def _lists_items(self, page: PageView) -> bool:
        return any(
            self._places.is_results(cards.place) and not cards.promoted
            for cards in self._lists(page)
        )

    def _learn(self, card: Card, page: PageView) -> None:
        self._sampled.add(card.url)
        self.pages.examples.append(page)
        declared = page.canonical if page.canonical and page.canonical in self._scope else None
        self.register.rewrites.learn(card.url, declared or page.url, declared=bool(declared))


def _is_long(cards: CardList) -> bool:
    return len(cards.cards) > _LONG_LIST


def _key(cards: CardList, card: Card) -> object:
    """One verdict serves the cards of one place that are alike in URL and in having a price."""
    return cards.place, url_kind(card.url)[0], card.price is None
