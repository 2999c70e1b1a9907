"""How surely a page offers one product, and is no listing or article."""

from __future__ import annotations

import math
import re
from itertools import islice

from linkcrawl.analysis.facets.read.product.codes import has_labelled_sku
from linkcrawl.analysis.facets.read.product.evidence import Source, Verdict
from linkcrawl.analysis.facets.read.product.pricing import Pricing
from linkcrawl.analysis.facets.read.product.scene import Scene, is_card
from linkcrawl.analysis.facets.read.product.sheet import Sheet

# Log-odds.
_PRIOR = -2.0
_DECLARED = 3.5  # structured data names this page's product
_SHARED_AS_PRODUCT = 2.0
_BUTTON = 1.3
_SKU = 1.3
_STOCK_NOTICE = 0.9
_MOST_PROMINENCE = 2.5  # The price's weight as printed counts up to this.
_ONE_OF_MANY = -3.0  # its price, or its title, is one of a list's
_CARD_LEVELS = 6
_PRODUCT_TYPE = re.compile(r"(?:og:)?product(?:\.item)?", re.IGNORECASE)


def strength(sheet: Sheet, prices: Pricing, stock: Verdict[str] | None) -> float:
    signs = (
        (_DECLARED, sheet.products),
        (_SHARED_AS_PRODUCT, _is_shared_as_product(sheet)),
        (_BUTTON, sheet.button),
        (_SKU, has_labelled_sku(sheet)),
        (_STOCK_NOTICE, stock and Source.TEXT in stock.basis.source),
        (_ONE_OF_MANY, prices.is_one_of_many or _is_titled_by_a_card(sheet.scene)),
    )
    odds = _PRIOR + sum(weight for weight, shown in signs if shown)
    odds += min(max(prices.prominence, 0), _MOST_PROMINENCE)
    return round(1 / (1 + math.exp(-odds)), 2)


def _is_shared_as_product(sheet: Sheet) -> bool:
    priced = any(s.offer.price for s in sheet.statements if s.source is Source.OPEN_GRAPH)
    return priced or bool(_PRODUCT_TYPE.fullmatch(sheet.meta.get("og:type", "")))


def _is_titled_by_a_card(scene: Scene) -> bool:
    around = () if scene.title is None else scene.text.around(scene.title)
    return any(is_card(element.node) for element in islice(around, _CARD_LEVELS))
