"""Number the items, so that one item is one number under all its URLs."""

from __future__ import annotations

from dataclasses import dataclass, field
from urllib.parse import quote

from linkcrawl.analysis.facets.items.shapes import Address, Shape, address_of, without_referrer
from linkcrawl.analysis.facets.lists import has_own_title
from linkcrawl.analysis.facets.queries import parameters, selects
from linkcrawl.pipelines.items import Link, Page


@dataclass
class Register:
    """An item is its URL's path, or its id parameter: the rest of the query is listing state.

    Paths that end alike are one item where a canonical link has shown that the folders do not
    matter, or where their cards say the same.
    """

    linked: list[str] = field(default_factory=list)  # each item's URL as first linked
    names: list[str] = field(default_factory=list)
    _shortest: list[str] = field(default_factory=list)
    _shapes: list[Shape] = field(default_factory=list)
    _cards: list[int] = field(default_factory=list)
    _by_key: dict[str, int] = field(default_factory=dict)
    _by_tail: dict[str, int] = field(default_factory=dict)
    _constant: dict[Shape, set[str]] = field(default_factory=dict)  # parameters in every link
    _queries: set[str] = field(default_factory=set)  # up to two, of items that their paths name
    _declared: set[str] = field(default_factory=set)  # the parameters of canonical links
    # What stands before and after the tail in each sample's own URL; None if the tail does not.
    _forms: set[tuple[str, str] | None] = field(default_factory=set)
    _moved: bool = False  # a sample's own URL has another path than the link to it

    def number(self, link: Link, shape: Shape) -> int:
        address = address_of(link.target)
        key = shape.key(address)
        if (constant := self._constant.get(shape)) is None:
            self._constant[shape] = set(filter(selects, address.query.split("&")))
        elif constant:
            constant.intersection_update(address.query.split("&"))
        if not shape.id_name and len(self._queries) < 2:
            self._queries.add(address.query)
        item = self._by_key.get(key)
        if item is None:
            item = self._by_key[key] = self._twin_or_new(link, shape, address)
        if not self.names[item]:
            self.names[item] = name_of(link)
        return item

    def knows(self, address: Address, shape: Shape) -> bool:
        if shape.key(address) in self._by_key:
            return True
        item = self._by_tail.get(tail := shape.tail(address))
        if item is None or not tail.isdigit():
            return item is not None
        # A number alone may be another table's, but not with all of the item's path before it.
        path = address_of(self._shortest[item]).path.partition("/")[2]
        return not shape.id_name and "/" in path and address.path.endswith(f"/{path}")

    def item_of(self, page: Page) -> int | None:
        """The item that a page is about, where a site shows a single result in full."""
        url = page.canonical or page.url
        for before, after in filter(None, self._forms):
            if url.startswith(before) and url.endswith(after):
                return self._by_tail.get(url[len(before) : len(url) - len(after)])
        return None

    def spells_an_item(self, url: str) -> bool:
        """Whether a URL has a form that only items' URLs have."""
        address = address_of(url)
        return any(shape.marked and shape.fits(address) for shape in self._constant)

    def learn(self, link: Link, shape: Shape, page: Page) -> None:
        """Note how an item's own page, or its redirect, spells its URL."""
        own = page.canonical or page.url
        linked, canonical = address_of(link.target), address_of(own)
        before, tail, after = own.partition("?" if not shape.id_name else "#")[0].rpartition(
            _spelled(shape.tail(linked))
        )
        if not tail or before[-1] not in "/=":
            self._forms.add(None)
            return
        self._forms.add((before, after))
        self._moved |= canonical.path != linked.path
        if page.canonical:
            kept = set(canonical.query.split("&"))
            self._declared |= kept
            self._constant[shape] = self._constant.get(shape, kept) & kept

    def url(self, item: int) -> str:
        """The item's URL with no trace of the listing that led to it."""
        url, shape = self._shortest[item], self._shapes[item]
        if self._moved and len(self._forms) == 1 and (form := next(iter(self._forms))):
            return form[0] + _spelled(shape.tail(address_of(url))) + form[1]
        address, _, route = url.partition("#")
        path, _, query = address.partition("?")
        # Where the path names the item, a query that varies at all is the listing's, as a whole.
        stateful = not shape.id_name and len(self._queries) > 1
        constant = self._declared & self._constant[shape] if stateful else self._constant[shape]
        kept = [
            pair
            for pair in query.split("&")
            if pair and (pair in constant or parameters(pair)[0][0] == shape.id_name)
        ]
        path = without_referrer(path)
        return path + (f"?{'&'.join(kept)}" if kept else "") + (f"#{route}" if route else "")

    def _twin_or_new(self, link: Link, shape: Shape, address: Address) -> int:
        tail = shape.tail(address)
        card = hash(link.card[:3] or link.anchor.text)
        twin = self._by_tail.get(tail)
        if twin is not None and (self._moved or self._cards[twin] == card):
            if address.path.count("/") < address_of(self._shortest[twin]).path.count("/"):
                self._shortest[twin], self._shapes[twin] = link.target, shape
            return twin
        self._by_tail.setdefault(tail, len(self.linked))
        self.linked.append(link.target)
        self._shortest.append(link.target)
        self._shapes.append(shape)
        self._cards.append(card)
        self.names.append("")
        return len(self.linked) - 1


def name_of(link: Link) -> str:
    if has_own_title(link):
        return link.place.heading
    # A link around a whole card says all of it.
    whole = len(link.card) > 1 and link.anchor.text.startswith(f"{link.card[0]} ")
    return link.card[0] if whole else link.anchor.text


def _spelled(tail: str) -> str:
    return quote(tail, safe="/!$&'()*+,;=:@", errors="replace") or "?"
