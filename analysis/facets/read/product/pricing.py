"""Decide the price, the regular price and the currency."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from linkcrawl.analysis.facets.read.product import currencies, words
from linkcrawl.analysis.facets.read.product.amounts import declared_amount, find_money
from linkcrawl.analysis.facets.read.product.evidence import Claim, Source, Verdict, claims_of, weigh
from linkcrawl.analysis.facets.read.product.marks import Mark
from linkcrawl.analysis.facets.read.product.prices import SUPERSEDED, Tag, former_price, price_tags
from linkcrawl.analysis.facets.read.product.record import Variant
from linkcrawl.analysis.facets.read.product.scene import CLOSE, Scene
from linkcrawl.analysis.facets.read.product.sheet import Sheet
from linkcrawl.analysis.facets.read.product.statement import Statement, cheapest

_REACH = 600  # pieces from the title that are read for prices,
_SETTLED = 2.5  # unless one of this weight is close to it
# What a sum's place adds to the log-odds that it is the price.
_AT_THE_TITLE = 1.8
_PER_DOUBLING = -0.6  # of its distance from the title or the basket button
_NEAR = 12  # pieces, within which distance hardly counts
_NOT_THE_FIRST, _MOST_NEARER = -0.7, 3  # for each likely price that stands nearer, up to so many
_ELSEWHERE = -5.0
_IN_A_LINK = -1.5
_ON_EVERY_PAGE = -2.5  # not ruled out: all of a shop's items may cost the same
_SAME_PLACE = 2.5  # Weights of one sum that differ by more are of different places.
_MANY = 4  # unlike prices in like markup
_SEEN = 0.5  # the least that a stated price gains by being printed as one to pay
_DISOWNED = -2.5  # what it loses by being printed only as a former price
_ON_THE_CARD = 2.0
_IN_A_TABLE = 1.5
_PRINTED_FORMER, _STATED_FORMER = 2.5, 2.0  # A stated list price need not be one that is shown.
_OWN_SIGN, _SHARED_SIGN = 5.0, 0.7  # "€" overrules what is declared, and "$" is only a hint
# A stated 1999 may be cents, and a stated 1.999 may have a point for thousands.
_SCALES = (Decimal(1), Decimal("0.01"), Decimal(1000))


Weighed = list[tuple[Tag, float]]


class Pricing(NamedTuple):
    price: Verdict[Decimal] | None = None
    regular_price: Verdict[Decimal] | None = None
    currency: Verdict[str] | None = None
    statements: Sequence[Statement] = ()  # the page's, with prices in the units that it prints
    prominence: float = 0  # the weight of the price as printed
    is_one_of_many: bool = False  # it is printed as the prices of a list are


def pricing(sheet: Sheet) -> Pricing:
    weighed = _weighed_tags(sheet)
    declared = {s.offer.price for s in sheet.statements if s.source is not Source.STATE}
    statements = [_rescaled(statement, weighed, declared) for statement in sheet.statements]
    stated = [
        Claim(lowest, weight, statement.source)
        for statement, (_, weight) in zip(statements, sheet.stated(), strict=True)
        if (lowest := cheapest([*statement.variants, statement.offer]).price)
    ]
    printed = _printed_claims(weighed, {claim.value for claim in stated})
    on_the_card = claims_of([sheet.known.price], _ON_THE_CARD, Source.CARD)
    price = weigh([*stated, *printed, *_table_claims(sheet), *on_the_card])
    if price is None:
        return Pricing(statements=statements)
    own = [(tag, weight) for tag, weight in weighed if tag.money.amount == price.value]
    prominence = max((weight for _, weight in own), default=0)
    # Another product may cost the same, so only the best of these count.
    tags = [tag for tag, weight in own if weight >= max(prominence, 0) - _SAME_PLACE]
    price, currency = _lowest_of_its_variants(price, statements), _currency(sheet, tags)
    regular = _regular(price.value, statements, tags)
    return Pricing(
        _rounded(price, currency),
        regular and _rounded(regular, currency),
        currency,
        statements,
        prominence,
        _is_one_of_many(sheet.scene, own, weighed),
    )


def _rounded(price: Verdict[Decimal], currency: Verdict[str] | None) -> Verdict[Decimal]:
    return replace(
        price, value=currencies.rounded(price.value, currency.value if currency else None)
    )


def _weighed_tags(sheet: Sheet) -> Weighed:
    """The sums that may be this product's, each with the log-odds that it is the price."""
    close = _weighed_within(sheet, CLOSE)
    stated = {statement.offer.price for statement in sheet.statements} - {None}
    is_settled = any(weight >= _SETTLED for _, weight in close) and (
        not stated or any(tag.money.amount in stated for tag, _ in close)
    )
    return close if is_settled else _weighed_within(sheet, _REACH)


def _weighed_within(sheet: Sheet, reach: int) -> Weighed:
    scene = sheet.scene
    tags = price_tags(scene, scene.within(reach))
    weighed: Weighed = []
    likely: set[Decimal] = set()
    for tag in sorted(tags, key=lambda tag: scene.distance(tag.position)):
        nearer = min(len(likely - {tag.money.amount}), _MOST_NEARER)
        weight = tag.weight + _place_weight(sheet, tag.position) + _NOT_THE_FIRST * nearer
        if weight > 0:
            likely.add(tag.money.amount)
        weighed.append((tag, weight))
    return weighed


