"""A page's structured data: JSON-LD, microdata, Open Graph, specification tables, basket forms."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any

from selectolax.lexbor import LexborHTMLParser, LexborNode

from linkcrawl.extract.anchors import squeeze
from linkcrawl.pipelines.spec_tables import MAX_NAME, MAX_VALUE, table_pairs

MAX_ITEMS = 4  # An item's page describes one thing; a listing's many are not needed.
_MAX_JSON = 200_000
_MAX_DEPTH = 4
_MAX_MEMBERS = 40
_PAGE_FURNITURE = re.compile(r"WebSite|WebPage|BreadcrumbList|Organization|SiteNavigation|^WP")
_KEPT_META = (
    "og:",
    "product:",
    "article:",
    "book:",
    "video:",
    "citation_doi",
    "citation_isbn",
    "author",
    "description",
)
_BASKET = re.compile(r"cart|basket|\bbag\b|panier|warenkorb|carrito|carrello", re.IGNORECASE)
_VALUE_ATTRIBUTES = ("content", "datetime", "href", "src", "value")


def structured_data(tree: LexborHTMLParser, html: bytes, meta: dict[str, str]) -> dict[str, Any]:
    """The keys of `Page.data` that the page has anything for."""
    items = list(_json_ld(tree)) if b"ld+json" in html else []
    if b"itemscope" in html:
        items += _microdata(tree)
    items = [item for item in items if not _PAGE_FURNITURE.search(str(item.get("@type")))]
    data = {
        "items": items[:MAX_ITEMS],
        "meta": {name: value for name, value in meta.items() if name.startswith(_KEPT_META)},
        "specs": [list(pair) for pair in table_pairs(tree)],
        "basket": sum(map(_adds_to_basket, tree.tags("form"))),
    }
    return {key: value for key, value in data.items() if value}


def _json_ld(tree: LexborHTMLParser) -> Iterator[dict[str, Any]]:
    for script in tree.css('script[type="application/ld+json" i]')[:20]:
        source = script.text()
        try:
            # Numbers stay as written: "19.90" is a price, and NaN is no JSON.
            document = json.loads(
                source[:_MAX_JSON], strict=False, parse_float=str, parse_int=str, parse_constant=str
            )
        except (ValueError, RecursionError):
            continue
        for entry in document if isinstance(document, list) else [document]:
            graph = entry.get("@graph", [entry]) if isinstance(entry, dict) else []
            for item in graph if isinstance(graph, list) else [graph]:
                if isinstance(item, dict):
                    yield _trim(item, 0)


def _trim(value: Any, depth: int) -> Any:
    if isinstance(value, str):
        return squeeze(value[:MAX_VALUE].encode("utf-8", "replace").decode().replace("\0", ""))
    if isinstance(value, dict):
        members = list(value.items())[:_MAX_MEMBERS] if depth < _MAX_DEPTH else []
        return {_trim(key, 0): _trim(member, depth + 1) for key, member in members}
    if isinstance(value, list):
        return [_trim(entry, depth + 1) for entry in value[:_MAX_MEMBERS] if depth < _MAX_DEPTH]
    return value


def _microdata(tree: LexborHTMLParser) -> list[dict[str, Any]]:
    # Only the first scopes are read, of which page furniture may take a few.
    scopes = tree.css("[itemscope]:not([itemprop]), [itemscope][itemprop=mainEntity]")
    return [_scope(node, 0) for node in scopes[: 2 * MAX_ITEMS]]


def _scope(node: LexborNode, depth: int) -> dict[str, Any]:
    kind = (node.attributes.get("itemtype") or "").rstrip("/").rpartition("/")[2]
    item: dict[str, Any] = {"@type": kind[:MAX_NAME]}
    if _PAGE_FURNITURE.search(kind):
        return item
    pending = list(node.iter())[::-1]
    found = 0
    while pending and found < _MAX_MEMBERS:
        child = pending.pop()
        attributes = child.attributes if child.is_element_node else {}
        nested = "itemscope" in attributes
        if not nested:
            pending += list(child.iter())[::-1]
        if not attributes.get("itemprop") or (nested and depth >= _MAX_DEPTH // 2):
            continue
        found += 1
        value: Any = _scope(child, depth + 1) if nested else _property_value(child)
        for name in (attributes["itemprop"] or "").split()[:3]:
            if name not in item:
                item[name] = value
            else:
                item[name] = [
                    *(item[name] if isinstance(item[name], list) else [item[name]]),
                    value,
                ]
    return item


def _property_value(node: LexborNode) -> str:
    attributes = node.attributes
    names = ("content",) if node.tag == "a" else _VALUE_ATTRIBUTES
    value = next((attributes[name] for name in names if attributes.get(name)), None)
    return squeeze(value or node.text(separator=" "))[:MAX_VALUE]


def _adds_to_basket(form: LexborNode) -> bool:
    attributes = form.attributes
    if (attributes.get("method") or "").lower() != "post":
        return False
    return (
        _BASKET.search(" ".join(attributes.get(a) or "" for a in ("action", "class", "id")))
        is not None
    )
