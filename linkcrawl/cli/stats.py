"""linkcrawl stats"""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any

import click

from linkcrawl.cli.options import crawl_option, store_option
from linkcrawl.output import printable

_TOTALS = ("requests", "pages", "redirects", "links", "malformed_links")
_BREAKDOWNS = {
    "urls": "URLs by state",
    "statuses": "Responses by HTTP status",
    "skipped": "Skipped, by reason",
    "failed": "Failed, by reason",
}


@click.command("stats", short_help="Count a crawl's requests, pages, links and skips.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@store_option
@crawl_option
def command(as_json: bool, store: str, crawl: int | None) -> None:
    """Count a crawl's requests, pages and links, and what it skipped or failed to fetch.

    "requests" counts every HTTP request sent, with retries and robots.txt. "pages" counts the
    responses other than redirects, and "links" every occurrence of a link.

    \b
    Examples:
      linkcrawl stats
      linkcrawl stats --crawl 2 --json
    """
    from linkcrawl.pipelines.store import Store

    with Store.open(store) as opened:
        stats = opened.stats(opened.crawl(crawl) if crawl else opened.latest_crawl())
    for line in json.dumps(stats, indent=2).splitlines() if as_json else _lines(stats):
        click.echo(printable(line))


def _lines(stats: dict[str, Any]) -> Iterator[str]:
    starts = ", ".join(stats["start_urls"])
    yield f"Crawl {stats['crawl']} ({stats['kind']}, {stats['state']}) of {starts}"
    yield from filter(None, (stats["note"], stats["warning"]))
    yield ""
    yield from (f"{stats[name]:>12,}  {name.replace('_', ' ')}" for name in _TOTALS)
    for name, heading in _BREAKDOWNS.items():
        if stats[name]:
            yield from ("", heading)
            yield from (f"{count:>12,}  {label}" for label, count in stats[name].items() if count)
