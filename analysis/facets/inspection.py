"""How single pages are read, each alone, with no crawl around them."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator
from typing import Any, Final

from selectolax.lexbor import LexborHTMLParser

from linkcrawl.analysis.facets.queries import query_of
from linkcrawl.analysis.facets.read import words
from linkcrawl.analysis.facets.read.card_lists import RECORD_LIKE
from linkcrawl.analysis.facets.read.markup import targets_of
from linkcrawl.analysis.facets.read.page import PageReader
from linkcrawl.analysis.facets.read.places import akin
from linkcrawl.analysis.facets.read.product import Product, read_product
from linkcrawl.analysis.facets.read.view import CardList, Control, Group, Hint, How, PageView, Role
from linkcrawl.pipelines.items import Page

_CATEGORY: Final = "Category"
# Of two lists that look alike, the longer is the results and the shorter a promotion.
_DOUBLING: Final = 0.5  # what twice the cards add to a list's score
_FULL_PAGE: Final = 24  # cards, beyond which a list is as likely a menu
_LEAST_LISTING: Final = 3  # cards
_OWN_OPTIONS: Final = 3  # groups that a product may have, such as its sizes and colours
_LISTING_SIGNS: Final = 2  # A product's reviews may have a pager or filters, but seldom both.


def inspected(page: Page, reader: PageReader) -> dict[str, Any]:
    """One page as `linkcrawl inspect --json` prints it."""
    view = reader.view(page)
    results = likely_results(view)
    tree = LexborHTMLParser(page.body)
    spellings = _spellings(tree, page)
    product = read_product(tree, page.url) if view.template else None
    if product is not None and _is_an_item(view, results, product):
        empty: dict[str, Any] = {"items": [], "next": None, "total": None, "filters": []}
        return {"url": page.url, "kind": "item", **empty, "product": product.fields()}
    items = list(dict.fromkeys(card.url for cards in results for card in cards.cards))
    totals = (
        number.value for number in view.numbers if number.signs and number.value >= len(items)
    )
    return {
        "url": page.url,
        "kind": "listing" if items else "other",
        "items": [spellings.get(url, url) for url in items],
        "next": spellings.get(view.pager.next or "", view.pager.next),
        "total": next(totals, None) if items else None,
        "filters": list(_filters(view)),
        "product": None,
        "selector": ", ".join(dict.fromkeys(cards.place for cards in results)),
    }


def likely_results(view: PageView) -> list[CardList]:
    """The lists that a page's markup alone suggests as its results."""
    if stated := [cards for cards in view.lists if cards.stated]:
        return stated
    lists = [cards for cards in view.lists if not cards.promoted]
    if view.pager.next and not any(len(x.cards) > 1 and x.score >= RECORD_LIKE for x in lists):
        lists = list(view.lists)  # A pager turns some list, whatever the title over it.
    kin = [
        [other for other in lists if _are_kin(cards, other)]
        for cards in lists
        if _may_be_results(cards)
    ]
    return max(kin, key=_weight, default=[])


def _may_be_results(cards: CardList) -> bool:
    return cards.score >= RECORD_LIKE - 1


def _are_kin(cards: CardList, other: CardList) -> bool:
    """Sections of the results have one place. Under one title, their places may differ a little."""
    is_near = cards.title == other.title and akin(cards.place, other.place)
    is_alike = cards.priced == other.priced and not other.secondary
    return is_alike and (is_near or cards.place == other.place)


def _weight(lists: list[CardList]) -> float:
    size = min(sum(len(cards.cards) for cards in lists), _FULL_PAGE)
    return max(cards.score for cards in lists) + _DOUBLING * math.log2(size)


def _is_an_item(view: PageView, results: list[CardList], product: Product) -> bool:
    """A listing may declare a product too: its first, or the whole category as one."""
    size = sum(len(cards.cards) for cards in results)
    if size < _LEAST_LISTING or results[0].score < RECORD_LIKE:
        return product.declared
    signs = (view.pager.next is not None, _has_filters(view), _has_a_total(view, size))
    return product.declared and sum(signs) < _LISTING_SIGNS


def _has_a_total(view: PageView, size: int) -> bool:
    """A product's page counts its reviews and its stock, so a count alone shows little."""
    totals = (number for number in view.numbers if number.signs and number.value >= size)
    return any(view.pager.next or total.signs > 1 or total.value == size for total in totals)


def _has_filters(view: PageView) -> bool:
    filters = [group for group in view.groups if group.role is Role.FILTER and group.title]
    if view.pager.next and len(filters) > _OWN_OPTIONS:
        return True
    return any(_is_plainly_a_filter(group, view.url) for group in filters)


def _is_plainly_a_filter(group: Group, url: str) -> bool:
    """A product's own options have no counts, and no links that narrow its page."""
    own = query_of(url)
    narrowing = (
        control.count is not None
        or (control.how is How.LINK and query_of(control.urls[0]).is_under(own))
        for control in group.controls
    )
    return sum(narrowing) > 1


def _spellings(tree: LexborHTMLParser, page: Page) -> dict[str, str]:
    """The page's own spelling of each URL, which is the one that its source shows."""
    targets = targets_of(tree, page)
    spellings: dict[str, str] = {}
    for link in reversed(tree.css("a[href], link[rel~=next][href]")):
        href = (link.attributes["href"] or "").strip()
        if target := targets.resolve(href):
            query = href.partition("#")[0].partition("?")[2]
            spellings[target[0]] = f"{target[0].partition('?')[0]}?{query}" if query else target[0]
    return spellings


def _filters(view: PageView) -> Iterator[dict[str, Any]]:
    groups = [g for g in view.groups if g.role is Role.FILTER and not _is_the_trail(g, view)]
    if not any(group.title or len(group.controls) > 1 for group in groups):
        return  # A lone link with a number beside it may count anything, such as reviews.
    named = {control.label.casefold() for g in groups if g.title for control in _values(g)}
    captions = Counter(group.caption for group in groups if _values(group))
    seen = set()
    for group in groups:
        name = group.title or (captions[group.caption] == 1 and group.caption) or _CATEGORY
        for control in _values(group):
            label = control.label.casefold()
            if (name.casefold(), label) not in seen and (group.title or label not in named):
                seen.add((name.casefold(), label))
                yield {
                    "attribute": name,
                    "value": control.label,
                    "count": control.count,
                    "how": control.how.value,
                    "url": control.url,
                }


def _is_the_trail(group: Group, view: PageView) -> bool:
    """A panel may begin with the categories above the page, which do not narrow it."""
    return all(c.url in (*view.trail, view.url) for c in group.controls)


def _values(group: Group) -> list[Control]:
    return [
        control
        for control in group.controls
        if control.label.strip("() ")
        and (
            control.hint is Hint.NONE
            or (control.hint is Hint.INDEX and not words.EVERYTHING.fullmatch(control.label))
        )
    ]
