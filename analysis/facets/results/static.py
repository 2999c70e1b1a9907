"""What an item's own page says about it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from linkcrawl.analysis.facets import words
from linkcrawl.pipelines.items import Page

STRUCTURED = 0.99  # confidence: the page declares it for machines
PRINTED = 0.9  # the page prints it in a table, or as its heading

_SKIPPED = frozenset(
    "url image images logo thumbnailUrl review reviews sameAs mainEntityOfPage potentialAction"
    " isRelatedTo isSimilarTo hasVariant itemListElement articleBody publisher seller isPartOf"
    " priceValidUntil shippingDetails hasMerchantReturnPolicy bestRating worstRating".split()
)
_NESTED = frozenset(("offers", "aggregateRating", "priceSpecification", "mainEntity"))
_NAMES = {
    "headline": "Name",
    "sku": "SKU",
    "mpn": "MPN",
    "isbn": "ISBN",
    "priceCurrency": "Currency",
    "itemCondition": "Condition",
    "ratingValue": "Rating",
}
_OPEN_GRAPH = {
    "og:title": "Name",
    "product:price:amount": "Price",
    "og:price:amount": "Price",
    "product:price:currency": "Currency",
    "og:price:currency": "Currency",
    "product:brand": "Brand",
    "og:brand": "Brand",
    "product:retailer_item_id": "SKU",
    "product:availability": "Availability",
    "og:availability": "Availability",
    "product:condition": "Condition",
    "product:color": "Color",
    "product:material": "Material",
    "product:size": "Size",
    "product:category": "Category",
    "article:author": "Author",
    "article:section": "Section",
}
_PRICE_LINES = 4
_SCHEMA_URL = re.compile(r"^https?://schema\.org/")


class Fact(NamedTuple):
    attribute: str
    value: str
    confidence: float
    where: str


def facts_of(page: Page, name: str) -> list[Fact]:
    """The page's declared values. `name` is the text of the link to it. The best source wins."""
    items = page.data.get("items", [])
    main = next((item for item in items if "roduct" in str(item.get("@type"))), None)
    sources = [
        (_properties(main or (items[0] if len(items) == 1 else {})), STRUCTURED, "structured data"),
        (((n, v) for n, v in page.data.get("specs", ())), PRINTED, "specification table"),
        (_open_graph(page), STRUCTURED, "Open Graph tags"),
        ([("Name", _name(page, name))], PRINTED, "heading"),
        (_printed_price(page, name), PRINTED, "text"),
    ]
    facts: dict[tuple[str, str], Fact] = {}
    for pairs, confidence, where in sources:
        taken = {attribute for attribute, _ in facts}
        for attribute, value in pairs:
            if value and attribute.casefold() not in taken:
                key = (attribute.casefold(), value.casefold())
                facts.setdefault(key, Fact(attribute, value, confidence, where))
    return list(facts.values())


def boilerplate(pages: Iterable[Page]) -> Counter[str]:
    """The lines that all these pages share, such as a menu that lists every category."""
    common: Counter[str] | None = None
    for page in pages:
        lines = Counter(page.text.casefold().split("\n"))
        common = lines if common is None else common & lines
    return common or Counter()


def own_text(page: Page, common: Counter[str], other_names: set[str]) -> str:
    lines = Counter(page.text.casefold().split("\n")) - common
    return "\n".join(line for line in lines if line not in other_names)


def mentions(text: str, attribute: str, value: str) -> bool:
    """Whether a page's own text gives the value. A bare number needs its name beside it."""
    value = value.casefold()
    if value not in text:
        return False
    word = rf"(?<![\w.,]){re.escape(value)}(?!\w|[.,]\d)"
    if is_telling(value):
        return re.search(word, text) is not None
    name = re.escape(attribute.casefold().rstrip("s"))
    return re.search(rf"{name}\w*:?\s+{word}|{word} {name}", text) is not None


def is_telling(value: str) -> bool:
    return len(value) > 2 and value.casefold() != "yes" and not (value.isdigit() and len(value) < 4)


def _name(page: Page, linked: str) -> str:
    """The page's heading, unless that is the site's and the link's text is the page's title."""
    own = linked and linked not in page.heading and linked in page.title
    return linked if own or not page.heading else page.heading


def _printed_price(page: Page, linked: str) -> Iterator[tuple[str, str]]:
    """A price on a line of its own, labelled so or just below the item's name."""
    below = page.text.rpartition(f"\n{_name(page, linked)}\n")[2].split("\n", _PRICE_LINES)
    labelled = re.findall(r"^Price:\s(.{1,15})$", page.text, re.MULTILINE)
    lines = [*(labelled or below[:_PRICE_LINES]), ""]
    is_price = [len(line) < 16 and words.PRICE.search(line) is not None for line in lines]
    # Of two in a row, one is the old price, and only the styling tells which.
    if any(is_price) and not is_price[(first := is_price.index(True)) + 1]:
        yield "Price", lines[first]


def _open_graph(page: Page) -> Iterator[tuple[str, str]]:
    for key, value in page.data.get("meta", {}).items():
        if key in _OPEN_GRAPH:
            # A title for sharing often adds the site's name.
            named = key == "og:title" and page.heading and page.heading in value
            yield _OPEN_GRAPH[key], page.heading if named else value


def _properties(item: dict[str, Any]) -> Iterator[tuple[str, str]]:
    for key, entry in item.items():
        if key.startswith("@") or key in _SKIPPED:
            continue
        for value in entry if isinstance(entry, list) else [entry]:
            if key in _NESTED and isinstance(value, dict):
                yield from (pair for pair in _properties(value) if pair[0] != "Name")
            elif key == "additionalProperty" and isinstance(value, dict):
                if isinstance(value.get("name"), str):
                    yield value["name"], _text(value.get("value"))
            else:
                yield _spelled(key), _text(value)


def _spelled(key: str) -> str:
    if key.startswith("gtin"):
        return "GTIN"
    return _NAMES.get(key) or re.sub(r"(?<=[a-z])(?=[A-Z])", " ", key).capitalize()


def _text(value: object) -> str:
    if isinstance(value, dict):
        parts = (value.get("name") or value.get("value"), value.get("unitText"))
        return " ".join(part for part in parts if isinstance(part, str))
    if isinstance(value, bool):
        return "yes" if value else "no"
    return _SCHEMA_URL.sub("", value) if isinstance(value, str) else ""
