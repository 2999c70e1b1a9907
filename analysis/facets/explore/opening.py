"""Open a listing at its first page, and conclude its observation once it has been read."""

from __future__ import annotations

from dataclasses import replace
from typing import Final

from linkcrawl.analysis.facets.explore.checks import checked, reconciled
from linkcrawl.analysis.facets.explore.item_set import ItemSet
from linkcrawl.analysis.facets.explore.ledger import Ledger, Listing
from linkcrawl.analysis.facets.explore.observation import Observation, State
from linkcrawl.analysis.facets.explore.paging import Paging, Reading
from linkcrawl.analysis.facets.explore.survey import item_lists
from linkcrawl.analysis.facets.plan import Open, Plan, ask
from linkcrawl.analysis.facets.profile.guess import TESTED, Guess
from linkcrawl.analysis.facets.profile.results import ItemList, Results
from linkcrawl.analysis.facets.profile.site import SiteProfile
from linkcrawl.analysis.facets.queries import added_pairs, parameters, query_of
from linkcrawl.analysis.facets.read.view import Card, Fetch, PageView, Role

UNREAD: Final = "its later pages were not read"
_MAX_SECTION_SHARE: Final = 0.8  # of its items, below which the titles are not the cards' own


class Opener:
    def __init__(self, profile: SiteProfile, ledger: Ledger) -> None:
        self.paging = Paging(profile)
        self.unfinished: dict[Listing, Reading] = {}
        self._profile = profile
        self._ledger = ledger
        self._actions: dict[Listing, Open] = {}
        self._concluded: dict[Listing, tuple[Reading, ItemSet]] = {}
        self._pinned: set[int] = set()  # items that stood on every page of some listing
        self._denies_always = False  # the template keeps a hidden "No results" on every page

    def open(
        self, url: str, *, lists: bool = False, alone: bool = False, unfolds: bool = False
    ) -> Plan[Listing]:
        """The listing at a URL, with at least its first page read. `lists` expects items there."""
        query = self._profile.query(url, unfolds=unfolds)
        if (known := self._ledger.listings.get(query)) is not None:
            return known
        listing = self._ledger.listings[query] = Listing(url, Observation(query))
        alone = alone or bool(self._profile.keeps_state and self._profile.keeps_state.value)
        action, page = yield from self._first_page(Open(url, alone=alone, lists=lists))
        if not page.loaded or (lists and self._is_empty_reply(page)):
            return _unloaded(listing, page)
        landing = self._ledger.listings.setdefault(
            self._profile.query(page.url, unfolds=unfolds), listing
        )
        if landing is not listing and not self._is_single_result(page):
            self._ledger.listings[query] = landing
            return landing
        self._ledger.pages_read += 1
        self._actions[listing] = replace(action, url=page.url)  # A redirect is not asked twice.
        listing.fetch, listing.heading, listing.title = page.fetch, page.heading, page.title
        listing.trail = tuple(map(self._profile.query, page.trail))
        listing.is_listing = page.says_empty or any(g.role is Role.FILTER for g in page.groups)
        listing.update(state=State.COMPLETE, pages=1)
        if page.template and not self._shows_an_item(listing, page, lists):
            yield from self._begin(listing, action, page)
        return listing

    def told(self, listing: Listing) -> int | None:
        """A listing's size, even by a wording that is not trusted yet."""
        reading = self.unfinished.get(listing)
        return reading.total.value if reading and reading.total else listing.seen.size

    def likely_size(self, listing: Listing) -> int:
        """By its total, or by the last number in its pager."""
        reading = self.unfinished.get(listing)
        pages = max(reading.last_number, 2) if reading else 1
        return self.told(listing) or pages * len(listing.items)

    def page_of(self, listing: Listing, *, again: int = 0) -> Plan[PageView]:
        """A listing's first page. It is asked for anew, so that no page is held in memory."""
        return (
            yield from ask(
                replace(self._actions[listing], again=again or self._actions[listing].again)
            )
        )

    def reread(self, listing: Listing, url: str, again: int) -> Plan[Reading]:
        """Another pass over a listing's pages, at a URL that may order them otherwise."""
        action = replace(self._actions[listing], url=url, again=again)
        page = yield from ask(action)
        lists = (yield from item_lists(self._profile, page)) if page.loaded else []
        reading = self.paging.begin(action, page, lists)
        yield from self.paging.read_on(reading)
        self._ledger.pages_read += reading.pages
        return reading

    def conclude(self, listing: Listing, reading: Reading, count: int | None = None) -> None:
        """Check a reading that has ended, and learn from it. `count` stood beside its link."""
        places, totals = self._profile.places, self._profile.totals
        told = reading.total.value if reading.total else None
        places.learn(reading.shown, count if told is None else told)
        results = places.results(reading.shown)
        if results.items and not (reading.missing or reading.button):
            totals.learn(reading.numbers, len(results.items))
        self._observe(listing, reading, results)
        listing.tags, reading.tags = reading.tags, []
        self._ledger.steady &= not reading.drifted
        self._ledger.pages_read += reading.pages - 1
        listing.read_after = self._ledger.pages_read

    def reopen_full_pages(self) -> None:
        for listing, (reading, found) in list(self._concluded.items()):
            if self.paging.try_further(reading, len(found)):
                reading.found = set(found)
                self.unfinished[listing] = reading
                del self._concluded[listing]

    def revise(self) -> None:
        """Read each listing again, from memory, by all that the whole crawl has taught."""
        places = self._profile.places
        for listing, (reading, found) in list(self._concluded.items()):
            results = places.results(reading.shown)
            is_unrepaired = listing.observation.items in (found, ItemSet())
            is_open = listing.observation.total is None or ItemSet(results.items) != listing.items
            if is_unrepaired and is_open and self._ledger.cap != len(found):
                self._observe(listing, reading, results)
            if self._has_lost_its_filter(listing, reading):
                first, reason = listing.observation.first, "its later pages ignore the filter"
                listing.update(items=first, state=State.PARTIAL, reason=reason)
        for listing in self._ledger.listings.values():
            known = places.is_results(listing.place) or listing.is_item or bool(listing.derived)
            listing.has_results = listing.has_items and (known or not places.main)

    def _has_lost_its_filter(self, listing: Listing, reading: Reading) -> bool:
        """A part of a listing cannot begin otherwise than the whole, and then go on as it does."""
        if listing.observation.total == len(listing.items):
            return False
        return any(
            route.refines
            and route.source in self._concluded
            and route.source.observation.first != listing.observation.first
            and reading.later_pages & self._concluded[route.source][0].later_pages
            for route in listing.routes
        )

    def _observe(self, listing: Listing, reading: Reading, results: Results) -> None:
        told = self._profile.totals.of(reading.numbers, len(results.items))
        total = told.value if told and results.items else None
        self._pinned |= reading.constant if reading.pages > 2 else set()
        results, total = reconciled(reading, results, total, self._pinned)
        found = ItemSet(results.items)
        reading.found = results.items
        state, reason = checked(reading, results, total)
        items = found if state is not State.FAILED else ItemSet()
        listing.update(items=items, total=total, pages=reading.pages)
        listing.update(state=state, reason=reason, first=listing.observation.first & items)
        listing.place, reading.found = results.place, set()
        self._concluded[listing] = reading, found

    def _first_page(self, action: Open) -> Plan[tuple[Open, PageView]]:
        """Ask for the largest pages, then as the link says, and once more if the reply is empty."""
        enlarged = replace(action, url=self._profile.enlarged(action.url))
        if enlarged != action and action.lists and (page := (yield from ask(enlarged))).loaded:
            return enlarged, page
        page = yield from ask(action)
        if action.lists and self._is_empty_reply(page):
            retry = replace(action, again=1)
            if (second := (yield from ask(retry))).loaded and not second.is_blank:
                return retry, second
        return action, page

    def _begin(self, listing: Listing, action: Open, page: PageView) -> Plan[None]:
        lists = yield from item_lists(self._profile, page)
        reading = self.paging.begin(action, page, lists)
        if page.is_product and not self._profile.places.is_results(self._lead(reading)):
            return  # Its list is of related items.
        if page.says_empty and reading.found:
            self._denies_always |= bool(reading.waiting or reading.total) or not action.lists
            if not self._denies_always:
                return  # The items on the page are suggestions.
        if reading.waiting or reading.button:
            reading = yield from self._enlarge(listing, page, reading)
        first = ItemSet(reading.found)
        listing.place, listing.sections = self._lead(reading), _sections(lists)
        trusted = reading.total.value if reading.total and reading.total.trusted else None
        listing.update(items=first, first=first, total=trusted, state=State.PARTIAL, reason=UNREAD)
        if reading.waiting:
            self.unfinished[listing] = reading
            listing.likely_pages = -(-self.likely_size(listing) // max(1, len(first)))
        else:
            self.conclude(listing, reading)

    def _lead(self, reading: Reading) -> str:
        return self._profile.places.results(reading.shown).place

    def _enlarge(self, listing: Listing, page: PageView, reading: Reading) -> Plan[Reading]:
        """Try the largest page size on offer, and keep it if it shows more of the same listing."""
        profile, larger = self._profile, page.pager.larger
        known = profile.page_size
        pairs = added_pairs(larger, page.url) if larger and known is None else known and known.value
        if not pairs or pairs in reading.action.url or reading.last_number == 2:
            return reading
        action = replace(
            reading.action, url=larger if known is None and larger else profile.enlarged(page.url)
        )
        enlarged = yield from ask(action)
        lists = (yield from item_lists(profile, enlarged)) if enlarged.loaded else []
        trial = self.paging.begin(action, enlarged, lists)
        totals = {each.total and each.total.value for each in (reading, trial)} - {None}
        if len(trial.found) <= len(reading.found) or len(totals) > 1:
            profile.page_size = known or Guess("", TESTED, f"{action.url} gave no larger page")
            return reading
        because = f"{action.url} shows {len(trial.found)} items in place of {len(reading.found)}"
        profile.page_size = known or Guess(pairs, TESTED, because)
        for name, _ in query_of(action.url).tokens - query_of(page.url).tokens:
            profile.presentation.setdefault(name, Guess(name, TESTED, "it sets the page size"))
        self._actions[listing] = action
        return trial

    def _is_empty_reply(self, page: PageView) -> bool:
        return page.is_blank and not self._is_single_result(page)

    def _is_single_result(self, page: PageView) -> bool:
        items = self._profile.items
        return items.find(page.canonical or page.url) is not None or (
            items.fits(page.url) and items.is_item_page(page)
        )

    def _shows_an_item(self, listing: Listing, page: PageView, is_filter: bool) -> bool:
        """Whether the page is an item's own. A filter with one result may lead straight to it."""
        if not self._is_single_result(page) or listing.is_start:
            return False
        listing.is_item = True
        own = page.canonical or page.url
        if is_filter and (
            query_of(own).segments[-1] != listing.query.segments[-1] or _filters(listing.url, own)
        ):
            items = self._profile.items
            found = items.find(own)
            only = ItemSet([items.number(Card(own, page.heading)) if found is None else found])
            listing.update(items=only, first=only)
        return True


def _filters(url: str, own: str) -> bool:
    """Whether a link to an item's page was a listing's, with none of the item's own parameters."""
    asked, kept = (set(parameters(each.partition("?")[2])) for each in (url, own))
    return bool(asked and kept) and not kept <= asked


def _unloaded(listing: Listing, page: PageView) -> Listing:
    state = State.BARRED if page.fetch is Fetch.BARRED else State.FAILED
    listing.update(state=state, reason=page.reason or "it came back empty")
    listing.fetch = Fetch.FAILED if page.loaded else page.fetch
    return listing


def _sections(lists: list[ItemList]) -> dict[str, ItemSet]:
    """An index may list each tag's items itself, under a title for the tag."""
    sections: dict[str, ItemSet] = {}
    for cards, items in lists:
        if cards.title and not cards.promoted:
            found = ItemSet(item for item, _ in items)
            sections[cards.title] = sections.get(cards.title, found) | found
    cards_shown = sum(len(items) for _, items in lists)
    return sections if 1 < len(sections) < _MAX_SECTION_SHARE * cards_shown else {}
