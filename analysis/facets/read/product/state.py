"""Find the product in the JSON that a page carries for its own scripts."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from functools import lru_cache
from typing import Any

from selectolax.lexbor import LexborHTMLParser, LexborNode

from linkcrawl.analysis.facets.read.product.amounts import declared_amount
from linkcrawl.analysis.facets.read.product.basket import Choice
from linkcrawl.analysis.facets.read.product.evidence import Source
from linkcrawl.analysis.facets.read.product.identity import words_in
from linkcrawl.analysis.facets.read.product.markup import DECODER, Item, listed
from linkcrawl.analysis.facets.read.product.record import UNNAMED, Variant
from linkcrawl.analysis.facets.read.product.statement import Statement, availability_of, text_of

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
_MOST_FAILURES = 20  # in one script. One with more is code, and each try may read far.
_MOST_OBJECTS = 20_000
_MOST_STATEMENTS = 4
_ATTRIBUTES = "[data-product], [data-product-json], [data-product-data], [data-variants]"


def embedded_state(
    tree: LexborHTMLParser, name: str, form: LexborNode | None, choices: Sequence[Choice]
) -> list[Statement]:
    """The objects that bear the product's name, and any list of variants on its basket form."""
    wanted = words_in(name)
    found = [
        _statement(item, choices)
        for source in _sources(tree, wanted)
        for document in _documents(source)
        for item in _named(document, wanted)
    ]
    for value in form.attributes.values() if form is not None else ():
        found += [_statement({"variants": d}, choices) for d in _documents(value or "")]
    useful = [s for s in found if s.offer != Variant() or s.variants]
    return sorted(useful, key=lambda statement: -len(statement.variants))[:_MOST_STATEMENTS]


def _sources(tree: LexborHTMLParser, name: frozenset[str]) -> Iterator[str]:
    """The texts that are worth parsing. JSON may spell any letter outside ASCII as an escape."""
    word = max((word for word in sorted(name) if word.isascii()), key=len, default="")
    texts = [node.text() for node in tree.css('script:not([src]):not([type*="ld+json" i])')]
    texts += [value or "" for node in tree.css(_ATTRIBUTES) for value in node.attributes.values()]
    return (text for text in texts if name and "rice" in text and word in text.lower())


def _documents(source: str) -> Iterator[Any]:
    position = failures = 0
    while failures < _MOST_FAILURES and (opening := _OPENING.search(source, position)):
        position, failures = opening.end(), failures + 1
        with suppress(ValueError, RecursionError):
            document, position = DECODER.raw_decode(source, opening.start())
            failures -= 1
            yield document


def _named(document: Any, name: frozenset[str]) -> Iterator[Item]:
    """The outermost objects with this name. A list whose names all extend it is its variants."""
    pending = [document]
    for count, value in enumerate(pending):
        if count > _MOST_OBJECTS:
            return
        if isinstance(value, dict) and _name_words(value, name) == name:
            yield value
        elif isinstance(value, list) and value and all(_is_variant(v, name) for v in value):
            yield {"variants": value}
        else:
            inner = value.values() if isinstance(value, dict) else value
            pending += [entry for entry in inner if isinstance(entry, dict | list)]


def _name_words(item: Item, wanted: frozenset[str]) -> frozenset[str]:
    name = item.get("name") or item.get("title") or item.get("productName")
    long_enough = isinstance(name, str) and len(name) >= sum(map(len, wanted))
    return words_in(text_of(name)) if long_enough else frozenset()


def _is_variant(value: Any, name: frozenset[str]) -> bool:
    has_options = isinstance(value, dict) and ("options" in value or "public_title" in value)
    return has_options and _name_words(value, name) >= name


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
