"""The data of the records view: each row of the user's table, with or without a page."""

from __future__ import annotations

from typing import Any

from linkcrawl.pipelines.results import MappingRow, Outcome, RecordRow


def records_data(outcome: Outcome[MappingRow]) -> dict[str, Any] | None:
    """None for a result of version 0.1, which kept nothing on the rows that have no page."""
    saved = outcome.summary.get("by_record")
    if saved is None:
        return None
    return {
        "rows": [RecordRow(*cells)._asdict() for cells in saved["rows"]],
        "leftOut": saved["left_out"],
    }
