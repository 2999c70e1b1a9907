"""The heading and caption that hold at each point among one element's children."""

from __future__ import annotations

import re
from typing import Final

from linkcrawl.extract.anchors import Attributes, squeeze

MAX_CAPTION: Final = 80
COLONS: Final = (":", "：")
_GROUP_NAMES: Final = (
    *("data-facet-name", "data-filter-name", "data-name", "data-label", "data-title"),
    *("aria-label", "data-facet", "data-filter", "data-attribute", "data-column"),
)
_ANY_GROUP_NAME: Final = frozenset(_GROUP_NAMES)
# What a closed drop-down shows.
_UNCHOSEN: Final = frozenset(("All", "Any", "None", "Select", "Choose"))
_WORD: Final = re.compile(r"[^\W\d_]")


class Captions:
    """A heading or caption holds for the elements that follow it inside the same parent."""

    __slots__ = (
        "_entered", "caption", "fresh", "heading", "line_start", "linked", "section", "spent",
        "titled",
    )  # fmt: skip

    def __init__(self, section: str, heading: str, caption: str, fresh: bool) -> None:
        self.section = section
        self.heading = self._entered = heading
        self.caption = caption
        self.fresh = fresh  # no link has stood under the caption yet
        self.titled = False  # a sibling marked up as a title outranks plain text after it
        self.line_start = True  # no link or colon yet on this line, so text may name the next links
        self.spent = False  # the caption has named a whole list, and does not name another
        # The tags of open headings that are links -> the heading over each.
        self.linked: dict[str, str] = {}

    def after_text(self, words: str) -> None:
        introduces = words.endswith(COLONS)
        if (introduces or (self.line_start and not self.titled)) and names_a_list(words):
            self.caption, self.fresh = words, True
            self.line_start &= not introduces

    def after_title(self, words: str, strong: bool) -> None:
        self.caption, self.fresh, self.titled = words, True, strong
        self.line_start &= not words.endswith(COLONS)

    def after_heading(self, tag: str, words: str, is_link: bool) -> None:
        if is_link or self.linked:
            self.linked = {rank: outer for rank, outer in self.linked.items() if rank < tag}
            if is_link:
                self.linked[tag] = self.heading
        self.head(words)
        self.after_title("" if is_link or not names_a_list(words) else words, True)

    def head(self, words: str) -> None:
        if not is_divider(words):
            self.section = self._entered
        elif not is_divider(self.heading):
            self.section = self.heading
        self.heading = words

    def after_links(self, links: int) -> None:
        self.fresh = self.titled = self.line_start = False
        self.spent = links > 1

    def leave_heading(self, tag: str) -> None:
        """One of a run of linked headings stands under neither the last nor its byline."""
        self.heading = self.linked[tag]


def is_divider(heading: str) -> bool:
    """Whether a heading is a letter or a year, which divides the list of the heading before."""
    return len(heading) == 1 or heading.isdigit()


def names_a_list(text: str) -> bool:
    if len(text) > MAX_CAPTION or text in _UNCHOSEN:
        return False
    return text[:1].isalpha() or _WORD.search(text) is not None


def group_name(attributes: Attributes) -> str:
    """The name that an element's own attributes give the links inside it."""
    if _ANY_GROUP_NAME.isdisjoint(attributes):
        return ""
    return next(filter(names_a_list, (squeeze(attributes.get(key)) for key in _GROUP_NAMES)), "")
