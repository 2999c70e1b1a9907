"""The rows that the two jobs give, as they are written to files and kept in the store."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Final, Generic, NamedTuple, TypeVar

VARIANT_MARK: Final = "#variant="  # in a row's URL, between the item's and the variant's key


class OwnText(str):
    """A cell of the user's own table, which goes back to them with as little change as is safe."""

    __slots__ = ()


class AttributeRow(NamedTuple):
    """One value of one item."""

    url: str
    attribute: str
    value: str
    source: str  # "interaction", "static" or "both"
    confidence: float
    evidence: str


class CoverageRow(NamedTuple):
    """How much of one filter value was read."""

    attribute: str
    value: str  # empty for a filter whose values could not be seen
    expected: int | None  # by the site's own count
    found: int
    status: str  # "complete", "unverified", "partial", "barred" or "failed"
    reason: str


class MappingRow(NamedTuple):
    """One page, and the record that it belongs to."""

    url: str
    record_id: str  # empty unless matched
    record: str
    status: str  # "matched", "ambiguous" or "none"
    confidence: float
    evidence: str
    profile: str = ""  # the directory page that links on to `url`
    candidates: str = ""  # other records that fit, as "id: name", joined by " | "


class RecordRow(NamedTuple):
    """One row of the user's table, and its page."""

    record_id: str
    record: str
    url: str  # empty unless matched
    status: str  # "matched", "ambiguous" or "none"
    confidence: float
    evidence: str  # without a page, it opens with the reason
    profile: str = ""
    candidates: str = ""  # other pages that fit, joined by " | "


Row = TypeVar("Row", AttributeRow, MappingRow)


@dataclass
class Outcome(Generic[Row]):
    """All that one run of a job found."""

    method: str
    rows: Sequence[Row]
    options: dict[str, Any] = field(default_factory=dict)  # JSON: how to run it again
    notes: list[str] = field(default_factory=list)  # sentences for the closing summary
    summary: dict[str, Any] = field(default_factory=dict)  # JSON: figures for the report
    details: dict[str, Any] = field(default_factory=dict)  # JSON by row URL: its explanation
    saved_at: float = field(default=0.0, compare=False)  # Unix time, if loaded from a store


def coverage_rows(outcome: Outcome[AttributeRow]) -> list[CoverageRow]:
    entries = outcome.summary.get("values", ())
    return [CoverageRow(*(entry[name] for name in CoverageRow._fields)) for entry in entries]
