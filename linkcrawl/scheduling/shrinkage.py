"""Noticing a crawl that ended well but found far less than the one before it."""

from __future__ import annotations

from linkcrawl.pipelines.store import Crawl, CrawlState, Store
from linkcrawl.pipelines.store.retention import earlier_runs


def shrinkage(store: Store, crawl: Crawl, least_share: float) -> str | None:
    """A sentence on the first of items, matches and pages to have fallen under `least_share`."""
    ended = (CrawlState.FINISHED, CrawlState.STOPPED)
    earlier = [other for other in earlier_runs(store, crawl) if other.state in ended]
    if not earlier:
        return None
    before, now = _findings(store, earlier[-1]), _findings(store, crawl)
    for name, count in now.items():
        if count < least_share * before.get(name, 0):
            return (
                f"It found far fewer {name} than crawl {earlier[-1].id}: "
                f"{count:,} against {before[name]:,}."
            )
    return None


def _findings(store: Store, crawl: Crawl) -> dict[str, int]:
    findings = {}
    if attributes := store.load_attributes(crawl):
        findings["items"] = len({row.url for row in attributes.rows})
    if mappings := store.load_mappings(crawl):
        findings["matches"] = sum(row.status == "matched" for row in mappings.rows)
    statuses = store.stats(crawl)["statuses"]
    findings["pages"] = sum(count for status, count in statuses.items() if status.startswith("2"))
    return findings
