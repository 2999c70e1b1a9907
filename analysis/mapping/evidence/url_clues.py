"""What a URL says about its page: whose it is, and whether it can be anybody's own page."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

from linkcrawl.analysis.mapping.domains.domain import Domain, Name, fold
from linkcrawl.analysis.mapping.domains.people import LOGIN_LETTERS
from linkcrawl.pipelines.urls import host, page_key, split

# Services that hold a page about nearly everybody and everything. Sites link to them beside the
# real home page.
_SERVICES = re.compile(
    r"(?:^|\.)(?:(?:twitter|x|facebook|instagram|linkedin|youtube|vimeo|tiktok|github|gitlab|imdb"
    r"|letterboxd|rottentomatoes|metacritic|scopus|goodreads|pinterest|flickr|netflix)\.com"
    r"|(?:wikipedia|wikidata|orcid|dblp|arxiv|doi|semanticscholar|themoviedb|bitbucket)\.org"
    r"|(?:scholar\.google|amazon|dblp|mastodon)\.[a-z.-]+|researchgate\.net|youtu\.be|bsky\.app"
    r"|dl\.acm\.org)$"
)
_FILE = re.compile(
    r"\.(?:pdf|ps|dvi|tex|bib|txt|docx?|pptx?|xlsx?|csv|json|xml|rss|atom|ics|vcf|jpe?g|png|gif|svg"
    r"|webp|mp[34g]|mpeg|mov|avi|wav|au|zip|tar|t?gz|z|bz2|exe)$",
    re.IGNORECASE,
)
_EXTENSION = re.compile(r"\.(?:[sx]?html?|php\d?|aspx?|jsp|cfm|cgi)$", re.IGNORECASE)
_FRONT_PAGES = frozenset({"", "index", "home", "homepage", "welcome", "default", "main"})
_HOME_FOLDERS = frozenset({"home", "homes", "users", "u"})
_TOPIC_FOLDER = re.compile(r"tags?|topics?|category|genres?|authors?|search", re.IGNORECASE)
_TOPIC_QUERY = re.compile(rf"^(?:{_TOPIC_FOLDER.pattern}|q|query)=", re.IGNORECASE)
_LATER_PAGE = re.compile(r"/page/\d{1,3}/?$")
_FILM_DOMAIN = re.compile(r"(?<=\w)-?(?:the-?)?(?:movie|film)$")
_SERIAL = re.compile(r"^\d+[-_]|[-_]\d{5,}$")
_AROUND_NAMES = ("the", "movie", "film", "official")
_SPARE_LETTERS = 2  # initials


def is_file(url: str) -> bool:
    return _FILE.search(split(url)[2]) is not None


def is_service(url: str) -> bool:
    return _SERVICES.search(host(url)) is not None


def is_personal(url: str) -> bool:
    """Whether it is a user's folder on a server, or the front of a whole site."""
    steps = _steps(url)
    in_homes = len(steps) == 2 and steps[0] in _HOME_FOLDERS
    return not split(url)[3] and (not steps or steps[-1].startswith("~") or in_homes)


def is_topic_list(url: str) -> bool:
    """Whether it lists the posts under a tag or by an author, older posts, or search results."""
    if _LATER_PAGE.search(split(url)[2]):
        return True
    return any(map(_TOPIC_FOLDER.fullmatch, _steps(url)[-2:-1])) or bool(
        _TOPIC_QUERY.search(split(url)[3])
    )


def is_front_page(url: str) -> bool:
    """Whether it is a folder's own page: "ann/", "ann/home.html" or "ann/ann.html"."""
    *folders, last = page_key(url).split("/")
    return not folders or not _EXTENSION.search(last) or len(_steps(url)) < len(folders)


def is_beneath(url: str, other: str) -> bool:
    """Whether `url` is a sub-page or a variant of `other`."""
    inner, outer = _steps(url), _steps(other)
    if split(url)[1] != split(other)[1] or inner[: len(outer)] != outer:
        return False
    query, other_query = split(url)[3], split(other)[3]
    if other_query:
        return inner == outer and query.startswith(other_query + "&")
    return len(inner) > len(outer) or bool(query)


def folders(url: str) -> list[tuple[str, ...]]:
    """Where the page is, as its host and steps, and then each folder above it but the top."""
    place = (split(url)[1], *_steps(url), *filter(None, [split(url)[3]]))
    return [place[:end] for end in range(len(place), 1, -1)] or [place]


class Shape(NamedTuple):
    """What the URLs of one list of pages share."""

    host: str
    folder: str  # the first, if the page is in one
    depth: int
    parameters: str  # their names


def shape(url: str) -> Shape:
    steps = _steps(url)
    folder = steps[0] if len(steps) > 1 else ""
    return Shape(split(url)[1], folder, len(steps), re.sub("=[^&]*", "", split(url)[3]))


def slug(url: str) -> str:
    """The last step of the path, or else the domain, as words: "ann lee" for "/12-ann-lee.html"."""
    steps = _steps(url)
    if steps:
        last = _SERIAL.sub("", steps[-1])
    else:
        label = host(url).removeprefix("www.").partition(".")[0]
        last = "" if split(url)[3] else _FILM_DOMAIN.sub("", label)
    return " ".join(re.split(r"[-_.+~ ]+", last)).strip()


def support(url: str, name: Name, domain: Domain, *, with_host: bool) -> float:
    """From 0 to 1, how well the end of a URL, and its host if asked, spell a name."""
    parts = [*_steps(url)[-2:], unquote(split(url)[3]), host(url) if with_host else ""]
    return domain.url_support(fold(" ".join(parts)), name)


def is_named_after(url: str, name: Name) -> bool:
    """Whether the URL ends in little but the name: "~alee/", but not "LeeSurvey/"."""
    steps = [step for step in _steps(url) if step not in _FRONT_PAGES]
    labels = host(url).removeprefix("www.").split(".")[:-1]
    for part in [*steps[-1:], *(labels if len(steps) <= 1 else ())] if is_front_page(url) else ():
        rest = letters = "".join(filter(str.isalpha, "".join(fold(part))))
        for word in sorted([*name.words, *_AROUND_NAMES], key=len, reverse=True):
            rest = rest.replace(word, "", 1) if len(word) > 1 else rest
        if len(rest) <= _SPARE_LETTERS < len(letters) - len(rest) + 1:
            return True
        if any(word.startswith(letters) for word in name.words if len(letters) >= LOGIN_LETTERS):
            return True
    return False


def words_of(url: str) -> tuple[str, ...]:
    """The words of a URL's host and last steps."""
    return fold(" ".join([host(url), *_steps(url)[-2:]]))


@lru_cache(maxsize=1 << 14)
def _steps(url: str) -> tuple[str, ...]:
    """The steps of the path, less a last one that only names its folder's front page."""
    steps = [step for step in unquote(split(url)[2]).split("/") if step]
    if steps and (stem := _EXTENSION.sub("", steps[-1])) != steps[-1]:
        folder = steps[-2].lstrip("~").lower() if len(steps) > 1 else ""
        steps[-1:] = [] if stem.lower() in _FRONT_PAGES or stem.lower() == folder else [stem]
    return tuple(steps)
