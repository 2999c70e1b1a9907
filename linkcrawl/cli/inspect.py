"""`linkcrawl inspect`: how single pages are read."""

from __future__ import annotations

import json
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

import click

import linkcrawl
from linkcrawl.cli.options import INPUT_FILE
from linkcrawl.crawling.options import RENDERERS
from linkcrawl.output import printable
from linkcrawl.pipelines.wording import counted

_SHOWN = 6  # items, and values of one filter


@click.command("inspect", short_help="Show how a page is read: its items, pager and filters.")
@click.argument("source", metavar="URL|FILE")
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each page.")
@click.option("--url", metavar="URL", help="Where an HTML file came from. Default: what it says.")
@click.option("--profile", type=INPUT_FILE, help="Read the page by this profile's selectors.")
@click.option("--render", type=click.Choice(RENDERERS), help="Run the page's JavaScript first.")
@click.option("--ignore-robots", is_flag=True, help="Ignore robots.txt. For a site of your own.")
def command(
    source: str,
    as_json: bool,
    url: str | None,
    profile: Path | None,
    render: str | None,
    ignore_robots: bool,
) -> None:
    """Show how pages are read, each alone and with no store.

    Give a URL, a saved .html page, or a .warc, .warc.gz or .wacz archive. A crawl tests these
    readings against each other, so it may do better than one page shows.

    \b
    Examples:
      linkcrawl inspect https://shop.example/shoes
      linkcrawl inspect pages.warc.gz --json
    """
    options: dict[str, Any] = {"render": render, "ignore_robots": ignore_robots}
    for page in linkcrawl.inspect(source, url=url, profile=profile, **options):
        lines = [json.dumps(page)] if as_json else [*map(printable, _described(page)), ""]
        click.echo("\n".join(lines))


def _described(page: dict[str, Any]) -> Iterator[str]:
    yield page["url"]
    if (product := page["product"]) is not None:
        yield "  An item's page"
        yield from (f"    {name}: {value}" for name, value in product.items() if value is not None)
        return
    if not page["items"]:
        yield "  Neither a listing nor an item's page"
        return
    total = "" if page["total"] is None else f" of {page['total']:,}"
    yield f"  A listing that shows {len(page['items']):,}{total} items, at {page['selector']}"
    yield from (f"    {url}" for url in page["items"][: _SHOWN // 2])
    yield f"  Next page: {page['next'] or 'no link'}"
    yield from _filters(page["filters"])


def _filters(filters: list[dict[str, Any]]) -> Iterator[str]:
    yield "  Filters:" if filters else "  No filters"
    for (attribute, how), members in groupby(filters, key=lambda f: (f["attribute"], f["how"])):
        values = [f["value"] + ("" if f["count"] is None else f" ({f['count']})") for f in members]
        shown = ", ".join([*values[:_SHOWN], *["..."] * (len(values) > _SHOWN)])
        yield f"    {attribute}, {counted(len(values), 'value')} by {how}: {shown}"
