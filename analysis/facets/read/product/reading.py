"""From a page to its product record."""

from __future__ import annotations

from typing import Any

from selectolax.lexbor import LexborHTMLParser

from linkcrawl.analysis.facets.read.product import codes, currencies, looks, schema
from linkcrawl.analysis.facets.read.product.evidence import Verdict
from linkcrawl.analysis.facets.read.product.pricing import Pricing, pricing
from linkcrawl.analysis.facets.read.product.record import LIKELY, Known, Product
from linkcrawl.analysis.facets.read.product.sheet import Sheet, sheet_of_page, sheet_of_tree
from linkcrawl.analysis.facets.read.product.specs import specs
from linkcrawl.analysis.facets.read.product.stock import availability
from linkcrawl.analysis.facets.read.product.strength import strength
from linkcrawl.analysis.facets.read.product.variants import variants
from linkcrawl.pipelines.items import Page

_NOTHING_KNOWN = Known()


def read_product(tree: LexborHTMLParser, url: str, known: Known = _NOTHING_KNOWN) -> Product | None:
    """What a page says of its subject, or None if it names none. The tree is left as it is.

    A listing or an article has a name too: `Product.declared` tells whether this is a product.
    """
    return _product(sheet_of_tree(tree, url, known))


def read_stored_product(page: Page, known: Known = _NOTHING_KNOWN) -> Product | None:
    """The same for a page that was stored without its HTML, from its data and its text."""
    return _product(sheet_of_page(page, known))


def _product(sheet: Sheet) -> Product | None:
    prices = pricing(sheet)
    stock = availability(sheet)
    sure = strength(sheet, prices, stock)
    is_product = sure >= LIKELY or sheet.known.price is not None
    if prices.is_one_of_many and not is_product:  # A listing has no price of its own.
        prices, stock = Pricing(None, None, None, []), None
    subject = {} if sheet.products else sheet.graph.subject(sheet.identity)
    verdicts: dict[str, Verdict[Any] | None] = {
        "name": looks.name(sheet, schema.name_of(subject)),
        "price": prices.price,
        "regular_price": prices.regular_price,
        "currency": prices.currency,
        "availability": stock,
        "sku": codes.sku(sheet, is_product),
        "gtin": codes.gtin(sheet),
        "brand": looks.brand(sheet, is_product),
        "image": looks.image(sheet, is_product),
    }
    values = {name: verdict.value for name, verdict in verdicts.items() if verdict}
    for name in values.keys() & {"price", "regular_price"}:
        values[name] = currencies.rounded(values[name], values.get("currency"))
    product = Product(
        **values,
        variants=variants(
            prices.statements, sheet.choices, values.get("price"), values.get("currency")
        ),
        specs=specs(sheet, sheet.products or [subject], values),
        bases={name: verdict.basis for name, verdict in verdicts.items() if verdict},
        strength=sure,
    )
    return product if values or product.specs else None
