"""Variants from a script's index of options, in which each value lists the ids that have it.

{"attributes": {"93": {"label": "Size", "options": [{"label": "M", "products": ["12"]}]}},
 "optionPrices": {"12": {"finalPrice": {"amount": 19.5}}}, "sku": {"12": "HAT-M"}}
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from linkcrawl.analysis.facets.read.product.amounts import declared_amount
from linkcrawl.analysis.facets.read.product.markup import Item, listed
from linkcrawl.analysis.facets.read.product.record import Variant
from linkcrawl.analysis.facets.read.product.statement import text_of

INDEX_SIGN = '"attributes":{"'


def is_option_index(item: Item) -> bool:
    return "attributes" in item and any(_memberships(item))


def indexed_variants(index: Item) -> tuple[Variant, ...]:
    options = defaultdict(list)
    for key, name, value in _memberships(index):
        options[key].append((name, value))
    return tuple(_variant(index, key, tuple(pairs)) for key, pairs in options.items())


def _memberships(index: Item) -> Iterator[tuple[str, str, str]]:
    """A variant's id, an option's name and its value."""
    attributes = index["attributes"]
    for option in attributes.values() if isinstance(attributes, dict) else ():
        for value in listed(_at(option, "options")):
            labels = text_of(option, "label"), text_of(value, "label")
            keys = listed(_at(value, "products")) if all(labels) else ()
            yield from ((key, *labels) for key in keys if isinstance(key, str))


def _variant(index: Item, key: str, options: tuple[tuple[str, str], ...]) -> Variant:
    price, old = (
        declared_amount(_at(index, "optionPrices", key, name, "amount"))
        for name in ("finalPrice", "oldPrice")
    )
    sku = text_of(_at(index, "sku", key)) or None
    return Variant(options, sku, price, old if price and old and old > price else None)


def _at(value: Any, *path: str) -> Any:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value
