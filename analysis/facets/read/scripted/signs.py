"""Signs, in a page as it was sent, that a script has more to show."""

from __future__ import annotations

import re
from typing import Final, NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from linkcrawl.analysis.facets.read.scripted.pressables import OPENS_FILTERS
from linkcrawl.pipelines.urls import is_route

_CODE: Final = "script:not([type]), script[type*=script], script[type=module]"
_HOLDERS: Final = frozenset("div ul ol section aside main".split())
_FOR_FILTERS: Final = re.compile(r"facet|filter|refine")
_FOR_RESULTS: Final = re.compile(
    r"hits|results|products|product-?(?:list|grid)|listing|catalog|instant-?search|skeleton"
    r"|(?:^|[ -])(?:app|root|__next|__nuxt|grid)(?:$| )"
)
_ENDLESS: Final = re.compile(r"infinit|endless|sentinel|load-?more")
_IDLE: Final = re.compile(r"overlay|backdrop|active|applied|current|chip|suggest|predict|complete")
_CHROME: Final = "header, footer, nav, template, noscript, dialog"
_STATE_OF_FILTERS: Final = re.compile(
    r'"(?:facets?|filters|aggregations)\\?":\s*(?:\[\s*\{|\{\s*\\?")'
)
_STATE_OF_PAGES: Final = re.compile(r'"has_?(?:next_?page|more)\\?":\s*true', re.IGNORECASE)
_BOXES: Final = "input[type=checkbox], [role=checkbox]"
_FOLDS: Final = "[aria-expanded=false]:is(button, [role])"
_SEVERAL: Final = 3  # A form has a box or two, and a page a menu or two that open.
_LOADING: Final = 30  # characters, as in "Loading products, please wait"


class Signs(NamedTuple):
    has_script: bool = False
    filters: bool = False  # an empty place for them, their state, or controls that may be some
    results: bool = False  # an empty place for them
    endless: bool = False  # more results may come as the visitor scrolls
    routes: bool = False  # it links to its own `#/` routes


def signs_of(markup: str) -> Signs:
    tree = LexborHTMLParser(markup)
    if tree.body is None or tree.css_first(_CODE) is None:
        return Signs()
    routes = {node.attributes["href"] or "" for node in tree.body.css("a[href^='#']")}
    state = "".join(script.text() for script in tree.css("script:not([src])"))
    for node in reversed(tree.body.css(f"script, style, {_CHROME}")):
        node.decompose()
    named = [(node, _name(node)) for node in tree.body.traverse() if _may_hold(node)]
    return Signs(
        True,
        _has_gap(named, _FOR_FILTERS)
        or _has_controls(tree)
        or bool(_STATE_OF_FILTERS.search(state)),
        _has_gap(named, _FOR_RESULTS),
        any(_ENDLESS.search(name) for _, name in named) or bool(_STATE_OF_PAGES.search(state)),
        sum(is_route(href[1:]) for href in routes) > 1,
    )


def _has_gap(named: list[tuple[LexborNode, str]], purpose: re.Pattern[str]) -> bool:
    return any(
        purpose.search(name) and not _IDLE.search(name) and _is_empty(x) for x, name in named
    )


def _has_controls(tree: LexborHTMLParser) -> bool:
    buttons = (node.text(strip=True) for node in tree.css("button, [role=button]"))
    has_several = any(len(tree.css(selector)) >= _SEVERAL for selector in (_BOXES, _FOLDS))
    return has_several or any(map(OPENS_FILTERS.fullmatch, buttons))


def _may_hold(node: LexborNode) -> bool:
    return node.tag in _HOLDERS or "-" in (node.tag or "")[1:]


def _name(node: LexborNode) -> str:
    attributes = node.attributes
    data = (name for name in attributes if name.startswith("data-"))
    return " ".join(filter(None, (node.tag, *map(attributes.get, ("id", "class")), *data))).lower()


def _is_empty(node: LexborNode) -> bool:
    return (
        node.css_first("a[href], input, select") is None and len(node.text(strip=True)) < _LOADING
    )
