"""What a change of price or stock comes to, in words."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from decimal import Decimal
from typing import Final

from linkcrawl.analysis.diff.changes import Change
from linkcrawl.analysis.facets.read.product import FIELDS
from linkcrawl.analysis.facets.read.product.amounts import NUMBER, declared_amount
from linkcrawl.analysis.facets.read.product.statement import Wait, availability_of, wait_for

PRICES: Final = (FIELDS["price"], FIELDS["regular_price"])
_STOCK: Final = FIELDS["availability"]
# Each remark's opening words, and what they are counted as.
_TOTALS: Final = {
    "down": "prices down",
    "up": "prices up",
    "sale began": "sales begun",
    "sale ended": "sales ended",
    "sold out": "sold out",
    "back in stock": "back in stock",
}


def meaning(attribute: str, values: set[str]) -> Hashable:
    """What values are compared by: a result may have "£1,233.00" where another has "1233.00"."""
    if attribute in PRICES and (amount := amount_of(values)):
        return amount
    if attribute == _STOCK and (word := _stock(values)):
        return word
    return frozenset(values)


def remark(attribute: str, was: set[str], now: set[str]) -> str:
    if attribute == FIELDS["price"] and (old := amount_of(was)) and (new := amount_of(now)):
        return f"{'up' if new > old else 'down'} {abs(new - old) / old:.1%}"
    if attribute == FIELDS["regular_price"] and not (was and now):
        return "sale ended" if was else "sale began"
    if attribute == _STOCK and (before := _stock(was)) and (after := _stock(now)):
        return _stock_remark(wait_for(before), wait_for(after))
    return ""


def offer_notes(changes: Iterable[Change]) -> Iterator[str]:
    remarks = Counter(c.note.rstrip(" 0123456789.%") for c in changes if c.change != "unknown")
    if totals := [
        f"{name} {remarks[words]:,}" for words, name in _TOTALS.items() if remarks[words]
    ]:
        yield f"Price and stock: {', '.join(totals)}."


def _stock_remark(before: Wait, after: Wait) -> str:
    if before == after or after == Wait.LATER:
        return ""
    return "back in stock" if after == Wait.NOW else "sold out"


def amount_of(values: set[str]) -> Decimal | None:
    """The amount of a single price. A band such as "$10 - $20" has none."""
    text = " ".join(values)
    return declared_amount(text) if len(NUMBER.findall(text)) == 1 else None


def _stock(values: set[str]) -> str | None:
    return availability_of(min(values)) if len(values) == 1 else None
