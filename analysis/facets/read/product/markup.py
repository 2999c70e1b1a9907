"""JSON-LD, microdata and RDFa, each as plain dictionaries in JSON-LD's shape."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any, TypeAlias

from selectolax.lexbor import LexborHTMLParser, LexborNode

from linkcrawl.analysis.facets.read.product.text import squeeze

Item: TypeAlias = dict[str, Any]

MAX_VALUE = 300  # characters of a printed value. A description is no attribute.
_MAX_PROPERTIES = 2_000
# Numbers stay as written: "19.90" is a price, "0638" a code, and NaN is no JSON.
DECODER = json.JSONDecoder(strict=False, parse_float=str, parse_int=str, parse_constant=str)
_OPENING = re.compile(r"\{|\[\s*\{")
# What templates leave in JSON. A string is matched too, so that its inside is left alone.
_DEBRIS = re.compile(r'("(?:[^"\\]|\\.)*+")|/\*.*?(?:\*/|$)|//[^\n]*|,(?=\s*[\]}])', re.DOTALL)
_FALSE_ESCAPE = re.compile(r'(\\["\\/bfnrtu])|\\')
_VALUE_ATTRIBUTES = ("content", "datetime", "href", "src", "value", "resource")
_LINKS = frozenset(("url", "image", "availability", "itemCondition", "priceType"))


def structured_items(tree: LexborHTMLParser) -> list[Item]:
    """The page's outermost items, in all three syntaxes."""
    return [
        *_json_ld(tree),
        *_scopes(tree, "itemprop", "itemtype", "itemscope"),
        *_scopes(tree, "property", "typeof", "typeof"),
    ]


def meta_tags(tree: LexborHTMLParser) -> dict[str, str]:
    """The first content of each named <meta>, by its name in lower case."""
    tags: dict[str, str] = {}
    for node in tree.css("meta[content]"):
        attributes = node.attributes
        if name := attributes.get("property") or attributes.get("name"):
            tags.setdefault(name.lower(), squeeze(attributes["content"]))
    return tags


def page_title(tree: LexborHTMLParser) -> str:
    node = tree.css_first("title:not(svg title)")
    return squeeze(node.text()) if node else ""


def listed(value: Any) -> list[Any]:
    """A property's values, of which JSON-LD lets a single one stand bare."""
    return value if isinstance(value, list) else [] if value is None else [value]


def term(name: str) -> str:
    """A type or property without its vocabulary: "https://schema.org/Offer" is "Offer"."""
    return re.split("[/:#]", name.strip().rstrip("/"))[-1]


def _json_ld(tree: LexborHTMLParser) -> Iterator[Item]:
    for script in tree.css('script[type*="ld+json" i]'):
        for document in _documents(script.text()):
            for entry in listed(document):
                graph = entry.get("@graph", entry) if isinstance(entry, dict) else None
                yield from (item for item in listed(graph) if isinstance(item, dict))


def _documents(source: str) -> Iterator[Any]:
    """The JSON in a script, past any CDATA or comment marks around it."""
    position, mended = 0, False
    while opening := _OPENING.search(source, position):
        try:
            document, position = DECODER.raw_decode(source, opening.start())
        except (ValueError, RecursionError):
            if mended:
                return
            source = _DEBRIS.sub(r"\1", _FALSE_ESCAPE.sub(r"\1", source[opening.start() :]))
            position, mended = 0, True
        else:
            yield document


def _scopes(tree: LexborHTMLParser, naming: str, typing: str, scoping: str) -> list[Item]:
    """Microdata or RDFa, which differ only in the names of their attributes."""
    nodes = {node.mem_id: node for node in tree.css(f"[{scoping}], [{typing}]")}
    items: dict[int, Item] = {
        key: {"@type": term(node.attrs.get(typing) or "")} for key, node in nodes.items()
    }
    outermost = dict(items)
    loose: Item = {}  # Properties outside any scope, which shops write all the same.
    for node in tree.css(f"[{naming}]")[:_MAX_PROPERTIES] if items or naming == "itemprop" else ():
        names = node.attrs.get(naming) or ""
        if node.tag == "meta" and re.match("(?:og|product|fb|article|twitter):", names):
            continue
        owner, inner = _owner(node, items), items.get(node.mem_id)
        if inner is not None and owner is None:
            continue
        outermost.pop(node.mem_id, None)
        for name in map(term, names.split()):
            _add(loose if owner is None else owner, name, inner or _value(node, name))
    return [*outermost.values(), *([{"@type": "Offer", **loose}] if "price" in loose else [])]


def _owner(node: LexborNode, items: dict[int, Item]) -> Item | None:
    above = node.parent
    while above is not None and above.mem_id not in items:
        above = above.parent
    return None if above is None else items[above.mem_id]


def _add(item: Item, name: str, value: Any) -> None:
    item[name] = [*listed(item[name]), value] if name in item else value


def _value(node: LexborNode, name: str) -> str:
    attributes = node.attributes
    # A link that names a brand or a category is read for its text.
    names = ("content",) if node.tag == "a" and name not in _LINKS else _VALUE_ATTRIBUTES
    if value := next((attributes[name] for name in names if attributes.get(name)), None):
        return squeeze(value)
    return squeeze(node.text(separator=" "))[:MAX_VALUE]
