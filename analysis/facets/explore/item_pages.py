"""Ask for the items' own pages, and gather the links to listings that only they have."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Final

from linkcrawl.analysis.facets.explore.ledger import Ledger
from linkcrawl.analysis.facets.explore.stamps import Stamps
from linkcrawl.analysis.facets.plan import MAX_BATCH, Detail, Open, Plan
from linkcrawl.analysis.facets.profile.site import SiteProfile
from linkcrawl.analysis.facets.queries import query_of
from linkcrawl.analysis.facets.read.view import Control, Group, Hint, How, PageView, Role

_OWN_LINKS: Final = 0.8  # of the pages. A group with so many links has one for each item: no tag.
_TAG_SAMPLES: Final = 24  # item pages whose links are read, to see whether those of all are needed
_TEMPLATE_SAMPLES: Final = 12
_AUDITED_SHARE: Final = 0.01
_LEAST_AUDITS: Final = 8
_MOST_AUDITS: Final = 60  # They find unlisted changes to 5% of the pages nineteen times in twenty.


class ItemLinks:
    """The links on item pages that lead to no known page, by their group."""

    def __init__(self, profile: SiteProfile, ledger: Ledger) -> None:
        self._profile = profile
        self._ledger = ledger
        self._groups: dict[tuple[str, str], dict[str, Control]] = defaultdict(dict)
        self._pages = 0

    def add(self, pages: Iterable[PageView]) -> None:
        for page in pages:
            self._pages += 1
            names = {card.name for cards in page.lists if cards.priced for card in cards.cards}
            for group in page.groups:
                if group.role in (Role.OTHER, Role.FILTER, Role.TAGS):
                    fresh = (
                        c for c in group.controls if self._is_new(c, page) and c.label not in names
                    )
                    title = group.title if group.title not in page.heading else ""
                    self._groups[title, group.place].update({c.urls[0]: c for c in fresh})

    def groups(self) -> list[Group]:
        many = max(
            4, _OWN_LINKS * self._pages * 3 if self._pages < 20 else _OWN_LINKS * self._pages
        )
        return [
            Group(title, place, Role.TAGS, tuple(controls.values()))
            for (title, place), controls in self._groups.items()
            if 0 < len(controls) < many
        ]

    def _is_new(self, control: Control, page: PageView) -> bool:
        if control.how is not How.LINK or control.hint is not Hint.NONE or not control.label:
            return False
        query, own = self._profile.query(control.urls[0]), query_of(page.url)
        is_own = query.is_under(own) or (query.path == own.path and not own.tokens)
        items = self._profile.items
        return not (is_own or query in self._ledger.listings or items.fits(control.urls[0]))


class ItemPages:
    """Asks for each item's page with its stamp, by which a later crawl can tell it unchanged."""

    def __init__(self, profile: SiteProfile, ledger: Ledger) -> None:
        self._profile = profile
        self._ledger = ledger

    @cached_property
    def _stamps(self) -> Stamps:
        """As they stand before any item's page has led to more listings."""
        return Stamps(self._profile, self._ledger)

    def open_samples(self, links: ItemLinks) -> Plan[None]:
        """The audited pages come first, since their verdict decides how the others are had."""
        items = self._items()
        audits = min(max(_LEAST_AUDITS, round(_AUDITED_SHARE * len(items))), _MOST_AUDITS)
        yield from self._open(items[:: max(1, len(items) // audits)][:audits], None, audited=True)
        samples = items[:: max(1, len(items) // _TAG_SAMPLES)]
        yield from self._open(samples, links)
        self._ledger.samples = samples[:: max(1, len(samples) // _TEMPLATE_SAMPLES)]

    def open_all(self, links: ItemLinks | None) -> Plan[None]:
        """Without `links`, they are only fetched. Their fields are read later, from the store."""
        yield from self._open(self._items(), links)

    def _items(self) -> list[int]:
        return list(self._ledger.listed() | self._ledger.unlisted)

    def _open(
        self, items: Sequence[int], links: ItemLinks | None, *, audited: bool = False
    ) -> Plan[None]:
        detail = Detail.STATUS if links is None else Detail.CONTENT
        register = self._profile.items.register
        samples = tuple(register.linked[item] for item in self._ledger.samples)

        def action(item: int) -> Open:
            subject = register.subject(item, samples) if samples else None
            stamp = self._stamps.of(item, audited=audited)
            return Open(register.linked[item], detail, stamp=stamp, subject=subject)

        for first in range(0, len(items), MAX_BATCH):
            pages = yield list(map(action, items[first : first + MAX_BATCH]))
            if links is not None:
                links.add(page for page in pages.values() if page.loaded)
