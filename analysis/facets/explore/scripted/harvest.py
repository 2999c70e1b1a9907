"""Get all of a listing's results: by plain requests where a channel is known, else by pressing."""

from __future__ import annotations

from dataclasses import replace
from typing import Final, NamedTuple

from linkcrawl.analysis.facets.explore.observation import DRIFT
from linkcrawl.analysis.facets.explore.scripted.channels import (
    Address,
    Channel,
    Leaf,
    Pressed,
    address_for,
    data_for,
)
from linkcrawl.analysis.facets.plan import Plan, Press, ask
from linkcrawl.analysis.facets.profile.totals import Totals
from linkcrawl.analysis.facets.read.scripted.fields import Request
from linkcrawl.analysis.facets.read.scripted.replies import Sheet
from linkcrawl.analysis.facets.read.scripted.screens import (
    Screen,
    cards_at,
    distinct,
    identity_of,
)
from linkcrawl.analysis.facets.read.view import Card, Number, PageView

ALL_PAGES: Final = 1_000
_TEACHING_TURNS: Final = 2  # The first page may come with the HTML, and a rule needs two requests.
_MAX_FAILURES: Final = 3  # to learn, after which the site is only pressed
_LEAST_ENDLESS: Final = 6  # results on a page that may grow as it is scrolled


class Crop(NamedTuple):
    """The results of one listing, from all its pages."""

    cards: tuple[Card, ...]
    numbers: tuple[Number, ...]
    fault: str = ""  # why later ones are missing


