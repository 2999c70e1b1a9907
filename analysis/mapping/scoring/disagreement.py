"""What it costs a match when a fact disagrees. The site's other pages tell.

In Fellegi and Sunter's terms this is the log of the m-probability: how often the fact disagrees
on a record's own page. It is estimated from the pages whose names fit well. Some of those are
namesakes, which disagree rightly, so that share is taken off first.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import NamedTuple

PRIOR_PAGES = 2  # how many pages the expectation counts for


class Expectation(NamedTuple):
    rate: float  # how often the fact is taken to disagree, until the site shows otherwise
    namesakes: float = 0.12  # the share of disagreeing pages that namesakes may account for


class Tally(NamedTuple):
    disagreeing: int = 0
    pages: int = 0

    @classmethod
    def of(cls, disagreements: Iterable[bool]) -> Tally:
        votes = list(disagreements)
        return cls(sum(votes), len(votes))

    def rate(self, expected: Expectation) -> float:
        return (self.disagreeing + expected.rate * PRIOR_PAGES) / (self.pages + PRIOR_PAGES)

    def cost(self, expected: Expectation) -> float:
        """The log odds for one page that disagrees, and so has no vote on itself.

        >>> round(Tally(11, 21).cost(Expectation(0.5)), 1), Tally(2, 50).cost(Expectation(0.5))
        (-0.8, -inf)
        """
        others = Tally(self.disagreeing - 1, self.pages - 1) if self.disagreeing else self
        rate = (others.rate(expected) - expected.namesakes) / (1 - expected.namesakes)
        return math.log(rate) if rate > 0 else -math.inf
