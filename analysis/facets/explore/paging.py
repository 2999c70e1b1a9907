"""Read a listing from its first page to its last."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field, replace
from typing import Final, NamedTuple

from linkcrawl.analysis.facets.explore.observation import DRIFT
from linkcrawl.analysis.facets.explore.survey import item_lists
from linkcrawl.analysis.facets.explore.turning import PageGuesses, leads_up, page_after, with_filter
from linkcrawl.analysis.facets.plan import Detail, Open, Plan, ask
from linkcrawl.analysis.facets.profile.results import ItemList, Shown
from linkcrawl.analysis.facets.profile.site import SiteProfile
from linkcrawl.analysis.facets.profile.totals import Total
from linkcrawl.analysis.facets.queries import page_position, query_of
from linkcrawl.analysis.facets.read.view import Fetch, Group, Number, Pager, PageView, Role

MAX_GUESSES: Final = 3  # pages tried in a row, past one that is missing
MAX_TAGS: Final = 5_000  # for each place; beyond it they are links of single items, not tags
_PAGES_AT_ONCE: Final = 16
_TELLING_PAGE: Final = 4  # results, which two listings will not share by chance


class Step(NamedTuple):
    """A later page to ask for."""

    url: str
    before: str  # the URL of a page before it
    number: int
    sure: bool = True
    guessed: bool = False  # no link leads there
    past_hole: int = 0


@dataclass
class Reading:
    """One pass over a listing's pages."""

    action: Open
    numbers: tuple[Number, ...]
    shown: Shown = field(default_factory=Shown)
    total: Total | None = None
    found: set[int] = field(default_factory=set)  # the results so far
    page_size: int = 0
    last_size: int = 0  # results on the latest page
    pages: int = 1
    last_number: int = 1  # the highest that the pager has shown
    waiting: list[Step] = field(default_factory=list)
    asked: set[object] = field(default_factory=set)
    button: str | None = None  # the last page has only a script to turn it
    ended_short: bool = False  # a page was not full, so it was the last
    missing: str = ""  # why a page is missing
    repeats: int = 0  # results that an earlier page had shown
    drifted: bool = False  # the total changed between pages
    tags: list[Group] = field(default_factory=list)
    twins: int = 0  # cards for further variants of a result on the same page
    constant: set[int] = field(default_factory=set)  # results that every page has shown
    later_pages: set[int] = field(default_factory=set)  # a hash of each one's number and results

    @property
    def is_unstable(self) -> bool:
        """An item that stands on two pages has pushed another off them. A pinned one is on all."""
        is_pinned = self.repeats % max(1, self.pages - 1) == 0 and self.total is None
        return self.repeats > 0 and not is_pinned

    @property
    def is_short(self) -> bool | None:
        if self.total is not None:
            return len(self.found) < self.total.value
        return True if self.button and not self.ended_short else None


