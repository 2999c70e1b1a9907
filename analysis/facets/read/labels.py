"""What a control says: its label, and the count that the markup or brackets set apart."""

from __future__ import annotations

import re
from functools import cached_property, lru_cache
from typing import Final, NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from linkcrawl.analysis.facets.read import words
from linkcrawl.analysis.facets.read.outline import Element
from linkcrawl.analysis.facets.read.view import Hint
from linkcrawl.analysis.facets.read.widgets import Kind, Widget
from linkcrawl.extract.anchors import (
    Content,
    anchor_of,
    content_of,
    count_beside,
    count_in,
    squeeze,
)
from linkcrawl.pipelines.items import Anchor, Flag

MAX_LABEL: Final = 120
_BRACKETED: Final = re.compile(
    r"(.*\S)\s*[(\[]\s*(\d[\d,.' ]{0,11})(?: ([^\W\d]+)|[件点个個개])?\s*[)\]]"
)
# What a swatch says to a screen reader: "Filter by Colour: Red", "Colour: Red", "Select Red".
_SPOKEN: Final = re.compile(
    r"(?:[^:]{3,40}: |(?:filter (?:by|for)|refine by|select|show only) )(.+)", re.IGNORECASE
)
# Bullets, boxes and the dashes that indent an option, before a label, and an arrow after it.
# Characters of no width are ornaments anywhere.
_ORNAMENT: Final = re.compile(
    r"^(?:[-–—|·•☐☑☒□■○●✓✔»›→└├─]+ )+(?=\w)|(?<=\S) [»›→>]+$|(?<=\w)->$|[\ufeff\u200b]"
)
_NOTE_WORDS: Final = 4  # Fewer are mostly the rest of the label, such as a size's unit.
_BESIDE_STARS: Final = re.compile(
    r"(?P<onward>(?:&|and|or) (?:up|more|above|higher)|\+)?|(?P<count>\([\d,.]+\))", re.IGNORECASE
)
_STARS: Final = re.compile(
    r"\b([1-5])(?:\.0)? (?:out of 5|stars?\b)|(?:stars?|rating)[-_]{0,2}([1-5])\b", re.IGNORECASE
)
_FILLED: Final = re.compile(r"(?:star|rating).*?width: ?([2468]0|100)%", re.DOTALL)
CUT_SHORT: Final = ("…", "...")


class Label(NamedTuple):
    label: str
    text: str
    count: int | None  # type: ignore[assignment]
    title: str = ""  # what its attributes, or its text for screen readers, say
    pictured: bool = False
    unseen: bool = False  # only an attribute or a text for screen readers says it

    @property
    def hint(self) -> Hint:
        """A chosen value's chip says "Blue", and is titled "Remove"."""
        undoes = words.UNDOES.fullmatch(self.title) and not self.title.lower().startswith("apply")
        return Hint.UNLIKELY if undoes and not self.title.startswith(self.label) else Hint.NONE


@lru_cache(maxsize=4096)
def label_of(anchor: Anchor, *, pictured: bool = False, unseen: bool = True) -> Label:
    label, count = _ORNAMENT.sub("", anchor.label), anchor.number
    for _ in range(2):  # A label for screen readers may give the count again.
        if (match := _BRACKETED.fullmatch(label)) and not words.UNIT.fullmatch(match[3] or ""):
            number = int(re.sub(r"\D", "", match[2]))
            if count in (None, number):
                label, count = match[1], number
    if label.endswith(CUT_SHORT) and (stem := label.rstrip(".… ")) in anchor.title:
        label = anchor.title[anchor.title.index(stem) :]
    if anchor.title and count is not None and label == str(count) == anchor.text:
        label = anchor.title
    if anchor.text in (anchor.title, anchor.alt) and (spoken := _SPOKEN.fullmatch(label)):
        label = spoken[1]
    return Label(label, anchor.text, count, anchor.title, pictured, unseen)


