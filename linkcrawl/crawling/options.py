"""What a crawl is asked to do. Importing this needs no Scrapy."""

from __future__ import annotations

import math
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Final

from linkcrawl.analysis.facets.item_rule import ItemRule
from linkcrawl.analysis.facets.profile.stated import read_profile
from linkcrawl.crawling.credentials import Credentials
from linkcrawl.pipelines.errors import InputError
from linkcrawl.pipelines.urls import Scope, user_url

SPIDERS: Final = ("facets", "site")
STRATEGIES: Final = ("guided", "full")
RENDERERS: Final = ("splash", "browser")
RENDER_MODES: Final = ("auto", "none", *RENDERERS)
# The second paper found the pages of its records within four links of the home page.
SITE_DEPTH: Final = 4

_ITEM_RULES: Final = ("items", "item_text", "item_css")
_PATTERNS: Final = ("include", "exclude")


@dataclass(frozen=True, kw_only=True)
class CrawlOptions:
    """The options of `linkcrawl crawl`, under the same names. A wrong one raises `InputError`.

    >>> CrawlOptions(spider="site", urls=["https://Example.org"], depth=2).start_urls
    ('https://example.org/',)
    """

    spider: str  # "facets" or "site"
    urls: Sequence[str] = field(repr=False)  # as typed, so perhaps with a password

    # Only for "facets".
    items: str | None = None
    item_text: str | None = None
    item_css: str | None = None
    strategy: str = "guided"
    skip_item_pages: bool = False
    profile: str | os.PathLike[str] | None = None  # a file, as `linkcrawl export profile` writes

    # Not for the guided strategy, whose plan decides how far to go.
    depth: int | None = None  # without it, 4 for "site" and no limit for "facets"
    fetch_offsite: bool = False

    allow_domains: Sequence[str] = ()
    include: Sequence[str] = ()  # regular expressions; with any, a URL must match one
    exclude: Sequence[str] = ()
    max_pages: int | None = None
    delay: float | None = None  # least seconds between requests to a host; 0 is no throttling
    render: str | None = None  # without it, "auto": a guided crawl starts a browser if it must
    obey_nofollow: bool = False
    ignore_robots: bool = False
    insecure: bool = False
    fresh: bool = False
    refresh: bool = False  # reuse the unchanged pages of the last crawl with these options
    save_warc: str | os.PathLike[str] | None = None
    headers: Sequence[str] = field(default=(), repr=False)  # each "Name: value"
    cookies: Sequence[str] = field(default=(), repr=False)  # each "name=value"
    settings: Mapping[str, Any] = field(default_factory=dict, repr=False)  # Scrapy's

    def __post_init__(self) -> None:
        for name in ("urls", "allow_domains", *_PATTERNS, "headers", "cookies"):
            value = getattr(self, name)
            object.__setattr__(self, name, (value,) if isinstance(value, str) else tuple(value))
        self._check_choices()
        if self.render == "auto" or (self.render == "none" and not self.guided):
            object.__setattr__(self, "render", None)  # One crawl has one identity.
        self._check_numbers()
        self._check_combination()
        self._check_patterns()
        self._check_archive()
        if not self.start_urls:
            raise InputError("A crawl needs a start URL.")
        Scope(self.start_urls, self.allow_domains)
        self.item_rule()
        self.credentials()
        self.identity()

    @property
    def start_urls(self) -> tuple[str, ...]:
        routes = self.routes or self.presses
        return tuple(dict.fromkeys(user_url(url, routes=routes) for url in self.urls))

    @property
    def routes(self) -> bool:
        """Whether `#!` and `#/` fragments name pages, which takes a renderer."""
        return self.render in RENDERERS

    @property
    def presses(self) -> bool:
        """Whether a browser may work the controls that only a script answers."""
        return self.guided and self.render in (None, "browser")

    @property
    def guided(self) -> bool:
        return self.spider == "facets" and self.strategy == "guided"

    @property
    def depth_limit(self) -> int | None:
        return SITE_DEPTH if self.depth is None and self.spider == "site" else self.depth

    @cached_property
    def profile_text(self) -> str:
        return read_profile(self.profile) if self.profile else ""

    def item_rule(self) -> ItemRule:
        return ItemRule(self.items, self.item_text, self.item_css)

    def credentials(self) -> Credentials:
        return Credentials(self.urls, self.headers, self.cookies)

    def identity(self) -> dict[str, Any]:
        """The options that decide which pages belong to the crawl, and so tell crawls apart.

        Pace, page limit and credentials are left out: they may change when a crawl resumes.
        """
        facets = (*_ITEM_RULES, "strategy", "skip_item_pages") if self.spider == "facets" else ()
        names = (*facets, "fetch_offsite", "render", "obey_nofollow", "ignore_robots")
        return {
            **{name: getattr(self, name) for name in names},
            "depth": self.depth_limit,
            "allow_domains": sorted(self.allow_domains),
            # Only if given, so that a crawl begun before there were such options carries on.
            **{name: sorted(getattr(self, name)) for name in _PATTERNS if getattr(self, name)},
            **({"profile": self.profile_text} if self.profile else {}),
        }

    def _check_choices(self) -> None:
        known = {"spider": SPIDERS, "strategy": STRATEGIES, "render": RENDER_MODES}
        for name, choices in known.items():
            value = getattr(self, name)
            if value not in choices and (name, value) != ("render", None):
                raise InputError(f"The {name} must be {' or '.join(choices)}, not {value!r}.")

    def _check_numbers(self) -> None:
        for name, least in ("depth", 0), ("max_pages", 1), ("delay", 0):
            value = getattr(self, name)
            if value is not None and not least <= value < math.inf:
                raise InputError(f"{_flag(name)} must be {least} or more, not {value}.")

    def _check_patterns(self) -> None:
        for name in _PATTERNS:
            for pattern in getattr(self, name):
                if not pattern:
                    raise InputError(f"{_flag(name)} is empty, so it would match every URL.")
                try:
                    re.compile(pattern)
                except re.error as error:
                    raise InputError(
                        f"{_flag(name)} {pattern!r} is not a valid regular expression: {error}."
                    ) from None

    def _check_archive(self) -> None:
        """The file is replaced, so a slip must not name the store or a table."""
        name = None if self.save_warc is None else os.fspath(self.save_warc)
        if name is not None and not name.lower().endswith((".warc", ".warc.gz")):
            raise InputError(f"--save-warc must end in .warc.gz or .warc, not {name!r}.")

    def _check_combination(self) -> None:
        if self.spider == "site":
            for name in (*_ITEM_RULES, "skip_item_pages", "profile"):
                if getattr(self, name):
                    raise InputError(f"{_flag(name)} is an option of facets crawls only.")
        elif self.guided and (self.depth is not None or self.fetch_offsite):
            flag = "--fetch-offsite" if self.fetch_offsite else "--depth"
            raise InputError(f"{flag} needs --strategy full: a guided crawl follows its own plan.")


def options_of(spider: object) -> CrawlOptions | None:
    """None for a spider that is not linkcrawl's, and for ours in the shell."""
    options = getattr(spider, "options", None)
    return options if isinstance(options, CrawlOptions) else None


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")
