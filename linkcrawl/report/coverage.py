"""The data of the coverage view."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any

from linkcrawl.pipelines.results import AttributeRow, Outcome


def coverage_data(outcome: Outcome[AttributeRow]) -> dict[str, Any]:
    """`complete` is None for a result that was saved without a verdict."""
    summary = outcome.summary
    if "values" in summary:
        values = summary["values"]
    elif "coverage" in summary:
        values = [entry | _as_saved_by_0_1(entry) for entry in summary["coverage"]]
    else:
        values = _uncounted(outcome.rows)
    return {
        "complete": summary.get("complete"),
        "method": outcome.method,
        "values": values,
        "progress": summary.get("progress", []),
        "notes": outcome.notes,
    }


def _as_saved_by_0_1(entry: dict[str, Any]) -> dict[str, Any]:
    """Version 0.1 kept no status, and no entry at all for a value that it could not read."""
    expected = entry["shown"]
    is_short = not entry["complete"] or entry["found"] < (expected or 0)
    return {"expected": expected, "status": "partial" if is_short else "unchecked", "reason": ""}


def _uncounted(rows: Sequence[AttributeRow]) -> list[dict[str, Any]]:
    """For a method that does not read the site's own counts."""
    found = Counter((row.attribute, row.value) for row in rows if row.source != "static")
    return [
        {"attribute": attribute, "value": value, "found": count, "status": "unchecked"}
        for (attribute, value), count in found.items()
    ]
