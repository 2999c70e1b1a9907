"""`linkcrawl report`: the stored results as one HTML file."""

from __future__ import annotations

from pathlib import Path

import click

import linkcrawl
from linkcrawl.cli.display import progress_display, say
from linkcrawl.cli.options import ANY_FILE, INPUT_FILE, store_option


@click.command("report", short_help="Write the results as one HTML file that works offline.")
@click.option(
    "-o",
    "--output",
    type=ANY_FILE,
    default="report.html",
    show_default=True,
    help="The .html file to write.",
)
@click.option(
    "--truth",
    type=INPUT_FILE,
    multiple=True,
    help="Known answers, to chart precision and recall: a table of url, attribute and value, "
    "or of url and record_id. Repeatable.",
)
@store_option
@click.option(
    "--crawl",
    "crawls",
    type=click.IntRange(min=1),
    metavar="ID",
    multiple=True,
    help="A crawl to report on. Repeatable. Default: the latest, and the latest of each job.",
)
def command(output: Path, truth: tuple[Path, ...], store: str, crawls: tuple[int, ...]) -> None:
    """Write a report of what `attributes` and `map` found, with the evidence for each result.

    It has the catalogue to search, filter and export, the matches to accept or reject, your rows
    that have no page, what the crawl missed, and what changed since the crawl before.

    \b
    Examples:
      linkcrawl report -o report.html
      linkcrawl report --crawl 2 --truth known-pages.csv
    """
    with progress_display() as progress, linkcrawl.Store(store, progress=progress) as opened:
        notes = opened.report(output, crawls, truth=truth)
    say(*notes, f"Wrote {output}. Open it in a browser: {output.resolve().as_uri()}")
