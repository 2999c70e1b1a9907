"""linkcrawl crawls"""

from __future__ import annotations

from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import click

from linkcrawl.cli.display import say
from linkcrawl.cli.options import output_option, store_option
from linkcrawl.output import columns_of, write_rows

if TYPE_CHECKING:
    from linkcrawl.pipelines.store import Crawl, Store


class _Listed(NamedTuple):
    crawl: int
    kind: str
    url: str
    started: str
    state: str
    pages: int
    note: str


@click.group(
    "crawls", invoke_without_command=True, short_help="List the crawls, or prune old ones."
)
@output_option
@store_option
@click.pass_context
def command(context: click.Context, output: Path | None, store: str) -> None:
    """List the store's crawls, oldest first.

    \b
    Examples:
      linkcrawl crawls
      linkcrawl crawls prune --keep 7
    """
    if context.invoked_subcommand:
        context.default_map = {context.invoked_subcommand: {"store": store}}
        return
    from linkcrawl.pipelines.store import Store

    with Store.open(store) as opened:
        write_rows(columns_of(_Listed), [_listed(opened, c) for c in opened.crawls()], output)


@command.command(short_help="Delete old crawls and their results.")
@click.argument("ids", metavar="[ID]...", nargs=-1, type=click.IntRange(min=1))
@click.option(
    "--keep",
    type=click.IntRange(min=1),
    metavar="N",
    help="Keep the last N good crawls of each site, and all later ones.",
)
@click.option("--dry-run", is_flag=True, help="Only say which crawls would go.")
@store_option
def prune(ids: tuple[int, ...], keep: int | None, dry_run: bool, store: str) -> None:
    """Delete crawls and their results: those named, or all but the last few of each site.

    A good crawl is one that finished with no warning, so a run of failures never pushes out the
    last usable data. A crawl that is running is never deleted.

    \b
    Examples:
      linkcrawl crawls prune --keep 7
      linkcrawl crawls prune 3 4
    """
    from linkcrawl.pipelines.store import Store
    from linkcrawl.pipelines.store.retention import prune_crawls, superseded

    if bool(ids) == (keep is not None):
        raise click.UsageError("Give either the ids of crawls or --keep.")
    with Store.open(store) as opened:
        doomed = superseded(opened, keep) if keep else [opened.crawl(n) for n in sorted(set(ids))]
        if not dry_run:
            prune_crawls(opened, doomed)
    verb = "Would delete" if dry_run else "Deleted"
    lines = [f"{verb} crawl {c.id} of {c.start_urls[0]}, started {_started(c)}." for c in doomed]
    say(*lines or ["There is nothing to prune."])


def _listed(store: Store, crawl: Crawl) -> _Listed:
    killed = crawl.state == "running" and not store.is_busy(crawl)
    return _Listed(
        crawl.id,
        crawl.kind,
        " ".join(crawl.start_urls),
        _started(crawl),
        "interrupted" if killed else crawl.state.value,
        store.page_count(crawl),
        " ".join(filter(None, (crawl.warning, crawl.note))),
    )


def _started(crawl: Crawl) -> str:
    return datetime.fromtimestamp(crawl.started_at, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
