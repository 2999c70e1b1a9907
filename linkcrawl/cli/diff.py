"""`linkcrawl diff`: what changed between two crawls of a site."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import linkcrawl
from linkcrawl.cli.display import progress_display, say
from linkcrawl.cli.options import crawl_option, output_option, store_option
from linkcrawl.output import columns_of, write_rows
from linkcrawl.pipelines.wording import counted

if TYPE_CHECKING:
    from linkcrawl.pipelines.store import Crawl, Store


@click.command("diff", short_help="Say what changed between two crawls of a site.")
@click.option(
    "--since",
    type=click.IntRange(min=1),
    metavar="ID",
    help="The earlier crawl. Default: the one before --crawl of the same site.",
)
@output_option
@store_option
@crawl_option
def command(since: int | None, output: Path | None, store: str, crawl: int | None) -> None:
    """List the changes of price, stock and other values, of items, and of mappings.

    It compares a site's last two crawls unless told otherwise, and first finds the attributes of
    a facets crawl that has none saved. What lies behind a page that failed to load, on an item
    page that was not read, or in a listing that was not read to its end, is "unknown", not
    "removed".

    \b
    Examples:
      linkcrawl diff
      linkcrawl diff --since 3 --crawl 9 -o changes.csv
    """
    from linkcrawl.analysis.diff import Change, choose_crawls, compare
    from linkcrawl.api.fallback import passed_over
    from linkcrawl.pipelines.store import Store

    with Store.open(store) as opened:
        old, new = choose_crawls(opened, since, crawl)
        _find_missing_attributes(opened, old, new)
        diff = compare(opened, old, new)
        if crawl is None:
            diff.notes[:0] = passed_over(opened, new)
    write_rows(columns_of(Change), diff.changes, output)
    tally = [f"{counted(n, subject)} {change}" for (subject, change), n in diff.tally().items()]
    say(f"From crawl {old.id} to crawl {new.id}: {', '.join(tally) or 'no change'}.", *diff.notes)
    if output:
        say(f"Wrote {output}.")


def _find_missing_attributes(store: Store, old: Crawl, new: Crawl) -> None:
    """Analyse each crawl that needs it, in the way that the other one was."""
    model = store.load_attributes(new) or store.load_attributes(old)
    if model is None and "facets" not in (old.kind, new.kind):
        return
    method, options = (model.method, model.options) if model else ("guided", {})
    rule = options.get("rule", {})
    alike: dict[str, Any] = {
        "items": rule.get("pattern"),
        "item_text": rule.get("text"),
        "item_css": rule.get("css"),
        "threshold": options.get("threshold"),
        "skip_item_pages": not options.get("item_pages", True),
    }
    with progress_display() as progress, linkcrawl.Store(store.location, progress=progress) as api:
        for crawl in (old, new):
            if store.load_attributes(crawl, method) is None:
                api.attributes(crawl.id, method=method, **alike)
