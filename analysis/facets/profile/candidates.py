"""Rank the lists on a few pages by how surely they are the site's items."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Final

from linkcrawl.analysis.facets.item_rule import ItemRule
from linkcrawl.analysis.facets.profile.item_pages import SAME_TEMPLATE, is_paged, template_distance
from linkcrawl.analysis.facets.profile.shapes import address_of
from linkcrawl.analysis.facets.queries import query_of
from linkcrawl.analysis.facets.read import words
from linkcrawl.analysis.facets.read.places import akin
from linkcrawl.analysis.facets.read.view import Card, CardList, Fetch, PageView
from linkcrawl.pipelines.urls import Scope

SURE: Final = 8.0  # Reached only by a list that turns with a pager, or leads to products.
PLAUSIBLE: Final = 2.5
_SAMPLES: Final = 2  # of each list
_LONG_LIST: Final = 15  # more than a box of related items holds
_A_LIST: Final = 2.3  # the markup score of eight bare links

# What the pages around and behind a list add to the score of its own markup.
_TURNS: Final = 4.0  # it is all new on the listing's next page
_VARIES: Final = 1.0  # it differs between pages
_CONSTANT: Final = -4.0  # it is the same on other pages: a menu
_PRODUCT: Final = 4.0
_LEAF: Final = 1.5  # its pages are no listings
_LISTING: Final = -7.0
_BROKEN: Final = -3.0
_RULE: Final = 20.0


@dataclass(eq=False)
class Candidate:
    """The cards at one place on one page."""

    page: PageView
    cards: CardList
    score: float = 0.0
    samples: list[tuple[Card, PageView]] = field(default_factory=list)  # that look like items

    def __post_init__(self) -> None:
        # By name too, since a menu's URLs may carry the state of the page that it is on.
        self.entries = {
            address_of(card.url).path + re.sub(r" ?\(\d+\)$", "", card.name)
            for card in self.cards.cards
        }


class Candidates:
    def __init__(self, scope: Scope, rule: ItemRule) -> None:
        self._scope = scope
        self._rule = rule
        self._by_page: dict[str, dict[str, Candidate]] = {}
        self._answered: dict[str, PageView] = {}
        self.asked: set[str] = set()

    @property
    def pages(self) -> int:
        return len(self._by_page)

    def add(self, url: str, page: PageView) -> None:
        self.asked.add(url)
        if page.fetch not in (Fetch.ABSENT, Fetch.BARRED):
            self._answered[url] = page
        if not (page.loaded and page.template) or page.url in self._by_page:
            return
        places = self._by_page[page.url] = {}
        own_pages = (page.url, *self._turned_from(page), *(turn.url for turn in page.pager.turns))
        skipped = set(map(query_of, own_pages))
        for cards in (cards for cards in page.lists if not cards.secondary):
            usable = [
                c for c in cards.cards if c.url in self._scope and query_of(c.url) not in skipped
            ]
            best = cards
            if (earlier := places.get(cards.place)) is not None:
                usable[:0] = earlier.cards.cards
                best = max(cards, earlier.cards, key=lambda each: each.score)
            if usable:
                places[cards.place] = Candidate(page, best._replace(cards=tuple(usable)))

    def ranked(self) -> list[Candidate]:
        candidates = [each for places in self._by_page.values() for each in places.values()]
        for candidate in candidates:
            self._score(candidate)
        return sorted(candidates, key=lambda candidate: -candidate.score)

    def wanted(self, candidate: Candidate) -> list[str]:
        """The pages that would tell more about a list."""
        if self._is_repeat(candidate):
            return []
        # A site may keep the order for the session, and later pages then no longer fit the first.
        hints = (words.ELSEWHERE, words.SORTING)
        urls = [
            card.url
            for card in candidate.cards.cards
            if not any(hint.fullmatch(card.name) for hint in hints)
            and not words.NOT_A_PAGE.search(address_of(card.url).path)
            and not any(map(words.TOOL_PARAMETER.fullmatch, address_of(card.url).query.split("&")))
        ]
        urls = urls[::2] + urls[1::2]
        have = sum(url in self._answered for url in urls)
        samples = [url for url in urls[:8] if url not in self.asked][: max(0, _SAMPLES - have)]
        needs_turn = not (candidate.cards.priced or candidate.cards.stated)
        turns = candidate.page.pager.turns[:1] if needs_turn else ()
        return samples + [turn.url for turn in turns if turn.url not in self.asked]

    def _turned_from(self, page: PageView) -> list[str]:
        """The pages whose pagers lead to this one."""
        return [each.url for each in self._answered.values() if each.pager.next == page.url]

    def _score(self, candidate: Candidate) -> None:
        cards, answered = candidate.cards, self._answered
        samples = [(card, answered[card.url]) for card in cards.cards if card.url in answered]
        verdicts = [self._verdict(candidate, page) for _, page in samples]
        candidate.samples = [s for s, verdict in zip(samples, verdicts, strict=True) if verdict > 0]
        candidate.score = cards.score + self._across_pages(candidate) + _RULE * cards.stated
        candidate.score += sum(verdicts) / len(verdicts) if verdicts else 0.0
        if self._rule.given and not verdicts:
            candidate.score = min(candidate.score, PLAUSIBLE - 1 / (2 + abs(candidate.score)))

    def _is_repeat(self, candidate: Candidate) -> bool:
        """Whether an earlier page has the same list, or the same list's earlier page."""
        for places in self._by_page.values():
            other = places.get(candidate.cards.place)
            if other is candidate:
                return False
            if other and (other.entries & candidate.entries or self._turned(other) is candidate):
                return True
        return False

    def _turned(self, candidate: Candidate) -> Candidate | None:
        """The same list on the next page."""
        turns = candidate.page.pager.turns
        after = self._answered.get(turns[0].url) if turns else None
        return self._by_page.get(after.url, {}).get(candidate.cards.place) if after else None

    def _across_pages(self, candidate: Candidate) -> float:
        own = candidate.entries
        if (later := self._turned(candidate)) is not None:
            if len(own) > 1 and not own & later.entries:
                return _TURNS
            if own == later.entries:
                return _CONSTANT
        twins = (places.get(candidate.cards.place) for places in self._by_page.values())
        others = [twin for twin in twins if twin is not None and twin is not candidate]
        same = sum(len(own & other.entries) >= 0.8 * len(own) for other in others)
        # A menu stands on the pages that it leads to, too.
        behind = (self._by_page[page.url] for _, page in candidate.samples)
        if same >= 2 and 2 * same > len(others) and all(candidate.cards.place in x for x in behind):
            return _CONSTANT
        return _VARIES if len(others) > same else 0.0

    def _verdict(self, candidate: Candidate, sample: PageView) -> float:
        if sample.url not in self._by_page:
            return _BROKEN
        if self._rule.given:
            return _RULE if sample.is_marked else -_RULE
        if sample.is_product or candidate.cards.stated:
            return _PRODUCT
        lists = [other.cards for other in self._by_page[sample.url].values()]
        # A record's page may have a pager too, which steps through the results one by one.
        if is_paged(sample) and any(cards.score >= _A_LIST for cards in lists):
            return _LISTING
        # A page that leads on to a better list than the one that led to it is on the way there.
        better = max(candidate.cards.score, _A_LIST) + 0.5
        leads_on = any(len(cards.cards) >= _LONG_LIST and cards.score > better for cards in lists)
        if leads_on and self._across_pages(candidate) < _TURNS:
            return _BROKEN
        # A page in the same template with the same list is a sibling of the list's own page.
        has_twin = any(akin(candidate.cards.place, cards.place) for cards in lists)
        if has_twin and template_distance(sample, candidate.page) <= SAME_TEMPLATE:
            return _LISTING
        return _PRODUCT if sample.has_basket or candidate.cards.priced else _LEAF
