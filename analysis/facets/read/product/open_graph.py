"""What a page's <meta> tags state of its product."""

from __future__ import annotations

from collections.abc import Mapping

from linkcrawl.analysis.facets.read.product.amounts import declared_amount
from linkcrawl.analysis.facets.read.product.evidence import Source
from linkcrawl.analysis.facets.read.product.record import Variant
from linkcrawl.analysis.facets.read.product.statement import Statement, availability_of, text_of


def open_graph(meta: Mapping[str, str]) -> Statement:
    def first(*names: str) -> str:
        spellings = [f"{prefix}:{name}" for name in names for prefix in ("product", "og")]
        said = [meta[spelling] for spelling in spellings if spelling in meta]
        return text_of(said) if said else ""

    price = declared_amount(first("sale_price:amount")) or declared_amount(first("price:amount"))
    regular = declared_amount(
        first("original_price:amount", "price:standard_amount", "price:amount")
    )
    return Statement(
        Source.OPEN_GRAPH,
        first("title"),
        first("brand"),
        first("image", "image:secure_url"),
        first("price:currency", "sale_price:currency"),
        offer=Variant(
            sku=first("retailer_item_id", "sku", "retailer_part_no") or None,
            price=price,
            regular_price=regular if price and regular and regular > price else None,
            availability=availability_of(first("availability")),
            gtin=first("gtin", "ean", "upc", "isbn") or None,
        ),
    )
