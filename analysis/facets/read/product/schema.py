"""Find the page's own product among its schema.org items, and read its offers."""

from __future__ import annotations

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from linkcrawl.analysis.facets.read.product.amounts import declared_amount
from linkcrawl.analysis.facets.read.product.evidence import Source
from linkcrawl.analysis.facets.read.product.identity import SAME_NAME, Identity
from linkcrawl.analysis.facets.read.product.markup import Item, listed, term
from linkcrawl.analysis.facets.read.product.record import UNNAMED, Variant
from linkcrawl.analysis.facets.read.product.statement import (
    Statement,
    availability_of,
    best_availability,
    cheapest,
    text_of,
)

_PRODUCT = re.compile(r"product(?:group|model)?\b|vehicle|\bcar\b|motorcycle")
# What a page describes beside its subject.
_FURNITURE = re.compile(
    "website|page|list|organization|corporation|navigation|^wp|imageobject|store|business|brand"
    "|action|rating|review|address|breadcrumb|offer|^$"
)
_LEADS_TO_SUBJECT = ("mainEntity", "@graph", "about", "object", "itemOffered")
_FORMER_PRICE = re.compile("ListPrice|StrikethroughPrice|MSRP|SRP|RegularPrice", re.IGNORECASE)
_PER_PIECE = ("", "C62", "EA", "H87")  # UN/CEFACT's codes for "one", "each" and "piece"
_GTINS = ("gtin", "gtin13", "gtin14", "gtin12", "gtin8", "isbn", "ean", "upc")
_OPTIONS = ("color", "size", "material", "pattern")
_MAX_DEPTH = 6
_OWN_ADDRESS = 0.5  # what an item's address adds to, or takes from, the similarity of its name
_ALIKE = 0.05  # Items that fit the page as well as this describe one product.


class Graph:
    """A page's items, with their references to each other followed."""

    def __init__(self, items: list[Item]) -> None:
        self.items = items
        self._by_id: dict[str, Item] = {}
        for item in items:
            self._index(item, 0)

    def objects(self, item: Item, key: str) -> list[Item]:
        return [entry for entry in self.values(item, key) if isinstance(entry, dict)]

    def values(self, item: Item, key: str) -> list[Any]:
        entries = listed(item.get(key, item.get(key.capitalize())))
        return [self._followed(inner) for entry in entries for inner in listed(entry)]

    def products(self) -> list[Item]:
        found = (product for item in self.items for product in self._products(item, 0))
        return list({id(product): product for product in found}.values())

    def subject(self, page: Identity) -> Item:
        """The one thing that a page without a product describes, such as an article or a film."""
        inner = [main for item in self.items for main in self.objects(item, "mainEntity")[:1]]
        things = [item for item in (*self.items, *inner) if not _FURNITURE.search(kind_of(item))]
        things = [thing for thing in things if not _is_product(thing)]
        if len(things) > 1:
            things = [t for t in things if page.similarity(name_of(t)) >= SAME_NAME]
        return things[0] if things else {}

    def _products(self, item: Item, depth: int) -> Iterator[Item]:
        if _is_product(item):
            yield item
        elif depth < _MAX_DEPTH:
            for key in _LEADS_TO_SUBJECT:
                for inner in self.objects(item, key):
                    sold = {"offers": item} | inner if key == "itemOffered" else inner
                    yield from self._products(sold, depth + 1)

    def _followed(self, value: Any) -> Any:
        reference = value.get("@id") if isinstance(value, dict) else value
        target = self._by_id.get(reference) if isinstance(reference, str) else None
        if target is None or (isinstance(value, dict) and not value.keys() <= {"@id", "@type"}):
            return value
        return target

    def _index(self, value: Any, depth: int) -> None:
        if isinstance(value, dict) and isinstance(key := value.get("@id"), str):
            self._by_id[key] = max(self._by_id.get(key, {}), value, key=len)
        if depth < _MAX_DEPTH and isinstance(value, dict | list):
            for inner in value.values() if isinstance(value, dict) else value:
                self._index(inner, depth + 1)


def kind_of(item: Item) -> str:
    return " ".join(
        term(kind) for kind in listed(item.get("@type")) if isinstance(kind, str)
    ).lower()


def name_of(item: Item) -> str:
    return text_of(item.get("name") or item.get("headline"), "@value")


def own_products(graph: Graph, page: Identity) -> list[Item]:
    """The items that describe the page's product. A theme and its plug-ins may each write one."""
    products = graph.products()
    fits = [_fit(product, page) for product in products]
    best = max(fits, default=0)
    if best >= SAME_NAME:
        own = [p for p, fit in zip(products, fits, strict=True) if fit >= best - _ALIKE]
        names = {name_of(product) for product in own}
        return own + [
            product
            for product, fit in zip(products, fits, strict=True)
            if 0 <= fit < best - _ALIKE and name_of(product) in names and _at(product, page) is None
        ]
    return products if len(products) == 1 and best >= 0 else []


def statements(graph: Graph, products: list[Item], page: Identity) -> list[Statement]:
    """One for each item, and one for the offers that a page leaves outside its product."""
    found = [_statement(graph, product, page) for product in products]
    if len({s.offer.sku for s in found if s.offer.price}) > 2:  # an item for each variant
        variants = tuple(_variant(graph, product, "") for product in products)
        return [_statement(graph, {**products[0], "sku": None}, page, variants)]
    loose = [item for item in graph.items if kind_of(item) in ("offer", "aggregateoffer")]
    if len(loose) == 1 and not any(statement.offer.price for statement in found):
        found.append(_statement(graph, {"offers": loose, "sku": loose[0].get("sku")}, page))
    return found


