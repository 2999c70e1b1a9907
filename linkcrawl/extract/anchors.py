"""What a link or a form option says: its text, label, count, image alt and title, kept apart."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Final

from selectolax.lexbor import LexborNode

from linkcrawl.extract.blocks import made
from linkcrawl.extract.layout import step_of
from linkcrawl.pipelines.items import Anchor, Flag

Attributes = dict[str, str | None]

MAX_TEXT: Final = 300  # Longer anchors are whole teasers, whose start names the target.
HEADINGS: Final = frozenset(("h1", "h2", "h3", "h4", "h5", "h6"))
UNREAD: Final = frozenset(
    "script style template svg -comment iframe textarea select datalist".split()
)
_MAX_DEPTH: Final = 30
_PERMALINKS: Final = frozenset("¶#§🔗\u200b\uf0c1")  # what a heading's link to itself shows
# These style a part of a word or phrase. Any other element sets its text apart.
_PHRASING: Final = frozenset("abbr b bdi big em font i mark s strong sub sup tt u wbr".split())
_FULL_LABEL: Final = re.compile(
    r"data-(?:(?:bs-|original-|full-|option-)*(?:title|label|name)|tooltip)"
)
_COUNT: Final = re.compile(
    r"([(\[]?) ?(\d{1,3}(?:[,.' ]\d{3}){1,3}|\d{1,9})( [^\W\d]+|[件点个個개])? ?([)\]]?)"
)
_THINGS: Final = re.compile(r" (?:item|product|result|entr[yi]|post|article)", re.IGNORECASE)
_UNIT: Final = re.compile(r"(?<![^\W\d])(?:[cmk]?m|ft|in)$")
_AWAITS_NUMBER: Final = re.compile(r"(?:[$£€¥]|^\W?\d+[-–])$")  # a price, or the end of a range


class Content:
    """What is inside a link or label."""

    def __init__(self, text: str = "") -> None:
        self.parts = [text] if text else []  # texts that the markup sets apart
        self.unseen = ""  # for screen readers only
        self.alt = ""
        self.title = ""
        self.flags = 0
        self.counted = False  # an element inside is marked up as a count
        self.blocks = 0  # headings, paragraphs and the like


def squeeze(text: str | None) -> str:
    return " ".join(text.split()) if text else ""


def content_of(node: LexborNode) -> Content:
    child = node.first_child
    if child is not None and child.next is None and (text := child.text_content) is not None:
        return Content(" ".join(text.split()))
    content = Content()
    pieces: list[str] = []
    _read(node, content, pieces, 0)
    for part in "".join(pieces).split("\0"):
        if part := " ".join(part.split()):
            content.parts.append(part)
    return content


def words_of(node: LexborNode) -> str:
    """The visible text of a heading, which is often one plain link."""
    inner = node.first_child
    if inner is not None and inner.next is None and inner.tag == "a":
        step = step_of("a", inner.attributes.get("class"))
        node = node if step.unseen or step.icon else inner
    parts = content_of(node).parts
    if len(parts) > 1:
        parts = [part for part in parts if part not in _PERMALINKS]
    return " ".join(parts)


def anchor_of(content: Content, attributes: Attributes, beside: int | None) -> Anchor:
    """Put an anchor together. `beside` is a count that stands next to the link."""
    parts = content.parts
    title = _title(attributes) or content.title or content.unseen
    if len(parts) == 1:
        text = label = parts[0]
        number = None
    else:
        text = _join(parts) or content.alt or title
        label, number = _split_count(parts, content.counted)
        if len(parts) > 1 and number is None:
            label = text
        label = label or text
    number = beside if number is None else number
    return made(
        Anchor,
        (text[:MAX_TEXT], label[:MAX_TEXT], number, content.alt[:MAX_TEXT], title[:MAX_TEXT]),
    )


def count_beside(node: LexborNode) -> int | None:
    """A number that stands alone right after a link, or in a badge right before it."""
    after, before = node.next, node.prev
    if after is None and before is None:
        return None
    for sibling, forward in ((after, True), (before, False)):
        if sibling is not None and (sibling.text_content or "").isspace():
            sibling = sibling.next if forward else sibling.prev
        if sibling is None:
            continue
        if (text := sibling.text_content) is not None:
            number = count_in(squeeze(text).rstrip(",;| ")) if forward else None
        elif sibling.tag in ("span", "small", "em", "i", "b", "sup", "div"):
            marked = step_of("span", sibling.attrs.get("class")).counts
            text = squeeze(sibling.text(separator=" ")) if forward or marked else ""
            number = count_in(text, marked=marked)
            if number is not None and sibling.css_first("a") is not None:
                number = None  # the next entry of a pager
        else:
            continue
        if number is not None:
            return number
    return None


def count_in(text: str, *, marked: bool = False) -> int | None:
    """Read "12", "(1,200)" or "(12 products)". Without brackets, "12 cm" needs `marked`."""
    match = _COUNT.fullmatch(text)
    if match is None or (match[3] and not (match[1] or marked or _THINGS.match(match[3]))):
        return None
    return int(re.sub(r"\D", "", match[2]))


def _read(node: LexborNode, content: Content, pieces: list[str], depth: int) -> None:
    for child in node.iter(include_text=True):
        tag = child.tag
        if tag == "-text":
            pieces.append(child.text_content or "")
            continue
        if tag is None or tag in UNREAD:
            continue
        attributes = child.attributes
        content.title = content.title or _title(attributes)
        if tag == "img":
            content.flags |= Flag.IMAGE
            content.alt = content.alt or squeeze(attributes.get("alt"))
            pieces.append("\0")
            continue
        content.blocks += tag in HEADINGS or tag == "p" or (tag == "div" and _is_line(child))
        if tag in HEADINGS:
            content.flags |= Flag.IN_HEADING
        elif tag == "input" and "checked" in attributes:
            content.flags |= Flag.SELECTED
        step = step_of(tag, attributes.get("class"))
        content.counted |= step.counts
        if step.unseen:
            content.unseen = content.unseen or squeeze(child.text(separator=" "))
        elif not step.icon:
            joins = tag in _PHRASING and "class" not in attributes
            edge = "" if joins and not (tag == "sup" and _is_count(child)) else "\0"
            pieces.append(edge)
            if depth < _MAX_DEPTH:
                _read(child, content, pieces, depth + 1)
            else:
                pieces.append(child.text(separator=" "))
            pieces.append(edge)


def _is_count(raised: LexborNode) -> bool:
    """Whether a raised number ends its link, as a tag's count does, and is no unit's power."""
    before, after = raised.prev, raised.next
    unit = before is not None and _UNIT.search(before.text_content or "") is not None
    last = after is None or after.is_empty_text_node
    return last and not unit and raised.text().strip().isdigit()


def _is_line(node: LexborNode) -> bool:
    """Whether an element starts with a text of its own that is no count."""
    text = squeeze(first.text_content) if (first := node.first_child) else ""
    return bool(text) and count_in(text) is None


def _title(attributes: Attributes) -> str:
    for name in _title_names(tuple(attributes)):
        if title := squeeze(attributes[name]):
            return title
    return ""


@lru_cache(maxsize=1024)
def _title_names(names: tuple[str, ...]) -> list[str]:
    """Those of an element's attributes that may spell its label out, the likeliest first."""
    spoken = [name for name in ("title", "aria-label") if name in names]
    return [*filter(_FULL_LABEL.fullmatch, names), *spoken]


def _join(parts: list[str]) -> str:
    text = " ".join(parts)
    # A currency sign or bracket often has an element of its own, and no space after it.
    return re.sub(r"(?<=[$£¥(\[]) (?=\d)|(?<=^€) | (?=[)\],:%])", "", text) if parts[1:] else text


def _split_count(parts: list[str], counted: bool) -> tuple[str, int | None]:
    """Take a count off the end (it may come twice, or with a unit) or else off the start."""
    for index in range(max(1, len(parts) - 3), len(parts)):
        number = count_in(parts[index])
        rest = parts[index + 1 :]
        if number is None or (not counted and _AWAITS_NUMBER.search("".join(parts[:index]))):
            continue
        if all(
            count_in(p, marked=True) == number or p.strip("()").isalpha() or p == ")" for p in rest
        ):
            return _join(parts[:index]).rstrip("( -–·:|"), number
    if len(parts) > 1 and parts[1][0] not in "-–" and (number := count_in(parts[0])) is not None:
        return _join(parts[1:]), number
    return "", None
