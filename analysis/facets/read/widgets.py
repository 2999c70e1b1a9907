"""Find a page's links, form options and scripted controls, in page order."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from enum import Enum, auto
from itertools import pairwise
from typing import Final

from selectolax.lexbor import LexborHTMLParser, LexborNode

from linkcrawl.analysis.facets.read.outline import Element, Outline
from linkcrawl.analysis.facets.read.places import flattened
from linkcrawl.extract.anchors import HEADINGS
from linkcrawl.extract.forms import URL_ATTRIBUTES, is_choice, scripted_href
from linkcrawl.extract.targets import Targets
from linkcrawl.pipelines.items import Flag

_CHOICE_ROLES: Final = frozenset(
    "checkbox radio switch option menuitemcheckbox menuitemradio".split()
)
_MARKERS: Final = (*URL_ATTRIBUTES, *"role onclick data-value data-filter aria-checked".split())
_SELECTOR: Final = ", ".join(["a, area, input, option, button", *(f"[{x}]" for x in _MARKERS)])
_VALUE_ATTRIBUTE: Final = re.compile(
    r"aria-(?:checked|pressed|selected)|data-(?:value|filter|facet|refine)"
)
_TOGGLE_ATTRIBUTE: Final = re.compile(r"aria-(?:expanded|haspopup)|data-(?:bs-)?toggle")
_HEADS_TRIED: Final = 12  # of one place. The first sections may be empty, or hold a slider.
_NEVER_WIDGETS: Final = frozenset("body html form main select img svg iframe script".split())


class Kind(Enum):
    LINK = auto()
    BOX = auto()  # a checkbox or a radio button
    OPTION = auto()  # of a <select>
    BUTTON = auto()  # anything else that a script or a form answers


class Widget:
    """One thing that a visitor can press."""

    __slots__ = ("element", "is_option", "kind", "url")

    def __init__(self, element: Element, kind: Kind, url: str | None) -> None:
        self.element = element
        self.kind = kind
        self.url = url  # where the markup spells it out
        self.is_option = kind is not Kind.BUTTON  # a button may only open a panel


def widgets_of(tree: LexborHTMLParser, outline: Outline, targets: Targets) -> list[Widget]:
    nodes = {node.mem_id: node for node in tree.body.css(_SELECTOR)} if tree.body else {}
    found = [w for node in nodes.values() if (w := _widget(node, outline, targets))]
    widgets = _unnested(found)
    outline.number([widget.element for widget in widgets])
    _mark_options(widgets)
    _mark_heads(widgets)
    outline.count_options([widget.element for widget in _distinct(widgets)])
    return widgets


def _widget(node: LexborNode, outline: Outline, targets: Targets) -> Widget | None:
    tag, attributes = node.tag, node.attributes
    if tag in ("a", "area") and (href := attributes.get("href")) is not None:
        target = targets.resolve(href)
        if target and target[1] & Flag.ACTS:
            return None
        if target and not (target[0] == targets.url and ("#" in href or not href.strip())):
            return Widget(outline.element(node), Kind.LINK, target[0])
        if href.lstrip().lower().startswith(("mailto:", "tel:")):
            return None
    if tag == "input":
        kind = Kind.BOX if is_choice(attributes) else None
    elif tag == "option":
        kind = Kind.OPTION
    else:
        kind = Kind.BUTTON if _is_pressed(node) else None
    if kind is None:
        return None
    target = (
        targets.resolve(href)
        if (href := scripted_href(attributes, kind is not Kind.BUTTON))
        else None
    )
    if target and target[1] & Flag.ACTS:
        return None
    return Widget(outline.element(node), kind, target and target[0])


def _is_pressed(node: LexborNode) -> bool:
    attributes = node.attributes
    if node.tag in ("a", "button"):
        return "name" not in attributes or "href" in attributes or node.tag == "button"
    if node.tag in _NEVER_WIDGETS:
        return False
    role = attributes.get("role")
    return role in _CHOICE_ROLES or role == "button" or role is None or "onclick" in attributes


def _unnested(widgets: list[Widget]) -> list[Widget]:
    """Of two widgets, one inside the other, keep the link, or else the inner one."""
    by_element = {widget.element: widget for widget in widgets}
    dropped: set[Widget] = set()
    for widget in widgets:
        outer = widget.element.parent
        for _ in range(6):
            if outer is None:
                break
            if (around := by_element.get(outer)) is not None:
                dropped.add(_lesser(around, widget))
            outer = outer.parent
    return [widget for widget in widgets if widget not in dropped]


def _lesser(outer: Widget, inner: Widget) -> Widget:
    if outer.kind is Kind.LINK or (outer.element.tag in ("a", "button") and inner.url is None):
        return inner
    if outer.url and inner.url is None and inner.kind is Kind.BOX:
        inner.url = outer.url if len(outer.element.node.css("input")) == 1 else None
    return outer


def _mark_options(widgets: list[Widget]) -> None:
    """A button is an option if its attributes say so, or if it stands in a row of its like."""
    for widget in widgets:
        if widget.kind is Kind.BUTTON and not opens_a_panel(widget.element):
            element = widget.element
            widget.is_option = (
                widget.url is not None
                or element.attributes.get("role") in _CHOICE_ROLES
                or any(map(_VALUE_ATTRIBUTE.match, element.attributes))
                or (element.tag == "button" and bool(element.attributes.get("value")))
            )
    for pair in pairwise(widgets):
        buttons = [widget for widget in pair if widget.kind is Kind.BUTTON]
        alike = buttons and flattened(pair[0].element.place) == flattened(pair[1].element.place)
        if alike and not any(opens_a_panel(button.element) for button in buttons):
            pair[0].is_option = pair[1].is_option = True


def _mark_heads(widgets: list[Widget]) -> None:
    """Controls with no target are titles, if each begins a section and options fill the rest."""
    places: dict[str, list[Widget]] = defaultdict(list)
    for widget in widgets:
        if widget.url is None and _may_be_a_head(widget):
            places[widget.element.place].append(widget)
    for members in places.values():
        if any(_heads_options(member, widgets) for member in members[:_HEADS_TRIED]):
            for member in members:
                member.is_option = False
                for outer in member.element.lineage():
                    outer.has_head = True


def _may_be_a_head(widget: Widget) -> bool:
    """Style sheets open and close a section by a box that sends nothing."""
    attributes = widget.element.attributes
    if widget.kind is Kind.BOX:
        return "name" not in attributes and "value" not in attributes
    return widget.kind is Kind.BUTTON and not any(map(_VALUE_ATTRIBUTE.match, attributes))


def _heads_options(widget: Widget, widgets: list[Widget]) -> bool:
    head = widget.element
    section = next((outer for outer in head.lineage() if outer.last > head.last), None)
    if section is None or section.first < head.first:
        return False
    rest = widgets[head.last + 1 : section.last + 1]
    places = Counter(other.element.place for other in rest if other.is_option)
    if any(flattened(other.element.place) == flattened(head.place) for other in rest):
        return False  # a value with narrower values under it, or the first of a row
    return any(
        count > 1 or " > li" in place[len(section.place) :] for place, count in places.items()
    )


def opens_a_panel(element: Element) -> bool:
    if element.has_head:
        return True
    toggles = (v for k, v in element.attributes.items() if _TOGGLE_ATTRIBUTE.match(k))
    if any(value != "tooltip" for value in toggles):
        return True
    parent = element.parent
    return parent is not None and (parent.tag in HEADINGS or parent.tag in ("summary", "legend"))


def _distinct(widgets: list[Widget]) -> list[Widget]:
    """The options, less a link that repeats the one before it, as a name repeats a picture."""
    options = [widget for widget in widgets if widget.is_option]
    later = (b for a, b in pairwise(options) if b.url is None or b.url != a.url)
    return [*options[:1], *later]
