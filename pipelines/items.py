"""What the extractor makes of one response, and what the store keeps of it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Final, NamedTuple, Self

from xxhash import xxh3_64_intdigest


class UrlState(StrEnum):
    """How far a crawl has got with a URL. The queued ones are its frontier."""

    LINKED = "linked"
    QUEUED = "queued"
    FETCHED = "fetched"
    FAILED = "failed"
    SKIPPED = "skipped"


class Flag:
    """The bits of `Place.flags`. Plain integers, since an enum is slow in per-link loops."""

    NOFOLLOW: Final = 1  # by `rel`, or by the page's robots meta tag
    FORM: Final = 2  # an option of a GET form, not an <a>
    SELECTED: Final = 4  # checked, or marked as the current choice
    ACTS: Final = 8  # following it changes something: basket, wish list, log out, delete
    FRAGMENT: Final = 16  # points into a part of its target
    ROUTE: Final = 32  # a `#!` or `#/` route, which only a renderer can follow
    IMAGE: Final = 64  # holds an image
    IN_HEADING: Final = 128  # stands in, or wraps, an <h1> to <h6>
    SCRIPTED: Final = 256  # a control that needs JavaScript; its target is its own page
    HEAD: Final = 512  # a <link rel=next> or the like, which a visitor does not see


class Anchor(NamedTuple):
    """What a link says."""

    text: str = ""  # all visible text; without any, the image's alt, else the title
    label: str = ""  # the text less a count that the markup sets apart
    number: int | None = None  # that count, from inside or right beside the link
    alt: str = ""
    title: str = ""  # the title, aria-label or data attribute that spells the label out


class Place(NamedTuple):
    """Where a link stands. Links of one list share a place."""

    path: str = ""  # tags and classes from <body> down, such as "div.side/ul/li/a"
    heading: str = ""  # the nearest <h1> to <h6> over the link
    caption: str = ""  # the text that names the link's list: a legend, dt, summary, title...
    rel: str = ""  # lower case
    flags: int = 0
    section: str = ""  # the heading over the element that holds `heading`, such as over its card


class Link(NamedTuple):
    """One occurrence of a link."""

    target: str  # as `linkcrawl.pipelines.urls.normalise` spells it
    anchor: Anchor = Anchor()
    place: Place = Place()
    card: tuple[str, ...] = ()  # the short texts of its row, card or line, in page order


class Block(NamedTuple):
    """A run of links. Menus and footers give the same block on every page, stored once."""

    key: int  # signed 64-bit digest of the links; equal keys mean equal links
    links: tuple[Link, ...]


class Stamp(NamedTuple):
    """What other pages say of an item. While that stays the same, its own page likely does too."""

    item: str  # its URL, with no trace of the listing that led to it
    listed: str  # a digest of its card and of the filters' values that list it, if it has a card
    lastmod: str  # as a sitemap dates it
    audited: bool = False  # its page is fetched in any case, as a test of the others' stamps

    @classmethod
    def read(cls, validators: Mapping[str, str]) -> Self:
        return cls(validators["item"], validators["listed"], validators["lastmod"])

    @property
    def signs(self) -> tuple[str, str, str]:
        return self.item, self.listed, self.lastmod

    def validators(self) -> dict[str, str]:
        return dict(zip(self._fields, self.signs, strict=False))


def text_digest(text: str) -> int:
    """The same in every process, as `hash` is not."""
    return xxh3_64_intdigest(text.encode("utf-8", "surrogatepass"))


@dataclass(slots=True)
class Page:
    """One HTTP response. A redirect is a page of its own, with `redirect` set."""

    url: str
    status: int
    content_type: str = ""  # the media type alone, lower case
    redirect: str | None = None
    title: str = ""
    heading: str = ""  # the first <h1>, else the first heading of any level
    canonical: str | None = None
    # Structured data, as JSON: "items" (JSON-LD and microdata objects), "meta" (Open Graph and
    # the like), "specs" (name and value pairs of tables), "basket" (count of basket forms) and
    # "contacts" (mailto: and tel: targets).
    data: dict[str, Any] = field(default_factory=dict)
    template: int = 0  # signed 64-bit SimHash of the layout: pages of one template differ little
    text: str = ""  # visible text, a line for each block element
    fetched_at: float = 0.0  # seconds since the epoch
    blocks: tuple[Block, ...] = ()  # every link, in page order
    marked: bool = False  # the crawl's --item-css selector matches this page
    malformed_links: int = 0
    body: bytes = b""  # HTML, as UTF-8, or JSON or XML. Stores of format 1 kept none
    encoding: str = "utf-8"  # the page's own, which a browser sends its queries in
    # What tells whether it has changed: "etag", "last-modified" and, for an item, its `Stamp`.
    validators: dict[str, str] = field(default_factory=dict)

    def links(self) -> Iterator[Link]:
        for block in self.blocks:
            yield from block.links
