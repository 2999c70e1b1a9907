"""The sums of money that a page or a card prints, and which of them is the price."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from heapq import nsmallest
from itertools import groupby, pairwise
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from linkcrawl.analysis.facets.read.product import currencies, words
from linkcrawl.analysis.facets.read.product.amounts import (
    NUMBER,
    Money,
    amount_of,
    find_money,
    has_price,
)
from linkcrawl.analysis.facets.read.product.marks import Mark
from linkcrawl.analysis.facets.read.product.scene import Scene
from linkcrawl.analysis.facets.read.product.text import SEAM, Text

__all__ = ["SUPERSEDED", "CardPrices", "Tag", "card_prices", "has_price", "price_tags"]

# What the look of a sum adds to the log-odds that it is the price.
_MARK_WEIGHTS = {
    Mark.PRICE: 1.5,
    Mark.CURRENT: 0.7,
    Mark.STRUCK: -3.0,
    Mark.EXTRA: -3.5,
    Mark.SECONDARY: -1.5,
    Mark.HIDDEN: -3.0,  # not ruled out: a script may show it
    Mark.CONTROL: -2.0,
}
SUPERSEDED = -4.0  # a lower price stands beside it
_REDUCED = 0.7  # it is that lower price
_NO_SIGN = -1.0
_IN_PROSE = -2.5

_MOST_SUMS = 30
_LEVELS = 4  # A price's own wrappers. Elements further out are about more than the price.
_UNPAIRED = Mark.EXTRA | Mark.HIDDEN
_CONTEXT = 40  # characters on each side of a sum that are read for its meaning
_PROSE = 60  # letters of a piece, beyond which a sum is part of a sentence
_REPEAT_GAP = 60  # characters between two printings of one price
_BARE_STEPS, _MARKED_STEPS = 8, 20  # the most elements between the two sums of a pair
_MARKED_GAP = 120  # characters between a former price and today's, when it is marked as former
_BARE_GAP = 12  # the same when it is not: room for a badge or a word
_DEEPEST_CUT = Decimal("0.05")  # Below this share of a price, the sum beside it is something else.
_LONE_NUMBER = re.compile(r"[\d .,']+-?|[\d .,']+[.,]\d\d [^\d%]{1,5}")
_MINUS = re.compile(r"(?:^|[\s(])[-−–]$")


@dataclass(slots=True)
class Tag:
    """One printed sum."""

    money: Money
    position: int  # of its first piece
    marks: int
    in_prose: bool
    former: Decimal | None = None  # the higher price that it replaces
    superseded: bool = False  # it is such a higher price, or the top of a range

    @property
    def looks_former(self) -> bool:
        """Whether its own markup or label bears out that it is superseded."""
        return self.superseded and bool(self.marks & (Mark.STRUCK | Mark.FORMER))

    @property
    def weight(self) -> float:
        """The log-odds that this is a price to pay, by its look alone."""
        weight = sum(weight for mark, weight in _MARK_WEIGHTS.items() if self.marks & mark)
        weight += SUPERSEDED * self.superseded + _IN_PROSE * self.in_prose
        return weight + _NO_SIGN * (not self.money.sign) + _REDUCED * bool(self.former)


class CardPrices(NamedTuple):
    price: Decimal | None = None
    regular_price: Decimal | None = None
    currency: str | None = None


def card_prices(card: LexborNode, url: str = "") -> CardPrices:
    """The prices on a listing's card. The page's `url` tells whose dollars or crowns they are."""
    text = Text.under(card)
    tags = price_tags(Scene(text, None, frozenset()), range(len(text.pieces)))
    tags = [tag for tag in tags if not tag.marks & (Mark.EXTRA | Mark.STRUCK)]
    best = max(tags, key=lambda tag: tag.weight, default=None)
    if best is None:
        return CardPrices()
    code = currencies.code_of(best.money.sign, url)
    former = former_price(tags, best.money.amount)
    price = currencies.rounded(best.money.amount, code)
    return CardPrices(price, former and currencies.rounded(former, code), code)


def former_price(tags: Iterable[Tag], price: Decimal) -> Decimal | None:
    return next((tag.former for tag in tags if tag.money.amount == price and tag.former), None)


def price_tags(scene: Scene, span: range) -> list[Tag]:
    """The sums in a span of pieces, in page order, each read in the light of its neighbours."""
    text, signed = scene.text, list(_signed(scene, span))
    found = [*signed, *_unsigned(scene, span, signed)]
    nearest = nsmallest(_MOST_SUMS, found, key=lambda m: scene.distance(text.index_at(m.start)))
    sums = sorted(nearest, key=lambda money: money.start)
    ends = [0, *(money.end for money in sums)]
    starts = [*(money.start for money in sums[1:]), len(scene.text.whole)]
    tags = [
        _tag(scene, *parts) for parts in zip(sums, ends, starts, strict=False) if parts[0].amount
    ]
    pairable = [tag for tag in tags if not tag.marks & _UNPAIRED]
    if len(pairable) > 1:
        for _, together in groupby(pairable, lambda tag: scene.is_elsewhere(tag.position)):
            _pair(text, list(together))
    return tags


def _signed(scene: Scene, span: range) -> Iterator[Money]:
    text, offset = scene.text, scene.text.starts[span.start]

    def apart(first: int, second: int) -> int:
        one, other = text.index_at(offset + first), text.index_at(offset + second)
        one_is_hidden = (scene.marks(one, 1) ^ scene.marks(other, 1)) & Mark.HIDDEN
        return text.steps(one, other) + _MARKED_STEPS * bool(one_is_hidden)

    for money in find_money(text.whole[offset : text.starts[span.stop]], apart):
        yield money._replace(start=offset + money.start, end=offset + money.end)


def _unsigned(scene: Scene, span: range, signed: list[Money]) -> Iterator[Money]:
    """Numbers in an element named as a price, whose sign is unknown or drawn by a style sheet."""
    text = scene.text
    taken = {i for m in signed for i in range(text.index_at(m.start), text.index_at(m.end - 1) + 1)}
    for index in span:
        piece = text.pieces[index]
        if not piece[0].isdigit() or index in taken or not _LONE_NUMBER.fullmatch(piece):
            continue
        number = NUMBER.match(text.whole, text.starts[index])
        if number and scene.marks(index, 2) & Mark.PRICE and (amount := amount_of(number)):
            taken.update(range(index, text.index_at(number.end() - 1) + 1))
            yield Money(amount, "", number.start(), number.end())


def _tag(scene: Scene, money: Money, previous_end: int, next_start: int) -> Tag:
    text = scene.text
    first, last = text.index_at(money.start), text.index_at(money.end - 1)
    # The digits, and not the sign, may be in the element that is named for the price.
    marks = scene.marks(first, _LEVELS) | scene.marks(last, _LEVELS)
    marks |= scene.marks(first) & Mark.HIDDEN
    lead = text.whole[max(previous_end, money.start - _CONTEXT) : money.start].lower()
    line_end = text.starts[text.line(last).stop] - 1
    after = text.whole[money.end : min(next_start, line_end, money.end + _CONTEXT)].lower()
    before = _label(lead, money.start - text.starts[text.line(first).start])
    worded = _worded(before.replace(SEAM, " "), after.replace(SEAM, " "))
    if worded & Mark.FORMER or marks & Mark.STRUCK:  # A former price may stand with the saving.
        marks &= ~Mark.EXTRA
    ends_a_range = previous_end > 0 and words.RANGE.fullmatch(lead)
    if _MINUS.search(lead) and not ends_a_range:
        marks |= Mark.EXTRA
    in_prose = sum(map(str.isalpha, text.pieces[first][: 4 * _PROSE])) > _PROSE
    return Tag(money, first, marks | worded, in_prose)


def _label(lead: str, on_the_line: int) -> str:
    """What leads up to a sum on its own line or, ending in a colon, on the line before."""
    own = lead[max(0, len(lead) - on_the_line) :]
    if not own.strip() and lead.rstrip().endswith(":"):
        return lead.rstrip().rpartition(SEAM)[2]
    return own


@lru_cache(maxsize=1024)
def _worded(before: str, after: str) -> int:
    """What the words on a sum's line make of it."""
    if words.NET_BEFORE.search(before) or (words.NET_AFTER.match(after) and ":" not in after):
        return Mark.SECONDARY
    if words.EXTRA_BEFORE.search(before) or words.EXTRA_AFTER.match(after):
        return Mark.EXTRA
    if words.FORMER_PRICE.search(before):
        return Mark.FORMER | Mark.PRICE
    if words.PRICE.search(before):
        return Mark.PRICE
    # "$20 & free shipping" is a price, and "$5 shipping" is not.
    if words.EXTRA.search(before) or words.EXTRA.match(after.strip()):
        return Mark.EXTRA
    return 0


