"""The data of the crawl view, and of the masthead."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Collection
from datetime import UTC, datetime
from http import HTTPStatus
from typing import Any

from linkcrawl.pipelines.store import Crawl, Store
from linkcrawl.pipelines.urls import split

_HTML = ("text/html", "application/xhtml+xml")
_LONGEST_TITLE = 70
_URLS_A_CAUSE = 1_000  # A large crawl links to millions that it does not fetch.
_NEVER_ASKED = {"queued": "Still queued", "linked": "Only linked to"}
_TITLE_SEPARATOR = re.compile(" [|–—·-] ")


def crawl_data(store: Store, crawl: Crawl, roles: dict[str, Collection[str]]) -> dict[str, Any]:
    """`roles` names kinds of HTML page that a job found, each with its URLs."""
    types: Counter[str] = Counter()
    depths: Counter[int | None] = Counter()
    missing: dict[str, list[str]] = defaultdict(list)
    columns = ("url", "state", "reason", "status", "page", "redirect", "content_type", "depth")
    for url, state, reason, status, *response in store.view("pages", crawl, columns):
        page, redirect, content_type, depth = response
        if cause := _why_missing(state, reason, status):
            missing[cause].append(url)
        if state == "fetched" and redirect is None:
            role = next((name for name, urls in roles.items() if page in urls), None)
            other = f"{'Other ' if roles else ''}HTML" if content_type in _HTML else content_type
            types[role or other or "No type"] += 1
            depths[depth] += 1
    unreached = depths.pop(None, 0)
    return {
        "id": crawl.id,
        "title": _title(store, crawl),
        "url": crawl.start_urls[0],
        "date": date_of(crawl),
        "stats": store.stats(crawl),
        "types": types.most_common(),
        "depths": [(f"Depth {depth}", count) for depth, count in sorted(depths.items())]
        + ([("Not linked from the start", unreached)] if unreached else []),
        "missing": [
            {"cause": cause, "count": len(urls), "urls": urls[:_URLS_A_CAUSE]}
            for cause, urls in sorted(missing.items())
        ],
    }


def _why_missing(state: str, reason: str | None, status: int | None) -> str:
    if state == "fetched":
        return f"Failed: HTTP {status}" if status and status >= HTTPStatus.BAD_REQUEST else ""
    return _NEVER_ASKED.get(state) or f"{state.capitalize()}: {reason or 'no reason is known'}"


def date_of(crawl: Crawl) -> str:
    return datetime.fromtimestamp(crawl.started_at, UTC).strftime("%Y-%m-%d %H:%M UTC")


def _title(store: Store, crawl: Crawl) -> str:
    start = crawl.start_urls[0]
    page = store.reader(crawl).get([start], text=False)[start]
    # Of "Home | Salt Coast Outfitters", the longer part is usually the site's name.
    name = max(_TITLE_SEPARATOR.split(page.title), key=len) if page else ""
    return name if 0 < len(name) <= _LONGEST_TITLE else split(start)[1]
