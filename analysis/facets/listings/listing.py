"""A listing, and reading one to its last page."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from linkcrawl.analysis.facets import words
from linkcrawl.analysis.facets.items.finder import ItemFinder
from linkcrawl.analysis.facets.items.survey import is_product
from linkcrawl.analysis.facets.listings.controls import Control, controls_of
from linkcrawl.analysis.facets.listings.guessing import Guesser
from linkcrawl.analysis.facets.listings.pager import (
    Turn,
    counts_from_zero,
    numbered,
    page_after,
    pager_of,
)
from linkcrawl.analysis.facets.listings.regions import Gathered, Regions
from linkcrawl.analysis.facets.listings.totals import Totals, Wording, numbers_of
from linkcrawl.analysis.facets.plan import Plan, fetch, loaded
from linkcrawl.analysis.facets.queries import Query, Token, query_of
from linkcrawl.pipelines.items import Link, Page

MAX_GUESSES = 3  # pages tried in a row, past one that is missing
MAX_CARD_LINKS = 5_000  # for each place; beyond it they are links of single items, not tags
_PAGES_AT_ONCE = 16
_MIN_COUNTS = 3  # equal counts that show two listings to be the same


class Sighting(NamedTuple):
    """A link to a listing, and the listing or index that it stood on."""

    control: Control
    source: Listing


@dataclass(eq=False)
class Listing:
    """All the pages of one query. One without items may be an index of other listings."""

    url: str
    query: Query
    found: bool = False  # its first page loaded
    items: set[int] = field(default_factory=set)  # with those that its refinements list
    size: int = 0  # on its own pages
    first: tuple[int, ...] = ()  # the results on its first page, in order
    pages: int = 0
    whole: bool = True  # none of its pages is missing
    proven: bool = False  # its items stand where the site's results do
    repeats: bool = False  # it has about all the items of the listing that it refines
    is_item: bool = False  # it shows its one result in full
    denies: bool = False  # it says "No results", which a template may also keep hidden
    shown: int | None = None  # the site's own count
    total: int | None = None  # that count, if its own first page gave it
    numbers: dict[Wording, int] = field(default_factory=dict)
    counts: dict[object, int] = field(default_factory=dict)  # beside its filters
    sections: dict[str, list[int]] = field(default_factory=dict)  # items by heading
    card_links: list[Link] = field(default_factory=list)  # tags and the like, on later pages
    sightings: list[Sighting] = field(default_factory=list)
    parents: list[Listing] = field(default_factory=list)  # listings that it refines
    inherited: set[int] = field(default_factory=set)  # known only from categories below it
    heading: str = ""  # and title, of its first page
    above: Query | None = None  # the last step of its breadcrumbs
    region: str = ""  # where its items stand
    twin: Listing | None = None  # a listing with the same items, so that this was not read
    read_after: int = 0  # how many pages the crawl had read by its end

    def ancestors(self) -> Iterator[Listing]:
        seen, waiting = {self}, list(self.parents)
        while waiting:
            if (parent := waiting.pop()) not in seen:
                seen.add(parent)
                waiting += parent.parents
                yield parent

    def is_beside(self, other: Listing) -> bool:
        """Whether one list links to both at the same level, whatever their URLs suggest."""
        places = {(source, control.link.place.path) for control, source in self.sightings}
        return not self.query.tokens and any(
            (source, control.link.place.path) in places
            for control, source in other.sightings
            if not words.EVERYTHING.fullmatch(control.label)  # "All" heads the list of its parts
        )

    def refines(self, parent: Listing) -> None:
        if parent is not self and parent not in self.parents:
            self.parents.append(parent)
        for ancestor in self.ancestors():
            ancestor.items |= self.items


class ListingReader:
    def __init__(self, finder: ItemFinder) -> None:
        self.finder = finder
        self.regions = Regions()
        self.totals = Totals()
        self.listings: dict[Query, Listing] = {}
        self.pages_read = 0
        self.later_pages: set[int] = set()  # the hash of each one's query
        self.inert: set[Token] = set()  # what "more..." links add, and filter links then keep
        self._counts_respond = False  # the counts beside filters change with the listing
        self._turns: dict[tuple[str, ...], bool] = {}  # do these parameters turn the page?
        self._guesser = Guesser()
        self._least_page = 0  # results on a first page that has a second
        self._card_targets: dict[str, set[str]] = defaultdict(set)

    def read(self, listing: Listing, count: int | None, like: Listing | None) -> Plan[None]:
        """Read a listing, unless its first page shows that it has the items of `like`."""
        page = yield from fetch(listing.url)
        if page is None or not page.template:
            listing.whole = False
            return
        self.pages_read += 1
        listing.found = True
        listing.heading = f"{page.heading}\n{page.title}"
        if (landing := query_of(page.url)) != listing.query:
            known = self.listings.setdefault(landing, listing)
            if known is not listing:
                listing.twin = known
                return
        if (only := self.finder.register.item_of(page)) is not None:
            if query_of(page.canonical or page.url).segments[-1] == listing.query.segments[-1]:
                return  # a link to the item itself, and no filter
            listing.items, listing.size, listing.shown = {only}, 1, count
            listing.proven = listing.is_item = True
            return
        listing.denies = words.NO_RESULTS.search(page.text) is not None
        if listing.denies and like and not like.denies and like.query.path == landing.path:
            return  # Any items on the page are suggestions.
        items, others = yield from self.finder.split(page)
        listing.above = next((q for q in reversed(_trail(others)) if q != landing), None)
        gathered = Gathered()
        regions = self.regions.of_page(page, items)
        self.regions.gather(gathered, page, regions)
        lead = regions.get(self.regions.lead(gathered) or "", {})
        if self.regions.lead(gathered) not in self.regions.main and is_product(page):
            return  # Its list is of related items.
        listing.first = tuple(lead)
        listing.numbers = numbers_of(page) if lead else {}
        groups = controls_of(page, others, listing.query, self.inert).values()
        listing.counts = {c.key: c.number for g in groups for c in g if c.number is not None}
        if like is not None and lead and self._same_results(listing, like):
            listing.twin = like
            return
        if self._is_respelled(listing, start := next(iter(self.listings.values()))):
            listing.twin = start
            return
        places = {link.place.path for link in lead.values()}
        listing.sections = _sections([entry for entry in items if entry[1].place.path in places])
        if lead:
            yield from self._turn_pages(listing, page, others, gathered)
        self._finish(listing, gathered, count if like is None or self._counts_respond else None)

    def _same_results(self, listing: Listing, like: Listing) -> bool:
        shared = listing.counts.keys() & like.counts.keys()
        unchanged = all(listing.counts[key] == like.counts[key] for key in shared)
        self._counts_respond |= not unchanged
        total, proven = self.totals.shown(listing.numbers, len(listing.first))
        if proven and (theirs := self.totals.shown(like.numbers, like.size)[0]) is not None:
            return total == theirs and unchanged
        enough = len(shared) >= max(_MIN_COUNTS, 0.9 * len(like.counts))
        return self._counts_respond and enough and unchanged

    def _is_respelled(self, listing: Listing, other: Listing) -> bool:
        """Whether other parameters give a long listing's own first page, and its own count."""
        return (
            other.pages > 1
            and (listing.query.path, listing.first) == (other.query.path, other.first)
            and self.totals.shown(listing.numbers, len(listing.first))[0] == other.size
        )

    def _turn_pages(
        self, listing: Listing, page: Page, links: list[Link], gathered: Gathered
    ) -> Plan[None]:
        asked = {listing.query, query_of(page.url)}
        numbers = {1}
        ends = {page.url} if len(listing.first) < self._least_page else set()  # pages not full
        total, _ = self.totals.shown(listing.numbers, len(listing.first))
        waiting: list[tuple[Turn, str, int, int]] = []  # with the page before, number and guesses

        def offer(url: str, others: list[Link], number: int) -> None:
            turns = pager_of(url, others, number).turns
            results = gathered.items[self.regions.lead(gathered) or ""]
            if any(turn.sure for turn in turns):
                self._guesser.has_pager = True
            elif self._guesser.has_pager:
                # A pager that is plain on one listing is so on all: these numbers are values.
                turns = [turn for turn in turns if not turn.number]
            if not any(t.sure for t in turns) and self._guesser.wants_next(
                len(results), number, total
            ):
                guess = numbered(page.url, number + 1)
                turns = [*turns, Turn(guess, number + 1, False, guessed=True)]
            for turn in turns:
                query = query_of(turn.url)
                # A "next month" link leads to a listing of its own.
                known = query in asked or query in self.listings or turn.number in numbers
                if number == 1 and not ends and counts_from_zero(url, turn.url):
                    known = any(turn.url == other.url for other, *_ in waiting)
                allowed = turn.sure or turn.guessed or self._turns.get(_kind(url, turn), True)
                if allowed and not known:
                    asked.add(query)
                    numbers.update([turn.number] if turn.number and turn.sure else [])
                    waiting.append((turn, url, turn.number or number + 1, 0))

        offer(page.url, links, 1)
        while waiting:
            batch = waiting[:_PAGES_AT_ONCE]
            del waiting[:_PAGES_AT_ONCE]
            pages = yield [turn.url for turn, *_ in batch]
            for turn, before, number, guesses in batch:
                later = pages[turn.url]
                if later is None or not loaded(later):
                    if turn.guessed:
                        self._guesser.learn(len(listing.first), total, continued=False)
                    elif not turn.sure and later is not None:
                        self._turns.setdefault(_kind(before, turn), False)
                    if later is not None and later.status == 404 and before in ends:
                        continue  # The last page may keep its "next" link, hidden.
                    listing.whole &= not turn.sure or guesses > 0
                    guess = page_after(before, turn.url) if turn.sure else None
                    last = not waiting and turn is batch[-1][0] and guesses < MAX_GUESSES
                    if guess and last and query_of(guess) not in asked:
                        asked.add(query_of(guess))
                        waiting.append((Turn(guess, None, True), turn.url, number + 1, guesses + 1))
                    continue
                self.pages_read += 1
                items, others = yield from self.finder.split(later)
                regions = self.regions.of_page(later, items)
                kind = _kind(before, turn)
                if turn.guessed:
                    continued = self._guesser.works or self._continues(listing, gathered, regions)
                    self._guesser.learn(len(listing.first), total, continued=continued)
                    if not continued:
                        continue
                elif not turn.sure and not self._turns.get(kind):
                    if not self._continues(listing, gathered, regions):
                        self._turns[kind] = False
                        continue
                    if turn.lone is not None and not _offers_again(turn.lone, others, asked):
                        continue
                    self._turns[kind] = True
                if new := self.regions.gather(gathered, later, regions):
                    self._least_page = min(filter(None, (self._least_page, len(listing.first))))
                    ends.update([later.url] if new < len(listing.first) else [])
                    self.later_pages.add(hash(query_of(turn.url)))
                    offer(later.url, others, number)
                    self._keep_card_links(listing, later, items, others)

    def _continues(
        self, listing: Listing, gathered: Gathered, regions: dict[str, dict[int, Link]]
    ) -> bool:
        """Whether a page that may be a filter's holds only further results."""
        lead = self.regions.lead(gathered) or ""
        later = regions.get(lead, {})
        return 0 < len(later) <= len(listing.first) + 2 and (
            gathered.items[lead].keys().isdisjoint(later)
        )

    def _keep_card_links(
        self, listing: Listing, page: Page, items: list[tuple[int, Link]], others: list[Link]
    ) -> None:
        cards = {link.card for _, link in items} - {()}
        # The places between the items, for cards that have no element or too much text.
        main = Counter(link.place.path for _, link in items).most_common(1)[0][0]
        paths = [link.place.path for link in page.links()]
        between = set(paths[paths.index(main) : len(paths) - paths[::-1].index(main)])
        holder = main.split("/")
        entry = max((i for i, s in enumerate(holder) if s.startswith(("article", "tr"))), default=0)
        inside = "/".join(holder[: entry + 1]) if entry else "\0"
        for link in others:
            path = link.place.path
            if link.card in cards or path in between or path.startswith(inside):
                seen = self._card_targets[link.place.path]
                if link.target not in seen and len(seen) < MAX_CARD_LINKS:
                    seen.add(link.target)
                    listing.card_links.append(link)

    def _finish(self, listing: Listing, gathered: Gathered, count: int | None) -> None:
        lead = gathered.items.get(self.regions.lead(gathered) or "", {})
        total, proven = self.totals.shown(listing.numbers, len(lead))
        if proven and total == len(lead):
            count = total  # A count beside a link may be the whole site's, not this listing's.
        regions = len(self.regions.main)
        results, listing.proven = self.regions.results(gathered, total if count is None else count)
        if len(self.regions.main) > regions:
            for earlier in self.listings.values():
                earlier.proven |= earlier.region in self.regions.main
        listing.region = self.regions.lead(gathered) or ""
        listing.total = total if proven else None
        listing.items = set(results)
        listing.size = len(results)
        listing.pages = gathered.page_count
        listing.shown = count if count is not None and count >= 0.9 * listing.size else total
        listing.read_after = self.pages_read
        if listing.whole and results:
            self.totals.learn(listing.numbers, listing.size)


def _offers_again(link: Link, later: list[Link], asked: set[Query]) -> bool:
    """Whether the page behind a link has the same link, leading further on."""
    return any(
        (other.place.path, other.anchor.text) == (link.place.path, link.anchor.text)
        and query_of(other.target) not in asked
        for other in later
    )


def _trail(links: list[Link]) -> list[Query]:
    crumbs = (k for k in links if "crumb" in k.place.path or "crumb" in k.place.caption.lower())
    return [query_of(link.target) for link in crumbs]


def _kind(url: str, turn: Turn) -> tuple[str, ...]:
    return tuple(sorted(name for name, _ in query_of(turn.url).tokens - query_of(url).tokens))


def _sections(items: list[tuple[int, Link]]) -> dict[str, list[int]]:
    sections: dict[str, list[int]] = defaultdict(list)
    for item, link in items:
        title = link.place.caption if "/dd/" in link.place.path else link.place.heading
        if title and title != link.anchor.text:
            sections[title].append(item)
    return sections if len(sections) > 1 else {}
