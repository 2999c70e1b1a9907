"""What a page is called and where it lives, by which its product is told from others on it."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from urllib.parse import unquote, urljoin, urlsplit

SAME_NAME = 0.6  # the similarity from which two names are one product's
_WORD = re.compile(r"[\u3040-\u9fff\u0e00-\u0e7f]|[^\W_\u3040-\u9fff\u0e00-\u0e7f]+")


@dataclass(frozen=True)
class Identity:
    url: str
    canonical: str
    names: tuple[str, ...]  # its heading, titles and card

    def similarity(self, name: str) -> float:
        """From 0 to 1, how well a name fits the best of the page's."""
        own = words_in(name)
        return max((similarity(own, other) for other in self._words), default=0.0)

    def is_at(self, address: str) -> bool | None:
        """Whether an address is the page's own, or None if it tells nothing."""
        try:
            parts = urlsplit(urljoin(self.url, address))
        except ValueError:
            return None
        if not address or address.startswith("#") or not (parts.path.strip("/") or parts.query):
            return None
        query = set(parts.query.split("&")) - {""}
        # One may add to the other's query, as a variant or a campaign does.
        return any(
            _last_step(parts.path) == step and (query <= own or own <= query)
            for step, own in self._places
        )

    @cached_property
    def _words(self) -> list[frozenset[str]]:
        return [words_in(name) for name in self.names if name]

    @cached_property
    def _places(self) -> list[tuple[str, set[str]]]:
        places = [urlsplit(url) for url in (self.url, self.canonical) if url]
        return [(_last_step(p.path), set(p.query.split("&")) - {""}) for p in places]


@lru_cache(maxsize=256)  # A page's few names are compared again and again.
def words_in(name: str) -> frozenset[str]:
    return frozenset(_WORD.findall(name.casefold()))


def similarity(one: frozenset[str], other: frozenset[str]) -> float:
    """Mostly how much of the shorter name the longer has, since titles add the shop's name."""
    shared = len(one & other)
    if not shared:
        return 0.0
    return 0.6 * shared / min(len(one), len(other)) + 0.4 * shared / max(len(one), len(other))


def _last_step(path: str) -> str:
    """A product keeps this under whichever category or language leads to it."""
    return unquote(path).rstrip("/").rpartition("/")[2].lower()
