"""The word-alignment search (Algorithm 2 of the link-paths paper)."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

_PUNCTUATION = re.compile(r"[^\w\s]|_")


class Alignment(NamedTuple):
    """How closely a record matches one anchor of a ranked bag."""

    distance: float
    rank: int  # of the anchor, from 0
    record: int
    anchor: str


def sanitise(text: str) -> str:
    """Lower case, without punctuation or extra spaces."""
    return " ".join(_PUNCTUATION.sub("", text).lower().split())


def word_distance(anchor: str, name: str) -> float:
    """The share of the longer text that is left when the shorter one's words are taken from it.

    0 means the same words in any order, and 1 no word in common. O(words²).

    >>> word_distance("Personal Site", "Luigi Delle Site") == 11 / 16
    True
    >>> word_distance("Roth, Dan", "Dan Roth")
    0.0
    """
    longer, shorter = sanitise(anchor), sanitise(name)
    if len(shorter) > len(longer):
        longer, shorter = shorter, longer
    if not shorter:
        return 1.0
    left = longer.split()
    for word in shorter.split():
        if word in left:
            left.remove(word)
    return len(" ".join(left)) / len(longer)


def search(
    anchors: Iterable[str], retrieve: Callable[[str], Sequence[tuple[float, int]]]
) -> list[Alignment]:
    """The records that a ranked bag's anchors retrieve, best first; the first is Algorithm 2's.

    `retrieve` gives an anchor's records, each after its word distance. The closest record wins.
    Of equally close ones, that of the higher-ranked anchor wins, which is where the paper's loop
    stops at a perfect match; then the one that comes first in the table.
    """
    found = sorted(
        Alignment(distance, rank, record, anchor)
        for rank, anchor in enumerate(anchors)
        for distance, record in retrieve(anchor)
    )
    best: dict[int, Alignment] = {}
    for alignment in found:
        best.setdefault(alignment.record, alignment)
    return list(best.values())
