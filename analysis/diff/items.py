"""The items that came or went, and the values that changed on those that stayed."""

from __future__ import annotations

from collections.abc import Iterator
from urllib.parse import urldefrag

from linkcrawl.analysis.diff.changes import Change, compare_presence, joined, verb
from linkcrawl.analysis.diff.offers import PRICES, meaning, remark
from linkcrawl.analysis.diff.result import Result


def compare_items(old: Result, new: Result) -> Iterator[Change]:
    yield from compare_presence("item", old.items, new.items, old.item_doubt, new.item_doubt)
    doubts, stayed = (_Doubts(old, new), _Doubts(new, old)), old.items & new.items
    for url, attribute in sorted(old.values.keys() | new.values.keys()):
        was, now = old.values_of(url, attribute), new.values_of(url, attribute)
        if was != now and url in stayed and meaning(attribute, was) != meaning(attribute, now):
            reasons = {value: doubts[0].of(url, attribute, value) for value in was - now}
            reasons |= {value: doubts[1].of(url, attribute, value) for value in now - was}
            yield from _changes(Change("value", "", url, attribute), was, now, reasons)


def _changes(
    blank: Change, was: set[str], now: set[str], reasons: dict[str, str]
) -> Iterator[Change]:
    """What is certain of one attribute's difference, and then what is not."""
    doubted = {value for value, reason in reasons.items() if reason}
    if len(doubted) < len(reasons):
        old, new = was - doubted, now - doubted
        change, note = verb(old, new, "changed"), remark(blank.attribute, old, new)
        yield blank._replace(change=change, old=joined(old), new=joined(new), note=note)
        was, now = was & doubted, now & doubted
    if doubted:
        note = reasons[min(doubted)]
        yield blank._replace(change="unknown", old=joined(was), new=joined(now), note=note)


class _Doubts:
    """Why a value that only one result has may have held for the other too."""

    def __init__(self, own: Result, other: Result) -> None:
        self._own, self._other = own, other
        self._static = {row[:3] for row in own.rows if row.source == "static"}
        self._unseen = _unseen(own, other)
        self._other_shown = {
            (row.url, row.value.casefold()): row for row in other.rows if row.source == "both"
        }
        self._other_varied = {urldefrag(url).url for url in other.items if "#" in url}

    def of(self, url: str, attribute: str, value: str) -> str:
        if url in self._other_varied:  # There its variants have its values, if its page was read.
            return self._own.page_doubt(url)
        if (url, attribute, value) in self._static:
            return self._filter_in_its_place(url, value) or self._of_a_page(url, attribute)
        listing = self._other.listing_doubt(attribute, value)
        return listing or self._unseen.get((attribute, value)) or self._other.sight.doubt(url)

    def _filter_in_its_place(self, url: str, value: str) -> str:
        """A page's value has a row of its own only where no filter gives it."""
        row = self._other_shown.get((url, value.casefold()))
        return self._own.listing_doubt(row.attribute, row.value) if row else ""

    def _of_a_page(self, url: str, attribute: str) -> str:
        """Without its page, an item has only what its card says.

        A card and a page agree on a price, but may well spell a name or a picture otherwise.
        """
        here, there = self._own.page_doubt(url), self._other.page_doubt(url)
        if here and there:
            return "" if self._other.values_of(url, "Name") else there
        if not self._other.values_of(url, attribute):
            return there
        return "" if attribute in PRICES else there or here


def _unseen(own: Result, other: Result) -> dict[tuple[str, str], str]:
    """The values that the other lacks altogether, perhaps as part of their listing failed."""
    present = {(row.attribute, row.value) for row in other.rows}
    unseen: dict[tuple[str, str], str] = {}
    for row in own.rows:
        value = (row.attribute, row.value)
        if row.source != "static" and value not in present and not unseen.get(value):
            unseen[value] = other.sight.doubt(row.url)
    return unseen
