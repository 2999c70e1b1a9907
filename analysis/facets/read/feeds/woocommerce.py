"""WooCommerce's Store API: 100 products a page, with prices in cents and variations apart."""

from __future__ import annotations

import re
from collections.abc import Sequence
from decimal import Decimal
from html import unescape
from typing import Final

from linkcrawl.analysis.facets.read.feeds import feed
from linkcrawl.analysis.facets.read.feeds.feed import Entry, Feed, Record, Term
from linkcrawl.analysis.facets.read.product.record import Variant
from linkcrawl.pipelines import urls

_API_ROOT: Final = re.compile(r"""rel=["']https://api\.w\.org/["'] href=["'](https?://[^"']+/)""")
_PAGE_SIZE: Final = 100
_TERMS: Final = {"categories": "Category", "tags": "Tags", "brands": "Brand"}


def find(markup: str, url: str) -> Feed | None:
    root = _API_ROOT.search(markup) if "woocommerce" in markup else None
    if root is None:
        return None
    joiner = "&" if "?" in root[1] else "?"  # Without pretty links, the route is a parameter.
    products = f"{unescape(root[1])}wc/store/v1/products{joiner}per_page={_PAGE_SIZE}&orderby=id"
    return Feed((products, f"{products}&type=variation"), _PAGE_SIZE, None, _entry)


def _entry(record: Record, variations: Sequence[Record]) -> Entry:
    attributes = record.get("attributes", ())
    labels = {(a["name"], t["slug"]): t["name"] for a in attributes for t in a["terms"]}
    offers = {variation["id"]: _offer(variation) for variation in variations}
    variants = [
        offers.get(each["id"], Variant())._replace(options=_options(each, labels))
        for each in record.get("variations", ())
    ]
    terms = tuple(
        Term(name, unescape(term["name"]), urls.normalise(term["link"]))
        for key, name in _TERMS.items()
        for term in record.get(key, ())
    )
    specs = [(unescape(name), unescape(label)) for (name, _), label in labels.items()]
    product = feed.product_of(
        _offer(record),
        variants,
        [*specs, *(term[:2] for term in terms if term.attribute != "Brand")],
        name=unescape(record["name"]),
        currency=record["prices"]["currency_code"],
        brand=next((term.label for term in terms if term.attribute == "Brand"), None),
        image=next((image["src"] for image in record.get("images", ())), None),
    )
    return Entry(urls.normalise(record["permalink"]), product, terms)


def _offer(record: Record) -> Variant:
    prices = record["prices"]
    price, regular = (
        Decimal(prices[name]).scaleb(-prices["currency_minor_unit"]) if prices[name] else None
        for name in ("price", "regular_price")
    )
    stock = feed.IN_STOCK if record["is_in_stock"] else feed.OUT_OF_STOCK
    stock = "BackOrder" if record.get("is_on_backorder") else stock
    return Variant((), record.get("sku") or None, price, feed.if_above(regular, price), stock)


def _options(variation: Record, labels: dict[tuple[str, str], str]) -> tuple[tuple[str, str], ...]:
    """A variation names each value by its slug, and has none where any will do."""
    pairs = ((each["name"], each["value"]) for each in variation["attributes"] if each["value"])
    return tuple((unescape(pair[0]), unescape(labels.get(pair, pair[1]))) for pair in pairs)
