"""The data of the matches view."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from typing import Any

from linkcrawl.pipelines.errors import InputError
from linkcrawl.pipelines.results import VARIANT_MARK, MappingRow, Outcome
from linkcrawl.pipelines.urls import page_key, user_url

_REVIEW_ORDER = ("ambiguous", "matched", "none")
# Below this, a match is coloured as worth a look. docs/mapping-accuracy.md measures those above.
_SURE = 0.9


def matches_data(outcome: Outcome[MappingRow]) -> dict[str, Any]:
    summary = outcome.summary
    decisions = _as_spelled_in(outcome.rows, summary.get("decisions", []))
    rows = sorted([*outcome.rows, *_only_decided(outcome.rows, decisions)], key=_review_order)
    return {
        # The browser keeps unsaved decisions under this key, so they go with this one run of `map`.
        "key": hashlib.sha256(ascii((outcome.saved_at, rows)).encode()).hexdigest()[:16],
        "rows": [_match(row, outcome) for row in rows],
        "decisions": decisions,
        "rejectedNames": {r["record_id"]: r["record"] for r in summary.get("rejected", [])},
        "many": bool(outcome.options.get("many")),
        "fields": summary.get("fields", []),
        "records": summary.get("records"),
        "sure": _SURE,
        "notes": outcome.notes,
    }


def _as_spelled_in(rows: Sequence[MappingRow], decisions: list[list[str]]) -> list[list[str]]:
    """A decisions file may spell a page's URL another way than the result does."""
    urls = {row.url for row in rows}
    if all(url in urls for url, *_ in decisions):
        return decisions
    spellings = {_page(url): url for url in sorted(urls)}
    return [
        [url if url in urls else spellings.get(_page(url), url), *rest] for url, *rest in decisions
    ]


def _page(url: str) -> str:
    page, mark, variant = url.partition(VARIANT_MARK)
    try:
        return page_key(user_url(page, routes=True)) + mark + variant
    except InputError:
        return url


def _only_decided(rows: Sequence[MappingRow], decisions: list[list[str]]) -> list[MappingRow]:
    """A rejected page may have dropped out of the result. It needs a row, to take that back."""
    urls = {url for url, *_ in decisions} - {row.url for row in rows}
    reason = "This page is listed only because of your decision."
    return [MappingRow(url, "", "", "none", 0.0, reason) for url in sorted(urls)]


def _review_order(row: MappingRow) -> tuple[int, float]:
    """Within each status, the rows nearest to having another come first."""
    return _REVIEW_ORDER.index(row.status), row.confidence if row.record_id else -row.confidence


def _match(row: MappingRow, outcome: Outcome[MappingRow]) -> dict[str, Any]:
    details = outcome.details.get(row.url, {})
    extracted = outcome.summary.get("extracted", {}).get(row.url, {})
    itself = {"record_id": row.record_id, "record": row.record, "confidence": row.confidence}
    candidates = details.get("candidates") or ([itself] if row.record_id else [])
    return {
        "row": row._asdict(),
        "paths": details.get("paths", []),
        "evidence": list({repr(each): each for each in details.get("evidence", [])}.values()),
        "candidates": sorted(candidates, key=lambda each: each["record_id"] != row.record_id),
        "extracted": {name: value for name, value in extracted.items() if value},
    }
