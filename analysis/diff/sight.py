"""What one crawl could not see of the pages that another did."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import Final

import numpy as np

from linkcrawl.pipelines.items import UrlState
from linkcrawl.pipelines.store import Reader

_GONE_STATUSES: Final = (404, 410)
_FIRST_ERROR_STATUS: Final = 400


class Sight:
    """What one crawl could not see, judged by where the other crawl's links lead."""

    def __init__(self, own: Reader, other: Reader) -> None:
        self.crawl = own.crawl.id
        self._own = own
        self._other = other

    def doubt(self, url: str) -> str:
        """Why this crawl may have missed a page or what links say of it, or "" if it has not."""
        if not self._shadow:
            return ""
        cause = self._shadow.get(self._other.graph().nodes([url]).get(url, -1))
        return f"Crawl {self.crawl} could not load {cause}" if cause else ""

    def page_doubt(self, url: str) -> str:
        """As `doubt`, but a crawl that skips item pages cannot vouch for one that it links to."""
        skips = self._own.crawl.options.get("skip_item_pages")
        passed_by = skips and url in self._own.graph().nodes([url]) and not self._fetched(url)
        return self.doubt(url) or (self.not_read() if passed_by else "")

    def unfetched(self, urls: set[str]) -> set[str]:
        graph = self._own.graph()
        return urls - {url for url, node in graph.nodes(list(urls)).items() if graph.fetched[node]}

    def _fetched(self, url: str) -> bool:
        graph = self._own.graph()
        return bool(graph.fetched[graph.nodes([url])[url]])

    def not_read(self) -> str:
        return f"The page was not read in crawl {self.crawl}"

    @cached_property
    def _shadow(self) -> dict[int, str]:
        """For each node of the other crawl that is on or behind a failure, the URL that failed."""
        own, other = self._own.graph(), self._other.graph()
        shadow = {node: url for url, node in sorted(self._failures(), reverse=True)}
        level = sorted(shadow)
        while level:
            # An error page in both crawls hides nothing.
            level = [node for node in level if other.status[node] < _FIRST_ERROR_STATUS]
            sources, links = other.links_of(level)
            targets = other.alias[other.targets[links]]
            reached = dict(zip(targets.tolist(), sources.tolist(), strict=True))
            fresh = [node for node in reached if node not in shadow]
            urls = other.urls.take(fresh)
            here = own.nodes(urls)
            level = []
            for node, url in zip(fresh, urls, strict=True):
                status = own.status[here[url]] if url in here else 0
                if status not in _GONE_STATUSES:
                    shadow[node] = shadow[reached[node]]
                if not status:  # Never loaded, so what it links to is hidden as well.
                    level.append(node)
        return shadow

    def _failures(self) -> Iterator[tuple[str, int]]:
        """The URLs that this crawl did not get to see, with their nodes in the other."""
        own, other = self._own.graph(), self._other.graph()
        errors = (own.status >= _FIRST_ERROR_STATUS) & ~np.isin(own.status, _GONE_STATUSES)
        unseen = (~own.fetched | errors)[own.alias]
        failed = unseen & (errors | own.in_state(UrlState.FAILED))
        yield from other.nodes(own.urls.take(np.flatnonzero(failed))).items()
        # A page that was left out matters only if the other crawl read it.
        left_out = unseen & own.in_state(UrlState.SKIPPED) if self._own.crawl.finished else unseen
        if left_out.any():
            urls = other.urls.take(other.pages)
            here = own.nodes(urls)
            hidden = np.isin(np.arange(own.size), own.alias[left_out])
            for url, node in zip(urls, other.pages.tolist(), strict=True):
                if url in here and hidden[here[url]]:
                    yield url, node


def good_urls(reader: Reader) -> set[str]:
    graph = reader.graph()
    return set(graph.urls.take(graph.pages[graph.status[graph.pages] < _FIRST_ERROR_STATUS]))
