"""How single pages are read, each alone, with no crawl around them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Final

from selectolax.lexbor import LexborHTMLParser

from linkcrawl.analysis.facets.read.card_lists import RECORD_LIKE
from linkcrawl.analysis.facets.read.page import PageReader
from linkcrawl.analysis.facets.read.places import akin
from linkcrawl.analysis.facets.read.product import Product, read_product
from linkcrawl.analysis.facets.read.view import CardList, Control, Group, Hint, PageView, Role
from linkcrawl.pipelines.items import Page

_CATEGORY: Final = "Category"


def inspected(page: Page, reader: PageReader) -> dict[str, Any]:
    """One page as `linkcrawl inspect --json` prints it."""
    view = reader.view(page)
    results = likely_results(view)
    product = read_product(LexborHTMLParser(page.body), page.url) if view.template else None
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
        "items": items,
        "next": view.pager.next,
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
    best = max(lists, key=lambda cards: cards.score, default=None)
    if best is None or best.score < RECORD_LIKE - 1:
        return []
    return [
        cards for cards in lists if akin(cards.place, best.place) and cards.priced == best.priced
    ]


def _is_an_item(view: PageView, results: list[CardList], product: Product) -> bool:
    return product.declared


def _filters(view: PageView) -> Iterator[dict[str, Any]]:
    seen = set()
    for group in view.groups:
        name = group.title or _CATEGORY
        for control in _values(group):
            if (key := (name.casefold(), control.label.casefold())) not in seen:
                seen.add(key)
                yield {
                    "attribute": name,
                    "value": control.label,
                    "count": control.count,
                    "how": control.how.value,
                    "url": control.url,
                }


def _values(group: Group) -> list[Control]:
    if group.role is not Role.FILTER:
        return []
    return [
        control
        for control in group.controls
        if control.label and control.hint in (Hint.NONE, Hint.INDEX)
    ]
