"""The names and values that a page states beside the product's fields."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from typing import Any

from linkcrawl.analysis.facets.read.product.evidence import Source
from linkcrawl.analysis.facets.read.product.markup import Item
from linkcrawl.analysis.facets.read.product.record import FIELDS, Fact
from linkcrawl.analysis.facets.read.product.schema import Graph
from linkcrawl.analysis.facets.read.product.sheet import Sheet
from linkcrawl.analysis.facets.read.product.statement import text_of
from linkcrawl.pipelines.spec_tables import MAX_VALUE

_DECLARED = 0.99  # confidence: the page states it for machines
_PRINTED = 0.9
_MAX_DEPTH = 3
_MAX_VALUES = 40
_SKIPPED = frozenset(
    "url image images logo thumbnailUrl review reviews sameAs mainEntityOfPage potentialAction"
    " isRelatedTo isSimilarTo hasVariant itemListElement articleBody publisher seller isPartOf"
    " priceValidUntil shippingDetails hasMerchantReturnPolicy bestRating worstRating variesBy"
    " priceSpecification headline".split()
)
_NESTED = frozenset(("offers", "aggregateRating", "mainEntity"))
_NAMES = {
    "sku": "SKU",
    "mpn": "MPN",
    "isbn": "ISBN",
    "priceCurrency": "Currency",
    "itemCondition": "Condition",
    "ratingValue": "Rating",
}
_OPEN_GRAPH = {
    "product:condition": "Condition",
    "product:color": "Color",
    "product:material": "Material",
    "product:size": "Size",
    "product:category": "Category",
    "article:author": "Author",
    "article:section": "Section",
}
# UN/CEFACT's codes for the units that shops use.
_UNITS = dict(
    entry.split(":")
    for entry in "KGM:kg GRM:g MGM:mg LBR:lb ONZ:oz MTR:m CMT:cm MMT:mm KMT:km INH:in FOT:ft SMI:mi"
    " LTR:l MLT:ml CLT:cl MTK:m² MTQ:m³ CMQ:cm³ WTT:W KWT:kW VLT:V AMP:A KWH:kWh HTZ:Hz BHP:hp"
    " CEL:°C SEC:s MIN:min HUR:h DAY:days MON:months ANN:years E34:GB E35:TB 4L:MB P1:%".split()
)
_FIELD_NAMES = {name.casefold(): field for field, name in FIELDS.items()}
_SCHEMA_URL = re.compile(r"^https?://schema\.org/")


def specs(sheet: Sheet, item: Item, fields: Collection[str], is_product: bool) -> tuple[Fact, ...]:
    """The best source gives all of a name's values. `fields` are those that have a value.

    On a product's page, a pair that has a field's name but gave it no value, such as "Price: on
    request", is kept as "Price (text)".
    """

    def named(name: str) -> str:
        field = _FIELD_NAMES.get(name.casefold())
        return "" if field in fields else f"{name} (text)" if field and is_product else name

    declared = [
        (k, v) for k, v in _properties(sheet.graph, item, 0) if not is_product or named(k) == k
    ]
    shared = [(_OPEN_GRAPH[key], value) for key, value in sheet.meta.items() if key in _OPEN_GRAPH]
    facts: dict[tuple[str, str], Fact] = {}
    for pairs, confidence, source in (
        (declared, _DECLARED, Source.STRUCTURED),
        (sheet.pairs, _PRINTED, Source.TABLE),
        (shared, _DECLARED, Source.OPEN_GRAPH),
    ):
        taken = {name for name, _ in facts}
        for name, value in ((named(name), value) for name, value in pairs):
            if name and value and name.casefold() not in taken:
                fact = Fact(name, value, confidence, source.value)
                facts.setdefault((name.casefold(), value.casefold()), fact)
    return tuple(facts.values())


def _properties(graph: Graph, item: Item, depth: int) -> Iterator[tuple[str, str]]:
    for key in item:
        if key.startswith("@") or key in _SKIPPED:
            continue
        for value in graph.values(item, key)[:_MAX_VALUES]:
            if not isinstance(value, dict):
                yield _spelled(key), _text(value)
            elif key in _NESTED:
                yield from _properties(graph, value, depth + 1) if depth < _MAX_DEPTH else ()
            elif key == "additionalProperty":
                yield text_of(value.get("name")), _text(value | {"name": None})
            else:
                yield _spelled(key), _text(value)


def _spelled(key: str) -> str:
    if key.startswith("gtin"):
        return "GTIN"
    return _NAMES.get(key) or re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text_of(key)).capitalize()


def _text(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if not isinstance(value, dict):
        return _SCHEMA_URL.sub("", text_of(value))[:MAX_VALUE]
    amount = value.get("name") or value.get("value")
    amount = text_of(amount, "name", "value") or (_text(amount) if isinstance(amount, bool) else "")
    unit = text_of(value.get("unitText")) or _UNITS.get(text_of(value.get("unitCode")), "")
    return f"{_text(amount)} {unit}".strip() if amount else ""
