"""`linkcrawl attributes`: what a site's filters know about each item."""

from __future__ import annotations

from pathlib import Path

import click

import linkcrawl
from linkcrawl.cli.crawl_first import crawl_first, planned_crawl
from linkcrawl.cli.crawl_options import CrawlFlags, crawl_options
from linkcrawl.cli.display import progress_display, say, suggest
from linkcrawl.cli.options import crawl_option, dask_option, output_option, store_option
from linkcrawl.pipelines.errors import InputError

# The crawl's flags that also steer the analysis, and so need no URL.
_ITEM_FLAGS = ("--items", "--item-text", "--item-css", "--skip-item-pages", "--profile")
_INCOMPLETE = 3  # the exit status of --strict


@click.command("attributes", short_help="Find each item's attributes from a site's filters.")
@click.argument("urls", metavar="[URL]...", nargs=-1)
@output_option
@click.option("--wide", is_flag=True, help="One row for each item, one column for each attribute.")
@click.option(
    "--variants", is_flag=True, help="Rows for each variant, with its SKU, price and stock."
)
@click.option(
    "--strict",
    is_flag=True,
    help="Exit with 3, after writing the output, if anything may be missing or wrong.",
)
@click.option(
    "--method",
    type=click.Choice(["guided", "paper"]),
    default="guided",
    show_default=True,
    help="paper is the published algorithm, kept as a baseline. It needs a full crawl.",
)
@click.option(
    "--threshold",
    type=click.IntRange(min=0),
    metavar="D",
    help="With --method paper: how many links two pages of one listing may differ by.",
)
@store_option
@crawl_option
@dask_option
@crawl_options("facets")
def command(
    urls: tuple[str, ...],
    output: Path | None,
    wide: bool,
    variants: bool,
    strict: bool,
    method: str,
    threshold: int | None,
    store: str,
    crawl: int | None,
    dask: str | None,
    crawl_flags: CrawlFlags,
) -> None:
    """Find every item of a site with every filter value that it is listed under.

    Given a URL, it crawls first. Without one, it reads the latest facets crawl or import in the
    store or, if it has neither, the latest site crawl.
    The columns are url, attribute, value, source, confidence and evidence.

    \b
    Examples:
      linkcrawl attributes https://shop.example/ -o items.csv
      linkcrawl attributes https://shop.example/ --skip-item-pages --wide -o items.xlsx
      linkcrawl attributes --method paper --items '/p/\\d+' -o baseline.csv
    """
    if threshold is not None and method != "paper":
        raise InputError("--threshold is for --method paper. The default method needs none.")
    if method == "paper" and (strict or variants):
        raise InputError(f"{'--strict' if strict else '--variants'} is for the default method.")
    if method == "paper" and "--strategy" not in crawl_flags.given:
        crawl_flags.values["strategy"] = "full"
    options = planned_crawl(urls, crawl_flags, crawl, shared=_ITEM_FLAGS)
    flags = crawl_flags.values
    crawl = crawl_first(options, store) if options else crawl
    with progress_display() as progress, linkcrawl.Store(store, progress=progress) as opened:
        found = opened.attributes(
            crawl,
            method=method,
            items=flags["items"],
            item_text=flags["item_text"],
            item_css=flags["item_css"],
            skip_item_pages=flags["skip_item_pages"],
            profile=flags["profile"],
            variants=variants,
            threshold=threshold,
            dask=dask,
        )
    found.write(output, wide=wide)
    verdict = found.notes[: method == "guided"]
    say(*verdict, f"Found {found} in crawl {found.crawl}.", *found.notes[len(verdict) :])
    if output:
        say(f"Wrote {output}.")
    if found.empty:
        suggest(store, (f"stats --crawl {found.crawl}", "see what was fetched and skipped"))
    else:
        suggest(store, (f"report --crawl {found.crawl} -o report.html", "browse the items"))
    if strict and not found.complete:
        raise click.exceptions.Exit(_INCOMPLETE)
