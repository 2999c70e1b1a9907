"""From a page to its product record."""

from __future__ import annotations

from typing import Any

from selectolax.lexbor import LexborHTMLParser

from linkcrawl.analysis.facets.read.product import codes, looks, schema
from linkcrawl.analysis.facets.read.product.evidence import Verdict
from linkcrawl.analysis.facets.read.product.pricing import Pricing, pricing
from linkcrawl.analysis.facets.read.product.record import LIKELY, Known, Product
from linkcrawl.analysis.facets.read.product.sheet import Contents, Sheet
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
    return _product(Sheet(Contents.of_tree(tree, url), known))


def read_stored_product(page: Page, known: Known = _NOTHING_KNOWN) -> Product | None:
    """The same for a page that was stored without its HTML, from its data and its text."""
    return _product(Sheet(Contents.of_page(page), known))


def _product(sheet: Sheet) -> Product | None:
    prices, stock = pricing(sheet), availability(sheet)
    sure = strength(sheet, prices, stock)
    is_product = sure >= LIKELY or sheet.known.price is not None
    if not is_product and (prices.is_one_of_many or prices.price is None):
        prices, stock = Pricing(), None  # They are a listing's, or the page sells nothing.
    subject = {} if sheet.products else sheet.graph.subject(sheet.identity)
    found: dict[str, Verdict[Any] | None] = {
        "name": looks.name(sheet, schema.name_of(subject)),
        "price": prices.price,
        "regular_price": prices.regular_price,
        "currency": prices.currency,
        "availability": stock,
        "sku": codes.sku(sheet, is_product),
        "gtin": codes.gtin(sheet),
        "brand": looks.brand(sheet, is_product),
        "image": looks.image(sheet) if is_product else None,
    }
    verdicts = {name: verdict for name, verdict in found.items() if verdict}
    product = Product(
        **{name: verdict.value for name, verdict in verdicts.items()},
        variants=variants(prices, sheet.choices),
        specs=specs(sheet, next(iter(sheet.products), subject), verdicts, is_product),
        bases={name: verdict.basis for name, verdict in verdicts.items()},
        strength=sure,
    )
    return product if verdicts or product.specs else None
