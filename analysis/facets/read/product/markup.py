"""JSON-LD, microdata and RDFa, each as plain dictionaries in JSON-LD's shape."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

from selectolax.lexbor import LexborHTMLParser, LexborNode

from linkcrawl.analysis.facets.read.product.text import squeeze
from linkcrawl.pipelines.spec_tables import MAX_VALUE

Item: TypeAlias = dict[str, Any]

_MAX_PROPERTIES = 2_000
_OPENING = re.compile(r"\{|\[\s*\{")
# What templates leave in JSON. A string is matched too, so that its inside is left alone.
_DEBRIS = re.compile(
    r'("(?:[^"\\]|\\.)*+"?)|/\*.*?(?:\*/|$)|//[^\n]*|,(?=(?:\s|//[^\n]*+)*+[\]}])', re.DOTALL
)
_FALSE_ESCAPE = re.compile(r'(\\["\\/bfnrtu])|\\')
_OPEN_GRAPH = re.compile("(?:og|product|fb|article|twitter):")
_VALUE_ATTRIBUTES = ("content", "datetime", "href", "src", "value", "resource")
_LINKS = frozenset(("url", "image", "availability", "itemCondition", "priceType"))


def structured_items(tree: LexborHTMLParser) -> list[Item]:
    """The page's outermost items, in all three syntaxes."""
    marked = list(dict.fromkeys(tree.css("[itemprop], [itemtype], [itemscope], [typeof]")))
    items = [
        *_json_ld(tree),
        *_scopes(marked[:_MAX_PROPERTIES], "itemprop", "itemtype", "itemscope"),
    ]
    if any("typeof" in node.attrs for node in marked):
        marked = list(dict.fromkeys(tree.css("[property], [typeof]")))
        items += _scopes(marked[:_MAX_PROPERTIES], "property", "typeof", "typeof")
    return items


def meta_tags(tree: LexborHTMLParser) -> dict[str, str]:
    """The first content of each named <meta>, by its name in lower case."""
    tags: dict[str, str] = {}
    for node in tree.tags("meta"):
        attributes = node.attributes
        if attributes.get("content") and (
            name := attributes.get("property") or attributes.get("name")
        ):
            tags.setdefault(name.lower(), squeeze(attributes.get("content")))
    return tags


def decoder(hook: Callable[[Item], Item] | None = None) -> json.JSONDecoder:
    """Numbers stay as written: "19.90" is a price, and NaN is no JSON."""
    return json.JSONDecoder(
        object_hook=hook, strict=False, parse_float=str, parse_int=str, parse_constant=str
    )


def is_json_ld(script: LexborNode) -> bool:
    return "ld+json" in (script.attrs.get("type") or "").lower()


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
    for script in filter(is_json_ld, tree.tags("script")):
        for document in _documents(script.text()):
            for entry in listed(document):
                graph = entry.get("@graph", entry) if isinstance(entry, dict) else None
                yield from (item for item in listed(graph) if isinstance(item, dict))


def _documents(source: str) -> Iterator[Any]:
    """The JSON in a script, past any CDATA or comment marks around it."""
    source, position, mended = source.replace("<![CDATA[", ""), 0, False
    while opening := _OPENING.search(source, position):
        try:
            document, position = decoder().raw_decode(source, opening.start())
        except (ValueError, RecursionError):
            if mended:
                return
            source = _DEBRIS.sub(r"\1", _FALSE_ESCAPE.sub(r"\1", source[opening.start() :]))
            position, mended = 0, True
        else:
            yield document


def _scopes(marked: list[LexborNode], naming: str, typing: str, scoping: str) -> list[Item]:
    """Microdata or RDFa, which differ only in the names of their attributes."""
    nodes = {node.mem_id: node for node in marked if typing in node.attrs or scoping in node.attrs}
    items: dict[int, Item] = {
        key: {"@type": term(node.attrs.get(typing) or "")} for key, node in nodes.items()
    }
    outermost = dict(items)
    loose: Item = {}  # Properties outside any scope, which shops write all the same.
    for node in marked:
        names = node.attrs.get(naming)
        if not names or _OPEN_GRAPH.match(names):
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
