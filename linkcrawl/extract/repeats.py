"""Remember what the menus and footers of a site gave, so that each is read once."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Final, NamedTuple

from linkcrawl.extract.text import Stretch
from linkcrawl.pipelines.items import Block

MAX_PARTS: Final = 256
MAX_PART_LINKS: Final = 2_000
MAX_PATHS: Final = 2_000
# Digesting an element costs time, so one that keeps changing is looked up only now and then.
_PATIENCE: Final = 4
_RETRY_EVERY: Final = 32


class Part(NamedTuple):
    """All that reading one element added to its page."""

    dependence: int
    base: str  # the share of the page's URL that it depends on
    blocks: tuple[Block, ...]
    links: int
    malformed: int
    text: Stretch
    paths: frozenset[str]
    headings: tuple[tuple[str, str], ...]
    contacts: tuple[str, ...]


class Repeats:
    def __init__(self) -> None:
        self.misses: dict[str, int] = {}  # by the path of each element that held a list of links
        self._parts: dict[Hashable, Part] = {}

    def watch(self, path: str) -> None:
        if path not in self.misses:
            if len(self.misses) >= MAX_PATHS:
                self.misses.clear()
            self.misses[path] = 0

    def worth_trying(self, path: str) -> bool:
        misses = self.misses[path] = self.misses[path] + 1
        return misses <= _PATIENCE or misses % _RETRY_EVERY < 2

    def find(self, key: Hashable, path: str, bases: tuple[str, ...]) -> Part | None:
        part = self._parts.pop(key, None)
        if part is None or bases[part.dependence] != part.base:
            return None
        self._parts[key] = part
        self.misses[path] = -_RETRY_EVERY  # A hit pays for many lookups.
        return part

    def keep(self, key: Hashable, part: Part) -> None:
        if part.links <= MAX_PART_LINKS:
            self._parts[key] = part
            if len(self._parts) > MAX_PARTS:
                del self._parts[next(iter(self._parts))]
