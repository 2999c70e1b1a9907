"""Tell links that say "this is their own site" from links that say nothing, or something else."""

from __future__ import annotations

import re
from enum import IntEnum
from functools import lru_cache

from linkcrawl.analysis.mapping.domains.domain import fold
from linkcrawl.analysis.mapping.domains.vocabulary import HOME_FILLERS, HOME_WORDS, ONWARD
from linkcrawl.analysis.mapping.evidence.url_clues import is_service
from linkcrawl.pipelines.urls import host

_ADDRESS = re.compile(
    r"\W*(?:https?://\S+|www\.\S+|~\w+/?|(?:[\w-]+\.)+(?:com|org|net|edu|gov|info|io|dev|me|movie"
    r"|film|[a-z]{2})(?:[/:]\S*)?)\W*",
    re.IGNORECASE,
)
_NEW_WINDOW = re.compile(r"\b(?:link )?(?:opens|is external)\b.*", re.IGNORECASE)
_KINDS_OF_SITE = {"faculty", "research"}
_POSSESSIVE = re.compile(r"(?:\w+\. )?(\w+)['’]s? (.+)")
_MAX_WORDS = 8


class Wording(IntEnum):
    OTHER = 0
    NOTHING = 1  # no text, a row number, or only "more", "here" or "view profile"
    ADDRESS = 2  # the URL itself
    HOME = 3  # "web page", "(Personal)", "Visit the official site"


@lru_cache(maxsize=1 << 16)
def wording_of(text: str) -> Wording:
    if _ADDRESS.fullmatch(text):
        return Wording.ADDRESS
    words = set(fold(_NEW_WINDOW.sub("", text)))
    if text.lstrip("#").isdigit():
        return Wording.NOTHING
    if words & _KINDS_OF_SITE and _has_home_word(words - {"web"}):
        words -= _KINDS_OF_SITE
    if not (words - ONWARD) <= HOME_FILLERS or not words.isdisjoint(("back", "return")):
        return Wording.OTHER
    return Wording.HOME if _has_home_word(words) else Wording.NOTHING


def is_address_of(text: str, url: str) -> bool:
    """Whether a link's text is the host that it leads to, whatever its top-level domain."""
    if is_service(url) and text.lower().replace(" ", "") in host(url).split("."):
        return True  # "IMDb"
    return "." in text and host(url).removeprefix("www.") == text.partition("/")[0].lower()


def is_home_of(text: str, owner: str) -> bool:
    """Whether a link says "Ann's home page" or "Dr. Lee's site", and `owner` names her."""
    found = _POSSESSIVE.fullmatch(text)
    if found is None or wording_of(found[2]) != Wording.HOME:
        return False
    return set(fold(found[1])) <= set(fold(owner))


@lru_cache(maxsize=1 << 12)
def mentions_home(text: str) -> bool:
    """Whether a short text has such words among others: "Ann Lee's home page"."""
    words = fold(text)
    return len(words) <= _MAX_WORDS and _has_home_word(set(words))


def _has_home_word(words: set[str]) -> bool:
    return not HOME_WORDS.isdisjoint(words) or {"home", "page"} <= words
