"""Find the lists of cards on a page: links at one place, each in an element of its own."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import groupby
from typing import Final

from selectolax.lexbor import LexborNode

from linkcrawl.analysis.facets.queries import query_of
from linkcrawl.analysis.facets.read import words
from linkcrawl.analysis.facets.read.outline import RECORDS, Element, Outline, Zone
from linkcrawl.analysis.facets.read.places import akin, card_markup
from linkcrawl.analysis.facets.read.widgets import Kind, Widget
from linkcrawl.extract.anchors import HEADINGS

_LISTS: Final = frozenset("ul ol dl table tbody main body nav aside form".split())
_LONE_CARD_WIDGETS: Final = 12  # A card with no neighbour to bound it ends at this many.
_LEAST_ROWS: Final = 3
REFRAIN: Final = 4  # cards with one link, such as "Size guide". No item is listed so often.

Slot = tuple[str, int]


@dataclass(eq=False)
class Entry:
    """A card's element, and the link in it that leads to its subject."""

    element: Element
    link: Widget
    links: list[Widget] = field(default_factory=list)  # all that lead there

    @property
    def url(self) -> str:
        return self.link.url or ""


def entries_of(widgets: list[Widget]) -> tuple[list[list[Entry]], list[list[Entry]]]:
    """The page's lists, and those that the further links of their cards would make."""
    by_place: dict[str, list[Widget]] = defaultdict(list)
    for widget in widgets:
        if _may_head_a_card(widget):
            by_place[widget.element.place].append(widget)
    runs = [column for links in _grids(by_place) for column in _columns(links)]
    runs.sort(key=lambda links: -len({link.url for link in links}))
    claimed: dict[Element, int] = {}
    lists: list[list[Element]] = []
    placed = [_entries(links) for links in runs]
    for entries in placed:
        _claim([entry.element for entry in entries], lists, claimed)
    found = (_with_links(sorted(cards, key=lambda e: e.first), widgets) for cards in lists)
    main = sorted(filter(None, found), key=lambda entries: entries[0].element.first)
    subjects = {link for entries in main for entry in entries for link in entry.links}
    return main, [entries for entries in placed if entries[0].link not in subjects]


def stated_entries(nodes: list[LexborNode], outline: Outline, widgets: list[Widget]) -> list[Entry]:
    """The cards of the links that the user's selector matches, or holds."""
    elements = [element for node in nodes if (element := outline.known(node)) is not None]
    inside = ([w for w in widgets[e.first : e.last + 1] if w.url] for e in elements if e.last >= 0)
    links = [found[0] for found in inside if found]
    return _entries(links) if links else []


def _entries(links: list[Widget]) -> list[Entry]:
    runs = _runs(links)
    cards = _card_elements([[link.element for link in run] for run in runs])
    return [Entry(card, run[0], run) for card, run in zip(cards, runs, strict=True)]


def _may_head_a_card(widget: Widget) -> bool:
    if widget.url is None or widget.kind not in (Kind.LINK, Kind.BUTTON):
        return False
    return not widget.element.zone & (Zone.CHROME | Zone.TRAIL)


def _grids(by_place: dict[str, list[Widget]]) -> list[list[Widget]]:
    """Join places whose like cards alternate, as those of a grid's last column do with the rest."""
    grids: dict[str, list[list[Widget]]] = defaultdict(list)
    for place, links in by_place.items():
        others = grids[card_markup(place) or place]
        grid = next((grid for grid in others if _alternate(grid, links)), None)
        if grid is None:
            others.append(links)
        else:
            grid[:] = sorted(grid + links, key=lambda link: link.element.first)
    return [grid for others in grids.values() for grid in others]


def _alternate(earlier: list[Widget], later: list[Widget]) -> bool:
    first, other = earlier[0], later[0]
    return (
        other.element.first < earlier[-1].element.first
        and akin(first.element.place, other.element.place)
        and url_kind(first.url or "") == url_kind(other.url or "")
        and {link.url for link in earlier}.isdisjoint(link.url for link in later)
    )


def _columns(links: list[Widget]) -> list[list[Widget]]:
    """Part the links of one place where each row has several, such as an item's and its maker's."""
    if " > tr" not in links[0].element.place and " > li" not in links[0].element.place:
        return [links]
    columns: dict[int, list[Widget]] = defaultdict(list)
    rows = 0
    for _, members in groupby(links, key=_record):
        rows += 1
        for index, (_, same) in enumerate(groupby(members, key=lambda link: link.url)):
            columns[index] += same
    if len(columns) == 1:
        return [links]
    kinds = [{url_kind(link.url or "") for link in column} for column in columns.values()]
    apart = kinds[0].isdisjoint(kinds[1]) and (rows >= _LEAST_ROWS or len(kinds[0]) == 1)
    return list(columns.values()) if apart else [links]


def _record(link: Widget) -> Element | None:
    return next((outer for outer in link.element.lineage() if outer.tag in RECORDS), None)


def url_kind(url: str) -> tuple[str, frozenset[str]]:
    """What the URLs of things of one kind share: their folder and their parameters' names."""
    query = query_of(url)
    folder = re.sub(r"\d+", "0", query.path).rpartition("/")[0]
    return folder, frozenset(name for name, _ in query.tokens)


