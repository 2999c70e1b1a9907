"""All that is guessed about one site, and what the user has stated."""

from __future__ import annotations

from linkcrawl.analysis.facets.item_rule import ItemRule
from linkcrawl.analysis.facets.profile.guess import STATED, Guess
from linkcrawl.analysis.facets.profile.items import Items
from linkcrawl.analysis.facets.profile.results import ResultPlaces
from linkcrawl.analysis.facets.profile.stated import Stated
from linkcrawl.analysis.facets.profile.totals import Totals
from linkcrawl.analysis.facets.queries import Query, query_of, with_pairs
from linkcrawl.analysis.facets.read.markup import Selectors
from linkcrawl.analysis.facets.read.page import PageReader
from linkcrawl.pipelines.urls import Scope


class SiteProfile:
    def __init__(
        self, scope: Scope, rule: ItemRule, stated: Stated, *, routes: bool = False
    ) -> None:
        self.scope = scope
        self.rule = rule = (
            ItemRule(stated.item_urls) if stated.item_urls and not rule.given else rule
        )
        self.reader = PageReader(rule, Selectors(stated.results, stated.next_page), routes)
        self.stated = stated
        self.places = ResultPlaces()
        self.items = Items(scope, rule, self.places)
        self.totals = Totals()
        # Parameters that change how items are shown, beyond those that their names give away.
        self.presentation = {
            name: Guess(name, STATED, "the profile says so") for name in stated.presentation
        }
        self.page_size: Guess[str] | None = None  # such as "limit=100", or "" for none
        self.keeps_state: Guess[bool] | None = None  # a choice holds for later requests too
        if stated.page_size is not None:
            self.page_size = Guess(stated.page_size, STATED, "the profile says so")

    def query(self, url: str, *, unfolds: bool = False) -> Query:
        """What a URL selects on this site. One that `unfolds` a list is a page of its own."""
        query = query_of(url)
        if unfolds or not self.presentation:
            return query
        tokens = frozenset(token for token in query.tokens if token[0] not in self.presentation)
        return Query(query.path, tokens)

    def enlarged(self, url: str) -> str:
        """A listing's URL, asking for the largest pages that the site gives."""
        return with_pairs(url, self.page_size.value) if self.page_size else url
