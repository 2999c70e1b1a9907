"""The flags of a crawl, for every command that can start one."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from linkcrawl.cli.options import INPUT_FILE
from linkcrawl.crawling.options import RENDER_MODES, SITE_DEPTH, STRATEGIES, CrawlOptions
from linkcrawl.pipelines.errors import InputError

if TYPE_CHECKING:
    from linkcrawl.analysis.mapping.records.page_lists import StartUrls

_Command = Callable[..., Any]


@dataclass(frozen=True)
class CrawlFlags:
    """A command line's crawl flags, which need start URLs to become options."""

    spider: str
    values: dict[str, Any]  # by the field names of `CrawlOptions`
    given: tuple[str, ...]  # the flags that the user typed
    start_urls: StartUrls | None = None

    def options(self, urls: str | Sequence[str]) -> CrawlOptions:
        typed = [urls] if isinstance(urls, str) else urls
        listed = self.start_urls.urls if self.start_urls else ()
        return CrawlOptions(spider=self.spider, urls=[*typed, *listed], **self.values)

    def for_facets(self) -> CrawlFlags:
        """A site crawl's flags, for a guided crawl of a shop instead."""
        depth = self.values["depth"] if "--depth" in self.given else None
        return replace(self, spider="facets", values=self.values | {"depth": depth})


def crawl_options(spider: str) -> Callable[[_Command], _Command]:
    """Add the flags of one spider to a command, which receives them as `crawl_flags`."""
    flags = (_facets_flags() if spider == "facets" else _site_flags()) | _common_flags()

    def decorate(command: _Command) -> _Command:
        @functools.wraps(command)
        def gather(**parameters: Any) -> Any:
            context = click.get_current_context()
            given = tuple(
                parameter.opts[-1]
                for parameter in context.command.params
                if parameter.name in flags
                and context.get_parameter_source(parameter.name) is ParameterSource.COMMANDLINE
            )
            values = {name: parameters.pop(name) for name in flags}
            start_urls = _read_start_urls(values.pop("start_urls"))
            return command(crawl_flags=CrawlFlags(spider, values, given, start_urls), **parameters)

        for name, (spellings, details) in reversed(flags.items()):
            click.option(*spellings.split(), name, **details)(gather)
        return gather

    return decorate


def _read_start_urls(path: Path | None) -> StartUrls | None:
    if path is None:
        return None
    from linkcrawl.analysis.mapping.records import read_start_urls

    return read_start_urls(path)


def _flag(spellings: str, help: str, **details: Any) -> tuple[str, dict[str, Any]]:
    return spellings, {"help": help, **details}


def _facets_flags() -> dict[str, tuple[str, dict[str, Any]]]:
    return {
        "items": _flag(
            "--items",
            "Item pages are those whose URL matches. Default: they are found unaided.",
            metavar="REGEX",
        ),
        "item_text": _flag("--item-text", "Item pages are those with this text.", metavar="TEXT"),
        "item_css": _flag(
            "--item-css", "Item pages are those with this element.", metavar="SELECTOR"
        ),
        "strategy": _flag(
            "--strategy",
            "guided reads each filter once; full follows every link and combination.",
            type=click.Choice(STRATEGIES),
            default=STRATEGIES[0],
            show_default=True,
        ),
        "skip_item_pages": _flag(
            "--skip-item-pages", "Read the listings, not each item's own page.", is_flag=True
        ),
        "profile": _flag(
            "--profile",
            "Your corrections to how the site is read, in a file from `linkcrawl export profile`.",
            metavar="FILE",
        ),
        "depth": _flag(
            "--depth", "With --strategy full: go at most N links deep.", type=int, metavar="N"
        ),
    }


def _site_flags() -> dict[str, tuple[str, dict[str, Any]]]:
    return {
        "depth": _flag(
            "--depth",
            "Go at most N links from a start URL.",
            type=int,
            metavar="N",
            default=SITE_DEPTH,
            show_default=True,
        ),
        "fetch_offsite": _flag(
            "--fetch-offsite", "Fetch linked pages of other sites, but go no further.", is_flag=True
        ),
    }


def _common_flags() -> dict[str, tuple[str, dict[str, Any]]]:
    secret = "Sent to the start hosts only, never stored. @FILE reads one from each line."
    return {
        "start_urls": _flag(
            "--start-urls",
            "Start from each URL of this file: one a line, or a table with a url column.",
            type=INPUT_FILE,
        ),
        "allow_domains": _flag(
            "--allow-domain",
            "Also crawl this domain and its subdomains. Repeatable.",
            metavar="DOMAIN",
            multiple=True,
        ),
        "include": _flag(
            "--include",
            "Fetch only URLs that match, and the start URLs. Repeatable.",
            metavar="REGEX",
            multiple=True,
        ),
        "exclude": _flag(
            "--exclude", "Fetch no URL that matches. Repeatable.", metavar="REGEX", multiple=True
        ),
        "max_pages": _flag(
            "--max-pages", "Stop at N pages. Raise it later to carry on.", type=int, metavar="N"
        ),
        "delay": _flag(
            "--delay",
            "The least time between requests to a host; 0 turns throttling off. "
            "Default: 0.25, and longer while the site is slow.",
            type=float,
            metavar="SECONDS",
        ),
        "render": _flag(
            "--render",
            "Run each page's JavaScript, in Splash (at SPLASH_URL) or in Chromium. "
            "Default: auto, with which a guided crawl starts Chromium only for what needs it. "
            "With none, it never does, and only GET is sent.",
            type=click.Choice(RENDER_MODES),
        ),
        "headers": _flag("--header", secret, metavar="'NAME: VALUE'", multiple=True),
        "cookies": _flag("--cookie", "A cookie; as --header.", metavar="NAME=VALUE", multiple=True),
        "obey_nofollow": _flag("--obey-nofollow", "Do not follow nofollow links.", is_flag=True),
        "ignore_robots": _flag(
            "--ignore-robots", "Ignore robots.txt. For a site of your own.", is_flag=True
        ),
        "insecure": _flag(
            "--insecure", "Accept any TLS certificate. For a site of your own.", is_flag=True
        ),
        "fresh": _flag("--fresh", "Start anew, even if a crawl is unfinished.", is_flag=True),
        "refresh": _flag(
            "--refresh",
            "Reuse the unchanged pages of the last crawl with these options.",
            is_flag=True,
        ),
        "save_warc": _flag(
            "--save-warc",
            "Also save the pages in this .warc.gz file, for `import`.",
            metavar="FILE",
        ),
        "settings": _flag(
            "-s --set",
            "Change a Scrapy setting; a dictionary is written in JSON. Repeatable.",
            metavar="SETTING=VALUE",
            multiple=True,
            callback=_parse_settings,
        ),
    }


def _parse_settings(_: click.Context, __: click.Parameter, pairs: Sequence[str]) -> dict[str, str]:
    for pair in pairs:
        if "=" not in pair:
            raise InputError(f"-s {pair!r} has no value. Write it as SETTING=VALUE.")
    return dict(pair.split("=", 1) for pair in pairs)
