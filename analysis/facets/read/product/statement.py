"""What one source for machines states of the page's product, in one shape for all of them."""

from __future__ import annotations

import html
import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from typing import Any

from linkcrawl.analysis.facets.read.product import words
from linkcrawl.analysis.facets.read.product.evidence import Source
from linkcrawl.analysis.facets.read.product.markup import listed, term
from linkcrawl.analysis.facets.read.product.record import Variant
from linkcrawl.analysis.facets.read.product.text import squeeze

# schema.org's words, best first. From OutOfStock on, the product cannot be ordered.
AVAILABILITIES = (
    *("InStock", "LimitedAvailability", "OnlineOnly", "InStoreOnly"),
    *("MadeToOrder", "BackOrder", "PreSale", "PreOrder"),
    *("OutOfStock", "SoldOut", "Reserved", "Discontinued"),
)
_BY_LETTERS = {word.lower(): word for word in AVAILABILITIES} | {
    "oos": "OutOfStock",
    "lowstock": "LimitedAvailability",
    "availablefororder": "BackOrder",
    "onbackorder": "BackOrder",
}
_PHRASES = (
    (words.DISCONTINUED, "Discontinued"),
    (words.OUT_OF_STOCK, "OutOfStock"),
    (words.PRE_ORDER, "PreOrder"),
    (words.BACK_ORDER, "BackOrder"),
    (words.IN_STOCK, "InStock"),
)
_REMEMBERED = 4096  # Most of an item page's texts are on every one.
_LONGEST_TEXT = 2_000  # enough for the address of a picture
NO_OFFER = Variant()
_NOTHING = frozenset(("null", "none", "undefined", "n/a", "-", "nan"))
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_ENTITY = re.compile(r"&#?\w+;")  # Only with its semicolon: "?a=1&copy=2" holds none.


class Wait(IntEnum):
    """When a product can be had."""

    NOW = 0
    LATER = 1
    NEVER = 2


@dataclass(frozen=True, slots=True)
class Statement:
    source: Source
    name: str = ""
    brand: str = ""
    image: str = ""
    currency: str = ""
    other_codes: tuple[str, ...] = ()  # the maker's, or the database's
    offer: Variant = NO_OFFER  # the product's own codes, price and stock
    variants: tuple[Variant, ...] = ()


def text_of(value: Any, *keys: str) -> str:
    """The first text in a JSON value. An object is read by the first of `keys` that it has."""
    for entry in listed(value):
        if isinstance(entry, dict):
            entry = next((entry[key] for key in keys if isinstance(entry.get(key), str)), None)
        if isinstance(entry, str) and (text := _cleaned(entry)) and text.lower() not in _NOTHING:
            return text
    return ""


def availability_of(text: str) -> str | None:
    """schema.org's word for a declared or printed state of stock.

    >>> availability_of("http://schema.org/InStock"), availability_of("Nicht auf Lager")
    ('InStock', 'OutOfStock')
    """
    return _BY_LETTERS.get(re.sub("[^a-z]", "", term(text).lower())) or phrased_availability(text)


@lru_cache(_REMEMBERED)
def phrased_availability(text: str) -> str | None:
    text = text.lower()
    return next((word for phrases, word in _PHRASES if phrases.search(text)), None)


def wait_for(availability: str) -> Wait:
    rank = AVAILABILITIES.index(availability)
    return Wait(sum(rank >= AVAILABILITIES.index(word) for word in ("MadeToOrder", "OutOfStock")))


def best_availability(offers: Iterable[Variant]) -> str | None:
    stated = [offer.availability for offer in offers if offer.availability]
    return min(stated, key=AVAILABILITIES.index, default=None)


def cheapest(offers: Iterable[Variant]) -> Variant:
    return min((o for o in offers if o.price), key=lambda o: o.price or 0, default=Variant())


def _cleaned(text: str) -> str:
    for _ in range(2):  # Templates escape what was escaped already.
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    return squeeze(_UNSTORABLE.sub("", text[:_LONGEST_TEXT]))
