"""Learn the wording in which the site gives the size of a listing."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Final, NamedTuple

from linkcrawl.analysis.facets.read.view import Number

_PROOF: Final = 2  # what each listing adds whose size the number has equalled
_DISPROOF: Final = 3
_TRUSTED: Final = 3
_UNMOVED: Final = 3


class Total(NamedTuple):
    value: int
    trusted: bool  # enough to decide by, without reading the listing
    wording: tuple[str, str]


class Totals:
    """A wording is the site's if its number has equalled the size of its listings."""

    def __init__(self) -> None:
        self._sizes: dict[tuple[str, str], set[int]] = defaultdict(set)
        self._wrong: Counter[tuple[str, str]] = Counter()
        self._unmoved: dict[object, set[int]] = defaultdict(set)

    def learn(self, numbers: Sequence[Number], size: int) -> None:
        for value, wording, signs in numbers:
            if value == size:
                self._sizes[wording].add(size)
                continue
            # A number that stays the same over listings of several sizes is the whole shop's.
            others = self._unmoved[wording, value]
            others.add(size)
            is_near = 0.9 * size <= value <= 1.1 * size
            if value < size / 2 or len(others) >= _UNMOVED or not (signs or is_near):
                self._wrong[wording] += 1

    def of(self, numbers: Sequence[Number], least: int) -> Total | None:
        """The likeliest total on a page that shows `least` items, some perhaps strangers."""
        best = max((n for n in numbers if n.value >= least / 2), key=self._trust, default=None)
        if best is None or self._trust(best) < (1 if best.signs else _TRUSTED):
            return None
        return Total(best.value, self._trust(best) >= _TRUSTED, best.wording)

    def _trust(self, number: Number) -> int:
        proofs = len(self._sizes.get(number.wording, ()))
        return number.signs + _PROOF * proofs - _DISPROOF * self._wrong[number.wording]
