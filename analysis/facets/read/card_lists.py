"""Describe each list of cards: what its cards say, and how much it looks like a page's results."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from typing import Final, NamedTuple

from selectolax.lexbor import LexborNode

from linkcrawl.analysis.facets.queries import query_of
from linkcrawl.analysis.facets.read import words
from linkcrawl.analysis.facets.read.cards import Entry
from linkcrawl.analysis.facets.read.outline import Zone
from linkcrawl.analysis.facets.read.product.prices import CardPrices, card_prices, has_price
from linkcrawl.analysis.facets.read.titles import Titles
from linkcrawl.analysis.facets.read.view import Card, CardList
from linkcrawl.extract.anchors import HEADINGS, count_in, squeeze, words_of
from linkcrawl.extract.captions import is_divider
from linkcrawl.extract.targets import Targets

RECORD_LIKE: Final = 3.0  # the score above which a list is usually one of items
_MARK: Final = re.compile(r"\D{1,30}")
_OWN_TITLES: Final = 0.7  # titles for each card
_USUAL: Final = 0.75  # the share of a grid that sets what its cards are like
_LEAST_GRID: Final = 4
_REMEMBERED: Final = 5_000  # texts, prices or sets of marks, which take a few megabytes
# A card comes back only with the next filter, after all the others. Each takes some 250 bytes.
_REMEMBERED_CARDS: Final = 120_000
_PRICED_CARDS: Final[dict[int, Said]] = {}  # by a hash of their target and markup
_MAX_TEXTS: Final = 40
_HEADING: Final = "h1, h2, h3, h4, h5, h6"
_NAMED: Final = "[itemprop=name], [class*=title], [class*=name], [class*=Title], [class*=Name]"
_WORD: Final = re.compile(r"[^\W\d]{2}")
_COUNTED: Final = re.compile(r"[(\[]\d{1,3}(?: [^\W\d]+)?[)\]]$")
_IMAGE_ATTRIBUTES: Final = ("data-src", "data-lazy-src", "data-original", "src", "data-srcset")


class Said(NamedTuple):
    """What a card's own markup says."""

    name: str
    prices: CardPrices
    marks: frozenset[str]
    sponsored: bool


class Looks(NamedTuple):
    """The share of a list's cards that have each sign."""

    priced: float
    pictured: float
    headed: float  # its link is a heading
    wordy: float  # it says more than its link does
    counted: float  # it has a count, as a filter's entry has


def score_of(urls: Sequence[str], looks: Looks, own: str, *, in_rows: bool, zone: int) -> float:
    """How much a list looks like one of items, from its own markup."""
    paths = [query_of(url).path for url in urls]
    return (
        0.7 * min(math.log2(len(set(urls))), 3.0)
        + 0.1 * math.log2(len(set(urls)))
        + 3.0 * looks.priced
        + 1.0 * looks.pictured
        + 1.0 * looks.headed
        + 0.7 * looks.wordy
        + 0.7 * in_rows
        - 3.0 * looks.counted
        - 3.0 * (1 - len(set(urls)) / len(urls))
        - 2.0 * paths.count(query_of(own).path) / len(urls)
        - 6.0 * sum(words.NOT_A_PAGE.search(path) is not None for path in paths) / len(urls)
        - 3.0 * bool(zone & (Zone.MENU | Zone.PAGER | Zone.TOOL))
        - 1.0 * bool(zone & (Zone.SIDE | Zone.PROMOTION))
    )


class Described(NamedTuple):
    entries: list[Entry]
    cards: CardList


def describe(entries: list[Entry], titles: Titles, targets: Targets, title: str) -> list[Described]:
    """One list for each title that stands over some of the cards. `title` is the page's."""
    texts = [_texts(entry.element.node) for entry in entries]
    sold = list(map(_priced_card, entries, texts))
    priced = [said is not None for said in sold]
    if strangers := _strangers(entries, priced):
        return describe([e for e in entries if e not in strangers], titles, targets, title)
    looks = _looks(entries, texts, priced)
    first = entries[0].element
    in_rows = any(outer.tag in ("article", "tr") for outer in entries[0].link.element.lineage())
    place = Counter(entry.link.element.place for entry in entries).most_common(1)[0][0]
    urls = [entry.url for entry in entries]
    score = score_of(urls, looks, targets.url, in_rows=in_rows, zone=first.zone)
    lists = []
    headings = {entry: titles.over_card(entry.element) for entry in entries}
    if len(set(headings.values())) > max(2, _OWN_TITLES * len(entries)):
        headings = dict.fromkeys(entries, "")  # Each is a part of its card, such as its date.
    members = zip(entries, texts, sold, strict=True)
    for heading, run in groupby(members, key=lambda member: headings[member[0]]):
        section = list(run)
        cards = tuple(_card(*member, targets, looks) for member in section)
        promoted = is_promotion(heading, title)
        described = CardList(place, heading, cards, score, promoted)
        lists.append(Described([entry for entry, _, _ in section], described))
    return lists


def _strangers(entries: list[Entry], priced: list[bool]) -> set[Entry]:
    """A grid of products may hold a banner or its pager: other markup, which leads elsewhere."""
    if len(entries) < _LEAST_GRID or sum(priced) < _USUAL * len(entries):
        return set()
    places = [tuple(entry.link.element.place.split(" > ")[-2:]) for entry in entries]
    folders = [_top_folder(entry.url) for entry in entries]
    [(place, _)], [(folder, size)] = Counter(places).most_common(1), Counter(folders).most_common(1)
    has_folder = size >= _USUAL * len(entries)
    return {
        entry
        for entry, own_place, own_folder, is_priced in zip(
            entries, places, folders, priced, strict=True
        )
        if own_place != place and (own_folder != folder if has_folder and folder else not is_priced)
    }


