"""linkcrawl export"""

from __future__ import annotations

from contextlib import closing
from pathlib import Path

import click

import linkcrawl
from linkcrawl.cli.display import progress_display, say
from linkcrawl.cli.options import ANY_FILE, crawl_option, output_option, store_option
from linkcrawl.output import Columns, replacing, write_rows
from linkcrawl.pipelines.errors import InputError
from linkcrawl.pipelines.results import CoverageRow
from linkcrawl.pipelines.wording import counted

_PAGE_COLUMNS: Columns = {
    **{"url": str, "status": int, "depth": int, "title": str},
    **dict.fromkeys(("state", "reason", "content_type", "redirect", "page"), str),
}
_LINK_COLUMNS: Columns = {"source": str, "target": str, "anchor": str}
_CONTEXT_COLUMNS: Columns = {
    **{"linked_as": str, "label": str, "number": int, "flags": int},
    **dict.fromkeys(("alt", "title", "rel", "path", "heading", "caption", "card"), str),
}


@click.group(
    "export", short_help="Write a crawl's pages, links, graph, coverage or profile to a file."
)
def command() -> None:
    """Write a crawl's pages, links, graph, coverage or profile to a file.

    \b
    Examples:
      linkcrawl export pages -o pages.csv
      linkcrawl export links --context -o links.parquet
      linkcrawl export graph -o site.graphml
      linkcrawl export coverage -o coverage.csv
    """


@command.command()
@output_option
@store_option
@crawl_option
def pages(output: Path | None, store: str, crawl: int | None) -> None:
    """One row for each URL. Its status is empty if it was never fetched.

    \b
    Example:
      linkcrawl export pages -o pages.xlsx
    """
    _export_view("pages", _PAGE_COLUMNS, output, store, crawl)


@command.command()
@click.option("--context", is_flag=True, help="Add each link's rel, place, heading and card.")
@output_option
@store_option
@crawl_option
def links(context: bool, output: Path | None, store: str, crawl: int | None) -> None:
    """One row for each occurrence of a link, in page order.

    \b
    Example:
      linkcrawl export links -o links.parquet
    """
    columns = {**_LINK_COLUMNS, **_CONTEXT_COLUMNS} if context else _LINK_COLUMNS
    _export_view("links", columns, output, store, crawl)


@command.command()
@click.option("-o", "--output", type=ANY_FILE, required=True, help="The .graphml file to write.")
@store_option
@crawl_option
def graph(output: Path, store: str, crawl: int | None) -> None:
    """The link graph as GraphML, for NetworkX, Gephi or igraph.

    \b
    Example:
      linkcrawl export graph -o site.graphml
    """
    from linkcrawl.analysis.graph.export import write_graphml
    from linkcrawl.pipelines.store import Store

    if output.suffix.lower() not in (".graphml", ".xml"):
        raise InputError(
            f"The graph is written as GraphML, so end {output.name!r} in .graphml. "
            "'linkcrawl export links' writes its edges as a table."
        )
    with Store.open(store) as opened, progress_display() as progress, replacing(output) as draft:
        chosen = opened.crawl(crawl)
        progress("Writing the graph", 0, None)
        write_graphml(opened.reader(chosen), draft)
    say(f"Wrote the graph of crawl {chosen.id} to {output}.")


@command.command()
@output_option
@store_option
@crawl_option
def coverage(output: Path | None, store: str, crawl: int | None) -> None:
    """One row for each filter value: the site's count, what was found, and why any is missing.

    The status is complete, unverified (the site shows no count), partial, barred or failed.

    \b
    Example:
      linkcrawl export coverage -o coverage.csv
    """
    found = _attributes(store, crawl)
    columns = {**dict.fromkeys(CoverageRow._fields, str), "expected": int, "found": int}
    count = write_rows(columns, found.coverage, output)
    if output:
        say(f"Wrote {counted(count, 'value')} of crawl {found.crawl} to {output}.")


@command.command()
@click.option("-o", "--output", type=ANY_FILE, help="The file to write. Default: standard output.")
@store_option
@crawl_option
def profile(output: Path | None, store: str, crawl: int | None) -> None:
    """What was guessed about the site, as a file to correct and give to --profile.

    \b
    Example:
      linkcrawl export profile -o shop.toml
    """
    found = _attributes(store, crawl)
    if output is None:
        click.echo(found.profile, nl=False)
        return
    with replacing(output) as draft:
        draft.write_text(found.profile, encoding="utf-8")
    say(f"Wrote the profile of crawl {found.crawl} to {output}.")


def _attributes(store: str, crawl: int | None) -> linkcrawl.Attributes:
    with progress_display() as progress, linkcrawl.Store(store, progress=progress) as opened:
        return opened.saved_attributes(crawl)


def _export_view(
    view: str, columns: Columns, output: Path | None, store: str, crawl: int | None
) -> None:
    from linkcrawl.pipelines.store import Store

    with Store.open(store) as opened:
        chosen = opened.crawl(crawl)
        with closing(opened.view(view, chosen, list(columns))) as rows:
            count = write_rows(columns, rows, output)
    if output:
        say(f"Wrote {counted(count, view[:-1])} of crawl {chosen.id} to {output}.")
    if not chosen.finished:
        say(f"Warning: crawl {chosen.id} is unfinished. {chosen.note}".rstrip())
