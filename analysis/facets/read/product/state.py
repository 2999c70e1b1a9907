"""Find the product in the JSON that a page carries for its own scripts."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from functools import lru_cache
from json import JSONDecoder
from typing import Any

from selectolax.lexbor import LexborHTMLParser, LexborNode

from linkcrawl.analysis.facets.read.product.amounts import declared_amount
from linkcrawl.analysis.facets.read.product.basket import Choice
from linkcrawl.analysis.facets.read.product.evidence import Source
from linkcrawl.analysis.facets.read.product.identity import words_in
from linkcrawl.analysis.facets.read.product.markup import Item, decoder, is_json_ld, listed
from linkcrawl.analysis.facets.read.product.option_index import (
    INDEX_SIGN,
    indexed_variants,
    is_option_index,
)
from linkcrawl.analysis.facets.read.product.record import UNNAMED, Variant
from linkcrawl.analysis.facets.read.product.statement import (
    NO_OFFER,
    Statement,
    availability_of,
    text_of,
)

# Keys in lower case and without underscores, the most telling first.
_NAME = ("name", "title", "productname", "producttitle", "displayname", "itemname")
_PRICE = (
    *("saleprice", "specialprice", "finalprice", "currentprice", "sellingprice", "displayprice"),
    *("priceamount", "pricewithtax", "price", "prices"),
)
_FORMER = (
    *("compareatprice", "displayregularprice", "regularprice", "pricewithoutreduction"),
    *("listprice", "originalprice", "oldprice", "wasprice"),
)
_AMOUNT = ("amount", "value", "current", "price", "min")
_SKU = ("sku", "reference", "productsku")
_GTIN = ("gtin", "barcode", "ean", "ean13", "upc")
_CAN_ORDER = ("isinstock", "instock", "availableforsale", "available", "isavailable")
_STOCK = ("availability", "stockstatus", "stocklevel")
_VARIANTS = ("variants", "variations", "productvariants", "skus")
_OPTIONS = ("selectedoptions", "options", "attributes")

_OPENING = re.compile(r'\{\s*"|\[\s*\{\s*"')
_NAMED = re.compile(r'"(?:name|title|productName)"\s*:\s*"([^"]{1,400})')
_MOST_FAILURES = 20  # in one script. One with more is code, and each try may read far.
_MOST_STATEMENTS = 4


def embedded_state(
    tree: LexborHTMLParser, name: str, form: LexborNode | None, choices: Sequence[Choice]
) -> list[Statement]:
    """The objects that bear the product's name, and any list of variants on its basket form."""
    scripts = (node.text() for node in tree.tags("script") if not is_json_ld(node))
    texts = [text for text in scripts if 'rice"' in text]  # a key such as "price" or "salePrice"
    found = [_statement(item, choices) for text in texts for item in _named(text, words_in(name))]
    for value in form.attributes.values() if form is not None else ():
        found += [_statement({"variants": d}, choices) for d in _documents(value or "", decoder())]
    indexes = [d for text in texts if INDEX_SIGN in text for d in _objects(text, is_option_index)]
    if len(indexes) == 1:  # More are those of other products.
        found.append(Statement(Source.STATE, variants=indexed_variants(indexes[0])))
    useful = [s for s in found if s.offer != NO_OFFER or s.variants]
    return sorted(useful, key=lambda statement: -len(statement.variants))[:_MOST_STATEMENTS]


def _named(source: str, name: frozenset[str]) -> list[Item]:
    """The objects with this name. Those with options, whose names extend it, are its variants."""
    # JSON may spell any letter outside ASCII as an escape.
    plain = [word for word in name if word.isascii()]
    texts = map(str.lower, _NAMED.findall(source)) if name else ()
    if not any(all(word in text for word in plain) for text in texts):
        return []
    found = _objects(source, lambda item: _name_words(item, name) >= name)
    variants = [
        item
        for item in found
        if "sku" in item and item.keys() & {"options", "public_title"} and "variants" not in item
    ]
    own = [item for item in found if _name_words(item, name) == name and item not in variants]
    return [*own, {"variants": variants}]


