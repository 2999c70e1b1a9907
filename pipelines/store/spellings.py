"""Finding the stored URLs that a given URL may stand for."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from linkcrawl.pipelines.store.serialisation import url_digest
from linkcrawl.pipelines.store.tables import CrawlTables


class Spelling(NamedTuple):
    url: str
    id: int
    stage: int


def find_spellings(tables: CrawlTables, urls: Iterable[str]) -> dict[str, list[Spelling]]:
    """The stored URLs that share each one's page key: itself first, then the shortest."""
    digests = {url: url_digest(url) for url in urls}
    stored = defaultdict(list)
    columns = ("digest", *Spelling._fields)
    for digest, *fields in tables.among("urls", columns, digests.values(), "digest"):
        stored[digest].append(Spelling(*fields))
    return {url: _ranked(stored[digest], url) for url, digest in digests.items()}


def _ranked(spellings: list[Spelling], url: str) -> list[Spelling]:
    return sorted(spellings, key=lambda other: (other.url != url, len(other.url), other.url))
