"""How surely a page offers one product, and is no listing or article."""

from __future__ import annotations

import math
import re

from linkcrawl.analysis.facets.read.product.pricing import Pricing
from linkcrawl.analysis.facets.read.product.sheet import Sheet

# Log-odds.
_PRIOR = -2.0
_DECLARED = 3.5  # structured data names this page's product
_SHARED_AS_PRODUCT = 2.0
_BUTTON = 1.5
_PROMINENT_PRICE = 1.0  # for each unit of the price's weight as printed, up to:
_MOST_PROMINENCE = 2.5
_PRODUCT_TYPE = re.compile(r"(?:og:)?product(?:\.item)?")


def strength(sheet: Sheet, prices: Pricing) -> float:
    odds = _PRIOR + _DECLARED * bool(sheet.products)
    odds += _SHARED_AS_PRODUCT * bool(
        _PRODUCT_TYPE.fullmatch(sheet.meta.get("og:type", "").lower())
    )
    odds += _BUTTON * bool(sheet.button)
    odds += _PROMINENT_PRICE * min(max(prices.prominence, 0), _MOST_PROMINENCE)
    return round(1 / (1 + math.exp(-odds)), 2)
