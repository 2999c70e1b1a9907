"""Which links a crawl follows."""

from __future__ import annotations

import re
from urllib.parse import unquote

from linkcrawl.crawling.options import CrawlOptions
from linkcrawl.crawling.reasons import Reason
from linkcrawl.crawling.traps import CALENDAR_PATIENCE, EndlessSequences, url_trap
from linkcrawl.extract.actions import url_acts
from linkcrawl.pipelines.items import Flag, Page
from linkcrawl.pipelines.urls import Scope

# The store ignores a URL that is queued twice, so these caches only save time and may be emptied.
_KEPT_BLOCKS = 50_000
_KEPT_URLS = 50_000


class LinkPolicy:
    """The crawl's scope, and the verdict on each link."""

    def __init__(self, options: CrawlOptions, max_url_length: int) -> None:
        self._options = options
        self._max_url_length = max_url_length
        self._homes = list(options.start_urls)
        self.scope = Scope(self._homes, options.allow_domains)
        self._starts = frozenset(options.start_urls)
        self._include = list(map(re.compile, options.include))
        self._exclude = list(map(re.compile, options.exclude))
        # A site's forms lead to no further pages, only to other views of the same ones.
        self._ignored = Flag.SCRIPTED | (Flag.FORM if options.spider == "site" else 0)
        self._refused = Flag.ACTS | (Flag.NOFOLLOW if options.obey_nofollow else 0)
        self._unwanted = options.item_rule() if options.skip_item_pages else None
        limit = options.depth_limit
        self.sequences = EndlessSequences() if limit is None or limit > CALENDAR_PATIENCE else None
        self._seen_blocks: set[int] = set()
        self._seen_urls: set[str] = set()

    def adopt(self, url: str) -> bool:
        """Widen the scope to where a start URL has led. Says whether that was needed."""
        if url in self.scope:
            return False
        self._homes.append(url)
        self.scope = Scope(self._homes, self._options.allow_domains)
        self._seen_blocks.clear()
        self._seen_urls.clear()
        return True

    def refusal(self, url: str, *, anywhere: bool = False) -> Reason | None:
        """Why a bare URL, such as a redirect's target, must not be fetched."""
        return Reason.ACTS if url_acts(url) else self._out_of_bounds(url, anywhere)

    def start_refusal(self, url: str) -> Reason | None:
        """The same for where a start URL leads, which neither scope nor patterns hold back."""
        return Reason.ACTS if url_acts(url) else url_trap(url, self._max_url_length)

    def sort_links(self, page: Page, depth: int | None) -> tuple[list[str], dict[str, str]]:
        """The URLs to queue, and those to skip with the reason. Repeats are mostly left out."""
        if len(self._seen_blocks) > _KEPT_BLOCKS or len(self._seen_urls) > _KEPT_URLS:
            self._seen_blocks.clear()
            self._seen_urls.clear()
        dead_ends = self.sequences.dead_ends(page, depth or 0) if self.sequences else set()
        queue: list[str] = []
        skip: dict[str, str] = dict.fromkeys(dead_ends, Reason.ENDLESS.value)
        seen_urls, marks = self._seen_urls, self._ignored | self._refused
        for key, links in page.blocks:
            if key in self._seen_blocks:
                continue
            if not dead_ends:
                self._seen_blocks.add(key)
            for link in links:
                url, flags = link.target, link.place.flags & marks
                if url in seen_urls or url in dead_ends or flags & self._ignored:
                    continue
                if flags:
                    skip[url] = (Reason.ACTS if flags & Flag.ACTS else Reason.NOFOLLOW).value
                    continue
                seen_urls.add(url)
                if self._unwanted is not None and self._unwanted.matches_url(url):
                    skip[url] = Reason.ITEM_PAGE.value
                elif reason := self._out_of_bounds(url, self._options.fetch_offsite):
                    skip[url] = reason.value
                else:
                    queue.append(url)
        return queue, skip

    def _out_of_bounds(self, url: str, anywhere: bool) -> Reason | None:
        if not anywhere and url not in self.scope:
            return Reason.OFFSITE
        return self._unmatched(url) or url_trap(url, self._max_url_length)

    def _unmatched(self, url: str) -> Reason | None:
        if url in self._starts:
            return None
        if self._exclude and _matches(self._exclude, url):
            return Reason.EXCLUDED
        return Reason.NOT_INCLUDED if self._include and not _matches(self._include, url) else None


def _matches(patterns: list[re.Pattern[str]], url: str) -> bool:
    """As it is sent, or as a browser's address bar shows it."""
    return any(pattern.search(text) for text in {url, unquote(url)} for pattern in patterns)
