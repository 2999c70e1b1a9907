"""What one page shows, with nothing left of its markup. Later stages see only these types."""

from __future__ import annotations

from dataclasses import dataclass, field
from decimal import Decimal
from enum import StrEnum
from typing import NamedTuple


class Card(NamedTuple):
    """One entry of a list: a product's tile, a post's teaser or a table's row."""

    url: str
    name: str = ""
    price: Decimal | None = None
    regular_price: Decimal | None = None
    currency: str | None = None
    image: str | None = None
    marks: frozenset[str] = frozenset()  # its classes and short texts, such as a badge's
    sponsored: bool = False


class Subject(NamedTuple):
    """What the listings say of an item, which helps to read its own page."""

    url: str
    name: str
    price: Decimal | None
    samples: tuple[str, ...]  # the URLs of unlike item pages, for what their template shows on all


class CardList(NamedTuple):
    """Cards in one place of the template, under one title."""

    place: str  # a CSS selector for the cards' links
    title: str
    cards: tuple[Card, ...]
    score: float  # how much its markup looks like that of results. Above 3, it usually is
    promoted: bool = False  # its title or markup calls it a promotion, such as "Best sellers"
    secondary: bool = False  # its links stand in another list's cards, beside their subjects
    stated: bool = False  # the user's profile names it as the results

    @property
    def priced(self) -> bool:
        return 2 * sum(card.price is not None for card in self.cards) > len(self.cards)


class How(StrEnum):
    LINK = "link"
    FORM = "form"
    SCRIPT = "script"
    PRESS = "control"  # a script's, which a browser has been seen to work


class Hint(StrEnum):
    """What a control's words suggest."""

    NONE = ""
    UNLIKELY = "unlikely"  # no filter: "Clear", "Log in", "Print"
    MORE = "more"  # it shows the rest of a list that is cut short
    EVERYTHING = "everything"  # "All", "Any colour"
    INDEX = "index"  # it leads to a list of listings: "Brands", "Tags"
    SEARCH = "search"


class Control(NamedTuple):
    """Something that a visitor can choose: a link, an option, a checkbox or a swatch."""

    label: str  # less what looks like a count
    text: str  # as it stands
    count: int | None  # type: ignore[assignment]
    how: How
    # Where it leads. A form has several spellings, the shortest first, and a script has guesses.
    urls: tuple[str, ...]
    selected: bool = False
    parent: str | None = None  # the URL of the entry that it is nested under
    heading: str = ""  # of its tile or section, which a "View all" stands for
    hint: Hint = Hint.NONE
    is_band: bool = False  # its label is a range of prices
    pictured: bool = False
    unseen: bool = False  # it shows no text: an icon, a picture or a swatch
    rel: str = ""
    handle: str = ""  # by which a browser finds it, on a page that the browser has drawn
    twin: int = 0  # how many controls before it in its group have its label

    @property
    def url(self) -> str | None:
        """The URL that the markup itself gives."""
        return self.urls[0] if self.urls and self.how is not How.SCRIPT else None


class Role(StrEnum):
    """What a group of controls seems to be for. Only an experiment can tell."""

    FILTER = "filter"
    MENU = "menu"  # in the site's header, or marked up as navigation
    FOOTER = "footer"
    CARDS = "cards"  # the links of a list's cards, which may be tiles of categories
    TAGS = "tags"  # inside the cards of a list
    SORTING = "sorting"
    PAGE_SIZE = "page size"
    SETTING = "setting"  # layout, language, currency, a radius or one end of a range
    OTHER = "other"

    @property
    def is_menu(self) -> bool:
        return self in (Role.MENU, Role.FOOTER)


class Group(NamedTuple):
    """Controls that stand together under one title."""

    title: str
    place: str
    role: Role
    controls: tuple[Control, ...]
    caption: str = ""  # stands in for a title that it lacks, but names no attribute: "Filter by"


class Turn(NamedTuple):
    """A link to a later page of the same listing."""

    url: str
    number: int | None = None
    sure: bool = True  # otherwise only the items behind it can tell


class Pager(NamedTuple):
    turns: tuple[Turn, ...] = ()  # the likeliest next page first
    button: str | None = None  # the label of a control that turns the page by script
    larger: str | None = None  # the same listing with the most items on a page that it offers

    @property
    def next(self) -> str | None:
        return self.turns[0].url if self.turns and self.turns[0].sure else None


class Number(NamedTuple):
    """A number in the page's text that may be the size of the listing."""

    value: int
    wording: tuple[str, str]  # the word before it, and the start of the word after it
    signs: int  # how many signs of a total it has: "of 72", "72 results", "1-12 of 72"


class Fetch(StrEnum):
    """What came of asking for a page."""

    LOADED = "loaded"
    GONE = "gone"  # the site says that there is no such page
    FAILED = "failed"
    BARRED = "barred"  # by robots.txt, or by the crawl's own options
    ABSENT = "absent"  # the stored crawl never asked for it


@dataclass(frozen=True, slots=True)
class PageView:
    url: str  # at the end of any redirects
    fetch: Fetch = Fetch.LOADED
    reason: str = ""  # why it did not load
    title: str = ""
    heading: str = ""
    canonical: str | None = None
    template: int = 0  # a signature in which pages of one template differ by few bits
    lists: tuple[CardList, ...] = ()  # in page order
    groups: tuple[Group, ...] = ()
    closed_groups: tuple[str, ...] = ()  # titles of filters whose values are not in the markup
    pager: Pager = field(default_factory=Pager)
    numbers: tuple[Number, ...] = ()
    trail: tuple[str, ...] = ()  # the URLs of its breadcrumbs
    is_product: bool = False  # it declares itself to be about one thing on offer
    has_basket: bool = False  # it has exactly one form that fills a basket
    is_marked: bool = False  # it matches the user's rule for item pages
    says_empty: bool = False  # "No results", which a template may also keep hidden
    is_blank: bool = False  # it has no link into the site, as an empty reply or a browser check
    needs_script: bool = False  # it is a shell that a script fills
    is_index: bool = False  # it is a sitemap of sitemaps
    listed: tuple[str, ...] = ()  # the URLs in a sitemap, or the sitemaps in an index or robots.txt
    modified: tuple[tuple[str, str], ...] = ()  # those of them that have a `lastmod`, with it

    @property
    def loaded(self) -> bool:
        return self.fetch is Fetch.LOADED
