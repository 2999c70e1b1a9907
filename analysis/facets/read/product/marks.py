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


# Names of one to three words, written together: "oldprice" is "old-price" and "oldPrice" too.
_NAMES = {
    Mark.PRICE: "prix precio preco prezzo prijs pris cena fiyat amount money",
    Mark.CURRENT: """
        saleprice salesprice specialprice finalprice currentprice ourprice dealprice offerprice
        newprice nowprice actualprice sellingprice promoprice mainprice bestprice discountedprice
        reducedprice pricesale pricesales pricespecial pricefinal pricecurrent pricenew pricenow
        pricetopay pricemain
    """,
    Mark.FORMER: """
        old was regular compare original before previous prev rrp msrp uvp former initial oldprice
        wasprice regularprice listprice retailprice marketprice standardprice fullprice baseprice
        basisprice normalprice priceold pricewas pricelist pricestandard priceretail
    """,
    Mark.STRUCK: "linethrough crossed barre slashed",
    Mark.EXTRA: """
        shipping delivery freight saving savings save saved yousave monthly cuota cuotas coupon
        voucher cashback points warranty insurance protection deposit ecotax subtotal tier tiers
    """,
    Mark.SECONDARY: """
        unitprice priceper perunit ppu excludingtax excludingvat extax exvat withouttax withoutvat
        pricetax pricevat
    """,
    Mark.OTHERS: """
        related upsell upsells crosssell crosssells crossselling reco recos recently alsobought
        alsoviewed alsolike accessory accessories sponsored carousel bundle comparison bestseller
        bestsellers boughttogether productcard producttile productlist productgrid productminiature
        productthumb
    """,
    Mark.FURNITURE: """
        footer nav navbar navigation menu megamenu breadcrumb breadcrumbs minicart minibasket
        siteheader pageheader mainheader topheader topbar announcement newsletter cookie cookies
        cartdrawer
    """,
    Mark.STOCK: "availability available unavailable inventory soldout",
    Mark.CODE: """
        sku reference productcode productnumber productref itemcode itemnumber itemref articlecode
        articlenumber articleref
    """,
    Mark.BRAND: "brand manufacturer vendor",
}
_BY_NAME = {name: mark for mark, names in _NAMES.items() for name in names.split()}
# Parts of a word.
_BY_STEM = {
    Mark.PRICE: re.compile("price|preis$"),
    Mark.STRUCK: re.compile("^strike|strike$"),
    Mark.EXTRA: re.compile("^(?:instal+ment|financ|parcel|ecopart)"),
    Mark.OTHERS: re.compile("^(?:recommend|similar|suggest)"),
    Mark.STOCK: re.compile("stock$"),
    Mark.CONTROL: re.compile("^swatch"),
}
_BY_TAG = {
    **dict.fromkeys(("del", "s", "strike"), Mark.STRUCK),
    **dict.fromkeys(("header", "footer", "nav"), Mark.FURNITURE),
    **dict.fromkeys(("option", "select"), Mark.CONTROL),
    "ins": Mark.CURRENT,
    "dialog": Mark.HIDDEN,
}
_NAMING = ("class", "id", "itemprop", "data-testid", "data-test", "data-qa", "data-price-type")
_TELLING = {
    "style": 0,
    "href": 0,
    "for": Mark.CONTROL,
    "hidden": Mark.HIDDEN,
    "disabled": Mark.DISABLED,
    "aria-disabled": Mark.DISABLED,
}
_WORD = re.compile("[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
# A class for one size of screen, such as "hidden-xs" or "hidden md:block", hides nothing for all.
_HIDING_CLASS = re.compile(r"(?:[a-z]{1,3}-)?(?:hidden|hide|d-none|display-?none)")
_SHOWING_CLASS = re.compile(r"(?::|\bd-[a-z]{2}-)(?:block|flex|grid|inline)")
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_REMEMBERED = 8192  # A site's pages repeat their names.


def marks_of(tag: str, attributes: Mapping[str, str | None]) -> int:
    marks = _BY_TAG.get(tag, 0)
    for name, value in attributes.items():
        if name in _NAMING:
            marks |= _named(value or "")
        elif name in _TELLING or name.endswith("-strike"):
            marks |= _told(name, value or "")
    return marks


def _told(name: str, value: str) -> int:
    if name == "style":
        return Mark.STRUCK * ("line-through" in value) | Mark.HIDDEN * bool(
            _HIDING_STYLE.search(value)
        )
    if name == "href":
        return Mark.LINK if value and not value.startswith(("#", "javascript")) else 0
    return 0 if value == "false" else _TELLING.get(name, Mark.STRUCK)


@lru_cache(_REMEMBERED)
def _named(names: str) -> int:
    marks = 0
    for name in names.split():
        marks |= _one_name(name)
    return marks & ~Mark.HIDDEN if marks & Mark.HIDDEN and _SHOWING_CLASS.search(names) else marks


@lru_cache(_REMEMBERED)
def _one_name(name: str) -> int:
    marks = Mark.HIDDEN if _HIDING_CLASS.fullmatch(name) else Mark.DISABLED * (name == "disabled")
    last = last_two = ""
    for word in map(str.lower, _WORD.findall(name)):
        marks |= _one_word(word) | _BY_NAME.get(last + word, 0) | _BY_NAME.get(last_two + word, 0)
        last, last_two = word, last + word
    return marks


@lru_cache(_REMEMBERED)
def _one_word(word: str) -> int:
    return _BY_NAME.get(word, 0) | sum(m for m, stem in _BY_STEM.items() if stem.search(word))
