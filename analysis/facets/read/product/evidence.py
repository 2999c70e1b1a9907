"""Weigh what several sources claim for one field.

A claim's weight is in log-odds against "the page does not say". Each source counts once for a
value, and the weights of sources that agree add up. So a value that is both declared and printed
beats one that is only declared, and a weight below zero speaks against a value.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import Generic, NamedTuple, TypeVar

from linkcrawl.analysis.facets.read.product.record import Basis

Value = TypeVar("Value", bound=Hashable)

MAX_CONFIDENCE = 0.99  # Sources can agree and all be stale.


class Source(StrEnum):
    STRUCTURED = "structured data"
    OPEN_GRAPH = "Open Graph tags"
    STATE = "embedded state"
    BASKET = "basket form"
    TABLE = "specification table"
    HEADING = "heading"
    TEXT = "text"
    URL = "URL"
    CARD = "listing card"


class Claim(NamedTuple, Generic[Value]):
    value: Value
    weight: float
    source: Source


@dataclass(frozen=True, slots=True)
class Verdict(Generic[Value]):
    value: Value
    basis: Basis


def weigh(
    claims: Iterable[Claim[Value]], key: Callable[[Value], Hashable] = lambda value: value
) -> Verdict[Value] | None:
    """The value with the most weight, if that is above zero. Of equals, the first claimed.

    Values with one `key` agree, and are spelled as their strongest claim spells them.
    """
    rivals: defaultdict[Hashable, dict[Source, Claim[Value]]] = defaultdict(dict)
    for claim in claims:
        support = rivals[key(claim.value)]
        if claim.source not in support or claim.weight > support[claim.source].weight:
            support[claim.source] = claim
    if not rivals:
        return None
    totals = {name: sum(c.weight for c in support.values()) for name, support in rivals.items()}
    best = max(totals, key=totals.__getitem__)
    if totals[best] <= 0:
        return None
    agreeing = sorted((c for c in rivals[best].values() if c.weight > 0), key=lambda c: -c.weight)
    share = math.exp(totals[best]) / (1 + sum(math.exp(t) for t in totals.values() if t > 0))
    sources = ", ".join(claim.source for claim in agreeing)
    return Verdict(agreeing[0].value, Basis(round(min(share, MAX_CONFIDENCE), 2), sources))


def claims_of(values: Iterable[Value | None], weight: float, source: Source) -> list[Claim[Value]]:
    """A claim for the first value that is there."""
    for value in values:
        if value:
            return [Claim(value, weight, source)]
    return []