def _runs(links: list[Widget]) -> list[list[Widget]]:
    """Links to one target that follow each other in one record, as a picture's and a name's do."""
    return [list(run) for _, run in groupby(links, key=lambda link: (link.url, _record(link)))]


def _card_elements(runs: list[list[Element]]) -> list[Element]:
    """For each run of links to one target, the largest element that holds no other run's."""
    if len(runs) == 1:
        return [_lone_card(runs[0][0])]
    bounds = [-1, *(run[-1].last for run in runs[:-1])], [run[0].first for run in runs[1:]]
    cards = []
    for run, before, after in zip(runs, bounds[0], [*bounds[1], 1 << 30], strict=True):
        card = run[0]
        while card.parent and before < card.parent.first and card.parent.last < after:
            card = card.parent
        cards.append(card)
    # The last card of a grid may have a row to itself, and the only card of a box the box.
    depth = Counter(card.depth for card in cards).most_common(1)[0][0]
    return [
        card if card.depth >= depth else next(e for e in run[0].lineage() if e.depth <= depth)
        for card, run in zip(cards, runs, strict=True)
    ]


def _lone_card(link: Element) -> Element:
    card = link
    while card.tag not in RECORDS and (outer := card.parent) is not None:
        if outer.tag in _LISTS or outer.is_frame or outer.last - outer.first > _LONE_CARD_WIDGETS:
            break
        if outer.tag not in RECORDS and outer.options > card.options and card.tag == "div":
            break
        card = outer
    return card


def _claim(cards: list[Element], lists: list[list[Element]], claimed: dict[Element, int]) -> None:
    """Add a place's cards as a list, or to the list whose cards they are or stand beside."""
    owners = [_owner(card, lists, claimed) for card in cards]
    if all(owner is None for owner in owners):
        lists.append(cards)
        claimed.update(dict.fromkeys(cards, len(lists) - 1))
        return
    for owner in owners:
        if owner is not None and owner[1] not in claimed:
            lists[owner[0]].append(owner[1])
            claimed[owner[1]] = owner[0]


def _owner(
    card: Element, lists: list[list[Element]], claimed: dict[Element, int]
) -> tuple[int, Element] | None:
    for outer in card.lineage():
        if outer in claimed:
            nested = outer is not card and outer.options > 2 * _LONE_CARD_WIDGETS
            return None if nested else (claimed[outer], outer)
        for index, cards in enumerate(lists):
            model = cards[0]
            if outer.parent is model.parent and len(cards) > 1 and _is_like(outer, model):
                return index, outer
    return None


def _is_like(element: Element, model: Element) -> bool:
    if element.tag != model.tag or element.options > model.options + _LONE_CARD_WIDGETS:
        return False
    classes, others = ((e.attributes.get("class") or "").split() for e in (element, model))
    return element.tag in RECORDS or classes == others or not set(classes).isdisjoint(others)


def _with_links(cards: list[Element], widgets: list[Widget]) -> list[Entry]:
    """Give each card the link to its subject: the one whose place is the cards' best."""
    inside = [
        [w for w in widgets[card.first : card.last + 1] if _may_head_a_card(w)] for card in cards
    ]
    spread = Counter(url for links in inside for url in {link.url for link in links})
    refrains = {url for url, count in spread.items() if count >= REFRAIN}
    slots = {link: slot for links in inside for link, slot in _slots(links).items()}
    inside = [[link for link in links if link.url not in refrains] for links in inside]
    votes: dict[Slot, float] = defaultdict(float)
    for links in inside:
        for slot, weight in dict(
            zip(map(slots.__getitem__, links), _weights(links, spread), strict=True)
        ).items():
            votes[slot] += weight
    entries = []
    for card, links in zip(cards, inside, strict=True):
        if links:
            main = max(links, key=lambda link: votes[slots[link]])
            entries.append(Entry(card, main, [link for link in links if link.url == main.url]))
    return entries


def _slots(links: list[Widget]) -> dict[Widget, Slot]:
    """Each link's place in its card, and how many other targets that place has had before it."""
    targets: dict[str, dict[str | None, int]] = defaultdict(dict)
    slots = {}
    for link in links:
        seen = targets[link.element.place]
        slots[link] = link.element.place, seen.setdefault(link.url, len(seen))
    return slots


def _weights(links: list[Widget], spread: Counter[str | None]) -> list[float]:
    """How much each link of one card looks like that to the card's subject."""
    if len(links) == 1:
        return [1.0]
    paths = Counter(query_of(link.url or "").path for link in links)
    weights = []
    for position, link in enumerate(links):
        element, query = link.element, query_of(link.url or "")
        weight = _prominence(element)
        weight += 0.5 * min(paths[query.path] - 1, 2) - 0.01 * position - 0.02 * len(query.tokens)
        is_odd = link.kind is not Kind.LINK or words.NOT_A_PAGE.search(query.path)
        weights.append(weight / spread[link.url] / (4 if is_odd else 1))
    return weights


def _prominence(link: Element) -> float:
    """A heading shows the subject best, then a picture, then words. A swatch has none of them."""
    if link.node.css_first("img") is not None:
        return 1.5 + _is_titled(link)
    return 1.0 + _is_titled(link) if link.node.text(strip=True) else 0.4


def _is_titled(link: Element) -> bool:
    parent = link.parent
    if parent is not None and parent.tag in HEADINGS:
        return True
    return link.node.css_first("h1, h2, h3, h4, h5, h6") is not None