def _objects(source: str, wanted: Callable[[Item], bool]) -> list[Item]:
    """The wanted objects at any depth of a script's JSON, picked as the parser builds them."""
    found = []

    def pick(item: Item) -> Item:
        if wanted(item):
            found.append(item)
        return item

    deque(_documents(source, decoder(pick)), maxlen=0)
    return found


def _documents(source: str, parser: JSONDecoder) -> Iterator[Any]:
    position = failures = 0
    while failures < _MOST_FAILURES and (opening := _OPENING.search(source, position)):
        try:
            document, position = parser.raw_decode(source, opening.start())
        except (ValueError, RecursionError):
            position, failures = opening.end(), failures + 1
        else:
            yield document


def _name_words(item: Item, wanted: frozenset[str]) -> frozenset[str]:
    name = item.get("name") or item.get("title") or item.get("productName")
    long_enough = isinstance(name, str) and len(name) >= sum(map(len, wanted))
    return words_in(text_of(name)) if long_enough else frozenset()


@lru_cache(4096)
def _plain(key: str) -> str:
    return key.lower().replace("_", "")


def _fields(item: Item) -> Item:
    return {_plain(key): value for key, value in item.items()}


def _first(fields: Item, keys: Sequence[str]) -> list[Any]:
    return [fields[key] for key in keys if fields.get(key) is not None]


def _statement(item: Item, choices: Sequence[Choice]) -> Statement:
    fields = _fields(item)
    names = [text_of(option, "name") for option in listed(fields.get("options"))]
    names = names or [choice.name for choice in choices]
    members = next((found for found in _first(fields, _VARIANTS) if isinstance(found, list)), [])
    variants = [_variant(_fields(m), names, choices) for m in members if isinstance(m, dict)]
    return Statement(
        Source.STATE,
        brand=text_of(_first(fields, ("brand", "vendor", "brandname", "manufacturername")), "name"),
        currency=text_of(_first(fields, ("currency", "currencycode"))),
        offer=_variant(fields, [], ())._replace(options=()),
        variants=tuple(variant for variant in variants if variant.price or variant.sku),
    )


def _variant(fields: Item, names: list[str], choices: Sequence[Choice]) -> Variant:
    price, former = _amount(fields, _PRICE), _amount(fields, _FORMER)
    return Variant(
        tuple(pair for pair in _options(fields, names, choices) if all(pair)),
        text_of(_first(fields, _SKU)) or None,
        price,
        former if price and former and former > price else None,
        _availability(fields),
        text_of(_first(fields, _GTIN)) or None,
    )


def _amount(fields: Item, keys: Sequence[str]) -> Decimal | None:
    amounts = (declared_amount(text_of(value, *_AMOUNT)) for value in _first(fields, keys))
    return next(filter(None, amounts), None)


def _availability(fields: Item) -> str | None:
    flag = next((flag for flag in _first(fields, _CAN_ORDER) if isinstance(flag, bool)), None)
    worded = availability_of(text_of(_first(fields, _STOCK), "status", "text"))
    return worded or (None if flag is None else "InStock" if flag else "OutOfStock")


def _options(fields: Item, names: list[str], choices: Sequence[Choice]) -> list[tuple[str, str]]:
    options = next(filter(None, _first(fields, _OPTIONS)), None)
    if isinstance(options, dict):  # The form's fields and values, for which it has labels.
        by_field = {choice.field: choice for choice in choices}
        pairs = [
            (by_field.get(k, Choice(k, k, {})), text_of(v, "name")) for k, v in options.items()
        ]
        return [(choice.name, choice.labels.get(value, value)) for choice, value in pairs]
    if isinstance(options, list):
        padded = [*names, *(f"Option {n + 1}" for n in range(len(names), len(options)))]
        return [_option(option, name) for option, name in zip(options, padded, strict=False)]
    return [(UNNAMED, text_of(_first(fields, ("publictitle", *_NAME))))]


def _option(option: Any, name: str) -> tuple[str, str]:
    if isinstance(option, dict) and "value" in option:
        return text_of(option, "name") or name, text_of(option["value"])
    group = text_of(option.get("group"), "name") if isinstance(option, dict) else ""
    return group or name, text_of(option, "name")