def _pair(text: Text, tags: list[Tag]) -> None:
    """Find the sums that stand side by side as a range, or as a former price and today's."""
    for first, second in pairwise(tags):
        low, high = sorted((first, second), key=lambda tag: tag.money.amount)
        gap = text.whole[first.money.end : second.money.start]
        if low.money.amount == high.money.amount or not _comparable(low, high):
            continue
        if low is first and words.RANGE.fullmatch(gap) and not high.marks & Mark.STRUCK:
            high.superseded = True
        elif _replaces(low, high, gap, text.steps(low.position, high.position)):
            high.superseded = True
            low.former = low.former or high.money.amount
    _spread_to_repeats(tags)


def _comparable(low: Tag, high: Tag) -> bool:
    signs = [tag.money.sign for tag in (low, high) if not currencies.is_shared(tag.money.sign)]
    codes = {currencies.CODES[sign] for sign in signs if sign}
    alike = len(codes) < 2 and not low.marks & ~high.marks & Mark.SECONDARY
    return alike and low.money.amount > high.money.amount * _DEEPEST_CUT


def _replaces(low: Tag, high: Tag, gap: str, steps: int) -> bool:
    """Whether the higher sum is the former price: it is marked so, or they are a bare pair."""
    if low.marks & Mark.STRUCK or (low.marks | high.marks) & Mark.CONTROL:
        return False
    only_high = high.marks & ~low.marks
    if only_high & Mark.SECONDARY and not only_high & Mark.STRUCK:
        return False
    if only_high & (Mark.STRUCK | Mark.FORMER):
        return len(gap) <= _MARKED_GAP and steps <= _MARKED_STEPS
    label = gap.replace(SEAM, " ").lower()
    wordless = not any(map(str.isalpha, label)) or words.PRICE.fullmatch(label.strip())
    close = len(gap) <= _BARE_GAP and steps <= _BARE_STEPS
    return bool(low.money.sign and high.money.sign and wordless and close) and (
        not only_high & Mark.CURRENT
    )


def _spread_to_repeats(tags: list[Tag]) -> None:
    """A price is often printed twice in a row, once for screen readers. Both are read alike."""
    for one, other in (*pairwise(tags), *pairwise(reversed(tags))):
        gap = max(one.money.start, other.money.start) - min(one.money.end, other.money.end)
        if one.money.amount == other.money.amount and gap <= _REPEAT_GAP:
            other.superseded |= one.superseded and not other.marks & Mark.CURRENT
            other.former = other.former or one.former
