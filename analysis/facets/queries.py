"""What a listing's URL selects, whatever the order of the clicks that led to it."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote_plus

from linkcrawl.analysis.facets import words
from linkcrawl.pipelines import urls

Token = tuple[str, str]  # a parameter, and one of its values

_LIST_SEPARATOR = re.compile(r"[,|/]")
_INDEX = re.compile(r"\[\d*\]$")
_PAGE_NAMES = frozenset(("page", "p", "paged", "pg", "seite", "pagina"))
_JOINER = re.compile(r"type|logic|mode|match|op", re.IGNORECASE)
_PAGE_SIZE = re.compile(r"-?\d*|all|none|max", re.IGNORECASE)
# The time of a page view, in seconds or milliseconds since the epoch.
_CLOCK = re.compile(r"(?:_*t?s?|qid|time(?:stamp)?|nocache)=[12]\d{9}(?:\d{3})?")
_FIRST_PAGE_PATH = re.compile(r"/(?:page|seite|p)/1$")


class Query(NamedTuple):
    """A URL less its sort order, page size and the like. Equal queries list the same items."""

    path: str  # with the host, spelled as `page_key` does
    tokens: frozenset[Token]

    @property
    def segments(self) -> list[str]:
        return self.path.split("/")

    def spells(self, label: str) -> bool:
        """Whether a label is the value of a parameter, or a name in the path below a folder."""
        names = [segment.removesuffix(".html") for segment in self.segments[2:]]
        spelled = map(_letters, (*names, *(value for _, value in self.tokens)))
        return bool(_letters(label)) and _letters(label) in spelled

    def is_under(self, other: Query) -> bool:
        """Whether this query adds parameters or path segments to all of the other's."""
        return (
            self != other
            and self.tokens >= other.tokens
            and (self.path == other.path or self.path.startswith(f"{other.path}/"))
        )


@lru_cache(maxsize=20_000)
def query_of(url: str) -> Query:
    address, _, route = urls.page_key(url).partition("#")
    path, _, query = address.partition("?")
    route, _, route_query = route.strip("!/").partition("?")
    if "=" in route:
        route, route_query = "", route
    tokens = {
        (name, part.strip())
        for name, value in parameters(f"{query}&{route_query}")
        if not _presents(name, value)
        for part in _LIST_SEPARATOR.split(value) or [""]
        if part.strip()
    }
    path = _FIRST_PAGE_PATH.sub("", path)
    return Query(f"{path}/{route}" if route else path, frozenset(tokens))


def parameters(query: str) -> list[Token]:
    pairs = (pair.partition("=") for pair in query.split("&") if pair)
    return [(_INDEX.sub("", _unquote(name)), _unquote(value)) for name, _, value in pairs]


def selects(pair: str) -> bool:
    """Whether one name=value of a URL may choose what its page shows."""
    return any(not _presents(name, value) for name, value in parameters(pair))


def with_tokens(url: str, source: str, tokens: frozenset[Token]) -> str | None:
    """`url` with those parameters of `source` that spell `tokens`, if they spell nothing else."""
    wanted = []
    for pair in urls.split(source)[3].split("&"):
        own = query_of(f"http://host/?{pair}").tokens
        if own and own <= tokens:
            wanted.append(pair)
    joined = url + ("&" if "?" in url else "?") + "&".join(wanted)
    complete = "#" not in url and query_of(joined).tokens == query_of(url).tokens | tokens
    return joined if wanted and complete else None


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.casefold())


def _unquote(text: str) -> str:
    # Queries of old sites are not UTF-8, and two such values must not fold into one.
    return unquote_plus(text, errors="backslashreplace")


@lru_cache(maxsize=4096)
def _presents(name: str, value: str) -> bool:
    if name.lower() in _PAGE_NAMES:
        return value in ("0", "1")
    if value.lower() in ("and", "or") and _JOINER.search(name):
        return True
    if name.lower() == "limit" and not _PAGE_SIZE.fullmatch(value):
        return False  # In a library's catalogue, a filter is a "limit".
    if _CLOCK.fullmatch(f"{name}={value}"):
        return True
    return words.PRESENTATION_PARAMETER.fullmatch(name) is not None
