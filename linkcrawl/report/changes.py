"""The data of the view of what changed since the crawl before."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from linkcrawl.analysis.diff import compare, previous_crawl
from linkcrawl.pipelines.store import Crawl, Store
from linkcrawl.report.crawl import date_of


def changes_data(store: Store, crawl: Crawl, names: Mapping[str, str]) -> dict[str, Any] | None:
    """`names` are the items' names by URL. None if this is the site's first crawl."""
    earlier = previous_crawl(store, crawl)
    if earlier is None:
        return None
    if before := store.load_attributes(earlier):  # for the items that have gone
        names = {**before.summary.get("names", {}), **names}
    diff = compare(store, earlier, crawl)
    return {
        "earlier": earlier.id,
        "date": date_of(earlier),
        "notes": diff.notes,
        "rows": [
            change._asdict() | {"name": change.record or names.get(change.url, "")}
            for change in diff.changes
        ],
    }
