"""A page's text as a row of pieces, each of which knows the elements around it."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate

from selectolax.lexbor import LexborNode

from linkcrawl.analysis.facets.read.product.marks import Mark, marks_of

SEAM = "\x1f"  # stands between pieces. It is white space to Python, so no piece holds one.

_UNREAD = frozenset("script style title textarea noscript iframe desc".split())
_INLINE = frozenset(
    "a abbr b bdi big del em font i ins s small span strike strong sub sup u".split()
)
_DIRECTION_MARKS = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u202a\u202b\u202c\u2060\ufeff"))
_FAR_APART = 99


class Element:
    """One element, read when it is first asked about."""

    def __init__(self, node: LexborNode, parent: Element | None) -> None:
        self.node = node
        self.parent = parent
        self.depth: int = parent.depth + 1 if parent else 0
        self.tag = node.tag or ""

    @cached_property
    def marks(self) -> Mark:
        return marks_of(self.tag, self.node.attributes)

    @cached_property
    def shows_a_link(self) -> bool:
        """Whether it holds a picture and a link, as the card of a product does."""
        return self.node.css_matches("img") and self.node.css_matches("a[href]")

    def upwards(self) -> Iterator[Element]:
        element: Element | None = self
        while element is not None:
            yield element
            element = element.parent


class Text:
    """The runs of text under an element, in page order. Text without markup has no elements."""

    def __init__(
        self, pieces: list[str], holders: Sequence[LexborNode] = (), root: LexborNode | None = None
    ) -> None:
        self.pieces = pieces
        self._holders = holders
        self._elements = {} if root is None else {root.mem_id: Element(root, None)}

    @classmethod
    def of_lines(cls, text: str) -> Text:
        return cls([piece for line in text.split("\n") if (piece := squeeze(line))])

    @classmethod
    def under(cls, root: LexborNode) -> Text:
        pieces, holders = [], []
        for node in root.traverse(include_text=True, skip_empty=True):
            if node.is_text_node:
                holder = node.parent
                if holder is None or holder.tag in _UNREAD:
                    continue
                words = node.text_content
            elif node.tag == "input" and node.attrs.get("type") in ("submit", "button"):
                holder, words = node, node.attrs.get("value")
            else:
                continue
            if piece := squeeze(words):
                pieces.append(piece)
                holders.append(holder)
        return cls(pieces, holders, root)

    @cached_property
    def whole(self) -> str:
        return SEAM.join(self.pieces)

    @cached_property
    def starts(self) -> list[int]:
        """Where each piece starts in `whole`, and where one more would."""
        return [0, *accumulate(len(piece) + 1 for piece in self.pieces)]

    def index_at(self, offset: int) -> int:
        return bisect_right(self.starts, offset) - 1

    def index_of(self, node: LexborNode) -> int | None:
        """The first piece inside an element."""
        for inner in node.traverse():
            if (index := self._first_pieces.get(inner.mem_id)) is not None:
                return index
        return None

    def around(self, index: int) -> Iterator[Element]:
        """The elements that hold a piece, innermost first."""
        return self.element(self._holders[index]).upwards() if self._holders else iter(())

    def element(self, node: LexborNode) -> Element:
        unknown = []
        above: LexborNode | None = node
        while above is not None and above.mem_id not in self._elements:
            unknown.append(above)
            above = above.parent
        element = None if above is None else self._elements[above.mem_id]
        for inner in reversed(unknown):
            element = self._elements[inner.mem_id] = Element(inner, element)
        return self._elements[node.mem_id]

    def steps(self, first: int, second: int) -> int:
        """How many elements lie between two pieces. The end of a line counts as several."""
        if first == second or not self._holders:
            return 0 if first == second else _FAR_APART
        one, other = set(self.around(first)), set(self.around(second))
        return max(1, sum(1 if element.tag in _INLINE else 2 for element in one ^ other))

    def line(self, index: int) -> range:
        """The pieces that run on from this one, to either side, with no block between."""
        block, first, last = self._block(index), index, index
        while block and first > 0 and self._block(first - 1) is block and index - first < 8:
            first -= 1
        while block and last + 1 < len(self.pieces) and self._block(last + 1) is block:
            last += 1
            if last - index >= 8:
                break
        return range(first, last + 1)

    def _block(self, index: int) -> Element | None:
        return next((e for e in self.around(index) if e.tag not in _INLINE), None)

    @cached_property
    def _first_pieces(self) -> dict[int, int]:
        return {node.mem_id: index for index, node in reversed(list(enumerate(self._holders)))}


class Scene:
    """A text as seen from one piece of it, the product's title.

    An element that holds the title says nothing of a piece: a page's wrapper may well be called
    "has-related-products".
    """

    def __init__(self, text: Text, title: int | None, template: frozenset[str]) -> None:
        self.text = text
        self.title = title
        self.template = template
        self._shared = set() if title is None else set(text.around(title))

    def own(self, index: int) -> list[Element]:
        """The elements that hold a piece but not the title, innermost first."""
        return [e for e in self.text.around(index) if e.parent and e not in self._shared]

    def marks(self, index: int, levels: int | None = None) -> Mark:
        """The marks of a piece's own elements, or of the innermost `levels` of them."""
        marks = Mark.NONE
        for element in self.own(index)[:levels]:
            marks |= element.marks
        return marks

    def is_elsewhere(self, index: int) -> bool:
        """Whether a piece stands among other products, or in the site's furniture."""
        return bool(self.marks(index) & (Mark.OTHERS | Mark.FURNITURE))

    def distance(self, index: int) -> int:
        """Pieces from the title. Those above it count thrice, since details follow a title."""
        offset = index - (self.title or 0)
        return offset if offset >= 0 else -3 * offset

    def nearby(self, reach: int) -> list[int]:
        """The pieces within a distance of the title, nearest first."""
        title = self.title or 0
        span = range(max(0, title - reach // 3), min(len(self.text.pieces), title + reach))
        return sorted(span, key=self.distance)


def squeeze(text: str | None) -> str:
    """The text on one line, without the marks that only steer its direction."""
    if text and not text.isascii():
        text = text.translate(_DIRECTION_MARKS)
    return " ".join(text.split()) if text else ""
