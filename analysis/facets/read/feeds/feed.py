"""What the readers of all feeds share."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from typing import Any, Final, NamedTuple

from linkcrawl.analysis.facets.read.product.record import Basis, Fact, Product, Variant

SOURCE: Final = "feed"
CONFIDENCE: Final = 0.97  # the shop's own record, though a page may show another market's price
IN_STOCK: Final = "InStock"
OUT_OF_STOCK: Final = "OutOfStock"

Record = Mapping[str, Any]


class Term(NamedTuple):
    """A tag, category or brand that has a listing of its own."""

    attribute: str
    label: str
    url: str


class Entry(NamedTuple):
    url: str
    product: Product
    terms: tuple[Term, ...] = ()


class Feed(NamedTuple):
    """Each of `lists` is a URL to which `&page=N` is added. `entry` reads one record."""

    lists: tuple[str, ...]  # of the products, then of anything more that `entry` needs
    page_size: int
    key: str | None  # under which a page has its records
    entry: Callable[[Record, Sequence[Record]], Entry]  # with the records that name it as `parent`

    def records(self, text: str) -> list[Record]:
        with suppress(ValueError, LookupError, TypeError, RecursionError):
            records = json.loads(text) if self.key is None else json.loads(text)[self.key]
            return [record for record in records if isinstance(record, dict)]
        return []

    def entries(self, products: Sequence[Record], parts: Sequence[Record]) -> list[Entry]:
        """A plug-in may have changed the format. A record that breaks it is left out."""
        by_parent: dict[str, list[Record]] = {}
        for part in parts:
            by_parent.setdefault(str(part.get("parent")), []).append(part)
        entries = []
        for record in products:
            with suppress(ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
                entries.append(self.entry(record, by_parent.get(str(record["id"]), ())))
        return entries


def product_of(
    offer: Variant, variants: Sequence[Variant], specs: Iterable[tuple[str, str]], **fields: Any
) -> Product:
    """`offer` has the product's own SKU, price and stock."""
    fields |= {name: getattr(offer, name) for name in offer._fields[1:]}
    fields = {name: value for name, value in fields.items() if value not in (None, "")}
    return Product(
        **fields,
        variants=tuple(variants) if len(variants) > 1 else (),
        specs=tuple(Fact(name, str(value), CONFIDENCE, SOURCE) for name, value in specs if value),
        bases=dict.fromkeys(fields, Basis(CONFIDENCE, SOURCE)),
    )


def if_above(regular: Decimal | None, price: Decimal | None) -> Decimal | None:
    return regular if regular is not None and price is not None and regular > price else None
