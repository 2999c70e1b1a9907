"""What the site's item pages look like, from a few examples."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from linkcrawl.analysis.facets.queries import page_position
from linkcrawl.analysis.facets.read.view import CardList, PageView

SAME_TEMPLATE: Final = 12  # bits of 64 in which the signatures of one template may differ
_SAME_LIST: Final = 0.8


def template_distance(page: PageView, other: PageView) -> int:
    return ((page.template ^ other.template) & (2**64 - 1)).bit_count()


def is_paged(page: PageView) -> bool:
    """Whether a pager turns pages of a list, unlike the "next post" link of an item's page."""
    return any(
        turn.sure and (turn.number or page_position(turn.url) is not None)
        for turn in page.pager.turns
    )


class ItemPages:
    def __init__(self) -> None:
        self.examples: list[PageView] = []
        self.listing: PageView | None = None  # the page on which the items were first found

    def is_like(self, page: PageView, has_results: Callable[[PageView], bool]) -> bool:
        """Whether a page is more like the examples than like a listing."""
        if not (self.examples and self.listing and page.template):
            return False
        if all(example.is_product for example in self.examples):
            return page.is_product
        if any(
            sign(page) and not any(map(sign, self.examples)) for sign in (is_paged, has_results)
        ):
            return False
        to_item = min(template_distance(page, example) for example in self.examples)
        to_listing = template_distance(page, self.listing)
        return to_item < to_listing and (to_item <= SAME_TEMPLATE or 2 * to_item <= to_listing)

    def all_show(self, cards: CardList) -> bool:
        """Whether the items' own pages have this same list, as they do a sidebar's."""
        urls = {card.url for card in cards.cards}

        def shared(page: PageView) -> int:
            same = (other for other in page.lists if other.place == cards.place)
            return len(urls & {card.url for other in same for card in other.cards})

        return len(self.examples) > 1 < len(urls) and all(
            shared(example) >= max(1, _SAME_LIST * (len(urls) - 1)) for example in self.examples
        )
