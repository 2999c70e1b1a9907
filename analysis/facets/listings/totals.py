"""Read the number of results that a listing says it has."""

from __future__ import annotations

import re
from collections import defaultdict

from linkcrawl.pipelines.items import Page

Wording = tuple[str, str]  # the word before a number, and the start of the word after it

_NUMBER = re.compile(
    r"(?:([^\W\d]+)\s)?(\d{1,3}(?:[,.]\d{3})+|\d{1,9})(?![.,]?\d)(?=\s([^\W\d]+)|)"
)
_LIKELY_AFTER = frozenset("res ite pro row rec mat hit art erg tre rés dat ent".split())
_LIKELY_BEFORE = frozenset("of von sur de di van av z из".split())
_MAX_LINES = 3_000
_MAX_LINE = 120


class Totals:
    """Learns the site's wording: the one whose number has equalled the size of its listings."""

    def __init__(self) -> None:
        self._sizes: dict[Wording, set[int]] = defaultdict(set)
        self._wrong: dict[Wording, int] = defaultdict(int)

    def learn(self, numbers: dict[Wording, int], size: int) -> None:
        for wording, number in numbers.items():
            if number == size:
                self._sizes[wording].add(size)
            elif number < 0.9 * size:
                self._wrong[wording] += 1

    def shown(self, numbers: dict[Wording, int], size: int = 0) -> tuple[int | None, bool]:
        """The total, which is at least about `size`, and whether its wording is proven."""
        best: tuple[int, int | None] = (0, None)
        for wording, number in numbers.items():
            support = len(self._sizes.get(wording, ()))
            likely = (wording[1] in _LIKELY_AFTER) + (wording[0] in _LIKELY_BEFORE)
            trust = 2 * support + likely - 4 * self._wrong.get(wording, 0)
            if trust > best[0] and number >= 0.9 * size and (likely or support > 1):
                best = (trust, number)
        return best[1], best[0] >= 4


def numbers_of(page: Page) -> dict[Wording, int]:
    """The first number under each wording, outside the texts of links."""
    anchors = {link.anchor.text for link in page.links()}
    numbers: dict[Wording, int] = {}
    for line in page.text.split("\n", _MAX_LINES)[:_MAX_LINES]:
        if len(line) <= _MAX_LINE and line not in anchors:
            for before, number, after in _NUMBER.findall(line.lower()):
                if before or after:
                    numbers.setdefault((before, after[:3]), int(re.sub(r"\D", "", number)))
    return numbers
