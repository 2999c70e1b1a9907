"""The figures that are saved beside the rows, for the report, `diff` and `export coverage`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any, Final

from linkcrawl.analysis.facets.explore.item_set import ItemSet
from linkcrawl.analysis.facets.label.values import Value
from linkcrawl.analysis.facets.profile.writing import profile_text
from linkcrawl.analysis.facets.verdict import Findings

_CURVE_POINTS: Final = 200


def summary_of(findings: Findings, *, complete: bool) -> dict[str, Any]:
    table, values = findings.table, findings.values
    attributes = list(dict.fromkeys(value.attribute for value in values))
    return {
        "complete": complete,
        "items": len(table.names),
        "names": table.names,
        "values": [_entry(value) for value in values],
        "paths": _paths(values),
        "unread_items": table.unread,
        "progress": _progress(values),
        "hidden_share": table.hidden_share,
        "profile": profile_text(findings.exploration.profile, attributes),
    }


def _entry(value: Value) -> dict[str, Any]:
    return {
        "attribute": value.attribute,
        "value": value.label,
        **value.coverage._asdict(),
        "listing": value.url,
        "parent": value.parent and value.parent.label,
        "parent_attribute": value.parent and value.parent.attribute,
    }


def _paths(values: Sequence[Value]) -> dict[str, dict[str, list[str]]]:
    paths: dict[str, dict[str, list[str]]] = {}
    for value in values:
        if above := [each.label for each in value.parents if each.attribute == value.attribute]:
            paths.setdefault(value.attribute, {})[value.label] = above
    return paths


def _progress(values: Sequence[Value]) -> list[list[int]]:
    """Pairs of item and value found, against listing pages read."""
    gains: Counter[int] = Counter()
    for value in values:
        seen = ItemSet()
        for each in sorted(value.memberships, key=lambda each: each.listing.read_after):
            gains[each.listing.read_after] += len(each.items - seen)
            seen |= each.items
    curve = [[0, 0]]
    for pages in sorted(gains):
        curve.append([pages, curve[-1][1] + gains[pages]])
    return curve[: -1 : max(1, len(curve) // _CURVE_POINTS)] + curve[-1:]