class Paging:
    def __init__(self, profile: SiteProfile) -> None:
        self._profile = profile
        self._guesses = PageGuesses()
        self._turns: dict[frozenset[str], bool] = {}  # whether parameters have ever turned a page
        self._tags: dict[str, set[str | None]] = defaultdict(set)
        self._totals: set[tuple[object, int]] = set()  # on first pages, with their wording
        self._least_page = 0  # results on a page that has another after it
        self._overruns = False  # a page that was not full has linked to one that does not exist

    def begin(self, action: Open, page: PageView, lists: list[ItemList]) -> Reading:
        reading = Reading(action, page.numbers)
        reading.shown.add(lists)
        reading.found = self._profile.places.results(reading.shown).items
        reading.page_size = reading.last_size = len(reading.found)
        reading.constant = set(reading.found)
        reading.twins = _twins(lists, reading.found)
        reading.ended_short = reading.page_size < self._least_page
        reading.total = self._profile.totals.of(page.numbers, reading.page_size)
        if reading.total is not None:
            self._totals.add((reading.total.wording, reading.total.value))
        reading.asked = {_spot(action.url), _spot(page.url)}
        if reading.found:
            self._offer(reading, page.url, page.pager, 1)
        return reading

    def try_further(self, reading: Reading, found: int) -> bool:
        """A full page may have another after it, once guessing a page's URL is known to work."""
        if self._guesses.works and reading.total is None and found == self._least_page:
            reading.ended_short = False
            self._guess(reading, reading.action.url, 1)
        return bool(reading.waiting)

    def size_by_last_page(self, reading: Reading) -> Plan[int | None]:
        """How many results the listing has, by reading the last page that its pager shows."""
        last = [step for step in reading.waiting if step.number == reading.last_number]
        if not last:
            return None
        others = [step for step in reading.waiting if step is not last[0]]
        before, reading.waiting = len(reading.found), []
        action = self._action(reading, last[0])
        yield from self._take(reading, last[0], action, (yield from ask(action)))
        is_last = reading.last_number == last[0].number and not reading.missing
        is_last &= all(step.number < last[0].number for step in reading.waiting)
        reading.waiting[:0] = others
        on_last = len(reading.found) - before
        return (last[0].number - 1) * reading.page_size + on_last if is_last else None

    def read_on(self, reading: Reading) -> Plan[None]:
        while reading.waiting:
            batch = reading.waiting[: _PAGES_AT_ONCE if reading.waiting[0].sure else 1]
            del reading.waiting[: len(batch)]
            actions = [self._action(reading, step) for step in batch]
            pages = yield list(dict.fromkeys(actions))
            for step, action in zip(batch, actions, strict=True):
                yield from self._take(reading, step, action, pages[action])

    def _action(self, reading: Reading, step: Step) -> Open:
        return replace(reading.action, url=step.url, detail=Detail.CONTENT, lists=step.sure)

    def _take(self, reading: Reading, step: Step, action: Open, page: PageView) -> Plan[None]:
        lists = (yield from item_lists(self._profile, page)) if page.loaded else []
        items = self._results_of(lists)
        if step.sure and page.loaded and not items and not self._may_have_ended(reading):
            page = yield from ask(replace(action, again=action.again + 1))
            lists = (yield from item_lists(self._profile, page)) if page.loaded else []
            items = self._results_of(lists)
        if not step.sure and not self._continues(reading, step, page, items):
            return
        if not items:
            self._miss(reading, step, page)
        elif self._has_same_total(reading, page, len(items)):
            self._add(reading, step, page, lists, items)

    def _results_of(self, lists: list[ItemList]) -> set[int]:
        shown = Shown()
        shown.add(lists)
        return self._profile.places.results(shown).items

    def _add(
        self, reading: Reading, step: Step, page: PageView, lists: list[ItemList], items: set[int]
    ) -> None:
        if items <= reading.found:
            return  # The site answers a page past the end with the last one, or with the first.
        self._least_page = min(filter(None, (self._least_page, reading.page_size)))
        reading.pages += 1
        reading.last_size = len(items)
        reading.shown.add(lists)
        reading.repeats += len(items & reading.found)
        reading.found |= items
        reading.constant &= items
        reading.twins += _twins(lists, items)
        if len(items) >= _TELLING_PAGE:
            reading.later_pages.add(hash((step.number, frozenset(items))))
        reading.ended_short |= len(items) < reading.page_size - 2
        reading.tags += filter(None, map(self._new_tags, page.groups))
        self._offer(reading, page.url, page.pager, step.number)

    def _may_have_ended(self, reading: Reading) -> bool:
        """The last page may keep its "next" link, hidden."""
        short = reading.is_short
        return reading.ended_short if short is None else not short

    def _continues(self, reading: Reading, step: Step, page: PageView, items: set[int]) -> bool:
        """Whether a page that may be a filter's, or may not exist, holds only further results."""
        new = len(items - reading.found)
        continued = new > 0.8 * len(items) and (step.guessed or len(items) <= reading.page_size + 2)
        if step.guessed:
            self._guesses.learn(step.url, continued=continued, was_short=bool(reading.is_short))
            if not continued and reading.is_short and not self._guesses.works:
                self._guess(reading, step.before, step.number - 1)
        elif page.fetch is not Fetch.ABSENT:
            changed = _changed(step.before, step.url)
            self._turns[changed] = continued or self._turns.get(changed, False)
        if continued and not step.guessed:
            reading.waiting = [other for other in reading.waiting if other.sure]
        return continued

    def _has_same_total(self, reading: Reading, page: PageView, shown: int) -> bool:
        """A later page with another total is another listing's: the pager lost the filter."""
        if reading.total is None:
            return True
        wording, first = reading.total.wording, reading.total.value
        total = next((n.value for n in page.numbers if n.wording == wording), first)
        if abs(total - first) <= max(1, DRIFT * first):
            reading.drifted |= total != first
            return True
        is_anothers = total > first and (wording, total) in self._totals
        if not (reading.total.trusted or is_anothers) or total <= shown:
            return True
        reading.missing = f"its pager leads to another listing, of {total:,} items"
        return False

    def _miss(self, reading: Reading, step: Step, page: PageView) -> None:
        at_end = page.loaded and self._may_have_ended(reading)
        if page.fetch is Fetch.GONE:
            at_end = step.number >= reading.last_number and self._ended_before_dead_link(reading)
        if step.past_hole == 0 and not at_end:
            why = page.reason or "it came back empty"
            reading.missing = reading.missing or f"page {step.number} is missing: {why}"
        after = page_after(step.before, step.url)
        goes_on = reading.missing and not reading.waiting and step.past_hole < MAX_GUESSES
        if after and goes_on and page.fetch is not Fetch.BARRED:
            self._queue(
                reading, Step(after, step.url, step.number + 1, True, False, step.past_hole + 1)
            )

    def _ended_before_dead_link(self, reading: Reading) -> bool:
        """After a full page and with no total, only a pager that is known to overrun is excused."""
        if reading.is_short is not None:
            return not reading.is_short
        self._overruns |= reading.last_size < self._least_page
        return self._overruns

    def _offer(self, reading: Reading, url: str, pager: Pager, number: int) -> None:
        turns = [turn for turn in pager.turns if self._profile.items.find(turn.url) is None]
        turns = [turn for turn in turns if not leads_up(turn.url, reading.action.url)]
        sure = [turn for turn in turns if turn.sure]
        self._guesses.has_pager |= bool(sure)
        reading.button = None if self._guesses.has_pager and not reading.total else pager.button
        reading.last_number = max([reading.last_number, number, *(t.number or 0 for t in sure)])
        for turn in sure:
            if turn.number is None or turn.number > number:
                target = with_filter(turn.url, reading.action.url)
                self._queue(reading, Step(target, url, turn.number or number + 1))
        if sure:
            return
        # A pager that is plain on one listing is so on all, and doubtful links are then values.
        for turn in () if self._guesses.has_pager else turns:
            if self._turns.get(_changed(url, turn.url), True):
                self._queue(reading, Step(turn.url, url, number + 1, sure=False))
        if number >= reading.last_number:
            self._guess(reading, url, number)

    def _guess(self, reading: Reading, before: str, number: int) -> None:
        short = reading.is_short
        if self._guesses.works and short is None:
            short = not reading.ended_short
        if short and self._guesses.has_pager and not reading.button and number > 1:
            return  # The pager has ended, so the listing is capped.
        url = self._guesses.next_url(
            reading.action.url, number + 1, found=len(reading.found), short=short
        )
        if url is not None:
            self._queue(reading, Step(url, before, number + 1, sure=False, guessed=True))

    def _queue(self, reading: Reading, step: Step) -> None:
        if (spot := _spot(step.url)) not in reading.asked:
            reading.asked.add(spot)
            reading.waiting.append(step)

    def _new_tags(self, group: Group) -> Group | None:
        """The links in a later page's cards that no card has had before."""
        if group.role not in (Role.TAGS, Role.OTHER):
            return None
        seen = self._tags[group.place]
        first_pages = (c for c in group.controls if c.url and page_position(c.url) is None)
        fresh = tuple(c for c in first_pages if c.url not in seen and len(seen) < MAX_TAGS)
        seen.update(control.url for control in fresh)
        return group._replace(controls=fresh) if fresh else None


def _twins(lists: list[ItemList], results: set[int]) -> int:
    """How many cards of one list lead to an earlier card's item, by a URL of their own."""
    links = ({(item, card.url) for item, card in each.items if item in results} for each in lists)
    return sum(len(pairs) - len({item for item, _ in pairs}) for pairs in links)


def _spot(url: str) -> object:
    """One page of one listing. A site that counts from 0 has a page 1 that is not the first."""
    return query_of(url), page_position(url)


def _changed(url: str, other: str) -> frozenset[str]:
    return frozenset(name for name, _ in query_of(other).tokens - query_of(url).tokens)
