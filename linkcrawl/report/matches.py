"""The data of the matches view."""

from __future__ import annotations

import hashlib
from typing import Any

from linkcrawl.pipelines.results import MappingRow, Outcome

_REVIEW_ORDER = ("ambiguous", "matched", "none")
# Below this, a match is coloured as worth a look. docs/mapping-accuracy.md measures those above.
_SURE = 0.9


def matches_data(outcome: Outcome[MappingRow]) -> dict[str, Any]:
    rows = sorted(outcome.rows, key=_review_order)
    return {
        # The browser keeps unsaved decisions under this key, so they go with this result only.
        "key": hashlib.sha256(ascii(rows).encode()).hexdigest()[:16],
        "rows": [_match(row, outcome) for row in rows],
        "decisions": outcome.summary.get("decisions", []),
        "records": outcome.summary.get("records"),
        "sure": _SURE,
        "notes": outcome.notes,
    }


def _review_order(row: MappingRow) -> tuple[int, float]:
    """Within each status, the rows nearest to having another come first."""
    return _REVIEW_ORDER.index(row.status), row.confidence if row.record_id else -row.confidence


def _match(row: MappingRow, outcome: Outcome[MappingRow]) -> dict[str, Any]:
    details = outcome.details.get(row.url, {})
    extracted = outcome.summary.get("extracted", {}).get(row.url, {})
    itself = {"record_id": row.record_id, "record": row.record, "confidence": row.confidence}
    candidates = details.get("candidates") or ([itself] if row.record_id else [])
    return {
        "url": row.url,
        "id": row.record_id,
        "record": row.record,
        "status": row.status,
        "confidence": row.confidence,
        "reason": row.evidence,
        "profile": row.profile,
        "paths": details.get("paths", []),
        "evidence": list({repr(each): each for each in details.get("evidence", [])}.values()),
        "candidates": sorted(candidates, key=lambda each: each["record_id"] != row.record_id),
        "extracted": {name: value for name, value in extracted.items() if value},
    }
