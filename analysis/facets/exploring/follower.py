"""Follow a group of filter links, probing first where the group may be no filter at all."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable
from enum import Enum, auto

from linkcrawl.analysis.facets.exploring.coverage import Coverage
from linkcrawl.analysis.facets.listings.controls import Control, GroupKey
from linkcrawl.analysis.facets.listings.listing import Listing, ListingReader, Sighting
from linkcrawl.analysis.facets.plan import Plan, together
from linkcrawl.analysis.facets.queries import query_of, with_tokens

SMALL_MENU = 20  # A menu this short is read whole, since it mixes categories with other pages.
MAX_SIGHTINGS = 8
DRIFT = 0.1  # the share of a listing by which changing stock may put it off
_TELLING_SIZE = 10  # Below this, two real filters may well both hold for every item.
_ALIKE = 0.8
_SAME_LIMIT = 2
_BARREN_LIMIT = 3  # links of a list tried on one page
_EMPTY_LIMIT = 8  # A filter shown without counts may have many values with no results.
_BARREN_EVERYWHERE = 4  # times those limits, over all pages


class Verdict(Enum):
    LISTS = auto()  # some of the items
    SAME = auto()  # all the items of the listing that it came from
    REORDERS = auto()  # the same, in another order or on other pages
    BARREN = auto()  # nothing, or more than before


class Follower:
    def __init__(self, reader: ListingReader) -> None:
        self.reader = reader
        self.coverage = Coverage()
        self.proven: set[GroupKey] = set()
        self.new: list[Listing] = []  # for the caller to take
        self.steady = True  # no page is missing, and the stock has not changed
        self.barren = 0
        self._dropped: set[GroupKey] = set()
        self._same: Counter[GroupKey] = Counter()
        self._barren: Counter[Hashable] = Counter()

    def group(
        self, source: Listing, controls: list[Control], *, whole: bool
    ) -> Plan[list[Control]]:
        """Follow what is worth following. Returns the links left untried."""
        key = controls[0].group
        self.coverage.offered[source].add(key)
        todo = [c for c in controls if not self._is_settled(source, c)]
        if key in self._dropped:
            return []
        limit = _EMPTY_LIMIT if key.parameters else _BARREN_LIMIT
        counted = 2 * sum(control.number is not None for control in controls) > len(controls)
        if not (key in self.proven or (counted and key.parameters)):
            if self._barren[key] >= _BARREN_EVERYWHERE * limit and not whole:
                return todo
            # A tool such as "What links here" has another URL on every page.
            todo = [c for c in todo if _stays(source, c) or self._barren[c.key] < _SAME_LIMIT]
            # A list may open with several neutral choices, so the second probe is from its middle.
            half = len(todo) // 2
            todo = todo[:1] + todo[half or 1 :] + todo[1:half]
            tried = 0
            while todo and key not in self.proven and (whole or tried < limit):
                control = todo.pop(0)
                verdict = yield from self.follow(source, control)
                if verdict is Verdict.BARREN:
                    tried += 1
                    self._barren.update((key, control.key))
                if (source.size >= _TELLING_SIZE or not source.items) and not counted:
                    reorders = verdict is Verdict.REORDERS
                    self._same[key] += (
                        (verdict is Verdict.SAME) + reorders + (reorders and bool(key.parameters))
                    )
                if self._same[key] >= _SAME_LIMIT and (key.parameters or not whole):
                    self._dropped.add(key)
                    return []
            if key not in self.proven:
                return todo
        yield from together(self.follow(source, control) for control in todo)
        return []

    def follow(self, source: Listing, control: Control, *, lift: bool = True) -> Plan[Verdict]:
        if lift and (lifted := self._lifted(source, control)):
            verdict = yield from self.follow(*lifted, lift=False)
            if verdict is Verdict.LISTS:
                return verdict
        refines = self.refines(source, control)
        listing = self.reader.listings.get(control.query)
        if listing is None:
            listing = self.reader.listings[control.query] = Listing(control.url, control.query)
            yield from self.reader.read(listing, control.number, source if refines else None)
            self.new.append(listing)
        refines = refines and not self._outgrows(listing, source)
        verdict = self._verdict(source, control, listing, refines)
        self._watch_stock(source, control, listing)
        listing.repeats = verdict in (Verdict.SAME, Verdict.REORDERS)
        self.barren += verdict is Verdict.BARREN
        doubtful = refines and _in_own_group(source, control) and verdict is not Verdict.LISTS
        if not doubtful and not (verdict is Verdict.BARREN and listing.items):
            _sight(listing, source, control)
            self.coverage.record(source, control, listing)
        if verdict is Verdict.LISTS:
            if listing.proven or control.added:
                self.proven.add(control.group)
            if refines and listing.twin is None and not listing.is_beside(source):
                listing.refines(source)
        return verdict

    def refines(self, source: Listing, control: Control) -> bool:
        """Whether the link keeps the listing's own choices and adds to them."""
        if not source.items:
            return False
        if control.query.is_under(source.query):
            return True
        # A URL that spells nothing still shows this, by differing from the same link's elsewhere.
        elsewhere = self.coverage.listings(control)
        return (
            control.number is not None
            and not _in_own_group(source, control)
            and not (source.query.tokens or control.added)
            and any(not source.items.isdisjoint(other.items) for other in elsewhere)
            and control.query not in [other.query for other in elsewhere]
        )

    def _outgrows(self, listing: Listing, source: Listing) -> bool:
        """Whether a page showed only a part of its items: some teasers, or a default choice."""
        is_start = source is next(iter(self.reader.listings.values()))
        complete = source.whole and source.shown in (None, source.size)
        if is_start and complete and listing.items and listing.items.isdisjoint(source.items):
            return is_larger(listing, source) or source.shown is not None
        if source.query.tokens or source.pages > 1 or not is_larger(listing, source):
            return False
        return is_start or not source.items <= listing.items

    def _is_settled(self, source: Listing, control: Control) -> bool:
        known = self.reader.listings.get(control.query)
        if known is None:
            empty = control.number == 0 and bool(control.added)
            return empty or self.coverage.covers(source, control, steady=self.steady)
        if known.found and not self.refines(source, control):
            _sight(known, source, control)
            return True
        if source in known.parents and not self.coverage.listings(control):
            self.coverage.note(source, control, known)  # A link of another list led there first.
        return not known.found or source in known.parents or self.coverage.implied(source, control)

    def _lifted(self, source: Listing, control: Control) -> tuple[Listing, Control] | None:
        """The same link on the broadest listing that has its group, whose list was cut short."""
        for ancestor in sorted(source.ancestors(), key=lambda a: len(a.query.tokens)):
            same_page = ancestor.query.path == control.query.path
            if same_page and control.added and control.group in self.coverage.offered[ancestor]:
                url = with_tokens(ancestor.url, control.url, control.added)
                if url is not None:
                    link = control.link._replace(target=url)
                    return ancestor, control._replace(link=link, query=query_of(url), number=None)
        return None

    def _verdict(
        self, source: Listing, control: Control, listing: Listing, refines: bool
    ) -> Verdict:
        if listing.twin is source:
            return Verdict.SAME if listing.first in ((), source.first) else Verdict.REORDERS
        if not (listing.twin or listing).items:
            return Verdict.BARREN
        start = next(iter(self.reader.listings.values()))
        if not refines and _repeats(listing, start if control.added else source):
            return Verdict.SAME if listing.first == source.first else Verdict.REORDERS
        if listing.twin is not None or not (refines and source.proven):
            return Verdict.LISTS
        complete = source.whole and (source.shown or 0) <= (1 + DRIFT) * source.size
        if control.added and _in_own_group(source, control):
            # A second value of the same filter narrows only if the site joins the two by AND.
            inside = len(listing.items - source.items) <= DRIFT * listing.size
            narrower = listing.whole and complete and listing.size < (1 - DRIFT) * source.size
            return Verdict.LISTS if inside and narrower else Verdict.BARREN
        if is_larger(listing, source):
            return Verdict.BARREN if complete else Verdict.LISTS
        if is_narrower(listing, source, control.number, DRIFT):
            return Verdict.LISTS
        return Verdict.SAME if listing.first == source.first else Verdict.REORDERS

    def _watch_stock(self, source: Listing, control: Control, listing: Listing) -> None:
        """Notice small disagreements, which mean that items come and go during the crawl."""
        if not listing.found or not listing.items:
            return
        self.steady &= listing.whole
        if control.number and listing.size != source.size:  # Equal sizes may be a cap.
            self.steady &= not 0 < abs(control.number - listing.size) <= DRIFT * control.number
        if listing.shown is not None and listing.shown < listing.size:
            self.steady = False
        if control.added and source.proven and source.shown in (None, source.size):
            outside = len(listing.items - source.items)
            refines = control.query.is_under(source.query)
            self.steady &= not (refines and 0 < outside <= max(1, DRIFT * listing.size))


