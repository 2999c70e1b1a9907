"""A page's text as a row of pieces, each of which knows the elements around it."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate, takewhile

from selectolax.lexbor import LexborNode

from linkcrawl.analysis.facets.read.product.marks import marks_of

SEAM = "\x1f"  # stands between pieces. It is white space to Python, so no piece holds one.

_UNREAD = frozenset("script style title textarea noscript iframe desc".split())
_INLINE = frozenset(
    "a abbr b bdi big del em font i ins s small span strike strong sub sup u".split()
)
_DIRECTION_MARKS = re.compile("[\u200b\u200e\u200f\u202a-\u202c\u2060\ufeff]")
_LINES_APART = 4  # as two sibling blocks are
_LONGEST_LINE = 8  # pieces, to each side
LONGEST_PHRASE = 90  # characters. A longer piece is prose, and no label or notice.


class Element:
    """One element, read when a piece inside it is first asked about."""

    __slots__ = ("block", "depth", "marks", "node", "parent", "tag")

    def __init__(self, node: LexborNode, parent: Element | None) -> None:
        self.node = node
        self.parent = parent
        self.depth: int = parent.depth + 1 if parent else 0
        self.tag = node.tag or ""
        self.marks = marks_of(self.tag, node.attributes)
        self.block: int = parent.block if parent and self.tag in _INLINE else node.mem_id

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
        self._searched: dict[tuple[str, range], set[int]] = {}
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
        found = (self._first_pieces.get(inner.mem_id) for inner in node.traverse())
        return min((index for index in found if index is not None), default=None)

    def holder(self, index: int) -> Element | None:
        return self.element(self._holders[index]) if self._holders else None

    def around(self, index: int) -> Iterator[Element]:
        """The elements that hold a piece, innermost first."""
        holder = self.holder(index)
        return holder.upwards() if holder else iter(())

    def element(self, node: LexborNode) -> Element:
        unknown = []
        above: LexborNode | None = node
        while above is not None and (element := self._elements.get(above.mem_id)) is None:
            unknown.append(above)
            above = above.parent
        for inner in reversed(unknown):
            element = self._elements[inner.mem_id] = Element(inner, element)
        assert element is not None
        return element

    def steps(self, first: int, second: int) -> int:
        """How many elements lie between two pieces. A block counts as two."""
        if first == second or not self._holders:
            return 0 if first == second else _LINES_APART
        one, other, steps = self.holder(first), self.holder(second), 0
        while one and other and one is not other:
            if one.depth < other.depth:
                one, other = other, one
            steps += 1 if one.tag in _INLINE else 2
            one = one.parent
        return max(1, steps)

    def line(self, index: int) -> range:
        """The pieces that run on from this one, to either side, with no block between."""
        if not self._holders:
            return range(index, index + 1)
        block = self.element(self._holders[index]).block

        def run(indexes: range) -> int:
            same = (self.element(self._holders[i]).block == block for i in indexes[:_LONGEST_LINE])
            return sum(takewhile(bool, same))

        before, after = range(index - 1, -1, -1), range(index + 1, len(self.pieces))
        return range(index - run(before), index + 1 + run(after))

    def search(self, phrases: re.Pattern[str], span: range) -> set[int]:
        """The short pieces of a span in which a lower-case pattern is found."""
        if (key := (phrases.pattern, span)) not in self._searched:
            lines, starts = self._short_lines
            found = phrases.finditer(lines, starts[span.start], starts[span.stop])
            self._searched[key] = {bisect_right(starts, match.end() - 1) - 1 for match in found}
        return self._searched[key]

    @cached_property
    def _short_lines(self) -> tuple[str, list[int]]:
        lines = [piece.lower() if len(piece) <= LONGEST_PHRASE else "" for piece in self.pieces]
        return "\n".join(lines), [0, *accumulate(len(line) + 1 for line in lines)]

    @cached_property
    def _first_pieces(self) -> dict[int, int]:
        return {node.mem_id: index for index, node in reversed(list(enumerate(self._holders)))}


def squeeze(text: str | None) -> str:
    """The text on one line, without the marks that only steer its direction."""
    if text and not text.isascii():
        text = _DIRECTION_MARKS.sub("", text)
    return " ".join(text.split()) if text else ""
