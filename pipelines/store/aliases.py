"""Which URLs are one page: redirects, spellings, and the canonical links that can be believed."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from linkcrawl.pipelines.store.lookup import Lookup
from linkcrawl.pipelines.urls import page_key

_FIRST_ERROR_STATUS: Final = 400


class Fetch(NamedTuple):
    """What a response says about which page it is."""

    status: int
    redirect: int | None
    canonical: int | None
    naming: int  # a hash of the title and heading
    text: int  # a hash of the visible text
    links: int  # a hash of its blocks

    @property
    def shows_page(self) -> bool:
        return self.redirect is None and self.status < _FIRST_ERROR_STATUS


def join_aliases(
    digests: NDArray[np.int64], fetches: Mapping[int, Fetch], urls: Lookup[str]
) -> NDArray[np.int32]:
    """The node that stands for each node's page. The order of fetching has no say in it.

    `digests` are those of the nodes' page keys. Each node takes at most one step, by the first
    rule that applies, and steps are followed to their end. The nodes of a loop stay apart.
    """
    steps = {node: fetch.redirect for node, fetch in fetches.items() if fetch.redirect is not None}
    for group in _spellings(digests, urls):
        steps.update(_join_spellings(group, fetches, steps))
    pages = _follow(steps)
    for node, page in _join_canonicals(fetches, pages, urls):
        steps.setdefault(node, page)
    pages.update(_follow(steps))
    alias = np.arange(len(digests), dtype=np.int32)
    alias[list(pages)] = list(pages.values())
    return alias


def _spellings(digests: NDArray[np.int64], urls: Lookup[str]) -> Iterator[list[int]]:
    """The groups of nodes that share a page key, each with its plainest URL first."""
    ordered = np.sort(digests)
    shared = np.flatnonzero(np.isin(digests, ordered[1:][ordered[1:] == ordered[:-1]])).tolist()
    groups = defaultdict(list)
    for node, url in zip(shared, urls.take(shared), strict=True):
        groups[int(digests[node])].append((_plainness(url), node))
    for group in groups.values():
        yield [node for _, node in sorted(group)]


def _plainness(url: str) -> tuple[bool, int, str]:
    return not url.startswith("https:"), len(url), url


def _join_spellings(
    group: list[int], fetches: Mapping[int, Fetch], redirects: Mapping[int, int]
) -> Iterator[tuple[int, int]]:
    """Spellings are one page, unless the server showed that they are not."""
    by_naming: dict[int, int] = {}
    shown = [node for node in group if node in fetches and fetches[node].shows_page]
    named = {fetches[node].canonical for node in shown}
    for node in sorted(shown, key=lambda node: node not in named):
        page = by_naming.setdefault(fetches[node].naming, node)
        if page != node:
            yield node, page
    unfetched = [node for node in group if node not in fetches]
    leaving = [node for node in group if node in redirects and redirects[node] not in group]
    # A spelling that a redirect points at is the server's own choice.
    chosen = [node for node in unfetched if any(redirects.get(other) == node for other in group)]
    for page in [*by_naming.values(), *chosen, *leaving, *unfetched][:1]:
        yield from ((node, page) for node in unfetched if node != page)


def _join_canonicals(
    fetches: Mapping[int, Fetch], pages: Mapping[int, int], urls: Lookup[str]
) -> Iterator[tuple[int, int]]:
    """Believe a canonical link only where the two URLs or responses bear it out.

    Sites point filtered and paginated listings at the plain one, or every page at the home page.
    Those are different pages, and merging them would lose the very links that matter.
    """
    claims = [
        (node, pages.get(fetch.canonical, fetch.canonical))
        for node, fetch in fetches.items()
        if fetch.canonical not in (None, node) and fetch.shows_page and node not in pages
        if fetch.canonical is not None
    ]
    own_urls = urls.take(node for node, _ in claims)
    named_urls = urls.take(named for _, named in claims)
    stand_ins: dict[int, int] = {}
    for own_url, named_url, (node, named) in sorted(zip(own_urls, named_urls, claims, strict=True)):
        own, other = fetches[node], fetches.get(named)
        if other is None and _same_leaf(own_url, named_url):
            # The canonical URL was never fetched, so the first page to claim it stands for it.
            stand_in = stand_ins.setdefault(named, node)
            if stand_in == node:
                yield named, node
            elif fetches[stand_in].naming == own.naming:
                yield node, stand_in
        elif other and named != node and other.shows_page and own.naming == other.naming:
            same_content = (own.text, own.links) == (other.text, other.links)
            if same_content or _same_leaf(own_url, named_url):
                yield node, named


def _same_leaf(url: str, other: str) -> bool:
    """Whether two URLs are one name in two folders, as /sale/products/cap and /products/cap.

    The name is the last segment with the query. A number alone, as in /red/page/2, is none.
    """
    (path, _, query), (other_path, _, other_query) = (
        page_key(each).partition("?") for each in (url, other)
    )
    folder, _, leaf = path.rpartition("/")
    other_folder, _, other_leaf = other_path.rpartition("/")
    return (
        bool(folder and other_folder)
        and (leaf, query) == (other_leaf, other_query)
        and not _counts_pages(leaf)
    )


def _counts_pages(leaf: str) -> bool:
    return leaf.partition(".")[0].lower().removeprefix("page").strip("p-_").isdigit()


def _follow(steps: Mapping[int, int]) -> dict[int, int]:
    """Where each chain of steps ends. Chains that run into a loop are left out."""
    ends: dict[int, int | None] = {}
    for first in steps:
        chain, node = [], first
        while node in steps and node not in ends:
            ends[node] = None
            chain.append(node)
            node = steps[node]
        ends.update(dict.fromkeys(chain, ends.get(node, node)))
    return {node: end for node, end in ends.items() if end is not None}
