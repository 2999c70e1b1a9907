"""linkcrawl export"""

from __future__ import annotations

from contextlib import closing
from pathlib import Path

import click

from linkcrawl.cli.display import progress_display, say
from linkcrawl.cli.options import ANY_FILE, crawl_option, output_option, store_option
from linkcrawl.output import Columns, replacing, write_rows
from linkcrawl.pipelines.errors import InputError
from linkcrawl.wording import counted

_PAGE_COLUMNS: Columns = {
    **{"url": str, "status": int, "depth": int, "title": str},
    **dict.fromkeys(("state", "reason", "content_type", "redirect", "page"), str),
}
_LINK_COLUMNS: Columns = {"source": str, "target": str, "anchor": str}
_CONTEXT_COLUMNS: Columns = {
    **{"linked_as": str, "label": str, "number": int, "flags": int},
    **dict.fromkeys(("alt", "title", "rel", "path", "heading", "caption", "card"), str),
}


@click.group("export", short_help="Write a crawl's pages, links or graph to a file.")
def command() -> None:
    """Write a crawl's pages, links or graph to a file.

    \b
    Examples:
      linkcrawl export pages -o pages.csv
      linkcrawl export links --context -o links.parquet
      linkcrawl export graph -o site.graphml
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
