"""Between crawl options and Scrapy: its spider arguments in, its settings out."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from difflib import get_close_matches
from typing import Any

from scrapy.settings import Settings

from linkcrawl import extras
from linkcrawl.crawling.options import CrawlOptions
from linkcrawl.pipelines.errors import InputError

# With throttling off, as many connections as a browser opens to one host, and two more.
_UNTHROTTLED_CONNECTIONS = 8
_RENDERED_AT_ONCE = 4  # Each open page takes the renderer some 100 MB.
_NUMBERS = (
    "AUTOTHROTTLE_MAX_DELAY AUTOTHROTTLE_START_DELAY AUTOTHROTTLE_TARGET_CONCURRENCY"
    " DOWNLOAD_DELAY DOWNLOAD_TIMEOUT LINKCRAWL_MAX_RETRY_AFTER LINKCRAWL_RENDER_QUIET"
    " LINKCRAWL_RENDER_TIMEOUT LINKCRAWL_WORKER_TIMEOUT"
)
_WHOLE_NUMBERS = (
    "CONCURRENT_REQUESTS CONCURRENT_REQUESTS_PER_DOMAIN DOWNLOAD_MAXSIZE URLLENGTH_LIMIT"
    " REDIRECT_MAX_TIMES RETRY_TIMES LINKCRAWL_TIMEOUT_RETRIES LINKCRAWL_RENDER_SCROLLS"
)
_SWITCHES = (
    "AUTOTHROTTLE_ENABLED COOKIES_ENABLED DOWNLOAD_VERIFY_CERTIFICATES HTTPPROXY_ENABLED"
    " RETRY_ENABLED ROBOTSTXT_OBEY"
)
_RENDER_MIDDLEWARES = {
    "splash": {
        "linkcrawl.crawling.rendering.splash.SplashRenderer": 50,
        "linkcrawl.crawling.rendering.splash_adapter.AdaptedSplashMiddleware": 725,
    },
    "browser": {"linkcrawl.crawling.rendering.browser.BrowserRenderer": 50},
}


def _boolean(text: str) -> bool:
    for value, words in (True, "1 true yes on"), (False, "0 false no off"):
        if text.lower() in words.split():
            return value
    raise ValueError(text)


_Reading = tuple[str, Callable[[str], Any], str]  # the option, its parser, and what that expects
_ARGUMENTS: dict[str, _Reading] = {
    "url": ("urls", str.split, ""),
    "allow_domain": ("allow_domains", lambda text: text.replace(",", " ").split(), ""),
    "header": ("headers", str.splitlines, ""),
    "cookie": ("cookies", str.splitlines, ""),
    "delay": ("delay", float, "a number"),
    **{name: (name, int, "a whole number") for name in ("depth", "max_pages")},
    **{name: (name, str, "") for name in ("items", "item_text", "item_css", "strategy", "render")},
    **{
        name: (name, _boolean, "true or false")
        for name in (
            *("skip_item_pages", "fetch_offsite", "obey_nofollow"),
            *("ignore_robots", "insecure", "fresh"),
        )
    },
}


def options_from_arguments(spider: str, arguments: Mapping[str, Any]) -> CrawlOptions:
    """Read `-a NAME=VALUE` pairs. Names that begin with "_" are Scrapyd's own."""
    values: dict[str, Any] = {}
    for given, value in arguments.items():
        if given.startswith("_"):
            continue
        option, parse, expected = _reading(given)
        try:
            values[option] = parse(value) if isinstance(value, str) else value
        except ValueError:
            raise InputError(f"The argument {given} must be {expected}, not {value!r}.") from None
    if not values.get("urls"):
        raise InputError(f"Give a start URL: scrapy crawl {spider} -a url=https://example.org/")
    return CrawlOptions(spider=spider, **values)


def _reading(given: str) -> _Reading:
    name = given.replace("-", "_")
    if reading := _ARGUMENTS.get(name) or _ARGUMENTS.get(name.removesuffix("s")):
        return reading
    close = get_close_matches(name, _ARGUMENTS, n=1)
    hint = f"Did you mean {close[0]!r}?" if close else f"There are: {', '.join(_ARGUMENTS)}."
    raise InputError(f"There is no spider argument {given!r}. {hint}")


def apply_options(options: CrawlOptions, settings: Settings) -> None:
    """Turn options into settings. A setting that the user gave with `-s` wins."""
    settings.setdict(dict(options.settings), "cmdline")
    implied: dict[str, Any] = {}
    if options.delay is not None:
        implied.update(DOWNLOAD_DELAY=options.delay, AUTOTHROTTLE_START_DELAY=options.delay)
    if options.delay == 0:
        implied["AUTOTHROTTLE_ENABLED"] = False
        implied["CONCURRENT_REQUESTS_PER_DOMAIN"] = _UNTHROTTLED_CONNECTIONS
    if options.ignore_robots:
        implied["ROBOTSTXT_OBEY"] = False
    if options.insecure:
        implied["DOWNLOAD_VERIFY_CERTIFICATES"] = False
    if options.render == "browser":
        extras.require("scrapy_playwright")
    if options.render is not None:
        implied["CONCURRENT_REQUESTS"] = _RENDERED_AT_ONCE
        middlewares = settings.getdict("DOWNLOADER_MIDDLEWARES")
        settings.set(
            "DOWNLOADER_MIDDLEWARES", _RENDER_MIDDLEWARES[options.render] | middlewares, "cmdline"
        )
    settings.setdict(implied, "spider")
    _check_values(settings)


def _check_values(settings: Settings) -> None:
    for names, read, expected in (
        (_NUMBERS, settings.getfloat, "a number, 0 or more"),
        (_WHOLE_NUMBERS, settings.getint, "a whole number, 0 or more"),
        (_SWITCHES, settings.getbool, "True or False"),
    ):
        for name in names.split():
            try:
                valid = read(name) >= 0
            except (TypeError, ValueError):
                valid = False
            if not valid:
                raise InputError(f"The setting {name} must be {expected}, not {settings[name]!r}.")
