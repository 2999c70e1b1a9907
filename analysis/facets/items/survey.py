"""Find which links lead to items, from a sample of pages and with no hint from the user."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from linkcrawl.analysis.facets import words
from linkcrawl.analysis.facets.item_rule import ItemRule
from linkcrawl.analysis.facets.items.columns import by_column
from linkcrawl.analysis.facets.items.shapes import address_of
from linkcrawl.analysis.facets.listings.pager import Pager, is_paged, pager_of
from linkcrawl.analysis.facets.lists import (
    followable,
    has_own_title,
    record_score,
    without_refrains,
)
from linkcrawl.analysis.facets.plan import Plan, loaded
from linkcrawl.analysis.facets.queries import query_of
from linkcrawl.pipelines.items import Link, Page
from linkcrawl.pipelines.urls import Scope

MAX_PAGES = 20
MAX_ASKED = 120  # In an archive many of the pages asked for are absent, which costs nothing.
SAMPLES = 2  # of each list
SURE = 8.0  # Reached only by a list that turns with a pager, or leads to products.
PLAUSIBLE = 2.5
_LONG_LIST = 15  # more than a box of related items holds
_A_LIST = 2.0  # the markup score of eight bare links
SAME_TEMPLATE = 12  # bits of 64 in which the signatures of one template may differ

# What the pages around and behind a list add to the score of its own markup.
_TURNS = 4.0  # it is all new on the listing's next page
_VARIES = 1.0  # it differs between pages
_CONSTANT = -4.0  # it is the same on other pages: a menu
_PRODUCT = 4.0
_LEAF = 1.5  # its pages are no listings
_LISTING = -7.0
_BROKEN = -3.0
_RULE = 20.0

_PRODUCT_TYPE = re.compile(r"product|vehicle|\bcar\b|book|movie|recipe|dataset", re.IGNORECASE)


@dataclass
class Candidate:
    """One list of links on one page."""

    page: Page
    links: list[Link]
    markup_score: float
    key: str  # its place, and its column if the place has several
    score: float = 0.0
    samples: list[tuple[Link, Page]] = field(default_factory=list)

    @property
    def path(self) -> str:
        return self.links[0].place.path


def is_product(page: Page) -> bool:
    """Whether a page declares itself to be about one thing on offer."""
    kinds = [item.get("@type") for item in page.data.get("items", ())]
    declared = sum(_PRODUCT_TYPE.search(str(kind)) is not None for kind in kinds)
    graph_type = page.data.get("meta", {}).get("og:type", "")
    return declared == 1 or graph_type in ("product", "product.item", "og:product")


def template_distance(page: Page, other: Page) -> int:
    return ((page.template ^ other.template) & (2**64 - 1)).bit_count()


class Survey:
    """Samples the most promising list of links until one is surely of items, or 20 pages are read.

    Listings among the samples bring lists of their own, so the search descends from a home page
    through categories to products. They are not wasted: the crawl needs them anyway.
    """

    def __init__(self, scope: Scope, rule: ItemRule) -> None:
        self._scope = scope
        self._rule = rule
        self._asked: dict[str, Page | None] = {}
        self._candidates: list[Candidate] = []
        self._pagers: dict[str, Pager] = {}
        self._lists: dict[str, dict[str, set[str]]] = {}  # page -> place -> targets
        self.pages: list[Page] = []

    def run(self, starts: list[Page]) -> Plan[Candidate | None]:
        for page in starts:
            self._add(page.url, page)
        while ranked := self._ranked():
            best = ranked[0]
            spent = len(self.pages) - len(starts) >= MAX_PAGES or len(self._asked) >= MAX_ASKED
            wanted = next(filter(None, map(self._wanted, ranked)), None)
            if spent or wanted is None or (best.score >= SURE and not self._wanted(best)):
                return best if best.score >= PLAUSIBLE else None
            for url, answer in (yield wanted).items():
                self._add(url, answer)
        return None

    def _add(self, url: str, page: Page | None) -> None:
        self._asked[url] = page
        if page is None or not loaded(page) or page.url in self._lists:
            return
        self.pages.append(page)
        links = followable(page, self._scope)
        pager = self._pagers[page.url] = pager_of(page.url, links, 1)
        own = query_of(page.url)
        links = [k for k in links if k.target not in pager.targets and query_of(k.target) != own]
        lists = by_column(without_refrains(links))
        self._lists[page.url] = {
            path: {self._identity(link) for link in members} for path, members in lists.items()
        }
        self._candidates += [Candidate(page, m, record_score(page, m), k) for k, m in lists.items()]

    def _identity(self, link: Link) -> str:
        # The text, since a menu's URLs may carry the state of the page that it is on.
        label = link.place.heading if has_own_title(link) else link.anchor.label
        return address_of(link.target).path + re.sub(r" ?\(\d+\)$", "", label)

    def _wanted(self, candidate: Candidate) -> list[str]:
        """The pages that would tell more about a list."""
        if self._is_repeat(candidate):
            return []
        links = [k for k in candidate.links if not words.ELSEWHERE.fullmatch(k.anchor.text)]
        # A site may keep the order for the session, and later pages then no longer fit the first.
        links = [link for link in links if not words.SORTING.fullmatch(link.anchor.text)]
        targets = list(dict.fromkeys(link.target for link in links))
        targets = [t for t in targets if not words.NOT_A_PAGE.search(address_of(t).path)]
        targets = targets[::2] + targets[1::2]
        have = sum(self._asked.get(target) is not None for target in targets)
        wanted = [t for t in targets[:8] if t not in self._asked][: max(0, SAMPLES - have)]
        turns = self._pagers[candidate.page.url].turns[:1]
        return wanted + [turn.url for turn in turns if turn.url not in self._asked]

    def _is_repeat(self, candidate: Candidate) -> bool:
        """Whether an earlier page has the same list, or the same list's earlier page."""
        own = self._lists[candidate.page.url][candidate.key]
        for page in self.pages[: self.pages.index(candidate.page)]:
            theirs = self._lists[page.url].get(candidate.key)
            if theirs and (theirs & own or self._next_page(page) is candidate.page):
                return True
        return False

    def _next_page(self, page: Page) -> Page | None:
        turns = self._pagers[page.url].turns
        after = self._asked.get(turns[0].url) if turns else None
        return after if after is not None and after.url in self._lists else None

    def _ranked(self) -> list[Candidate]:
        for candidate in self._candidates:
            found = {link.target: (link, self._asked.get(link.target)) for link in candidate.links}
            samples = [(link, page) for link, page in found.values() if page is not None]
            verdicts = [self._verdict(candidate, page) for _, page in samples]
            candidate.samples = [s for s, v in zip(samples, verdicts, strict=True) if v > 0]
            candidate.score = candidate.markup_score + self._across_pages(candidate)
            candidate.score += sum(verdicts) / len(verdicts) if verdicts else 0.0
            if self._rule.given and not verdicts:
                candidate.score = min(candidate.score, PLAUSIBLE - 1 / (2 + abs(candidate.score)))
        return sorted(self._candidates, key=lambda candidate: -candidate.score)

    def _across_pages(self, candidate: Candidate) -> float:
        page, path = candidate.page, candidate.key
        own = self._lists[page.url][path]
        after = self._next_page(page)
        if after is not None and (later := self._lists[after.url].get(path)):
            if len(own) > 1 and not own & later:
                return _TURNS
            if own == later:
                return _CONSTANT
        others = [
            lists[path] for url, lists in self._lists.items() if url != page.url and path in lists
        ]
        same = sum(len(own & other) >= 0.8 * len(own) for other in others)
        if same >= 2 and 2 * same > len(others):
            return _CONSTANT
        return _VARIES if len(others) > same else 0.0

    def _verdict(self, candidate: Candidate, sample: Page) -> float:
        if sample.url not in self._lists or not sample.template:
            return _BROKEN
        if self._rule.given:
            return _RULE if self._rule.matches_page(sample) else -_RULE
        if is_product(sample):
            return _PRODUCT
        # A record's page may have a pager too, which steps through the results one by one.
        lists = any(c.page is sample and c.markup_score >= _A_LIST for c in self._candidates)
        if lists and is_paged(sample.url, self._pagers[sample.url]):
            return _LISTING
        # A page that leads on to a better list than the one that led to it is on the way there.
        better = max(candidate.markup_score, _A_LIST) + 0.5
        for other in self._candidates:
            long = other.page is sample and len(other.links) >= _LONG_LIST
            if long and other.markup_score > better and self._across_pages(candidate) < _TURNS:
                return _BROKEN
        # A page in the same template with the same list is a sibling of the list's own page.
        own = self._lists[sample.url].get(candidate.key)
        if own and template_distance(sample, candidate.page) <= SAME_TEMPLATE:
            return _LISTING
        return _PRODUCT if sample.data.get("basket") == 1 else _LEAF
