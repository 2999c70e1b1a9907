"""Finding a result's row by a URL, however the caller spells it."""

from __future__ import annotations

from collections.abc import Collection

from linkcrawl.pipelines.errors import InputError
from linkcrawl.pipelines.urls import page_key, user_url


def own_spelling(url: str, known: Collection[str], noun: str) -> str:
    """The one of `known` that names the same page as `url`."""
    if url in known:
        return url
    wanted = _key(url)
    for candidate in known:
        if _key(candidate) == wanted:
            return candidate
    raise InputError(f"{url} is not among the {len(known):,} {noun} of this result.")


def _key(url: str) -> str:
    return page_key(user_url(url, routes=True))
