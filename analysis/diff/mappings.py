"""The records whose pages came, went or moved."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from linkcrawl.analysis.diff.changes import Change, grouped, joined, verb
from linkcrawl.analysis.diff.sight import Sight
from linkcrawl.pipelines.results import MappingRow


def compare_mappings(
    old: Sequence[MappingRow], new: Sequence[MappingRow], old_sight: Sight, new_sight: Sight
) -> Iterator[Change]:
    names = {row.record_id: row.record for row in (*old, *new)}
    before, after = (
        grouped(((row.record_id,), row.url) for row in rows if row.status == "matched")
        for rows in (old, new)
    )
    for key in sorted({*before, *after}):
        was, now = before[key], after[key]
        if was != now:
            # A record that has a page again may still have its old one, so only losses are weighed.
            sight, urls = (new_sight, was - now) if was - now else (old_sight, now - was)
            doubt = next(filter(None, map(sight.doubt, sorted(urls))), "")
            change = "unknown" if doubt else verb(was, now, "moved")
            record = (key[0], names[key[0]])
            yield Change(
                "mapping", change, min(now or was), "", *record, joined(was), joined(now), doubt
            )
