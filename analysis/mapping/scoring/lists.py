"""Judge a page by the lists that it is in.

A large table of titles holds nearly every short phrase. What tells the film "Contact" from a
contact page is its company: the links beside it in the same list name films too.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Collection

from linkcrawl.analysis.mapping import weights
from linkcrawl.analysis.mapping.domains.domain import LONG_NAME, SAME_NAME, Domain, is_label
from linkcrawl.analysis.mapping.evidence import url_clues
from linkcrawl.analysis.mapping.evidence.lookup import GOOD_FIT
from linkcrawl.analysis.mapping.scoring.scored_page import ScoredPage

MIN_MEMBERS = 4  # a smaller list says nothing about its kind
# A list whose share of fitting names is this far below the main list's holds something else.
MIN_RELATIVE_SHARE = 0.35
LONG_LIST = 20
USUAL_SHARE = 0.5  # of a list's pages that the table has; the odds of a name are set for this
MIN_RECORDS = 1_000  # a smaller table seldom holds a phrase by chance, but for a menu label
MORE_THAN_A_WORD = 1.1 * SAME_NAME  # the odds of a title of two words, or of one with its year

_List = tuple[object, ...]


class Lists:
    """A list is the links in one place of a template that lead to URLs of one shape.

    The pages of one folder, such as "/film/", are a list as well.
    """

    def __init__(self, pages: Collection[ScoredPage], domain: Domain, records: int) -> None:
        self._domain, self._records = domain, records
        self._lists = {page.node: _lists_of(page) for page in pages if page.eligible}
        self._members = Counter(key for lists in self._lists.values() for key in lists)
        self._fitting_pages = {
            page.node for page in pages if page.eligible and self._fits_well(page)
        }
        self._fitting = Counter(key for node in self._fitting_pages for key in self._lists[node])
        shares = ((n, n / (self._members[key] + 1)) for key, n in self._fitting.items())
        self._most, self._main_share = max(shares, default=(0, 0.0))

    def is_in_main_list(self, page: ScoredPage) -> bool:
        """Whether it is in the site's list of the records' pages, or in one nearly as long."""
        counts = (self._fitting[key] for key in self._lists.get(page.node, ()))
        return not page.evidence.offsite and max(counts, default=0) >= max(
            MIN_MEMBERS, self._most / 2
        )

    def share_listed(self, page: ScoredPage) -> float:
        """The share of the pages beside it that the table has, in its best long list."""
        long = (key for key in self._lists.get(page.node, ()) if self._members[key] >= LONG_LIST)
        return max(((self._fitting[key] + 1) / self._members[key] for key in long), default=1.0)

    def is_out_of_place(self, page: ScoredPage) -> bool:
        """Whether only its own short name speaks for it, among pages that are no records'."""
        if not page.eligible or _speaks_for_itself(page):
            return False
        own = page.node in self._fitting_pages
        shares = [
            (self._fitting[key] - own) / (self._members[key] - 1)
            for key in self._lists[page.node]
            if self._members[key] >= MIN_MEMBERS
        ]
        if self._main_share and self._is_topic(page):
            return True
        if is_label(page.subject.name) or page.on_a_service:
            return not max(shares, default=0) > self._main_share / 2 > 0
        is_alone = not shares and (own or self._most < MIN_MEMBERS)
        if page.subject.factors and (self._records < MIN_RECORDS or is_alone):
            return False
        return max(shares, default=-1) < MIN_RELATIVE_SHARE * self._main_share

    def _fits_well(self, page: ScoredPage) -> bool:
        """Whether a record has the page's name, and the name is more than one ordinary word."""
        least = MORE_THAN_A_WORD if self._domain.names_any_word else GOOD_FIT
        fits = max(page.subject.odds.values(), default=0) > least
        return fits and not (is_label(page.subject.name) or self._is_topic(page))

    def _is_topic(self, page: ScoredPage) -> bool:
        """Any tag is some film's title, but a tag of a company's name is about that company."""
        return self._domain.names_any_word and url_clues.is_topic_list(page.url)


def _lists_of(page: ScoredPage) -> set[_List]:
    links = page.evidence.links
    if page.evidence.offsite:
        return {(link.place.path,) for link in links}
    shape = url_clues.shape(page.url)
    lists: set[_List] = {(link.place.path, shape) for link in links}
    return lists | {(shape,)} if shape.folder and not is_label(page.subject.name) else lists


def _speaks_for_itself(page: ScoredPage) -> bool:
    subject = page.subject
    specific = any(found.name.year or mention.kind == "keys" for mention, found in subject.mentions)
    return bool(subject.factors) and (specific or len(subject.name.words) >= LONG_NAME)


def add_list_factors(pages: Collection[ScoredPage], lists: Lists, *, doubt: bool) -> None:
    """Without `doubt`, the user has chosen the pages, so none is out of place."""
    for page in pages:
        if lists.is_in_main_list(page):
            page.factors.append(weights.IN_MAIN_LIST())
        if (share := lists.share_listed(page)) < USUAL_SHARE:
            reason = f"the table has only {share:.0%} of the pages beside it"
            page.add_to_all(weights.FEW_LISTED.up_to(math.log(share / USUAL_SHARE), reason))
    doubted = {page.node for page in pages if doubt and lists.is_out_of_place(page)}
    for page in pages:
        page.out_of_place = (page.profile or page).node in doubted
        if page.out_of_place:
            page.add_to_all(weights.OUT_OF_PLACE("the links beside it name no records"))
