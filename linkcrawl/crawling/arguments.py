"""Crawl options from Scrapy's spider arguments."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from difflib import get_close_matches
from typing import Any

from linkcrawl.crawling.options import CrawlOptions
from linkcrawl.pipelines.errors import InputError


def _boolean(text: str) -> bool:
    for value, words in (True, "1 true yes on"), (False, "0 false no off"):
        if text.lower() in words.split():
            return value
    raise ValueError(text)


def _lines(text: str) -> list[str]:
    return [line for line in text.splitlines() if line]


_Reading = tuple[str, Callable[[str], Any], str]  # the option, its parser, and what that expects
_ARGUMENTS: dict[str, _Reading] = {
    "url": ("urls", str.split, ""),
    "allow_domain": ("allow_domains", lambda text: text.replace(",", " ").split(), ""),
    "header": ("headers", str.splitlines, ""),
    "cookie": ("cookies", str.splitlines, ""),
    **{name: (name, _lines, "") for name in ("include", "exclude")},
    "save_warc": ("save_warc", str, ""),
    "delay": ("delay", float, "a number"),
    **{name: (name, int, "a whole number") for name in ("depth", "max_pages")},
    **{
        name: (name, str, "")
        for name in ("items", "item_text", "item_css", "strategy", "render", "profile")
    },
    **{
        name: (name, _boolean, "true or false")
        for name in (
            *("skip_item_pages", "fetch_offsite", "obey_nofollow"),
            *("ignore_robots", "insecure", "fresh", "refresh"),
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
        raise no_start_url(spider)
    return CrawlOptions(spider=spider, **values)


def no_start_url(spider: str) -> InputError:
    return InputError(f"Give a start URL: scrapy crawl {spider} -a url=https://example.org/")


def is_option(argument: str) -> bool:
    return _name(argument) in _ARGUMENTS


def _name(given: str) -> str:
    name = given.replace("-", "_")
    return name if name in _ARGUMENTS else name.removesuffix("s")


def _reading(given: str) -> _Reading:
    if is_option(given):
        return _ARGUMENTS[_name(given)]
    close = get_close_matches(_name(given), _ARGUMENTS, n=1)
    hint = f"Did you mean {close[0]!r}?" if close else f"There are: {', '.join(_ARGUMENTS)}."
    raise InputError(f"There is no spider argument {given!r}. {hint}")
