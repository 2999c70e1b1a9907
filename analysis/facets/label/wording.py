"""Make a plain name of an attribute from a title or a URL."""

from __future__ import annotations

import re
from typing import Final

from linkcrawl.analysis.facets.explore.ledger import Route
from linkcrawl.analysis.facets.read import words

CATEGORY: Final = "Category"
_PREFIX: Final = re.compile(
    r"(?:(?:filter|shop|browse|refine|narrow|search)(?: \w+)? )?by (?=\w)"
    r"|(?:(?:view|see|show|browse|shop) )?(?:all|our|list of) (?=\w)"
    r"|(?:choose|select|pick)(?: an?| the| your)? (?=\w)"
    r"|(?:most )?(?:popular|top|featured|related|trending) (?=\w+s$)",
    re.IGNORECASE,
)
_VERB: Final = re.compile(r"^(?:view|see|show|browse|shop) ", re.IGNORECASE)
_SUFFIX: Final = re.compile(r" (?:index|cloud|list|overview|a-z)$", re.IGNORECASE)
_PARAMETER_NOISE: Final = frozenset(
    "f fq filter filters facet facets selected exact iexact id ids in eq q query search p m v"
    " option attr attribute pa sim ssim route".split()
)
_OPERATOR: Final = re.compile(
    r"(?<=[^_])__(?:year|month|day|date|[gl]te?|range|isnull|\w*contains)$"
)
_DATE_PATH: Final = re.compile(r"/(?:19|20)\d\d(?:/\w{1,4}){0,2}$")
_RELATIONS: Final = ("category", "author", "tag")  # A category's link may say "tag" too.
_CATEGORY_WORD: Final = re.compile(r"c|cat|c?path|(?:product )?cat(?:egory)?|category path")


def tidy_name(title: str) -> str:
    if match := _PREFIX.match(title):
        title = title[match.end() :]
    if words.INDEX.fullmatch(title):
        title = _VERB.sub("", _SUFFIX.sub("", title))
    title = re.sub(r"(?<=\w) (?:filter|facet)$", "", title, flags=re.IGNORECASE)
    if re.fullmatch("sub-?categor(?:y|ies)", title, re.IGNORECASE):
        return CATEGORY
    if re.fullmatch("tagged(?: with| as)?", title, re.IGNORECASE):
        return "Tags"
    return title[:1].upper() + title[1:]


def stem_of(name: str) -> str:
    """The same for a name's singular and plural."""
    stem = re.sub("ies$", "y", name.casefold()).removesuffix("s")
    return stem.removeprefix("product ") if words.INDEX.fullmatch(name) else stem


def from_url(route: Route) -> str:
    """A name for a list that has no title."""
    if names := list(filter(None, (_parameter_name(*token) for token in sorted(route.added)))):
        return names[0]
    if route.filters:
        return "Filter"
    pieces = (part for s in route.query.segments[1:-1] for part in re.split("[-_]", s))
    folders = [part for part in pieces if words.INDEX.fullmatch(part)]
    folders = folders or [name for name in _RELATIONS if name in route.control.rel][:1]
    if not folders and _DATE_PATH.search(route.query.path):
        return "Date"
    if not folders or folders[-1].lower().startswith(("categor", "collection")):
        return CATEGORY
    return folders[-1].capitalize().removesuffix("s") if folders[-1] != "series" else "Series"


def _parameter_name(name: str, value: str) -> str:
    field = value.partition(":")[0] if ":" in value else name
    parts = re.findall(r"[^\W\d_]+", _OPERATOR.sub("", field.lower()))
    text = " ".join(part for part in parts if part not in _PARAMETER_NOISE)
    if _CATEGORY_WORD.fullmatch(text):
        return CATEGORY
    spoken = len(text) > 2 and re.search("[aeiouy]", text) and not re.search(r"\d", field)
    return text.capitalize() if spoken else ""
