"""Shopify's `products.json`: 250 products a page, each with its variants, and no currency."""

from __future__ import annotations

import re
from collections.abc import Sequence
from decimal import Decimal
from functools import partial
from typing import Final

from linkcrawl.analysis.facets.read.feeds import feed
from linkcrawl.analysis.facets.read.feeds.feed import Entry, Feed, Record
from linkcrawl.analysis.facets.read.product.record import Variant
from linkcrawl.pipelines import urls

_SIGNS: Final = re.compile(r"Shopify\.(?:shop|theme)\b|/cdn/shop/|id=\"shopify-section-")
_PAGE_SIZE: Final = 250
_NO_OPTION: Final = "Default Title"  # the one value of a product that has no options


def find(markup: str, url: str) -> Feed | None:
    if _SIGNS.search(markup) is None:
        return None
    origin = "://".join(urls.split(url)[:2])
    products = f"{origin}/products.json?limit={_PAGE_SIZE}"
    return Feed((products,), _PAGE_SIZE, "products", partial(_entry, origin))


def _entry(origin: str, record: Record, _: Sequence[Record]) -> Entry:
    names = [option["name"] for option in record.get("options", ())]
    variants = [_variant(each, names) for each in record["variants"]]
    on_sale = [variant for variant in variants if variant.availability == feed.IN_STOCK]
    shown = (on_sale or variants)[0]  # as on the product's page
    cheapest = min(variants, key=lambda variant: variant.price or 0)
    tags = record.get("tags") or ()
    tags = map(str.strip, tags.split(",") if isinstance(tags, str) else tags)
    product = feed.product_of(
        shown._replace(price=cheapest.price, regular_price=cheapest.regular_price),
        variants,
        [("Product type", record.get("product_type", "")), *(("Tags", tag) for tag in tags)],
        name=record["title"],
        brand=record.get("vendor"),
        image=next((urls.resolve(x["src"], f"{origin}/") for x in record.get("images", ())), None),
    )
    return Entry(urls.normalise(f"{origin}/products/{record['handle']}"), product)


def _variant(record: Record, names: list[str]) -> Variant:
    values = (record.get(f"option{number}") for number in (1, 2, 3))
    price, was = Decimal(record["price"]), record.get("compare_at_price")
    return Variant(
        tuple((n, v) for n, v in zip(names, values, strict=False) if v and v != _NO_OPTION),
        record.get("sku") or None,
        price,
        feed.if_above(Decimal(was) if was else None, price),
        {True: feed.IN_STOCK, False: feed.OUT_OF_STOCK, None: None}[record.get("available")],
    )
