"""Names and values from two-column tables, description lists and read-only form rows."""

from __future__ import annotations

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

MAX_PAIRS = 80
MAX_NAME = 60
MAX_VALUE = 300  # characters. A description is no attribute.
_MAX_MARKUP = 2_000  # A cell with more is a page's layout,
_MAX_LINKS = 3  # and one with more of these is a menu.
_FIELD = re.compile("<(?:input|select)")


def table_pairs(tree: LexborHTMLParser) -> list[tuple[str, str]]:
    cells = (
        pair for node in tree.css("dt, tbody, label")[: 4 * MAX_PAIRS] for pair in _cells(node)
    )
    pairs = (
        (_text(name).rstrip(": "), _text(value))
        for name, value in cells
        if _is_plain(value.html or "")
    )
    fitting = (p for p in pairs if 0 < len(p[0]) <= MAX_NAME and 0 < len(p[1]) <= MAX_VALUE)
    return list(dict.fromkeys(fitting))[:MAX_PAIRS]


def _text(node: LexborNode) -> str:
    return " ".join(node.text(separator=" ").split())


def _is_plain(markup: str) -> bool:
    short = len(markup) <= _MAX_MARKUP and markup.count("<a ") <= _MAX_LINKS
    return short and not _FIELD.search(markup)


def _cells(node: LexborNode) -> Iterator[tuple[LexborNode, LexborNode]]:
    if node.tag == "tbody":
        yield from _rows(node)
    elif node.tag == "dt" or "for" not in node.attributes:
        value = _next_element(node)
        expected = ("dd",) if node.tag == "dt" else ("div", "span", "p")
        if value is not None and value.tag in expected:
            yield node, value


def _rows(body: LexborNode) -> list[tuple[LexborNode, LexborNode]]:
    rows = []
    for row in body.iter():
        if row.tag == "tr":
            rows.append([cell for cell in row.iter() if cell.tag in ("td", "th")])
            if len(rows) > MAX_PAIRS or (len(rows) > 1 and len(rows[-1]) > 2):
                return []
    head = body.parent.css_first("thead") if body.parent else None
    names = head.css("th") if head else []
    if len(rows) == 1 and len(names) == len(rows[0]):  # One record, under its column names.
        return list(zip(names, rows[0], strict=True))
    return [(row[0], row[1]) for row in rows if len(row) == 2 and row[1].tag == "td"]


def _next_element(node: LexborNode) -> LexborNode | None:
    sibling = node.next
    while sibling is not None and not sibling.is_element_node:
        sibling = sibling.next
    return sibling
