"""linkcrawl paths"""

from __future__ import annotations

import json
from collections.abc import Iterator

import click

from linkcrawl.analysis.mapping.options import DEFAULT_K, PATH_KINDS
from linkcrawl.cli.options import crawl_option, store_option
from linkcrawl.output import printable
from linkcrawl.pipelines.errors import InputError, LinkcrawlError
from linkcrawl.pipelines.wording import counted

_Steps = list[dict[str, str]]


@click.command("paths", short_help="Show the shortest ways to a page, with their anchors.")
@click.argument("url")
@click.option(
    "-k", type=click.IntRange(min=1), default=DEFAULT_K, show_default=True, help="How many paths."
)
@click.option(
    "--paths",
    "kind",
    type=click.Choice(PATH_KINDS),
    default=PATH_KINDS[0],
    show_default=True,
    help="With 'shortest', a path may visit a page twice.",
)
@click.option("--json", "as_json", is_flag=True, help="Print a JSON list of paths.")
@store_option
@crawl_option
def command(url: str, k: int, kind: str, as_json: bool, store: str, crawl: int | None) -> None:
    """Show the K shortest ways from the start page to URL, with the text of each link.

    Without --crawl, it uses the latest crawl that knows the URL. A path such as /people/ is
    looked for on the host where the crawl started.

    \b
    Examples:
      linkcrawl paths https://cs.example.edu/~ann/
      linkcrawl paths https://cs.example.edu/~ann/ -k 3 --json
    """
    paths = _find(url, k, kind == "loopless", store, crawl)
    for line in json.dumps(paths, indent=2).splitlines() if as_json else _lines(paths):
        click.echo(printable(line))


def _find(typed: str, k: int, loopless: bool, location: str, crawl: int | None) -> list[_Steps]:
    from linkcrawl.analysis.graph.site import SiteGraph, link_paths, steps_of
    from linkcrawl.pipelines.store import Store
    from linkcrawl.pipelines.urls import split, user_url

    is_path = typed.startswith("/") and not typed.startswith("//")
    wanted = typed if is_path else user_url(typed, routes=True)
    with Store.open(location) as store:
        for candidate in [store.crawl(crawl)] if crawl else reversed(store.crawls()):
            reader = store.reader(candidate)
            origins = ("://".join(split(start)[:2]) for start in candidate.start_urls)
            urls = [user_url(at + wanted, routes=True) for at in origins] if is_path else [wanted]
            nodes = reader.graph().nodes(urls)
            if (url := next(filter(nodes.__contains__, urls), None)) is None:
                continue
            node = nodes[url]
            if paths := link_paths(reader, [node], k, loopless=loopless)[node]:
                return [steps_of(path, SiteGraph.of(reader).urls) for path in paths]
            raise LinkcrawlError(
                f"Crawl {candidate.id} knows {url}, but no links lead there from "
                f"{', '.join(candidate.start_urls)}."
            )
        where = f"Crawl {crawl} has no" if crawl else f"No crawl in {store.name} has a"
        raise InputError(
            f"{where} page or link for {wanted}. `linkcrawl export pages` lists the URLs."
        )


def _lines(paths: list[_Steps]) -> Iterator[str]:
    for number, (start, *steps) in enumerate(paths, 1):
        yield f"Path {number}, {counted(len(steps), 'link')} from {start['url']}"
        anchors = [f'"{step["anchor"]}"' if step["anchor"] else "(no text)" for step in steps]
        width = max(map(len, anchors), default=0)
        for anchor, step in zip(anchors, steps, strict=True):
            yield f"  {anchor:{width}}  -> {step['url']}"
