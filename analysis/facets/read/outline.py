"""The elements around a page's controls, each with its place in the template.

Only the ancestors of links and form controls are visited, so a page costs as much as it has
controls, whatever else it holds.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import Final, NamedTuple

from selectolax.lexbor import LexborNode

from linkcrawl.extract.anchors import Attributes

MAX_DEPTH: Final = 150  # Deeper elements share one place, which bounds its length.
RECORDS: Final = frozenset(("li", "tr", "article"))


class Zone:
    """Parts of a page that tags, roles and class names suggest. Plain bits, for speed."""

    CHROME: Final = 1  # the site's header or footer
    MENU: Final = 2
    SIDE: Final = 4
    PANEL: Final = 8  # of filters
    TRAIL: Final = 16
    PAGER: Final = 32
    SORTING: Final = 64
    PROMOTION: Final = 128
    FOOTER: Final = 512  # with CHROME
    TOOL: Final = 256  # a cookie banner, a newsletter form, share buttons
    CATEGORIES: Final = 1024


_ZONE_WORDS: Final = {
    Zone.MENU: r"menu|navbar|(?:^|[-_ ])nav(?:igation)?(?:$|[-_ ])",
    Zone.SIDE: r"side-?(?:bar|col|nav)|(?:^|[-_ ])a?side(?:$|[-_ ])|(?:^| )widget(?:$|[-_ ])"
    r"|col(?:umn)?[-_]left|left[-_]?(?:col|nav)",
    Zone.PANEL: r"(?<!backdrop-)filt(?:er|r)(?!-none)|fa[cs]et|refine|layered|narrow-?by",
    Zone.TRAIL: r"bread-?crumb|crumbs|(?:^|[-_ ])trail(?:$|[-_ ])",
    Zone.PAGER: r"pagin|pager|paging|load-?more|(?:^| )(?:pages(?:$|[-_ ])|page-?(?:link|num|nav))",
    Zone.SORTING: r"(?:^|[-_ ])sort|order-?by|ordering|limiter|per-?page|page-?size|view-?mode",
    Zone.PROMOTION: r"carousel|swiper|slick|slider|related|up-?sell|cross-?sell|recommend|recently"
    r"|best-?sell",
    Zone.TOOL: r"cookie|consent|gdpr|onetrust|newsletter|social|(?:^|[-_ ])share|mini-?cart",
    Zone.CATEGORIES: r"[ck]ategor|(?:^|[-_ ])cat-?(?:item|list|tree)",
}
_ZONE_PATTERNS: Final = [(zone, re.compile(words)) for zone, words in _ZONE_WORDS.items()]
_TOOLBAR: Final = Zone.PANEL | Zone.SORTING | Zone.PAGER
_ZONE_TAGS: Final = {"nav": Zone.MENU, "aside": Zone.SIDE}
_CHROME: Final = re.compile(
    r"(?:^| )(?:(?:site|page|main|global|top)[-_]?)?(?:header|footer|masthead|topbar|banner"
    r"|contentinfo)(?:[-_](?:container|wrapper|wrap|top|bottom|main|inner|group))?(?:$| )"
)
_CHROME_TAGS: Final = frozenset("header footer div section nav table".split())
_REPEATED: Final = 3  # headers at one place, which are then those of posts
# Inside these, a header is that of a post or a box, and not the site's.
_SECTIONS: Final = frozenset("main article aside li form details fieldset".split())
_CHOSEN: Final = r"(?:^|[-_])(?:active|selected|current|chosen|checked|applied)(?:$|[-_])"
_STATE: Final = re.compile(
    rf"{_CHOSEN}|(?:^|[-_])(?:odd|even|first|last)$|--"
    r"|^(?:is-|has-|first|last|open|show$|collapsed?$|disabled$|alt$|hidden$|hide$|clearfix$)"
)
_SELECTED: Final = re.compile(_CHOSEN)
_PLAIN_NAME: Final = re.compile(r"[A-Za-z_][A-Za-z_-]{0,39}")
_GRID_COLUMN: Final = re.compile(r"(?:col|span)[a-z-]*\d+")
_CONTAINERS: Final = frozenset("div section aside nav form ul fieldset details".split())
_OTHER_NAMES: Final = frozenset("aria-label data-testid data-test-id data-test data-qa".split())
_NAMES_A_PANEL: Final = re.compile(r"^(?:\S+ )?\S*(?:filt(?:er|r)|facet|refine)", re.IGNORECASE)
_NAMED_BY_ID: Final = frozenset(("div", "nav", "aside", "form", "table"))


class Step(NamedTuple):
    """What an element's own tag and names say about it."""

    selector: str
    zone: int
    selected: bool


