"""The item pages that `--refresh` fetches of a shop that has changed a little.

The shop is crawled, revised, and then both refreshed and crawled afresh. The two must give the same
rows. It has no sitemap and sends no validator, so only its listings tell what has changed.
"""

from __future__ import annotations

import re
from pathlib import Path

from benchmarks.measuring import LINKCRAWL, Figure, measured
from linkcrawl.demo.server import Request, Response, serve
from linkcrawl.demo.shop import Shop, ShopOptions

ITEMS = 10_000
_REVISED = 0.01  # of the items are new, as many have another colour, and as many are gone


def run_large(workdir: Path, items: int = ITEMS) -> list[Figure]:
    shop = Shop(ShopOptions(items=items, filters=4, page_size=48))
    asked: list[str] = []

    def site(request: Request) -> Response:
        asked.append(request.url)
        return shop(request)

    def rows(store: str, *flags: str) -> tuple[str, int, int]:
        asked.clear()
        command = [*LINKCRAWL, "attributes", base + shop.start_path, "--delay", "0", *flags]
        table = measured([*command, "--store", workdir / store]).stdout
        return table, len(asked), sum(bool(re.search(shop.item_pattern, url)) for url in asked)

    with serve(site) as base:
        rows("nightly.db")
        shop.revise(_REVISED)
        refreshed, requests, fetched = rows("nightly.db", "--refresh")
        fresh, all_requests, pages = rows("fresh.db")
    if refreshed != fresh:
        raise RuntimeError("A refresh and a fresh crawl gave different rows.")
    note = (
        f"{fetched:,} of {pages:,} item pages; {requests:,} requests in all, not {all_requests:,}"
    )
    return [Figure("refresh_item_pages", 100 * fetched / pages, "%", note, at_most=5)]
