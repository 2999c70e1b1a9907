"""`linkcrawl crawl`: fetch a site into the store."""

from __future__ import annotations

import click

from linkcrawl.cli.crawl_options import CrawlFlags, crawl_options
from linkcrawl.cli.display import progress_display, say, suggest
from linkcrawl.cli.options import store_option
from linkcrawl.crawling import CrawlOptions, run_crawl


@click.group("crawl")
def command() -> None:
    """Crawl a site into the store, to analyse it later.

    An unfinished crawl carries on when the same command is run again.

    \b
    Examples:
      linkcrawl crawl facets https://shop.example/
      linkcrawl crawl site https://cs.example.edu/ --depth 3
    """


@command.command()
@click.argument("urls", metavar="[URL]...", nargs=-1)
@crawl_options("facets")
@store_option
def facets(urls: tuple[str, ...], crawl_flags: CrawlFlags, store: str) -> None:
    """Crawl a site's listings and filters, for `attributes`.

    \b
    Examples:
      linkcrawl crawl facets https://shop.example/
      linkcrawl crawl facets https://shop.example/ --items '/p/\\d+' --skip-item-pages
      linkcrawl crawl facets https://shop.example/ --strategy full --max-pages 5000
    """
    _crawl(crawl_flags.options(urls), store)
    suggest(store, ("attributes -o items.csv", "find each item's attributes"))


@command.command()
@click.argument("urls", metavar="[URL]...", nargs=-1)
@crawl_options("site")
@store_option
def site(urls: tuple[str, ...], crawl_flags: CrawlFlags, store: str) -> None:
    """Crawl a whole site breadth first, for `map`.

    \b
    Examples:
      linkcrawl crawl site https://cs.example.edu/
      linkcrawl crawl site https://cs.example.edu/ --depth 3 --fetch-offsite
    """
    _crawl(crawl_flags.options(urls), store)
    suggest(
        store,
        ("map --records people.csv --column name -o map.csv", "match pages to your records"),
        ("export links -o links.csv", "write out the link graph"),
    )


def _crawl(options: CrawlOptions, location: str) -> None:
    from linkcrawl.pipelines.store import Store

    with Store.open(location, create=True) as store, progress_display() as progress:
        summary = run_crawl(options, store, progress)
    say(*summary.lines())
