"""Give each link the short texts of its row, card or line, and seal finished links into blocks.

Links are collected in page order. A link stays open while the element around it is small and is
no list of records. The first element that is too large, or is such a list, cuts its content at
block edges and line breaks, and each piece is the card of the open links in it.
"""

from __future__ import annotations

from itertools import pairwise
from typing import Any

from linkcrawl.extract.blocks import block_of
from linkcrawl.pipelines.items import Block, Flag, Link

MAX_CARD_LINKS = 8  # A larger element is a list, whose links are sealed into a block.
MAX_CARD_FIELDS = 16
MAX_FIELD = 150  # Longer texts are prose.
RECORDS = frozenset(("li", "tr", "article"))
_SEPARATORS = " ,;|·•-–—/"

OpenLink = list[Any]  # target, anchor and place; a list, which no finished entry is
Mark = tuple[int, int]  # how many entries and fields there were at an edge
Holder = tuple[str, bool, bool]  # a child with links: its path, is it a cell, has it other words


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
        links = {(e[1].text, e[0]) for e in self.entries[start:] if type(e) is list and e[1].text}
        return len({text for text, _ in links}) < len(links)

    def _pictured(self, start: int) -> bool:
        return any(e[2].flags & Flag.IMAGE for e in self.entries[start:] if type(e) is list)

    def close(self, marks: list[Mark], keep: int = 0) -> None:
        """Make each stretch between two marks a card. `keep` fields stay for an outer card."""
        entries, fields = self.entries, self.fields
        for (start, first), (end, last) in pairwise(marks):
            card = None
            for index in range(start, end):
                if type(entry := entries[index]) is not list:
                    continue
                if card is None:
                    is_list = end - start > MAX_CARD_LINKS
                    card = () if is_list else tuple(fields[first:last][:MAX_CARD_FIELDS])
                target, anchor, place = entry
                alone = len(card) == 1 and card[0] == anchor.text
                entries[index] = Link(target, anchor, place, () if alone else card)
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
