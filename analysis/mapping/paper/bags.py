"""Bags of anchors and their ranking (sections 4.2 and 4.3 of the link-paths paper)."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

Key = TypeVar("Key")
RankedBag = list[tuple[str, float]]


def bag_of_anchors(paths: Iterable[Sequence[str]]) -> Counter[str]:
    """How often each anchor text occurs on a destination's link paths."""
    return Counter(anchor for path in paths for anchor in path if anchor)


def rank_bags(bags: Mapping[Key, Counter[str]]) -> dict[Key, RankedBag]:
    """Sort each bag so that the anchors most peculiar to its destination come first.

    An anchor scores its frequency in the bag over its frequency in all bags. Of equal scores,
    the more frequent comes first, then the one met first. O(N log N) in the anchors.

    >>> rank_bags({1: Counter(["People", "Ann Lee"]), 2: Counter(["People"])})
    {1: [('Ann Lee', 1.0), ('People', 0.5)], 2: [('People', 0.5)]}
    """
    everywhere: Counter[str] = Counter()
    for bag in bags.values():
        everywhere.update(bag)
    return {
        key: sorted(
            ((anchor, count / everywhere[anchor]) for anchor, count in bag.most_common()),
            key=lambda scored: -scored[1],
        )
        for key, bag in bags.items()
    }
