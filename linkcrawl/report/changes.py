"""The data of the view of what changed since the crawl before."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from typing import Any

from linkcrawl.analysis.diff import Change, compare, previous_crawl
from linkcrawl.analysis.facets.read.product import FIELDS
from linkcrawl.pipelines.store import Crawl, Store
from linkcrawl.report.crawl import date_of

_SUBJECTS = {
    FIELDS["price"]: "price",
    FIELDS["regular_price"]: "price",
    FIELDS["availability"]: "stock",
}


def changes_data(store: Store, crawl: Crawl, names: Mapping[str, str]) -> dict[str, Any] | None:
    """`names` are the items' names by URL. None if this is the site's first crawl."""
    earlier = previous_crawl(store, crawl)
    if earlier is None:
        return None
    if before := store.load_attributes(earlier):  # for the items that have gone
        names = {**before.summary.get("names", {}), **names}
    diff = compare(store, earlier, crawl)
    certain = (_with_subject(change) for change in diff.changes if change.change != "unknown")
    unknown = _one_for_each_cause(change for change in diff.changes if change.change == "unknown")
    return {
        "earlier": earlier.id,
        "date": date_of(earlier),
        "notes": diff.notes,
        "rows": [
            change._asdict() | {"name": change.record or names.get(change.url, "")}
            for change in (*certain, *unknown)
        ],
    }


def _with_subject(change: Change) -> Change:
    """Price and stock are subjects of their own. A regular price that comes or goes is a sale."""
    subject = _SUBJECTS.get(change.attribute)
    return change._replace(subject=subject, change="changed") if subject else change


def _one_for_each_cause(changes: Iterable[Change]) -> Iterator[Change]:
    """An item whose page did not load is one row, which names no value as if it were lost."""

    def cause(change: Change) -> tuple[str, ...]:
        return change.subject, change.url, change.record_id, change.note

    for _, group in groupby(sorted(changes, key=cause), cause):
        alike = list(group)
        yield alike[0]._replace(attribute=", ".join(c.attribute for c in alike), old="", new="")
