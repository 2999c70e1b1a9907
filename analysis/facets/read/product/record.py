"""The product record, and what a crawl can add to the reading of one page."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Final, NamedTuple

# The record's fields, with their names in the rows of the attributes job.
FIELDS: Final = {
    "name": "Name",
    "price": "Price",
    "regular_price": "Regular price",
    "currency": "Currency",
    "availability": "Availability",
    "sku": "SKU",
    "gtin": "GTIN",
    "brand": "Brand",
    "image": "Image",
}
UNNAMED: Final = "Variant"  # the name of an option that the page gives none
LIKELY: Final = 0.5  # the strength from which a page is taken for a product's


class Basis(NamedTuple):
    """Why a field has its value."""

    confidence: float
    source: str  # the sources that agree on it, strongest first, joined by ", "


class Fact(NamedTuple):
    """One named value of a page, as text."""

    attribute: str
    value: str
    confidence: float
    source: str


class Variant(NamedTuple):
    """One way to buy a product. What the page does not say of it is None."""

    options: tuple[tuple[str, str], ...] = ()  # such as (("Size", "M"), ("Colour", "Teal"))
    sku: str | None = None
    price: Decimal | None = None
    regular_price: Decimal | None = None
    availability: str | None = None
    gtin: str | None = None


@dataclass(frozen=True, slots=True)
class Product:
    """What a page says of the one thing that it is about, which need not be for sale."""

    name: str | None = None
    price: Decimal | None = None  # to pay today; the lowest, if variants differ
    regular_price: Decimal | None = None  # only during a sale, and then above `price`
    currency: str | None = None  # an ISO 4217 code
    availability: str | None = None  # one of schema.org's words; the best, if variants differ
    sku: str | None = None
    gtin: str | None = None
    brand: str | None = None
    image: str | None = None  # a whole URL
    variants: tuple[Variant, ...] = ()  # none, or at least two
    specs: tuple[Fact, ...] = ()  # the page's other pairs; none is named as a field that is set
    bases: Mapping[str, Basis] = field(default_factory=dict, hash=False)  # by field, if it is set
    strength: float = 0.0  # from 0 to 1: how surely the page offers one product

    @property
    def declared(self) -> bool:
        """Whether this is more likely a product's page than a listing or an article."""
        return self.strength >= LIKELY

    def fields(self) -> dict[str, str | None]:
        """The nine fields as text, in order."""
        values = {name: getattr(self, name) for name in FIELDS}
        return {name: None if value is None else str(value) for name, value in values.items()}

    def facts(self) -> Iterator[Fact]:
        """The fields that are set, under their names in rows, and then the specs."""
        for name, value in self.fields().items():
            if value is not None:
                yield Fact(FIELDS[name], value, *self.bases[name])
        yield from self.specs


@dataclass(frozen=True, slots=True)
class Known:
    """What a crawl knows of an item, and its page alone does not."""

    name: str = ""  # on the item's card in a listing
    price: Decimal | None = None  # the same
    template: frozenset[str] = frozenset()  # what every item page has: see `learn_template`