class Harvester:
    def __init__(self, totals: Totals, *, has_addresses: bool) -> None:
        self.turns = 0  # that a press had best make at once, by what the last listing needed
        self._totals = totals
        self._channels: list[Channel] = []
        self._address_tries = _MAX_FAILURES if has_addresses else 0
        self._failures = 0
        self._page_size = 0  # of the shortest screen that had another after it
        self._scrolls = False
        self._scroll_tries = _MAX_FAILURES

    def whole(self, press: Press, view: PageView) -> Plan[Crop]:
        """`view` is the first page: the outcome of `press`, or as the server sent it."""
        cards = cards_at(view, press.place)
        first = Pressed(press, view, cards) if isinstance(view, Screen) else None
        if first and (crop := (yield from self._by_requests(first))):
            return crop
        teaches = self._failures < _MAX_FAILURES and press.turns < _TEACHING_TURNS
        for turns in (_TEACHING_TURNS, ALL_PAGES) if teaches else (ALL_PAGES,):
            if not self._goes_on(press, view, cards) or turns == press.turns:
                break
            press = replace(press, turns=turns, unfolds=False)
            turned = yield from ask(press)
            if not isinstance(turned, Screen):
                return Crop(cards, view.numbers, turned.reason)
            view, cards = turned, cards_at(turned, press.place)
            crop = yield from self._by_requests(Pressed(press, view, cards))
            self._note(Pressed(press, view, cards), has_taught=crop is not None)
            if crop is not None:
                return crop
        return self._as_pressed(view, cards)

    def is_capped(self, crop: Crop) -> bool:
        """Whether its pages ended, with no fault, well short of its total."""
        total = self._total(crop.numbers, len(crop.cards))
        return bool(
            crop.cards and total and len(crop.cards) < (1 - DRIFT) * total and not crop.fault
        )

    def source_of(self, pressed: Pressed) -> Plan[tuple[Channel, Leaf] | None]:
        """The channel and request by which a press's first results can be had."""
        for channel, leaves in (yield from self._explanations(pressed)):
            if identity_of(pressed.cards[0]) in map(identity_of, leaves[0].sheet.cards):
                return channel, leaves[0]
        return None

    def by_request(self, channel: Channel, page: str, request: Request) -> Plan[Crop | None]:
        """None unless the listing can be read to its end this way."""
        sheet = yield from channel.fetch(page, request)
        return sheet and (yield from self._read_on(channel, page, [Leaf(request, sheet)]))

    def _by_requests(self, pressed: Pressed) -> Plan[Crop | None]:
        if pressed.press.turns == ALL_PAGES or not pressed.cards:
            return None
        for channel, leaves in (yield from self._explanations(pressed)):
            crop = yield from self._read_on(channel, pressed.press.url, leaves, pressed.cards)
            if crop is not None and self._covers(crop, pressed):
                self._failures = self.turns = 0
                return crop._replace(numbers=crop.numbers or pressed.screen.numbers)
        return None

    def _covers(self, crop: Crop, pressed: Pressed) -> bool:
        """Whether it has all that the browser showed, and more if the browser offered more."""
        found, shown = (set(map(identity_of, cards)) for cards in (crop.cards, pressed.all_cards))
        goes_on = pressed.screen.trace.goes_on and len(shown) >= self._page_size
        is_counted = any(number.value == len(found) for number in crop.numbers)
        return found > shown or (found == shown and not (goes_on and is_counted))

    def _explanations(self, pressed: Pressed) -> Plan[list[tuple[Channel, list[Leaf]]]]:
        """The channels that give what a press showed, the server's own pages first."""
        yield from self._try_address(pressed)
        found = []
        for channel in self._channels:
            if leaves := (yield from channel.leaves_in(pressed)):
                found.append((channel, leaves))
        new = data_for(pressed) if all(isinstance(x, Address) for x, _ in found) else None
        if new is not None and (leaves := (yield from new.leaves_in(pressed))):
            self._channels.append(new)
            found.append((new, leaves))
        return found

    def _try_address(self, pressed: Pressed) -> Plan[None]:
        last = pressed.screen.trace.addresses[-1]
        if self._address_tries > 0 and last != pressed.press.url and "#" not in last:
            self._address_tries -= 1
            if (address := (yield from address_for(pressed))) is not None:
                self._address_tries = 0
                self._channels.insert(0, address)

    def _read_on(
        self, channel: Channel, page: str, leaves: list[Leaf], shown: tuple[Card, ...] = ()
    ) -> Plan[Crop | None]:
        """From the last of the `leaves`. None if a page fails, repeats, or cannot be asked for."""
        first, leaf = leaves[0], leaves[-1]
        found = {identity_of(x): x for x in (*shown, *(x for y in leaves for x in y.sheet.cards))}
        total = self._total(first.sheet.numbers, len(first.sheet.cards))
        while total is None or len(found) < total:
            if total is None and _is_short(leaf.sheet, channel):
                break
            request = channel.after(leaf, first.request)
            sheet = request and (yield from channel.fetch(page, request))
            if request is None or (sheet and not sheet.cards):
                has_turned = channel.can_turn and (leaf is not first or total is None)
                return Crop(tuple(found.values()), first.sheet.numbers) if has_turned else None
            if sheet is None or not self._continues(sheet, found, total):
                return None
            found = {identity_of(card): card for card in sheet.cards} | found
            leaf = Leaf(request, sheet)
        return Crop(tuple(found.values()), first.sheet.numbers)

    def _continues(self, sheet: Sheet, found: dict[str, Card], total: int | None) -> bool:
        """Whether a page has further results of the same listing."""
        told = self._total(sheet.numbers, len(sheet.cards))
        if total and told and abs(told - total) > max(1, DRIFT * total):
            return False
        return any(identity_of(card) not in found for card in sheet.cards)

    def _goes_on(self, press: Press, view: PageView, cards: tuple[Card, ...]) -> bool:
        if isinstance(view, Screen) and press.turns:
            return view.trace.goes_on
        total = self._total(view.numbers, len(cards))
        offers_more = view.trace.goes_on if isinstance(view, Screen) else bool(view.pager.button)
        if not cards or total is not None:
            # What seems a total may only count the page, if that is full.
            return len(cards) < (total or 0) or (offers_more and len(cards) >= self._page_size)
        if offers_more:
            return True
        if self._page_size:
            return len(cards) >= self._page_size and (self._scrolls or not isinstance(view, Screen))
        self._scroll_tries -= len(cards) >= _LEAST_ENDLESS
        return len(cards) >= _LEAST_ENDLESS and self._scroll_tries >= 0

    def _note(self, pressed: Pressed, *, has_taught: bool) -> None:
        trace, size = pressed.screen.trace, len(pressed.cards)
        if trace.later:
            self._page_size = min(self._page_size or size, size)
            self._scrolls |= trace.scrolled
            if pressed.press.turns == _TEACHING_TURNS and not has_taught:
                self._failures += 1 if self._channels else _MAX_FAILURES
            self.turns = ALL_PAGES if self._failures >= _MAX_FAILURES else 0

    def _as_pressed(self, view: PageView, cards: tuple[Card, ...]) -> Crop:
        if not isinstance(view, Screen):
            return Crop(cards, view.numbers)
        trace = view.trace
        all_cards = distinct((*cards, *trace.later))
        fault = trace.fault or (f"it has over {ALL_PAGES:,} pages" if trace.goes_on else "")
        is_one_page = not trace.later and len(cards) < self._page_size
        return Crop(all_cards, view.numbers, "" if is_one_page else fault)

    def _total(self, numbers: tuple[Number, ...], shown: int) -> int | None:
        total = self._totals.of(numbers, shown)
        return total.value if total and (total.trusted or total.value > shown) else None


def _is_short(sheet: Sheet, channel: Channel) -> bool:
    return sheet.next is None and len(sheet.cards) < channel.page_size
