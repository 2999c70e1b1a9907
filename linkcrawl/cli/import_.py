"""linkcrawl import"""

from __future__ import annotations

from pathlib import Path

import click

from linkcrawl.cli.display import progress_display, say, suggest
from linkcrawl.cli.options import INPUT_FILE, store_option
from linkcrawl.pipelines.wording import counted


@click.command("import", short_help="Read WARC or WACZ files into the store as a crawl.")
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=INPUT_FILE)
@click.option(
    "--start",
    "starts",
    metavar="URL",
    multiple=True,
    required=True,
    help="The page that depths and paths are measured from. May be repeated.",
)
@click.option("--item-css", metavar="SELECTOR", help="Mark the pages that match as item pages.")
@store_option
def command(
    files: tuple[Path, ...], starts: tuple[str, ...], item_css: str | None, store: str
) -> None:
    """Read web archives into the store as one crawl. Nothing is requested from any site.

    FILE is a .warc, .warc.gz or .wacz file, as wget, Browsertrix or Common Crawl write them. Of a
    file that is cut off, the whole records are kept.

    \b
    Examples:
      linkcrawl import site.warc.gz --start https://cs.example.edu/
      linkcrawl import part-*.warc.gz --start https://shop.example/ --store shop.db
    """
    from linkcrawl.archive import import_archives
    from linkcrawl.pipelines.store import Store

    with Store.open(store, create=True) as opened:
        with progress_display() as progress:
            summary = import_archives(files, starts, opened, item_css=item_css, progress=progress)
        stats = opened.stats(summary.crawl)
    pages, redirects, links = (counted(stats[f"{n}s"], n) for n in ("page", "redirect", "link"))
    say(
        f"Imported {pages}, {redirects} and {links} as crawl {summary.crawl.id} of {opened.name}.",
        *(f"Skipped {count:,}: {reason}." for reason, count in stats["skipped"].items()),
        *(f"Warning: {problem}" for problem in summary.problems),
    )
    if truncated := summary.crawl.counters.get("truncated"):
        say(f"Warning: the archive holds only the start of {truncated:,} of the pages.")
    suggest(
        store,
        ("attributes -o items.csv", "find the items' attributes"),
        ("map --records FILE -o pages.csv", "map the pages to your records"),
    )
