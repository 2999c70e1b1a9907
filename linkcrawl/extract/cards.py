"""Give each link the short texts of its row, card or line, and seal finished links into blocks.

Links are collected in page order. A link stays open while the element around it is small and is
no list of records. The first element that is too large, or is such a list, cuts its content at
block edges and line breaks, and each piece is the card of the open links in it.
"""

from __future__ import annotations

from typing import Final

from linkcrawl.extract.blocks import block_of, made
from linkcrawl.pipelines.items import Anchor, Block, Flag, Link, Place

MAX_CARD_LINKS: Final = 8  # A larger element is a list, whose links are sealed into a block.
MAX_CARD_FIELDS: Final = 16
MAX_FIELD: Final = 150  # Longer texts are prose.
RECORDS: Final = frozenset(("li", "tr", "article"))
_SEPARATORS: Final = " ,;|·•-–—/"

Mark = tuple[int, int]  # how many entries and fields there were at an edge
Holder = tuple[str, bool, bool]  # a child with links: its path, is it a cell, has it other words


class OpenLink:
    """A link whose card is not known yet."""

    def __init__(self, target: str, anchor: Anchor, place: Place) -> None:
        self.target = target
        self.anchor = anchor
        self.place = place


class Cards:
    def __init__(self) -> None:
        self.entries: list[OpenLink | Link | Block] = []
        self.fields: list[str] = []  # short texts that no card has taken yet

    def add_field(self, text: str) -> bool:
        if len(text) <= MAX_FIELD and (text := text.strip(_SEPARATORS)):
            self.fields.append(text)
            return True
        return False

    def finish(
        self, tag: str, marks: list[Mark], holders: list[Holder], links: int, wordy: bool
    ) -> None:
        """At the end of an element with links: cut it into cards, make it one, or leave it open."""
        (start, first), end = marks[0], (len(self.entries), len(self.fields))
        repeated = records = grid = False
        if len(holders) > 1:
            last: dict[str, bool] = {}
            for path, is_cell, has_words in holders:
                if not is_cell and path in last:
                    repeated, records = True, records or (last[path] and has_words)
                last[path] = has_words
            # Cells are records only in a grid, where each has a link and words of its own.
            cells = [has_words for _, is_cell, has_words in holders if is_cell]
            grid = len(cells) > 1 and all(cells) and (len(cells) > 2 or self._pictured(start))
        large = links > MAX_CARD_LINKS or end[1] - first > MAX_CARD_FIELDS
        if large or records or grid or (links > 1 and self._echo(start)):
            self.close([marks[0], end] if tag == "tr" and not grid else [*marks, end])
            if links > MAX_CARD_LINKS:
                self.seal(start)
        elif tag in RECORDS and (wordy or (links > 1 and not repeated)):
            self.close([marks[0], end])
        elif repeated and not wordy and tag in ("ul", "ol", "tbody"):
            del self.fields[first:]  # A bare list of links: its entries are no part of each other.

    def _echo(self, start: int) -> bool:
        """Whether two open links say the same of different targets, as those of two records do."""
        links = {(e.anchor.text, e.target) for e in self._open_links(start) if e.anchor.text}
        return len({text for text, _ in links}) < len(links)

    def _pictured(self, start: int) -> bool:
        return any(link.place.flags & Flag.IMAGE for link in self._open_links(start))

    def _open_links(self, start: int) -> list[OpenLink]:
        return [entry for entry in self.entries[start:] if isinstance(entry, OpenLink)]

    def close(self, marks: list[Mark], keep: int = 0) -> None:
        """Make each stretch between two marks a card. `keep` fields stay for an outer card."""
        entries, fields = self.entries, self.fields
        start, first = marks[0]
        for end, last in marks:
            card = None
            for index in range(start, end):
                if not isinstance(link := entries[index], OpenLink):
                    continue
                if card is None:
                    is_list = end - start > MAX_CARD_LINKS
                    card = () if is_list else tuple(fields[first:last][:MAX_CARD_FIELDS])
                alone = len(card) == 1 and card[0] == link.anchor.text
                entries[index] = made(
                    Link, (link.target, link.anchor, link.place, () if alone else card)
                )
            start, first = end, last
        del fields[marks[0][1] + keep :]

    def seal(self, start: int) -> tuple[Block, ...]:
        """Replace the closed links from `start` on by blocks."""
        blocks: list[Block] = []
        run: list[Link] = []
        for entry in self.entries[start:]:
            if type(entry) is Link:
                run.append(entry)
            elif type(entry) is Block:
                if run:
                    blocks.append(block_of(run))
                    run = []
                blocks.append(entry)
        if run:
            blocks.append(block_of(run))
        self.entries[start:] = blocks
        return tuple(blocks)