def _is_product(item: Item) -> bool:
    kind = kind_of(item)
    return bool(_PRODUCT.search(kind)) or ("offers" in item and not _FURNITURE.search(kind))


def _fit(product: Item, page: Identity) -> float:
    at = _at(product, page)
    return page.similarity(name_of(product)) + (
        0 if at is None else _OWN_ADDRESS * (1 if at else -1)
    )


def _at(product: Item, page: Identity) -> bool | None:
    """Whether an item has the page's address, or None if it has none."""
    offers = [offer for offer in listed(product.get("offers")) if isinstance(offer, dict)]
    answers = [page.is_at(text_of(item.get("url"))) for item in (product, *offers)]
    return True if any(answers) else answers[0]


def _statement(
    graph: Graph, product: Item, page: Identity, variants: tuple[Variant, ...] = ()
) -> Statement:
    name, members = name_of(product), _members(graph, product, page)
    offers = [offer for item in (product, *members) for offer in _offers(graph, item)]
    variants = variants or tuple(_variant(graph, member, name) for member in members)
    variants = variants or _variant_offers(graph, offers, name)
    prices = [inner for offer in offers for inner in graph.objects(offer, "priceSpecification")]
    makers = [*graph.values(product, "brand"), *graph.values(product, "manufacturer")]
    images = [image for item in (product, *members) for image in graph.values(item, "image")]
    codes = (text_of(product.get(key)) for key in ("productID", "productGroupID", "asin", "mpn"))
    own = _variant(graph, product, name)
    return Statement(
        Source.STRUCTURED,
        name,
        text_of(makers, "name"),
        text_of(images, "contentUrl", "url"),
        text_of([*offers, *prices], "priceCurrency"),
        tuple(code.removeprefix("sku:") for code in codes if code),
        own._replace(options=()),
        variants,
    )


def _members(graph: Graph, group: Item, page: Identity) -> list[Item]:
    """A group's variants. Where they have pages of their own, those of this page."""
    members = [m for m in graph.objects(group, "hasVariant") if "offers" in m or "sku" in m]
    return [member for member in members if _at(member, page)] or members


def _offers(graph: Graph, item: Item) -> list[Item]:
    """An item's offers, with an aggregate's own in its place. Some items are their own offer."""
    outer = graph.objects(item, "offers") or ([item] if "price" in item else [])
    return [offer for o in outer for offer in (o, *graph.objects(o, "offers"))]


def _variant(graph: Graph, item: Item, group_name: str) -> Variant:
    offers = [_offer(graph, offer, "") for offer in _offers(graph, item)]
    only = offers[0] if len({offer.sku for offer in offers}) == 1 else Variant()
    return cheapest(offers)._replace(
        options=_options(graph, item, group_name),
        sku=text_of(item.get("sku")) or only.sku,
        gtin=_gtin(item) or (only.gtin if len(offers) == 1 else None),
        availability=best_availability(offers)
        or availability_of(text_of(item.get("availability"))),
    )


def _variant_offers(graph: Graph, offers: list[Item], name: str) -> tuple[Variant, ...]:
    """Offers are variants if codes or names tell them apart. Otherwise they are sellers'."""
    found = [_offer(graph, offer, name) for offer in offers if "lowPrice" not in offer]
    apart = {(variant.sku, variant.gtin, variant.options) for variant in found}
    return tuple(found) if len(apart) > 1 else ()


def _offer(graph: Graph, offer: Item, name: str) -> Variant:
    price, regular = _prices(graph, offer)
    sold = next(iter(graph.objects(offer, "itemOffered")), {}) | offer
    return Variant(
        _options(graph, sold, name),
        text_of(sold.get("sku")) or None,
        price,
        regular if price and regular and regular > price else None,
        availability_of(text_of(offer.get("availability"), "@id", "name")),
        _gtin(sold),
    )


def _prices(graph: Graph, offer: Item) -> tuple[Decimal | None, Decimal | None]:
    """The price to pay and the former price."""
    current = [_amount(offer, "lowPrice"), _amount(offer, "price")]
    former = []
    for entry in graph.objects(offer, "priceSpecification"):
        if _FORMER_PRICE.search(text_of(entry.get("priceType"), "@id")):
            former.append(_amount(entry, "price"))
        elif _is_for_one_piece(entry):
            current.append(_amount(entry, "price") or _amount(entry, "minPrice"))
    regular = next(filter(None, former), None)
    return next(filter(None, current), regular), regular


def _is_for_one_piece(price: Item) -> bool:
    """Whether anyone pays this for the item: not by the kilo, as a member, or for delivery."""
    quantity = next(iter(listed(price.get("referenceQuantity"))), price)
    unit = text_of(quantity.get("unitCode")) if isinstance(quantity, dict) else ""
    special = price.keys() & {"validForMemberTier", "billingDuration", "priceComponentType"}
    return unit in _PER_PIECE and not special and "charge" not in kind_of(price)


def _amount(item: Item, key: str) -> Decimal | None:
    return declared_amount(text_of(item.get(key), "@value", "value"))


def _gtin(item: Item) -> str | None:
    return text_of([item.get(key) for key in _GTINS]) or None


def _options(graph: Graph, item: Item, group_name: str) -> tuple[tuple[str, str], ...]:
    pairs = [(key.capitalize(), text_of(item.get(key), "name")) for key in _OPTIONS]
    pairs += [
        (name_of(p), text_of(p.get("value"))) for p in graph.objects(item, "additionalProperty")
    ]
    own_name = name_of(item).removeprefix(group_name).strip(" -–—,/|:") if group_name else ""
    stated = tuple(pair for pair in pairs if all(pair))
    return stated or (((UNNAMED, own_name),) if own_name else ())
