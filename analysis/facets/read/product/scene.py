"""A page's text as seen from the product's title: what is near, and what is about other things."""

from __future__ import annotations

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborNode

from linkcrawl.analysis.facets.read.product.marks import Mark
from linkcrawl.analysis.facets.read.product.text import Element, Text, squeeze

CLOSE = 90  # pieces from the title, within which most pages have their price and button
_ABOVE = 3  # A piece above the title counts as this many below, since details follow a title.
_LINKED_PICTURE = 'a[href]:not([href^="#"], [href^="javascript"], [href*=".jpg"], [href=""]) img'
_LIKE_A_LIST = f"{_LINKED_PICTURE}, li a[href], li img, :has(img) + :has(img)"
_LONGEST_CARD = 600  # characters of text


class Scene:
    """An element that holds the title says nothing of a piece, and the others are its own.

    A page's wrapper may well be called "has-related-products".
    """

    def __init__(self, text: Text, title: int | None, template: frozenset[str]) -> None:
        self.text = text
        self.title = title
        self.template = template
        self._shared = set() if title is None else set(text.around(title))
        self._close = self.within(CLOSE)
        self._own: dict[int, list[Element]] = {}
        self._about_others: dict[Element, bool] = {}

    def own(self, index: int) -> list[Element]:
        """The elements that hold a piece but not the title, innermost first."""
        if (own := self._own.get(index)) is None:
            own = self._own[index] = []
            element = self.text.holder(index)
            while element and element.parent and element not in self._shared:
                own.append(element)
                element = element.parent
        return own

    def marks(self, index: int, levels: int | None = None) -> int:
        """The marks of a piece's own elements, or of the innermost `levels` of them."""
        marks = 0
        for element in self.own(index)[:levels]:
            marks |= element.marks
        return marks

    def is_among_others(self, index: int) -> bool:
        """Whether a piece stands among other products."""
        for element in self.own(index):
            if element not in self._about_others:
                self._about_others[element] = _is_named_for_others(element) or is_card(element.node)
            if self._about_others[element]:
                return True
        return False

    def is_elsewhere(self, index: int) -> bool:
        """Whether it stands there, or in the site's furniture."""
        return bool(self.marks(index) & Mark.FURNITURE) or self.is_among_others(index)

    def distance(self, index: int) -> int:
        offset = index - (self.title or 0)
        return offset if offset >= 0 else -_ABOVE * offset

    def within(self, reach: int) -> range:
        title = self.title or 0
        return range(max(0, title - reach // _ABOVE), min(len(self.text.pieces), title + reach))

    def nearby(self, reach: int, phrases: re.Pattern[str] | None = None) -> Iterator[int]:
        """The pieces within a distance, or those of them that have a phrase, nearest first.

        What is sought is mostly close, so the rest is searched only when that has been taken.
        """
        whole = self.within(reach)
        close = whole if reach <= CLOSE else self._close
        yield from self._nearest_first(phrases, close)
        if whole != close:
            above, below = range(whole.start, close.start), range(close.stop, whole.stop)
            yield from self._nearest_first(phrases, above, below)

    def _nearest_first(self, phrases: re.Pattern[str] | None, *spans: range) -> list[int]:
        found: list[int] = []
        for span in spans:
            found += span if phrases is None else sorted(self.text.search(phrases, span))
        return sorted(found, key=self.distance)


def is_card(node: LexborNode) -> bool:
    """Whether an element is one of a row of like ones, each a picture that leads to a page."""
    tag = node.tag
    twins = [twin for twin in _beside(node) if twin.tag == tag and _kind(twin) == _kind(node)]
    return bool(twins) and _leads_to_a_page(node) and any(map(_leads_to_a_page, twins))


def _is_named_for_others(element: Element) -> bool:
    """The name is not enough: an "upsell" may be the product's own price for members."""
    return bool(element.marks & Mark.OTHERS) and element.node.css_matches(_LIKE_A_LIST)


def _leads_to_a_page(node: LexborNode) -> bool:
    return node.css_matches(_LINKED_PICTURE) and len(squeeze(node.text())) <= _LONGEST_CARD


def _beside(node: LexborNode) -> Iterator[LexborNode]:
    for step in ("prev", "next"):
        other = getattr(node, step)
        while other is not None and not other.is_element_node:
            other = getattr(other, step)
        if other is not None:
            yield other


def _kind(node: LexborNode) -> list[str]:
    return (node.attrs.get("class") or "").split()[:1]