class Labels:
    """The labels of one page's widgets."""

    def __init__(self, tree: LexborHTMLParser, widgets: list[Widget]) -> None:
        self._tree = tree
        self._of_boxes = {w: self._box_label(w.element) for w in widgets if w.kind is Kind.BOX}
        values = (node for widget, node in self._of_boxes.items() if widget.is_option)
        self.nodes = {node.mem_id for node in values if node is not None}

    def of(self, widget: Widget) -> Label | None:
        """None for a box that only shows the state of the link beside it."""
        node, attributes = widget.element.node, widget.element.attributes
        if widget.kind is Kind.BOX:
            said = self._of_boxes[widget]
            if said is None:
                return label_of(anchor_of(Content(), attributes, None))
            if said.tag == "-text":
                content = Content(squeeze(said.text_content))
            elif said.tag == "a" or said.css_first("a[href]:not([href^='#'], [href^=java])"):
                return None
            else:
                content, attributes = content_of(said), {**said.attributes, **attributes}
            node = said
        else:
            content = content_of(node)
        count = None if widget.kind is Kind.OPTION else _count_near(node)
        anchor, pictured = anchor_of(content, attributes, count), bool(content.flags & Flag.IMAGE)
        label = label_of(anchor, pictured=pictured, unseen=not content.parts)
        return _rated(_without_note(_count_first(label, content, node), content), node)

    def of_select(self, select: Element) -> str:
        """The text of the <label> that names a select by its id, wherever that stands."""
        label = self._by_id.get(select.attributes.get("id") or "")
        return next(iter(content_of(label).parts), "") if label is not None else ""

    @cached_property
    def _by_id(self) -> dict[str | None, LexborNode]:
        return {node.attributes["for"]: node for node in reversed(self._tree.css("label[for]"))}

    def _box_label(self, box: Element) -> LexborNode | None:
        lineage = list(box.lineage())[:4]
        wrapper = next((outer.node for outer in lineage if outer.tag == "label"), None)
        if wrapper is not None and (wrapper.text(strip=True) or wrapper.css_first("[title], img")):
            return wrapper
        named = self._by_id.get(box.attributes.get("id") or "")
        beside = (_text_after(outer.node) for outer in lineage[:3] if outer.first == outer.last)
        nearest = next(filter(None, beside), None)
        if nearest is not None and nearest.tag == "label":
            return nearest
        return (
            named if named is not None and (nearest is None or named.text(strip=True)) else nearest
        )


def _count_first(label: Label, content: Content, node: LexborNode) -> Label:
    """Of two numbers, such as a count and a year, the markup tells which is the count."""
    if not (content.counted and label.count and label.label.isdecimal()):
        return label
    marked = node.css_first("[class*=count i], [class*=badge i]")
    if marked is None or marked.text(strip=True) != label.label:
        return label
    return label._replace(label=content.parts[-1], count=int(label.label))


def _without_note(label: Label, content: Content) -> Label:
    """A value may have a sentence under it that explains it."""
    name, *rest = content.parts or [""]
    least = _NOTE_WORDS if content.blocks else 2 * _NOTE_WORDS
    is_note = rest and len(rest[0].split()) >= least
    return label._replace(label=name) if is_note and any(map(str.isalpha, name)) else label


def _rated(label: Label, node: LexborNode) -> Label:
    """A rating is drawn in stars, beside words such as "& up" or only a count."""
    match = _BESIDE_STARS.fullmatch(label.label)
    if match is None or node.tag == "-text" or (stars := _stars(node.html or "")) is None:
        return label
    rating = f"{stars} {match['onward'] or ''}".strip()
    count = label.count if match["count"] is None else count_in(match["count"])
    return label._replace(label=rating, text=f"{rating} {label.text}", count=count, unseen=False)


def _stars(html: str) -> int | None:
    if said := _STARS.search(html):
        return int(said[1] or said[2])
    width = _FILLED.search(html)
    return int(width[1]) // 20 if width else None


def _text_after(node: LexborNode) -> LexborNode | None:
    sibling = node.next
    while sibling is not None and sibling.tag not in ("input", "br", "li", "th"):
        if sibling.tag == "label" or (not sibling.is_comment_node and sibling.text(strip=True)):
            return sibling if sibling.tag == "-text" or not sibling.css_first("input") else None
        sibling = sibling.next
    return None


def _count_near(node: LexborNode) -> int | None:
    """A count beside a control, or beside the wrapper that holds only the control."""
    count = count_beside(node)
    parent = node.parent
    if count is not None or parent is None or parent.tag not in ("span", "label", "div"):
        return count
    return count_beside(parent) if parent.text(strip=True) == node.text(strip=True) else None
