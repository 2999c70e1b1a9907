"""Sum up what the listings and sitemaps say of each item, for a later crawl to compare."""

from __future__ import annotations

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from linkcrawl.analysis.facets.explore.item_set import ItemSet
from linkcrawl.analysis.facets.explore.ledger import Ledger
from linkcrawl.analysis.facets.profile.site import SiteProfile
from linkcrawl.pipelines.items import Stamp, text_digest


class Stamps:
    """An item's stamp changes with its card, with the values that list it, and with its date."""

    def __init__(self, profile: SiteProfile, ledger: Ledger) -> None:
        self._register = profile.items.register
        self._values = _value_digests(ledger, len(self._register))
        self._modified = {profile.items.find(url): date for url, date in ledger.modified.items()}

    def of(self, item: int, *, audited: bool) -> Stamp:
        card, badges = self._register.cards[item], self._register.badges[item]
        values = self._values[item] if item < len(self._values) else 0
        said = (card.name, card.price, card.regular_price, card.currency, card.image)
        listed = f"{text_digest(repr((said, badges, int(values)))):x}" if card.name else ""
        return Stamp(self._register.url(item), listed, self._modified.get(item, ""), audited)


def _value_digests(ledger: Ledger, items: int) -> NDArray[np.uint64]:
    """By label, since a value's URL may hold a session or a position."""
    members: dict[str, ItemSet] = defaultdict(ItemSet)
    for listing in ledger.distinct():
        if listing.routes:
            members[listing.routes[0].control.label] |= listing.items
    digests = np.zeros(items, np.uint64)
    for label, listed in members.items():
        digests[list(listed)] ^= np.uint64(text_digest(label))
    return digests
