"""What reading one listing showed, and how two such readings compare."""

from __future__ import annotations

from enum import Enum, StrEnum, auto
from typing import Final, NamedTuple

from linkcrawl.analysis.facets.explore.item_set import ItemSet
from linkcrawl.analysis.facets.queries import Query

DRIFT: Final = 0.1  # the share of a listing by which changing stock may put it off
TELLING_SIZE: Final = 10  # Below this, two real filters may well both hold for every item.


class State(StrEnum):
    COMPLETE = "complete"  # read to its end, and it passed its checks
    PARTIAL = "partial"  # its items are right, but some are missing
    BARRED = "barred"
    FAILED = "failed"  # it did not load, or strangers came in. It proves nothing


class Observation(NamedTuple):
    query: Query
    items: ItemSet = ItemSet()
    total: int | None = None  # as the listing's own page gives it
    pages: int = 0
    state: State = State.FAILED
    reason: str = ""  # why it is not complete
    first: ItemSet = ItemSet()  # the items on its first page

    @property
    def size(self) -> int | None:
        """How many items the listing has, if that is known."""
        return len(self.items) if self.state is State.COMPLETE else self.total


class Relation(Enum):
    SAME = auto()
    NARROWER = auto()
    WIDER = auto()
    UNRELATED = auto()
    UNKNOWN = auto()


def compare(a: Observation, b: Observation, slack: float = 0.0) -> Relation:
    """How the items of `a` stand to those of `b`. `slack` is the share that may be changed stock.

    An unfinished listing is compared by its total, and taken to lie within the larger one until an
    item shows otherwise.
    """
    size = max(len(b.items), b.total or 0)
    allowed = max(2.0, slack * size) if slack and size >= TELLING_SIZE else 0.0
    beyond = b.state is State.COMPLETE and len(a.items - b.items) > allowed
    lacks = a.state is State.COMPLETE and len(b.items - a.items) > allowed
    if beyond and lacks:
        return Relation.UNRELATED
    if a.size is None or b.size is None:
        outlasts = a.state is State.COMPLETE and lacks and len(a.items) <= len(b.items)
        return Relation.NARROWER if outlasts else Relation.UNKNOWN
    if abs(a.size - b.size) <= allowed:
        return Relation.UNRELATED if beyond or lacks else Relation.SAME
    if a.size < b.size:
        return Relation.UNRELATED if beyond else Relation.NARROWER
    return Relation.UNRELATED if lacks else Relation.WIDER
