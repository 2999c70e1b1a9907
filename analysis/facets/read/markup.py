"""Read a page's HTML into lists of cards and runs of controls."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from typing import Final, NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from linkcrawl.analysis.facets.read.card_lists import (
    RECORD_LIKE,
    Described,
    describe,
    secondary_list,
)
from linkcrawl.analysis.facets.read.cards import entries_of, stated_entries
from linkcrawl.analysis.facets.read.controls import ControlReader, closed_groups
from linkcrawl.analysis.facets.read.labels import Labels
from linkcrawl.analysis.facets.read.outline import Element, Outline, Zone
from linkcrawl.analysis.facets.read.runs import Run
from linkcrawl.analysis.facets.read.titles import BOX, Titles
from linkcrawl.analysis.facets.read.view import CardList, Control, How
from linkcrawl.analysis.facets.read.widgets import Widget, widgets_of
from linkcrawl.extract.submitting import FormFinder
from linkcrawl.extract.targets import Targets
from linkcrawl.pipelines.items import Page

_MAIN: Final = "main, [role=main]"
_LEAST_PROMINENT: Final = 2.0  # the score of a list that may be the page's own, if it is the best


@dataclass(frozen=True)
class Selectors:
    """What the user's profile says of the markup, as CSS selectors of links."""

    results: str | None = None
    next_page: str | None = None


class Markup(NamedTuple):
    lists: tuple[CardList, ...]
    runs: list[Run]
    declared_next: str | None = None  # by <link rel=next>
    stated_next: str | None = None
    closed_groups: tuple[str, ...] = ()
    has_script: bool = False


def read_markup(page: Page, selectors: Selectors, *, routes: bool, menus: bool) -> Markup:
    """Without `menus`, only the controls of the cards and the pager are read."""
    tree = LexborHTMLParser(page.body)
    tree.strip_tags(["template", "style"])
    targets = targets_of(tree, page, routes=routes)
    outline = Outline()
    widgets = widgets_of(tree, outline, targets)
    if (content := tree.css_first(_MAIN) or tree.css_first("h1")) is not None:
        outline.frame(_holder(outline, content))
    labels = Labels(tree, widgets)
    titles = Titles(tree, outline, labels.nodes)
    main, further = entries_of(widgets)
    lists = [part for entries in main for part in describe(entries, titles, targets, page.title)]
    lists = _without_shelves(lists)
    if selectors.results and (
        stated := stated_entries(tree.css(selectors.results), outline, widgets)
    ):
        parts = describe(stated, titles, targets, page.title)
        lists = [Described(p.entries, p.cards._replace(stated=True)) for p in parts] + lists
    prominent = _prominent(lists)
    if prominent and (holder := prominent[0].entries[0].element.parent) is not None:
        outline.frame(holder)
    cards, subjects = _inside(prominent, widgets)
    wanted = [w for w in widgets if w not in subjects and (menus or _is_near(w, cards))]
    reader = ControlReader(tree, FormFinder(tree, targets), labels, titles)
    runs = reader.runs(wanted, widgets, cards)
    return Markup(
        (*(part.cards for part in lists), *map(secondary_list, further)),
        runs + [_as_run(part) for part in prominent if menus],
        _href(tree.css_first("link[rel~=next]"), targets),
        _href(tree.css_first(selectors.next_page), targets) if selectors.next_page else None,
        closed_groups(widgets) if menus else (),
        tree.css_first("script[src], script[type=module]") is not None,
    )


def targets_of(tree: LexborHTMLParser, page: Page, *, routes: bool = False) -> Targets:
    own = Targets(page.url, page.url, page.encoding, routes)
    base = _href(tree.css_first("base[href]"), own)
    return Targets(page.url, base, page.encoding, routes) if base else own


def _href(node: LexborNode | None, targets: Targets) -> str | None:
    href = node.attributes.get("href") if node is not None else None
    target = targets.resolve(href) if href else None
    return target and target[0]


def _holder(outline: Outline, main: LexborNode) -> Element:
    """The element that holds the page's main content. A logo may be the <h1> of a header."""
    element = outline.element(main)
    chrome = [outer for outer in element.lineage() if outer.step.zone & Zone.CHROME]
    if main.tag == "h1" and chrome:
        return chrome[-1].parent or element
    return element


def _without_shelves(lists: list[Described]) -> list[Described]:
    """An element that holds several priced cards is a shelf of them, and no card itself."""
    lists = _without_variants(lists)
    priced = [entry.element for part in lists if part.cards.priced for entry in part.entries]
    held = Counter(outer for card in priced for outer in card.lineage() if outer is not card)
    return [part for part in lists if held[part.entries[0].element] < 2]


def _without_variants(lists: list[Described]) -> list[Described]:
    """Priced rows in the cards of a pictured list are the editions or sizes of its items."""
    pictured = (part for part in lists if len(part.entries) > 2 and _is_pictured(part))
    cards = {entry.element for part in pictured for entry in part.entries}

    def is_inside(part: Described) -> bool:
        outer = part.entries[0].element.parent
        return outer is not None and not cards.isdisjoint(outer.lineage())

    return [p for p in lists if not (p.cards.priced and is_inside(p) and not _is_pictured(p))]


def _is_pictured(part: Described) -> bool:
    return any(link.element.node.css_first("img") for link in part.entries[0].links)


def _prominent(lists: list[Described]) -> list[Described]:
    """The lists whose entries are cards with a subject, and no mere links. The best is first."""
    shown = (part for part in lists if any(card.name or card.image for card in part.cards.cards))
    ranked = sorted(
        shown, key=lambda part: (not part.cards.stated, part.cards.promoted, -part.cards.score)
    )
    best = ranked[0].cards if ranked else None
    return [
        part
        for part in ranked
        if best is not None
        and (
            part.cards.stated
            or (part.cards.score >= RECORD_LIKE and not _is_a_filter(part, best))
            or (part.cards.place == best.place and best.score >= _LEAST_PROMINENT)
        )
    ]


def _is_a_filter(part: Described, best: CardList) -> bool:
    """Beside priced cards, a filter's entries may be wordy enough to pass for cards too."""
    card = part.entries[0].element
    is_marked = card.zone & (Zone.PANEL | Zone.MENU) or card.node.css_first(BOX) is not None
    return best.priced and not part.cards.priced and bool(is_marked)


def _inside(
    lists: list[Described], widgets: list[Widget]
) -> tuple[dict[Widget, Element], set[Widget]]:
    """The card of each widget that is in one, and those widgets that lead to a card's subject."""
    cards: dict[Widget, Element] = {}
    subjects: set[Widget] = set()
    for entry in (entry for part in lists for entry in part.entries):
        card = entry.element
        inside = widgets[card.first : card.last + 1]
        cards.update(dict.fromkeys(inside, card))
        subjects.update(entry.links, (widget for widget in inside if widget.url is None))
    return cards, subjects


def _is_near(widget: Widget, cards: dict[Widget, Element]) -> bool:
    zone = widget.element.zone
    far = Zone.CHROME | Zone.PANEL | Zone.SIDE | Zone.TRAIL | Zone.TOOL
    return widget in cards or bool(zone & Zone.PAGER) or not zone & far


def _as_run(part: Described) -> Run:
    """Cards may be the tiles of categories, so they are controls too."""
    controls = [
        Control(card.name, card.name, None, How.LINK, (card.url,), pictured=card.image is not None)
        for card in part.cards.cards
    ]
    zone = part.entries[0].element.zone
    return Run(part.cards.title, part.cards.place, zone, controls, of_cards=True)
