"""The data of the catalogue and coverage views."""

from __future__ import annotations

from collections import Counter
from typing import Any

from linkcrawl.pipelines.results import AttributeRow, Outcome

_WHOLE = ("complete", "unverified")


def catalogue_data(outcome: Outcome[AttributeRow]) -> dict[str, Any]:
    """Items of one listing share their evidence, so each distinct fact is written only once."""
    values: dict[tuple[str, str], int] = {}
    facts: dict[tuple[int, str, float, str], int] = {}
    items: dict[str, dict[int, int]] = {}
    for url, attribute, text, source, confidence, evidence in outcome.rows:
        value = values.setdefault((attribute, text), len(values))
        fact = facts.setdefault((value, source, round(confidence, 2), evidence), len(facts))
        items.setdefault(url, {}).setdefault(value, fact)
    summary = outcome.summary
    names = summary.get("names", {})
    return {
        "values": list(values),
        "facts": list(facts),
        "items": [[url, names.get(url, ""), list(own.values())] for url, own in items.items()],
        "found": len(outcome.rows),
        "hiddenShare": summary.get("hidden_share"),
        "pagesRead": summary.get("hidden_share") is not None
        or any(source != "interaction" for _, source, _, _ in facts),
        "coverage": _coverage(outcome),
        "progress": summary.get("progress", []),
        "notes": outcome.notes,
    }


def _coverage(outcome: Outcome[AttributeRow]) -> list[dict[str, Any]]:
    entries = [
        entry | {"shown": entry["expected"], "complete": entry["status"] in _WHOLE}
        for entry in outcome.summary.get("values", ())
    ]
    return entries or outcome.summary.get("coverage") or _uncounted_coverage(outcome.rows)


def _uncounted_coverage(rows: list[AttributeRow]) -> list[dict[str, Any]]:
    """For a method that does not read the site's own counts."""
    found = Counter((row.attribute, row.value) for row in rows if row.source != "static")
    return [
        {"attribute": attribute, "value": value, "found": count, "complete": True}
        for (attribute, value), count in found.items()
    ]