def _top_folder(url: str) -> str:
    return "".join(query_of(url).segments[1:-1][:1])


def secondary_list(entries: list[Entry]) -> CardList:
    """Only its place is of use: with one result, it is unclear which link is the card's."""
    cards = tuple(Card(entry.url, squeeze(entry.link.element.node.text())) for entry in entries)
    return CardList(entries[0].link.element.place, "", cards, -math.inf, secondary=True)


def is_promotion(heading: str, page_title: str) -> bool:
    """A category may be called "Featured" too, but then its page is."""
    said = words.PROMOTION.search(heading) if len(heading) < 60 else None
    return said is not None and said[0].casefold() not in page_title.casefold()


def _looks(entries: list[Entry], texts: list[list[str]], priced: list[bool]) -> Looks:
    sample = entries[:: max(1, len(entries) // 6)]
    pictured = sum(entry.element.node.css_first("img") is not None for entry in sample)
    headed = sum(_heading(entry) is not None for entry in sample)
    return Looks(
        sum(priced) / len(entries),
        pictured / len(sample),
        headed / len(sample),
        sum(len(parts) > 1 for parts in texts) / len(entries),
        sum(map(_is_counted, texts)) / len(entries),
    )


def _texts(card: LexborNode) -> list[str]:
    parts = card.text(separator="\0", strip=True).split("\0")
    return [" ".join(part.split()) for part in parts if part][:_MAX_TEXTS]


def _is_counted(texts: list[str]) -> bool:
    if not 0 < len(texts) <= 3:
        return False
    return _COUNTED.search(texts[-1]) is not None or (
        len(texts) > 1 and count_in(texts[-1]) is not None
    )


@lru_cache(maxsize=_REMEMBERED)
def _is_priced(texts: tuple[str, ...]) -> bool:
    """An entry that is nothing but prices and a count is a price filter's."""
    named = any(_WORD.search(text) and not has_price(text) for text in texts[:6])
    return (
        named
        and has_price(" ".join(texts))
        and not _COUNTED.search(texts[-1][-6:] * (len(texts) < 4))
    )


def _priced_card(entry: Entry, texts: list[str]) -> Said | None:
    """A crawl meets a card again under each of its filters, and reads it only once."""
    if len(texts) < 2:  # It takes a name and a price.
        return None
    node = entry.element.node
    key = hash((entry.url, node.html))
    if (said := _PRICED_CARDS.get(key)) is None and _is_priced(tuple(texts)):
        if len(_PRICED_CARDS) >= _REMEMBERED_CARDS:
            _PRICED_CARDS.clear()
        prices = card_prices(node, entry.url)
        said = _PRICED_CARDS[key] = _read_card(entry, texts, _shared_prices(prices, repr(prices)))
    return said


@lru_cache(maxsize=_REMEMBERED)
def _shared_prices(prices: CardPrices, _spelling: str) -> CardPrices:
    """One object for all the cards that have them. Their spelling keeps 5 apart from 5.00."""
    return prices


@lru_cache(maxsize=_REMEMBERED)
def _shared_marks(marks: frozenset[str]) -> frozenset[str]:
    return marks


def _card(
    entry: Entry, texts: list[str], said: Said | None, targets: Targets, looks: Looks
) -> Card:
    name, prices, marks, sponsored = said or _read_card(entry, texts, CardPrices())
    image = _image(entry.element.node, targets) if looks.pictured else None
    return Card(entry.url, name, *prices, image, marks, sponsored)


def _read_card(entry: Entry, texts: list[str], prices: CardPrices) -> Said:
    name = _name(entry, texts)
    classes = [f".{word}" for word in (entry.element.attributes.get("class") or "").split()]
    marks = {text for text in (*texts, *classes) if text != name and _MARK.fullmatch(text)}
    rel = entry.link.element.attributes.get("rel") or ""
    sponsored = "sponsored" in rel or any(map(words.SPONSORED.fullmatch, marks))
    return Said(name, prices, _shared_marks(frozenset(marks)), sponsored)


def _heading(entry: Entry) -> LexborNode | None:
    node = entry.element.node
    heading = node if entry.element.tag in HEADINGS else node.css_first(_HEADING)
    return None if heading is None or is_divider(heading.text(strip=True)) else heading


def _name(entry: Entry, texts: list[str]) -> str:
    if len(texts) == 1:
        return texts[0]
    for link in entry.links:
        node, parent = link.element.node, link.element.parent
        named = parent is not None and parent.tag in HEADINGS
        inner = node if named else node.css_first(_HEADING) or node.css_first(_NAMED)
        if inner is not None and (name := words_of(inner)):
            return name
    for link in entry.links:
        parts = [part for part in _texts(link.element.node) if not has_price(part)]
        if parts and not words.BUTTON.fullmatch(parts[0]) and len(parts[0]) > 1:
            heading = _heading(entry)
            return words_of(heading) if heading is not None else max(parts[:2], key=len)
    if (heading := _heading(entry)) is not None:
        return words_of(heading)
    image = entry.element.node.css_first("img[alt]")
    return squeeze(image.attributes["alt"]) if image is not None else "".join(texts[:1])


def _image(card: LexborNode, targets: Targets) -> str | None:
    image = card.css_first("img")
    attributes = image.attributes if image is not None else {}
    for name in _IMAGE_ATTRIBUTES:
        source = (attributes.get(name) or "").strip().partition(" ")[0]
        if source and (target := targets.resolve(source)):
            return target[0]
    return None