def _place_weight(sheet: Sheet, position: int) -> float:
    scene = sheet.scene
    distance = scene.distance(position)
    if sheet.button:
        distance = min(distance, _NEAR + abs(sheet.button.position - position))
    weight = _AT_THE_TITLE + _PER_DOUBLING * math.log2(1 + distance / _NEAR)
    weight += _ELSEWHERE * scene.is_elsewhere(position)
    weight += _IN_A_LINK * bool(scene.marks(position) & Mark.LINK)
    piece = scene.text.pieces[position]
    return weight + _ON_EVERY_PAGE * (piece in scene.template and any(map(str.isdigit, piece)))


def _is_one_of_many(scene: Scene, own: Weighed, weighed: Weighed) -> bool:
    def setting(tag: Tag) -> list[tuple[str, int]]:
        return [(element.tag, element.marks & ~Mark.FORMER) for element in scene.own(tag.position)]

    if not own or not (best := setting(max(own, key=lambda pair: pair[1])[0])):
        return False
    return len({tag.money.amount for tag, _ in weighed if setting(tag) == best}) >= _MANY


def _printed_claims(weighed: Weighed, stated: set[Decimal]) -> Iterator[Claim[Decimal]]:
    for tag, weight in weighed:
        if tag.money.amount not in stated:
            yield Claim(tag.money.amount, weight, Source.TEXT)
        elif tag.looks_former:
            yield Claim(tag.money.amount, _DISOWNED, Source.TEXT)
        elif tag.superseded:  # The lower sum beside it is then more likely no price.
            yield Claim(tag.money.amount, max(weight - SUPERSEDED, _SEEN), Source.TEXT)
        elif not tag.marks & (Mark.EXTRA | Mark.STRUCK):
            yield Claim(tag.money.amount, max(weight, _SEEN), Source.TEXT)


def _table_claims(sheet: Sheet) -> list[Claim[Decimal]]:
    cells = [value for name, value in sheet.pairs if words.PRICE.match(name.lower())]
    amounts = (
        next((money.amount for money in find_money(cell)), None)
        or (declared_amount(cell) if not any(map(str.isalpha, cell)) else None)
        for cell in cells
        if len(list(find_money(cell))) < 2  # Two prices in a cell are told apart by their markup.
    )
    return claims_of(amounts, _IN_A_TABLE, Source.TABLE)


def _rescaled(statement: Statement, weighed: Weighed, declared: set[Decimal | None]) -> Statement:
    """A statement in the units in which one of its prices is printed or declared."""
    is_state = statement.source is Source.STATE
    likely = {tag.money.amount for tag, weight in weighed if weight > 0}
    witnessed = likely | declared if is_state else likely
    prices = {offer.price for offer in (statement.offer, *statement.variants) if offer.price}
    scale = next((s for s in _SCALES if any(price * s in witnessed for price in prices)), None)
    if any(tag.money.amount in prices for tag, _ in weighed):
        return statement
    if scale is None:  # A script's whole number, with no witness, may as well be cents as not.
        in_doubt = is_state and all(price == price.to_integral_value() for price in prices)
        scale = Decimal(not in_doubt)

    def scaled(offer: Variant) -> Variant:
        price, regular = ((p and p * scale) or None for p in (offer.price, offer.regular_price))
        return offer._replace(price=price, regular_price=regular)

    return replace(
        statement, offer=scaled(statement.offer), variants=tuple(map(scaled, statement.variants))
    )


def _lowest_of_its_variants(
    price: Verdict[Decimal], statements: list[Statement]
) -> Verdict[Decimal]:
    """A page prints the price of the variant that it shows first, which need not be the lowest."""
    for statement in statements:
        if any(variant.price == price.value for variant in statement.variants):
            return Verdict(cheapest(statement.variants).price or price.value, price.basis)
    return price


def _regular(
    price: Decimal, statements: list[Statement], tags: list[Tag]
) -> Verdict[Decimal] | None:
    claims = claims_of([former_price(tags, price)], _PRINTED_FORMER, Source.TEXT)
    for statement in statements:
        offers = [o for o in (*statement.variants, statement.offer) if o.price == price]
        claims += claims_of((o.regular_price for o in offers), _STATED_FORMER, statement.source)
    return weigh(claims)


def _currency(sheet: Sheet, tags: list[Tag]) -> Verdict[str] | None:
    def code(sign: str) -> str | None:
        return currencies.code_of(sign, sheet.url, sheet.language)

    claims = [c for s, w in sheet.stated() for c in claims_of([code(s.currency)], w, s.source)]
    if sign := next((tag.money.sign for tag in tags if tag.money.sign), ""):
        weight = _SHARED_SIGN if currencies.is_shared(sign) else _OWN_SIGN
        claims += claims_of([code(sign)], weight, Source.TEXT)
    return weigh(claims)
