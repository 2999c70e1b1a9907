"""Turn the values found, and the items' own records, into one row for each item and value."""

from __future__ import annotations

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import repeat
from typing import Final, NamedTuple
from urllib.parse import quote

from linkcrawl.analysis.facets.explore.item_set import ItemSet
from linkcrawl.analysis.facets.infer.memberships import Membership, Proof
from linkcrawl.analysis.facets.item_records import ItemRecord, ItemRecords, is_telling
from linkcrawl.analysis.facets.label.values import Value
from linkcrawl.analysis.facets.packed_rows import PackedRows
from linkcrawl.analysis.facets.profile.identity import Register
from linkcrawl.analysis.facets.read.product import FIELDS, Fact, Product, Variant
from linkcrawl.analysis.facets.read.view import Card
from linkcrawl.pipelines.results import VARIANT_MARK, AttributeRow
from linkcrawl.pipelines.store import Reader

_ON_CARD: Final = 0.9  # the confidence of what a listing's card says
_FROM_CARD: Final = "On the item's card in a listing"
_FROM_FEED: Final = "In the shop's product feed"
_ITEMS_AT_ONCE: Final = 8192
_FIELD_NAMES: Final = frozenset(FIELDS.values())


class Claim(NamedTuple):
    """One value of all the items that one listing proves it for."""

    attribute: str
    label: str
    confidence: float
    evidence: str


@dataclass
class Table:
    rows: PackedRows = field(default_factory=PackedRows)
    names: dict[str, str] = field(default_factory=dict)  # of the items, by URL
    unread: list[str] = field(default_factory=list)  # items whose own page did not load
    sources: Counter[str] = field(default_factory=Counter)  # of values, where the page was read

    @property
    def hidden_share(self) -> float | None:
        return self.sources["interaction"] / self.sources.total() if self.sources else None


def table_of(
    reader: Reader | None,
    register: Register,
    items: ItemSet,
    values: Sequence[Value],
    samples: Sequence[int],
    fed: Mapping[int, Product],
    *,
    variants: bool = False,
) -> Table:
    """Without a `reader`, the items' own pages are left out."""
    order = list(items)
    records = _records(reader, register, order, samples) if reader else repeat(None)
    table = Table()
    written = _Written(table.rows)
    for item, claims, record in zip(order, _claims(values, order), records, strict=False):
        card = register.cards[item]
        url = written.url(register.url(item), record, card.name)
        rows = _rows(url, claims, card, record)
        product = fed.get(item)
        rows += _fed_rows(url, product, rows) if product else ()
        if record is not None:
            table.sources.update(row.source for row in rows if row.source != "static")
        elif reader is not None:
            table.unread.append(url)
        table.names.setdefault(
            url, next((r.value for r in rows if r.attribute == "Name"), card.name)
        )
        if variants and record and record.variants:
            rows = list(_of_variants(rows, record.variants, _on_page("variants")))
        elif variants and product and product.variants:
            rows = list(_of_variants(rows, product.variants, _FROM_FEED))
        written.add(url, rows)
    return table


class _Written:
    """Two listed URLs may prove to be one item, once their pages name the same canonical URL."""

    def __init__(self, rows: PackedRows) -> None:
        self._rows = rows
        self._names: dict[str, str] = {}
        self._turns: dict[str, tuple[int, ...]] = {}  # at which each URL was given rows
        self._starts = array("q", [0])  # of each turn's rows, and of the next turn's

    def url(self, listed: str, record: ItemRecord | None, name: str) -> str:
        """A canonical link that unlike items share names their listing or the home page."""
        canonical = record.canonical if record else None
        if canonical is None or (canonical.count("/") == 3 and canonical.endswith("/")):
            return listed
        return canonical if self._names.setdefault(canonical, name) == name else listed

    def add(self, url: str, rows: list[AttributeRow]) -> None:
        """An item that has rows already gains only the filters' values that it lacks."""
        starts = self._starts
        if turns := self._turns.get(url, ()):
            known = {row[:3] for n in turns for row in self._rows[starts[n] : starts[n + 1]]}
            rows = [row for row in rows if row[:3] not in known and row.source != "static"]
        if rows or not turns:
            self._turns[url] = (*turns, len(starts) - 1)
            self._rows.extend(rows)
            starts.append(len(self._rows))


def _records(
    reader: Reader, register: Register, order: list[int], samples: Sequence[int]
) -> Iterator[ItemRecord | None]:
    urls = tuple(register.linked[item] for item in samples)
    return ItemRecords(reader, urls).of(register.subject(item, urls) for item in order)