@lru_cache(maxsize=16_384)
def step_of(tag: str, classes: str, identifier: str, role: str, named: str) -> Step:
    names = classes.split()
    # Later classes mostly describe the one entry ("sale", "colour-red"), the first its role.
    steady = (n for n in names if _PLAIN_NAME.fullmatch(n) or _GRID_COLUMN.fullmatch(n))
    name = next((f".{n}" for n in steady if not _STATE.search(n.lower())), "")
    if not name and tag in _NAMED_BY_ID and _PLAIN_NAME.fullmatch(identifier):
        name = f"#{identifier}"
    said = re.sub(r"(?<=[a-z])(?=[A-Z])", "-", f"{classes} {identifier} {role} {tag}").lower()
    is_chrome = tag in _CHROME_TAGS and _CHROME.search(said)
    zone = _ZONE_TAGS.get(tag, 0) | (Zone.CHROME if is_chrome else 0)
    zone |= Zone.FOOTER if is_chrome and re.search("footer|contentinfo", said) else 0
    zone |= sum(bit for bit, pattern in _ZONE_PATTERNS if pattern.search(said))
    zone |= Zone.PANEL if _NAMES_A_PANEL.search(named) else 0
    return Step(tag + name, zone, any(_SELECTED.search(n.lower()) for n in names))


def _other_name(attributes: Attributes) -> str:
    """Where classes only style, the name for tests or for screen readers says what a part is."""
    if _OTHER_NAMES.isdisjoint(attributes):
        return ""
    return " ".join(attributes.get(name) or "" for name in sorted(_OTHER_NAMES)).strip()


class Element:
    """One element. `first` and `last` number the page's controls that stand in it."""

    __slots__ = (
        "_zone", "attributes", "depth", "first", "has_head", "in_section", "is_frame", "last",
        "node", "options", "parent", "place", "step", "tag",
    )  # fmt: skip

    def __init__(self, node: LexborNode, parent: Element | None) -> None:
        self.node = node
        self.parent = parent
        self.tag = tag = node.tag or ""
        self.attributes: Attributes = node.attributes
        get = self.attributes.get
        named = _other_name(self.attributes) if tag in _CONTAINERS else ""
        self.step = step_of(tag, get("class") or "", get("id") or "", get("role") or "", named)
        self.first = self.last = -1
        self.options = 0  # controls in it that a visitor chooses among
        self.has_head = False  # a button in it opens a list of options, and so is its title
        self.is_frame = parent is None  # it holds the page's main content, whatever it is called
        self._zone: int | None = None
        self.depth: int = parent.depth + 1 if parent else 0
        self.in_section: bool = parent is not None and (
            parent.in_section or parent.tag in _SECTIONS
        )
        self.place: str = "body"
        if parent is not None:
            deep = self.depth > MAX_DEPTH
            self.place = parent.place if deep else _under(parent.place, self.step.selector)

    @property
    def zone(self) -> int:
        """The zones that it stands in. Frames must be marked before this is asked."""
        if self._zone is None:
            unknown = [self]
            while (outer := unknown[-1].parent) is not None and outer._zone is None:
                unknown.append(outer)
            zone = (outer._zone or 0) if outer else 0
            for element in reversed(unknown):
                own = element.step.zone & ~((Zone.CHROME | Zone.FOOTER) * element.in_section)
                element._zone = zone = 0 if element.is_frame else _inherited(zone, own) | own
        return self._zone or 0

    @property
    def region(self) -> int:
        """Which part of the page it is in: the outermost element that is not around the results."""
        region = self
        while region.parent is not None and not region.parent.is_frame:
            region = region.parent
        return region.first

    def lineage(self) -> Iterator[Element]:
        """Itself, then its ancestors."""
        element: Element | None = self
        while element is not None:
            yield element
            element = element.parent


class Outline:
    """The elements of one page that have been asked for, and their ancestors."""

    def __init__(self) -> None:
        self._elements: dict[int, Element] = {}

    def known(self, node: LexborNode) -> Element | None:
        return self._elements.get(node.mem_id)

    def element(self, node: LexborNode) -> Element:
        unknown = []
        outer: LexborNode | None = node
        parent = None
        while outer is not None and (parent := self._elements.get(outer.mem_id)) is None:
            unknown.append(outer)
            outer = None if outer.tag in ("body", "html") else outer.parent
        for inner in reversed(unknown):
            parent = self._elements[inner.mem_id] = Element(inner, parent)
        assert parent is not None
        return parent

    def number(self, controls: list[Element]) -> None:
        """Give each element the range of the controls in it."""
        chrome = [e for e in self._elements.values() if e.step.zone & Zone.CHROME]
        places = Counter(element.place for element in chrome)
        for element in chrome:
            element.in_section |= places[element.place] >= _REPEATED
        for index, control in enumerate(controls):
            control.first = control.last = index
        for element in reversed(self._elements.values()):
            if (parent := element.parent) is not None and element.last >= 0:
                parent.last = max(parent.last, element.last)
                parent.first = (
                    element.first if parent.first < 0 else min(parent.first, element.first)
                )

    def count_options(self, options: list[Element]) -> None:
        for option in options:
            option.options = 1
        for element in reversed(self._elements.values()):
            if element.parent is not None:
                element.parent.options += element.options

    def frame(self, element: Element) -> None:
        """Mark an element as holding the main content, so that no class of it makes a zone."""
        if not element.is_frame:
            for outer in element.lineage():
                outer.is_frame = True
            for each in self._elements.values():
                each._zone = None


def _inherited(outer: int, own: int) -> int:
    """One toolbar may be named for its filters, its sorting and its pager. The inner name wins."""
    return outer & ~_TOOLBAR if own & _TOOLBAR else outer


@lru_cache(maxsize=16_384)
def _under(place: str, selector: str) -> str:
    return f"{place} > {selector}"
