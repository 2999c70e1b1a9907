"""How much of one value is known, from all the listings that stand for it."""

from __future__ import annotations

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from linkcrawl.analysis.facets.explore.item_set import ItemSet
from linkcrawl.analysis.facets.explore.observation import State
from linkcrawl.analysis.facets.infer.memberships import Membership


class Status(StrEnum):
    COMPLETE = "complete"
    UNVERIFIED = "unverified"  # read to its end, but the site shows no count
    PARTIAL = "partial"
    BARRED = "barred"
    FAILED = "failed"

    @property
    def is_whole(self) -> bool:
        return self in (Status.COMPLETE, Status.UNVERIFIED)


class Coverage(NamedTuple):
    expected: int | None
    found: int
    status: Status
    reason: str = ""


def coverage_of(memberships: Sequence[Membership]) -> Coverage:
    found = len(ItemSet.union(each.items for each in memberships))
    short = [each for each in memberships if each.state is not State.COMPLETE]
    uncounted = [each for each in memberships if each.expected is None and each.listing.has_results]
    # Listings may share items, so their counts add up only in what each one lacks.
    lacking = sum(max(0, (each.expected or 0) - len(each.items)) for each in memberships)
    counted = any(each.expected is not None for each in memberships) and not uncounted
    if not short:
        status = Status.COMPLETE if counted else Status.UNVERIFIED
        return Coverage(found if counted else None, found, status)
    known = all(each.expected is not None for each in short)
    status = Status.PARTIAL if found else Status(short[0].state.value)
    return Coverage(found + lacking if known else None, found, status, short[0].reason)