def is_larger(listing: Listing, source: Listing) -> bool:
    return listing.size > (1 + DRIFT) * source.size + 1


def is_narrower(listing: Listing, source: Listing, count: int | None, slack: float) -> bool:
    """Whether a listing lacks more than the share `slack` of the one that it refines."""
    if listing.twin is source:
        return False
    allowed = max(slack * len(source.items), 2) if slack and source.size >= _TELLING_SIZE else 0
    if count is not None and source.total is not None and count < source.total:
        return True  # Both numbers stood on one page, so no change of stock lies between them.
    total = source.shown or (source.size if source.whole else None)
    if count is not None and total is not None and count < total - allowed:
        return True
    if source.shown is not None and listing.shown is not None:
        return listing.shown < source.shown - allowed
    # Of a capped or broken listing, a link that changes nothing shows the same first items.
    unsure = not (listing.whole and source.whole) or len(source.items) > source.size + allowed
    length = min(len(listing.first), len(source.first))
    alike = len(set(listing.first[:length]) & set(source.first[:length])) >= _ALIKE * length
    if unsure and alike and listing.size >= source.size * (1 - DRIFT if listing.whole else 0.5):
        return False
    return len(source.items - (listing.twin or listing).items) > allowed


def _stays(source: Listing, control: Control) -> bool:
    return bool(control.added) and control.query.path == source.query.path


def _repeats(listing: Listing, other: Listing) -> bool:
    return listing is not other and other.size >= _TELLING_SIZE and listing.items == other.items


def _in_own_group(source: Listing, control: Control) -> bool:
    """Whether the listing has already chosen a value of this link's filter."""
    if not control.added:
        return False
    chosen = (s.control for listing in (source, *source.ancestors()) for s in listing.sightings)
    title = control.group.title
    return any(
        not c.more and bool(c.added) and (c.group == control.group or title == c.group.title != "")
        for c in chosen
    )


def _sight(listing: Listing, source: Listing, control: Control) -> None:
    listing = listing.twin if listing.twin and not listing.first else listing  # a redirect
    seen = [(s.control.key, s.control.parent) for s in listing.sightings]
    if len(seen) < MAX_SIGHTINGS and (control.key, control.parent) not in seen:
        listing.sightings.append(Sighting(control, source))
