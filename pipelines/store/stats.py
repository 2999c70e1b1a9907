"""The figures of one crawl."""

from __future__ import annotations

from collections import Counter
from typing import Any

from linkcrawl.pipelines.items import UrlState
from linkcrawl.pipelines.store.crawls import Crawl
from linkcrawl.pipelines.store.database import Session
from linkcrawl.pipelines.store.schema import STATE_OF_STAGE


def crawl_stats(session: Session, crawl: Crawl) -> dict[str, Any]:
    """JSON. "pages" counts responses other than redirects, and "links" every occurrence."""
    responses = session.query(
        "SELECT status, count(*), count(redirect_id), sum(link_count), sum(malformed_links)"
        " FROM responses WHERE crawl_id = ? GROUP BY status ORDER BY status",
        crawl.id,
    )
    fetched, redirects, links, malformed = (
        sum(int(row[column]) for row in responses) for column in range(1, 5)
    )
    states = dict.fromkeys(UrlState, 0)
    reasons: dict[UrlState, Counter[str]] = {state: Counter() for state in UrlState}
    for stage, reason, count in session.query(
        "SELECT stage, reason, count(*) FROM urls WHERE crawl_id = ? GROUP BY stage, reason",
        crawl.id,
    ):
        states[STATE_OF_STAGE[stage]] += count
        reasons[STATE_OF_STAGE[stage]][reason or ""] += count
    return {
        "crawl": crawl.id,
        "kind": crawl.kind,
        "start_urls": list(crawl.start_urls),
        "state": crawl.state.value,
        "note": crawl.note,
        "warning": crawl.warning,
        "requests": crawl.counters.get("requests", 0),
        "pages": fetched - redirects,
        "redirects": redirects,
        "links": links,
        "malformed_links": malformed,
        "urls": {state.value: count for state, count in states.items()},
        "statuses": {str(status): count for status, count, *_ in responses},
        "skipped": _commonest_first(reasons[UrlState.SKIPPED]),
        "failed": _commonest_first(reasons[UrlState.FAILED]),
        "counters": dict(sorted(crawl.counters.items())),
    }


def _commonest_first(counts: Counter[str]) -> dict[str, int]:
    return dict(sorted(counts.items(), key=lambda pair: (-pair[1], pair[0])))
