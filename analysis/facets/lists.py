"""A page's links as the lists that its template puts them in."""

from __future__ import annotations

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import lru_cache

from linkcrawl.analysis.facets import words
from linkcrawl.analysis.facets.queries import query_of
from linkcrawl.pipelines.items import Flag, Link, Page
from linkcrawl.pipelines.urls import Scope

_NEVER_FOLLOWED = Flag.ACTS | Flag.SCRIPTED
_CHROME = re.compile(
    r"(?:^|/)(?:nav|thead)\b|^(?:[^/]+/){0,2}(?:header|footer)\b|\.[\w-]*(?:menu|navbar|breadcrumb)"
)
_ROW = re.compile(r"(?:^|/)(?:article|tr)\b")
_BRACKETED_COUNT = re.compile(r"\(\d{1,3}\)$")
_REFRAIN = 4  # cards with one link. An item itself may stand in a list and a box or two.
_CARD_STEPS = 4  # A card's own markup is rarely deeper than this, above its link.


def followable(page: Page, scope: Scope) -> list[Link]:
    return [
        link
        for block in page.blocks
        for link in block.links
        if not link.place.flags & _NEVER_FOLLOWED and link.target in scope
    ]


def without_refrains(links: list[Link]) -> list[Link]:
    """Leave out a link that many cards repeat at one place, such as "Size guide". It is no item."""
    cards = Counter(key[:2] for key in {(k.target, k.place.path, k.card) for k in links if k.card})
    refrains = {key for key, count in cards.items() if count >= _REFRAIN}
    return [k for k in links if (k.target, k.place.path) not in refrains] if refrains else links


def main_heading(page: Page) -> str:
    """The heading of the whole page. Without an <h1>, its first may be a filter's or a box's."""
    return page.heading if page.heading.partition(" ")[0] in page.title else ""


def by_path(links: list[Link]) -> dict[str, list[Link]]:
    lists: dict[str, list[Link]] = defaultdict(list)
    for link in links:
        lists[link.place.path].append(link)
    return lists


@lru_cache(maxsize=4096)
def in_chrome(path: str) -> bool:
    """Whether a place is in a menu, a table's head, or the site's header or footer."""
    return _CHROME.search(path) is not None


@lru_cache(maxsize=4096)
def akin(path: str, other: str) -> bool:
    """Whether two places are one list, whose entries differ in a class such as "sale"."""
    steps, others = path.split("/"), other.split("/")
    if len(steps) != len(others):
        return False
    differing = [i for i, pair in enumerate(zip(steps, others, strict=True)) if pair[0] != pair[1]]
    if len(differing) != 1:
        return not differing
    index = differing[0]
    tag = steps[index].partition(".")[0]
    is_entry = tag in ("li", "tr", "article", "a") or not any(
        step.partition(".")[0] in ("ul", "ol", "table", "li", "article") for step in steps[index:]
    )
    near = len(steps) - index <= (_CARD_STEPS if tag != "div" else 2)
    return near and is_entry and tag == others[index].partition(".")[0]


def same_card(path: str, other: str) -> bool:
    """Whether two places are the same card markup, perhaps in different templates."""
    tail = path.split("/")[-3:]
    return tail == other.split("/")[-3:] and any("." in step for step in tail)


def has_own_title(link: Link) -> bool:
    """Whether a link such as "View details" stands under the heading of its own card."""
    card = link.card
    titled = link.place.heading in card[:3] and not link.place.flags & Flag.IN_HEADING
    # Under the title of a short list, the card is the list's, and begins with the link's text.
    return titled and (link.anchor.text in card[2:] or not link.anchor.text or _has_price(link))


def names_an_index(link: Link) -> bool:
    """Whether a bare link among items, as in a manual's contents, says "Tags" or the like."""
    return not link.card and words.INDEX.fullmatch(link.anchor.text) is not None


def priced(links: list[Link]) -> bool:
    return _share(links, _has_price) > 0.5


def record_score(page: Page, links: list[Link]) -> float:
    """How much a list looks like one of items, from its own markup. Above 3, it usually is."""
    targets = {link.target for link in links}
    pictured = {link.target for link in page.links() if link.place.flags & Flag.IMAGE}
    own = query_of(page.url)
    path = links[0].place.path
    return (
        min(math.log2(len(targets)), 3.0) * 0.7
        + 3.0 * _share(links, _has_price)
        + 1.0 * _share(links, lambda link: link.target in pictured)
        + 1.0 * _share(links, lambda link: bool(link.place.flags & Flag.IN_HEADING))
        + 0.7 * _share(links, lambda link: len(link.card) > 1)
        + 0.7 * (_ROW.search(path) is not None)
        - 3.0 * max(0.0, 1 - len(targets) / len(links) - 0.5 * _paired(links))
        - 3.0 * _share(links, _has_count)
        - 2.0 * _share(links, lambda link: query_of(link.target).path == own.path)
        - 6.0 * _share(links, lambda link: bool(link.place.flags & Flag.FORM))
        - 6.0
        * _share(links, lambda link: bool(words.NOT_A_PAGE.search(query_of(link.target).path)))
        - 3.0 * in_chrome(path)
    )


def _share(links: list[Link], test: Callable[[Link], bool]) -> float:
    return sum(map(test, links)) / len(links)


def _paired(links: list[Link]) -> bool:
    """Whether each target is linked twice in a row, by its picture and its name."""
    return [link.target for link in links[::2]] == [link.target for link in links[1::2]]


def _has_price(link: Link) -> bool:
    # A link that is nothing but prices is a price filter.
    named = len(re.findall(r"[^\W\d]{3,}", " ".join((link.anchor.text, *link.card)))) > 0
    # The currency sign may be a text of its own.
    beside = " ".join(text for text in link.card if text != link.anchor.label)
    return named and not _has_count(link) and words.PRICE.search(beside) is not None


def _has_count(link: Link) -> bool:
    if link.anchor.number is not None:
        return len(link.card) <= 3 and not link.place.flags & (Flag.IMAGE | Flag.IN_HEADING)
    return _BRACKETED_COUNT.search(link.anchor.text) is not None
