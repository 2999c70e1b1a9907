"""What an element's tag, classes and attributes say of the text inside it.

Developers name things in English whatever the shop's language, so the names carry far.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Final


class Mark:
    """Bits. Plain integers, since an enum is slow in per-element loops."""

    PRICE: Final = 1 << 0
    CURRENT: Final = 1 << 1  # the price to pay
    FORMER: Final = (
        1 << 2
    )  # the price before a sale; some shops also call their only price "regular"
    STRUCK: Final = 1 << 3
    EXTRA: Final = 1 << 4  # a sum that is not the price: delivery, a saving, an instalment
    SECONDARY: Final = 1 << 5  # before tax, or by the unit: the price only where there is no other
    OTHERS: Final = 1 << 6  # about other products
    FURNITURE: Final = 1 << 7  # on every page: header, menu, footer
    HIDDEN: Final = 1 << 8
    STOCK: Final = 1 << 9
    CODE: Final = 1 << 10
    BRAND: Final = 1 << 11
    CONTROL: Final = 1 << 12  # one of several choices
    LINK: Final = 1 << 13
    DISABLED: Final = 1 << 14


def _any(words: str) -> re.Pattern[str]:
    """Matches one of the words, in a name that is split by spaces. "_" stands for that space."""
    return re.compile(rf"\b(?:{'|'.join(words.split()).replace('_', ' ?')})\b")


_BY_NAME = {
    Mark.PRICE: _any(
        r"\w*price\w* \w*preis prix precio pre[cz]z?o prijs pris cena fiyat amount money"
    ),
    Mark.CURRENT: _any(
        "(?:sales?|special|final|current|our|deal|offer|new|now|actual|selling|promo|main|best"
        "|discounted|reduced)_price price_(?:sales?|special|final|current|new|now|to_pay|main)"
    ),
    Mark.FORMER: _any(
        "old was regular compare original before previous prev rrp msrp uvp former initial"
        " (?:old|was|regular|list|retail|market|standard|full|base|basis|normal)_price"
        " price_(?:old|was|list|standard|retail)"
    ),
    Mark.STRUCK: _any(r"strike\w* striked? \w+strike line_through crossed barre slashed"),
    Mark.EXTRA: _any(
        r"shipping delivery freight savings? save saved you_save instal+ments? monthly financ\w+"
        r" parcel\w* cuotas? coupon voucher cashback points warranty insurance protection deposit"
        r" ecotax eco_part\w* subtotal tier tiers"
    ),
    Mark.SECONDARY: _any(
        "unit_price price_per per_unit ppu (?:excluding|ex|without|price)_(?:tax|vat)"
    ),
    Mark.OTHERS: _any(
        r"related up_sells? cross_sell\w* recommend\w* recos? similar\w* suggest\w* recently"
        " also_(?:bought|viewed|like) accessor(?:y|ies) sponsored carousel bundle comparison"
        " best_?sellers? bought_together product_(?:card|tile|list|grid|miniature|thumb)"
    ),
    Mark.FURNITURE: _any(
        "footer nav navbar navigation menu megamenu breadcrumbs? mini_cart mini_basket"
        " (?:site|page|main|top)_header top_bar announcement newsletter cookies? cart_drawer"
    ),
    Mark.CONTROL: _any(r"swatch\w*"),
    Mark.STOCK: _any(r"\w*stock availability available unavailable inventory sold_out"),
    Mark.CODE: _any("sku (?:product|item|article)_(?:code|number|reference|ref) reference"),
    Mark.BRAND: _any("brand manufacturer vendor byline_info"),
}
_BY_TAG = {
    **dict.fromkeys(("del", "s", "strike"), Mark.STRUCK),
    **dict.fromkeys(("header", "footer", "nav"), Mark.FURNITURE),
    **dict.fromkeys(("option", "select"), Mark.CONTROL),
    "ins": Mark.CURRENT,
    "dialog": Mark.HIDDEN,
}
_NAMING = ("class", "id", "itemprop", "data-testid", "data-test", "data-qa", "data-price-type")
_WORD = re.compile("[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
# A class for one size of screen, such as "hidden-xs" or "hidden md:block", hides nothing for all.
_HIDING_CLASS = re.compile(r"(?:^|\s)(?:[a-z]{1,3}-)?(?:hidden|hide|d-none|display-?none)(?:\s|$)")
_SHOWING_CLASS = re.compile(r"(?::|\bd-[a-z]{2}-)(?:block|flex|grid|inline)")
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_REMEMBERED = 8192  # A site's pages repeat their names.


def marks_of(tag: str, attributes: Mapping[str, str | None]) -> int:
    marks = _BY_TAG.get(tag, 0)
    for name, value in attributes.items():
        if name in _NAMING:
            marks |= _named(value or "")
        elif name == "style":
            marks |= _styled(value or "")
        elif name == "for":
            marks |= Mark.CONTROL
        elif name == "hidden":
            marks |= Mark.HIDDEN
        elif name == "disabled" or (name == "aria-disabled" and value == "true"):
            marks |= Mark.DISABLED
        elif name == "href" and value and not value.startswith(("#", "javascript")):
            marks |= Mark.LINK
        elif name.endswith("-strike") and value == "true":
            marks |= Mark.STRUCK
    return marks


@lru_cache(_REMEMBERED)
def _named(names: str) -> int:
    # A comma keeps the last word of one class from joining the first of the next.
    words = ", ".join(" ".join(_WORD.findall(name)) for name in names.split()).lower()
    marks = 0
    for mark, pattern in _BY_NAME.items():
        if pattern.search(words):
            marks |= mark
    if _HIDING_CLASS.search(names) and not _SHOWING_CLASS.search(names):
        marks |= Mark.HIDDEN
    return marks | Mark.DISABLED if "disabled" in names.split() else marks


def _styled(style: str) -> int:
    struck = Mark.STRUCK if "line-through" in style else 0
    return struck | Mark.HIDDEN if _HIDING_STYLE.search(style) else struck
