"""Read one stored page into its view."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import Final

from linkcrawl.analysis.facets.item_rule import ItemRule
from linkcrawl.analysis.facets.read import words
from linkcrawl.analysis.facets.read.groups import groups_of
from linkcrawl.analysis.facets.read.markup import Markup, Selectors, read_markup
from linkcrawl.analysis.facets.read.outline import Zone
from linkcrawl.analysis.facets.read.page_sizes import larger_page
from linkcrawl.analysis.facets.read.pager import pager_of
from linkcrawl.analysis.facets.read.sitemap import listed_in
from linkcrawl.analysis.facets.read.stored_links import read_links
from linkcrawl.analysis.facets.read.totals import Around, numbers_of
from linkcrawl.analysis.facets.read.view import Fetch, Pager, PageView, Turn
from linkcrawl.pipelines.items import Page

_GONE: Final = (HTTPStatus.NOT_FOUND, HTTPStatus.GONE)
_PRODUCT_TYPE: Final = re.compile(r"product|vehicle|\bcar\b|book|movie|recipe|dataset", re.I)
_DIGITS: Final = re.compile(r"\d{1,9}")
_FEW_CHARACTERS: Final = 600


@dataclass(frozen=True)
class PageReader:
    rule: ItemRule = field(default_factory=ItemRule)
    selectors: Selectors = field(default_factory=Selectors)
    routes: bool = False  # `#!` routes are pages of their own

    def view(self, page: Page, *, menus: bool = True) -> PageView:
        """Without `menus`, the view has only the groups that stand in or beside its cards."""
        if not (status := self.status(page)).loaded:
            return status
        if "html" not in page.content_type and not page.template:
            listed, is_index = listed_in(page)
            dated = tuple((url, date) for url, date in listed.items() if date)
            return PageView(page.url, listed=tuple(listed), is_index=is_index, modified=dated)
        markup = self._markup(page, menus)
        pager, turning = pager_of(markup.runs, page.url, markup.declared_next)
        if self.selectors.next_page:
            pager = Pager((Turn(markup.stated_next),) if markup.stated_next else ())
        runs = [
            run._replace(controls=[c for c in run.controls if c.url not in turning])
            for run in markup.runs
        ]
        groups = groups_of(runs, page.url)
        if pager.turns or pager.button:
            pager = pager._replace(larger=larger_page(groups, runs, page.url))
        return PageView(
            page.url,
            title=page.title,
            heading=page.heading,
            canonical=page.canonical,
            template=page.template,
            lists=markup.lists,
            groups=groups,
            closed_groups=markup.closed_groups,
            pager=pager,
            numbers=numbers_of(page.text, _around(markup, pager)),
            trail=_trail(markup),
            is_product=_is_product(page),
            has_basket=page.data.get("basket") == 1,
            is_marked=self.rule.given and self.rule.matches_page(page),
            says_empty=words.NO_RESULTS.search(page.text) is not None,
            is_blank=status.is_blank,
            needs_script=markup.has_script and not any(x.score > 1 for x in markup.lists),
        )

    def status(self, page: Page) -> PageView:
        """A view that says only whether the page loaded."""
        if HTTPStatus.OK <= page.status < HTTPStatus.MULTIPLE_CHOICES:
            return PageView(page.url, title=page.title, is_blank=is_blank(page))
        fetch = Fetch.GONE if page.status in _GONE else Fetch.FAILED
        return PageView(page.url, fetch, f"HTTP {page.status}")

    def _markup(self, page: Page, menus: bool) -> Markup:
        if not page.body:
            return read_links(page)
        return read_markup(page, self.selectors, routes=self.routes, menus=menus)


def _around(markup: Markup, pager: Pager) -> Around:
    controls = [control for run in markup.runs for control in run.controls]
    taken = {card.name for cards in markup.lists for card in cards.cards}
    taken.update(control.text for control in controls if control.url)
    labels: dict[int, list[str]] = defaultdict(list)
    for control in controls:
        for number in (control.count, *map(int, _DIGITS.findall(control.text))):
            if number is not None and not control.label.isdigit() and control.label:
                labels[number].append(control.label)
    goes_on = pager.turns or pager.button
    return Around(taken, labels, {len(cards.cards) for cards in markup.lists if goes_on})


def _trail(markup: Markup) -> tuple[str, ...]:
    runs = (run for run in markup.runs if run.zone & Zone.TRAIL)
    return tuple(control.url for run in runs for control in run.controls if control.url)


def is_blank(page: Page) -> bool:
    origin = "/".join(page.url.split("/", 3)[:3])
    return len(page.text) < _FEW_CHARACTERS and not any(
        link.target.startswith(origin) and link.target != page.url for link in page.links()
    )


def _is_product(page: Page) -> bool:
    kinds = [item.get("@type") for item in page.data.get("items", ())]
    declared = sum(_PRODUCT_TYPE.search(str(kind)) is not None for kind in kinds)
    graph_type = page.data.get("meta", {}).get("og:type", "")
    return declared == 1 or graph_type in ("product", "product.item", "og:product")
