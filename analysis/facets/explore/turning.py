"""Which later pages of one listing to ask for, whether or not a link leads to them."""

from __future__ import annotations

import re
from typing import Final

from linkcrawl.analysis.facets.queries import (
    PAGE_PARAMETER,
    added_pairs,
    page_position,
    query_of,
    with_pairs,
)
from linkcrawl.pipelines import urls

MAX_BLIND_TRIES: Final = 3
_PAGE_NAMES: Final = ("page", "p")
_LEAST_PAGE: Final = 8
_ROUND: Final = (5, 6, 8)  # A page size is nearly always a multiple of one of these.


class PageGuesses:
    """Where a script turns the pages, the server mostly takes their numbers all the same."""

    def __init__(self) -> None:
        self.has_pager = False  # some listing has linked to its next page
        self.works = False
        self._names = list(_PAGE_NAMES)
        self._blind_tries = 0

    def next_url(self, url: str, number: int, *, found: int, short: bool | None) -> str | None:
        """A URL for page `number`. `short` is whether items are missing, if the page tells."""
        if short is None and not self.works:
            full = found >= _LEAST_PAGE and any(found % size == 0 for size in _ROUND)
            short = full and not self.has_pager and self._blind_tries < MAX_BLIND_TRIES
            self._blind_tries += short
        return with_pairs(url, f"{self._names[0]}={number}") if short and self._names else None

    def learn(self, url: str, *, continued: bool, was_short: bool) -> None:
        """Without a count, the listing may just have ended on a full page."""
        self.works |= continued
        if was_short and not self.works and self._names and f"{self._names[0]}=" in url:
            del self._names[0]


def leads_up(turn: str, first: str) -> bool:
    """The last page may keep its "next" link, pointing at the home page or a parent."""
    return page_position(turn) is None and query_of(first).is_under(query_of(turn))


def with_filter(turn: str, first: str) -> str:
    """A pager's link, with the listing's own choices put back if it has dropped them."""
    own, other = query_of(first), query_of(turn)
    others = {token for token in other.tokens if not PAGE_PARAMETER.fullmatch(token[0])}
    if other.path == own.path and others < own.tokens:
        kept = {pair.partition("=")[0] for pair in urls.split(turn)[3].split("&")}
        lost = [p for p in added_pairs(first, turn).split("&") if p.partition("=")[0] not in kept]
        return with_pairs(
            turn, "&".join(pair for pair in lost if page_position(f"?{pair}") is None)
        )
    if own.path.startswith(f"{other.path}/") and others <= own.tokens and other.tokens - others:
        return with_pairs(first, added_pairs(turn, first))
    return turn


def page_after(before: str, url: str) -> str | None:
    """Guess the page after `url` from how it differs from the one `before` it."""
    old, new = re.split(r"(\d+)", before), re.split(r"(\d+)", url)
    if len(old) == len(new):
        changed = [i for i in range(len(new)) if old[i] != new[i]]
        if len(changed) != 1 or not (new[changed[0]].isdigit() and len(new[changed[0]]) < 9):
            return None
        index, step = changed[0], int(new[changed[0]]) - int(old[changed[0]])
    else:
        added = [i for i in range(1, len(new), 2) if new[i] == "2" and new[i - 1][-1:] != "%"]
        if not added:
            return None
        index, step = added[-1], 1
    new[index] = str(int(new[index]) + step)
    return "".join(new) if int(new[index]) > 0 else None