def _rows(
    url: str, claims: list[Claim], card: Card, record: ItemRecord | None
) -> list[AttributeRow]:
    facts, pairs = record.facts if record else (), [claim[:2] for claim in claims]
    shown = record.shown(card.name, pairs) if record else set()
    labels = {label.casefold() for _, label in pairs}
    static = []
    for fact in facts:
        repeated = _repeated(fact, claims, labels)
        shown.update(repeated)
        is_own_field = (
            fact.attribute in _FIELD_NAMES and (fact.attribute, fact.value) not in repeated
        )
        if is_own_field or not repeated:
            evidence = _on_page(fact.source)
            static.append(AttributeRow(url, *fact[:2], "static", fact.confidence, evidence))
    stated = {fact.attribute for fact in facts}
    stated |= {"Regular price"} if "Price" in stated else set()
    static += [
        AttributeRow(url, attribute, value, "static", _ON_CARD, _FROM_CARD)
        for attribute, value in _card_facts(card)
        if attribute not in stated
    ]
    listed = [
        AttributeRow(
            url, name, label, "both" if (name, label) in shown else "interaction", sure, why
        )
        for name, label, sure, why in claims
    ]
    return listed + static


def _fed_rows(url: str, product: Product, rows: list[AttributeRow]) -> list[AttributeRow]:
    """A feed fills in the attributes of which nothing else has spoken, under whatever name."""
    said = {row.attribute.casefold() for row in rows}
    if any(row.attribute == "Price" and row.value != str(product.price) for row in rows):
        said.add("regular price")  # The feed's is that of another price.
    labels = {row.value.casefold() for row in rows if row.source != "static"}
    return [
        AttributeRow(url, *fact[:2], "static", fact.confidence, _FROM_FEED)
        for fact in product.facts()
        if fact.attribute.casefold() not in said
        and (fact.attribute in _FIELD_NAMES or fact.value.casefold() not in labels)
    ]


@cache
def _on_page(source: str) -> str:
    return f"On the item's page, in its {source}"


def _card_facts(card: Card) -> Iterator[tuple[str, str]]:
    for name in ("name", "price", "regular_price", "currency", "image"):
        if (value := getattr(card, name)) not in (None, ""):
            yield FIELDS[name], str(value)


def _repeated(fact: Fact, claims: list[Claim], labels: set[str]) -> list[tuple[str, str]]:
    """The filters' values that a fact repeats, if they are all of it. `labels` are case-folded."""
    whole = fact.value.casefold()
    for parts in ({whole}, {part.strip() for part in whole.split(",")}):
        if not parts <= labels:
            continue
        same = [
            (attribute, label)
            for attribute, label, _, _ in claims
            if label.casefold() in parts
            and (is_telling(label) or attribute.casefold() == fact.attribute.casefold())
        ]
        if {label.casefold() for _, label in same} == parts and fact.attribute != "Name":
            return same
    return []


def _of_variants(
    rows: list[AttributeRow], variants: Sequence[Variant], evidence: str
) -> Iterator[AttributeRow]:
    """Each variant has its item's values, but its own options, SKU, price and stock."""
    keys = [v.sku or "-".join(value for _, value in v.options) for v in variants]
    if len(set(keys)) < len(keys):
        keys = [f"{key}-{number}" for number, key in enumerate(keys, start=1)]
    for key, variant in zip(keys, variants, strict=True):
        url = f"{rows[0].url}{VARIANT_MARK}{quote(key, safe='')}"
        fields = {FIELDS[name]: getattr(variant, name) for name in variant._fields[1:]}
        own = {name: str(value) for name, value in fields.items() if value is not None}
        replaced = {*own, *(["Regular price"] if "Price" in own else [])}
        options = {name.casefold() for name, _ in variant.options}
        for row in rows:
            is_field = row.source == "static" and row.attribute in replaced
            if not (is_field or row.attribute.casefold() in options):
                yield row._replace(url=url)
        for name, value in (*variant.options, *own.items()):
            yield AttributeRow(url, name, value, "static", _ON_CARD, evidence)


def _claims(values: Sequence[Value], order: list[int]) -> Iterator[list[Claim]]:
    """Each item's, for items in rising order. Only one stretch of them is spelled out at a time."""
    proven = [(claim, items) for claim, items in _proven(values) if items]
    for first in range(0, len(order), _ITEMS_AT_ONCE):
        stretch = order[first : first + _ITEMS_AT_ONCE]
        claims: dict[int, list[Claim]] = defaultdict(list)
        for claim, items in proven:
            for item in items.between(stretch[0], stretch[-1] + 1):
                claims[item].append(claim)
        yield from map(claims.__getitem__, stretch)


def _proven(values: Sequence[Value]) -> Iterator[tuple[Claim, ItemSet]]:
    for value in values:
        done = ItemSet()
        for each in value.memberships:
            below = f"Listed in a category below {each.listing.url}"
            for items, claim in (
                (each.items - each.inherited, (each.proof.value, _evidence(each))),
                (each.items & each.inherited, (Proof.INHERITED.value, below)),
            ):
                yield Claim(value.attribute, value.label, *claim), items - done
            done |= each.items


def _evidence(membership: Membership) -> str:
    listing, route = membership.listing, membership.routes[0]
    way = f'the {route.control.how} "{route.control.text or route.control.label}"'
    evidence = f"Listed at {listing.url}, {way} on {route.source.url or 'its own page'}"
    if listing.derived:
        evidence += f". Worked out from {listing.derived}, which meets the site's count exactly"
    return evidence
