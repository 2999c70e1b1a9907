"""All that an exploration has seen: listings, the links between them, and what was in its way."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from linkcrawl.analysis.facets.explore.item_set import ItemSet
from linkcrawl.analysis.facets.explore.observation import Observation, State
from linkcrawl.analysis.facets.queries import Query, Token
from linkcrawl.analysis.facets.read.product.record import Product
from linkcrawl.analysis.facets.read.view import Control, Fetch, Group, Hint, Role

FLAT = ("/",)  # the family of routes whose URLs have neither a parameter nor a folder
MAX_ROUTES = 8  # to one listing. A menu repeats its links on every page.


class GroupKey(NamedTuple):
    """What the controls of one filter share, on every page that shows it."""

    title: str
    place: str
    role: Role


class Route(NamedTuple):
    """A control on one listing's page, and what it selects."""

    source: Listing
    group: GroupKey
    control: Control
    query: Query

    @property
    def added(self) -> frozenset[Token]:
        return self.query.tokens - self.source.query.tokens

    @property
    def refines(self) -> bool:
        """Whether its URL keeps the source's own choices, and adds to them."""
        return self.source.has_items and self.query.is_under(self.source.query)

    @property
    def filters(self) -> bool:
        """Whether it refines its source by a parameter."""
        return self.refines and bool(self.added)

    @property
    def unfolds(self) -> bool:
        """Whether its words promise the rest of a list that is cut short."""
        return self.control.hint is Hint.MORE

    @property
    def family(self) -> tuple[str, ...]:
        """Values of one attribute mostly share their parameters, or else their folder."""
        if names := sorted({name for name, _ in self.added}):
            return tuple(names)
        folders = self.query.segments[1:-1]
        return ("/", *("0" if folder.isdigit() else folder for folder in folders[:2]))

    @property
    def filter(self) -> object:
        """The same for all the values of one filter. One list may offer years, then months."""
        return self.group, self.family

    def hinted(self, hint: Hint) -> Route:
        return self._replace(control=self.control._replace(hint=hint))


@dataclass(eq=False)
class Listing:
    """All the pages of one query. One without items may be an index of other listings."""

    url: str
    observation: Observation
    is_start: bool = False
    fetch: Fetch = Fetch.ABSENT  # what came of asking for its first page
    has_results: bool = False  # its items stand where the site's results do, and are no teasers
    heading: str = ""
    title: str = ""
    place: str = ""  # where its items stand
    trail: tuple[Query, ...] = ()  # its breadcrumbs
    sections: dict[str, ItemSet] = field(default_factory=dict)  # its items by the title over them
    routes: list[Route] = field(default_factory=list)  # that lead here
    same_as: Listing | None = None  # it was seen to have that one's items, and was not read on
    extends: Listing | None = None  # it only shows more of that one's filters
    is_listing: bool = False  # it has filters or says "No results", unlike an error page
    is_item: bool = False  # it shows its one result in full
    derived: str = ""  # how its items were worked out without reading it, if they were
    tags: list[Group] = field(default_factory=list)  # in the cards of its later pages
    likely_pages: int = 1  # by the total or the pager on its first page
    read_after: int = 0  # how many pages the crawl had read by its end

    @property
    def query(self) -> Query:
        return self.observation.query

    @property
    def loaded(self) -> bool:
        return self.fetch is Fetch.LOADED

    @property
    def seen(self) -> Observation:
        return (self.same_as or self).observation

    @property
    def items(self) -> ItemSet:
        return self.seen.items

    @property
    def has_items(self) -> bool:
        return bool(self.seen.items)

    @property
    def is_home(self) -> bool:
        return len(self.query.segments) == 1 and not self.query.tokens

    def origins(self) -> Iterator[Listing]:
        """The listings that were first followed to reach this one, the nearest first."""
        passed = {self}
        listing = self
        while listing.routes and not listing.is_start:
            if (listing := listing.routes[0].source) in passed:
                return
            passed.add(listing)
            yield listing

    def reached_by(self, route: Route) -> None:
        def key(route: Route) -> object:
            return route.group, route.control.label, route.control.parent

        if len(self.routes) < MAX_ROUTES and key(route) not in map(key, self.routes):
            self.routes.append(route)

    def update(self, **changes: object) -> None:
        self.observation = self.observation._replace(**changes)  # type: ignore[arg-type]


class Miss(NamedTuple):
    """A filter's value that could not be read. Without a label, it is the whole filter."""

    source: Listing
    group: GroupKey
    control: Control | None
    state: State
    reason: str


@dataclass
class Ledger:
    listings: dict[Query, Listing] = field(default_factory=dict)
    starts: list[Listing] = field(default_factory=list)
    proven: set[GroupKey] = field(default_factory=set)  # groups that have led to some items
    offered: dict[Listing, set[object]] = field(default_factory=dict)
    misses: list[Miss] = field(default_factory=list)
    steady: bool = True  # nothing suggests that the stock changed during the crawl
    pages_read: int = 0
    cap: int | None = None  # the most items that the site shows of one listing
    unlisted: ItemSet = field(default_factory=ItemSet)  # items that only a sitemap has
    samples: list[int] = field(default_factory=list)  # items whose pages show the template
    modified: dict[str, str] = field(default_factory=dict)  # the sitemaps' dates, by URL
    fed: dict[int, Product] = field(default_factory=dict)  # the items' records in a feed
    behind_items: set[GroupKey] = field(default_factory=set)  # only item pages link to them

    def distinct(self) -> list[Listing]:
        """Each listing once, though redirects give some several queries."""
        return list(dict.fromkeys(self.listings.values()))

    def listed(self) -> ItemSet:
        return ItemSet.union(listing.observation.items for listing in self.listings.values())
