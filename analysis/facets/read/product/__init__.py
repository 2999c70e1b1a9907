"""Read one product record from all the evidence on a page.

`sheet` gathers the evidence. `schema`, `open_graph` and `state` give what is stated for machines;
`text`, `prices`, `labels` and `basket` what is printed. Then `pricing`, `stock`, `codes`
and `looks` each turn that into claims on their fields, and `evidence` weighs them.
"""

from linkcrawl.analysis.facets.read.product.prices import CardPrices, card_prices, has_price
from linkcrawl.analysis.facets.read.product.reading import read_product, read_stored_product
from linkcrawl.analysis.facets.read.product.record import (
    FIELDS,
    Basis,
    Fact,
    Known,
    Product,
    Variant,
)
from linkcrawl.analysis.facets.read.product.template import learn_template

__all__ = [
    "FIELDS",
    "Basis",
    "CardPrices",
    "Fact",
    "Known",
    "Product",
    "Variant",
    "card_prices",
    "has_price",
    "learn_template",
    "read_product",
    "read_stored_product",
]
