"""What a listing's URL selects, whatever the order of the clicks that led to it."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote_plus

from linkcrawl.pipelines import urls

Token = tuple[str, str]  # a parameter, and one of its values

# Parameters that order or page the results, or say where a link stood, and never select items.
PRESENTATION_PARAMETER = re.compile(
    r"(?:(?:.*[_.@\[-])?(?:sort(?:ing|order|field|key|dir)?|(?:sort|order)_?(?:by|way)|ordering"
    r"|group_?by|per_?page|results_?per_?page|page_?size|psize|list_(?:order|mode|dir|limit)"
    r"|view_?mode|return_?(?:to|url)|redirect_to)"
    r"|[_@]?(?:dir|asc|desc|limit|utf8|submit|commit|ref_?|referr?er|redirect))"
    r"(?:[_-](?:by|asc|desc|order|dir|direction|field))?\d?\]?",
    re.IGNORECASE,
)
PAGE_PARAMETER = re.compile(
    r"(?:[\w-]*[_.-])?(?:p|pg|pn|paged?|page_?(?:no|nr|num|number|index)|seite|p[aá]gina|sida|strona"
    r"|offset|skip|cursor|pagefrom|pagen_\d)(?:_[a-z]+id)?"
    r"|[_@]?(?:from|start(?:with|at|_?index)?|first|after|next)",
    re.IGNORECASE,
)
_PAGE_PATH = re.compile(
    r"(?:/(?:page|seite|p|pagina)[-/]?|[-_]page[-_]?|/index-?)(\d{1,6})(?:\.html?|/(?:index\.html)?)?$",
    re.IGNORECASE,
)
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


@lru_cache(maxsize=20_000)
def page_position(url: str) -> int | None:
    """The page number or offset that a URL spells: -1 for a cursor, and None if it has neither."""
    address, _, query = url.partition("?")
    for name, value in parameters(query.partition("#")[0]):
        if value and PAGE_PARAMETER.fullmatch(name):
            return int(value) if value.isdecimal() and len(value) < 10 else -1
    match = _PAGE_PATH.search(address)
    return int(match[1]) if match else None


def unpaged_path(url: str) -> str:
    """A URL's host and path, less a page number and a file's extension."""
    path = _PAGE_PATH.sub("", query_of(url).path)
    return re.sub(r"(?<=/)([^/]*)\.[a-z]{3,4}$", r"\1", path)


def parameters(query: str) -> list[Token]:
    pairs = (pair.partition("=") for pair in query.split("&") if pair)
    return [(_INDEX.sub("", _unquote(name)), _unquote(value)) for name, _, value in pairs]


def selects(pair: str) -> bool:
    """Whether one name=value of a URL may choose what its page shows."""
    return any(not _presents(name, value) for name, value in parameters(pair))


def with_pairs(url: str, pairs: str) -> str:
    """`url` with the parameters of a query string, in place of any of the same name."""
    if not pairs or "#" in url:
        return url
    address, _, query = url.partition("?")
    names = {pair.partition("=")[0] for pair in pairs.split("&")}
    kept = [pair for pair in query.split("&") if pair and pair.partition("=")[0] not in names]
    return f"{address}?{'&'.join([*kept, pairs])}"


def added_pairs(url: str, other: str) -> str:
    """The parameters that `url` has and `other` lacks, as a query string."""
    theirs = set(urls.split(other)[3].split("&"))
    return "&".join(pair for pair in urls.split(url)[3].split("&") if pair and pair not in theirs)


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
    return PRESENTATION_PARAMETER.fullmatch(name) is not None
