"""Find the text that names a list of controls or cards: the nearest title that stands before it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Set
from functools import lru_cache
from itertools import pairwise
from typing import Final, NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from linkcrawl.analysis.facets.read import words
from linkcrawl.analysis.facets.read.outline import RECORDS, Element, Outline
from linkcrawl.extract.anchors import HEADINGS, UNREAD, content_of, count_in, squeeze
from linkcrawl.extract.captions import COLONS, group_name, is_divider
from linkcrawl.extract.layout import step_of

MAX_TITLE: Final = 60
_MAX_WORDS: Final = 6
_TITLE_TAGS: Final = HEADINGS | {"legend", "summary", "dt", "th", "caption", "button"}
_TITLE_CLASS: Final = re.compile(
    r"title|head(?!less)|caption|legend|toggle|trigger|(?:^|[-_ ])(?:name|label|h[1-6])(?:$| )",
    re.I,
)
_TITLED: Final = "h1, h2, h3, h4, h5, h6, legend, summary, [role=heading], [aria-expanded]"
_NAMED_A_TITLE: Final = "[class*=title i], [class*=head i]"
_TEXT_FIELD: Final = "input[type=text], input[type=search], input[type=number], input:not([type])"
BOX: Final = "input[type=checkbox], input[type=radio]"
_ENTRIES: Final = RECORDS | {"dd", "option"}
_LISTS: Final = frozenset("ul ol dl select fieldset details".split())
_TRAILING: Final = re.compile(r"\s*[(\[]\d.*|\s+\d+(?: selected)?$")
_LETTER: Final = re.compile(r"[^\W\d_]")
_UNWRITTEN: Final = 8  # the rank of a title that only an attribute gives
_BAR_OPTIONS: Final = 2  # A title bar may hold a "clear" or "view all" link.


class Title(NamedTuple):
    text: str
    strong: bool  # the markup calls it a title. Otherwise it is only a text before the list
    rank: int = 7  # of a heading: 1 for <h1>
    linked: bool = False
    introduces: bool = False  # it ends in a colon
    pressed: bool = False  # it is a button's, as a sort menu's "Best selling" is
    under: Title | None = None  # the title of the list that this letter or year divides


class Titles:
    """A title holds for the siblings after it, and for all that is in them."""

    def __init__(self, tree: LexborHTMLParser, outline: Outline, labels: Set[int]) -> None:
        self._tree = tree
        self._outline = outline
        self._labels = labels  # nodes that are the text of a checkbox, and so name no list
        self._before: dict[Element, dict[Element, Title | None]] = {}
        self._found: dict[Element, Title | None] = {}

    def of_entry(self, entry: Element, within: Element | None = None) -> str:
        """The name of the list that an entry is in. `within` is a card not to look beyond."""
        title = self._in_card(entry, within) if within else self._nearest(entry)
        return title.text if title and title.rank > 1 else ""

    def over_card(self, card: Element) -> str:
        """The heading over a card. The cards before it, and their bylines, are none."""
        rank = int(card.tag[1]) if card.tag in HEADINGS else 8
        for element in card.lineage():
            title = self.before(element)
            if title and title.strong and not (title.linked or title.pressed) and title.rank < rank:
                return title.text
            rank = 8
        return ""

    def inside(self, control: Element, entry: Element) -> Title | None:
        """The title that an entry gives its own control, as a tile does its "Browse" link."""
        for element in control.lineage():
            if element is entry:
                break
            if (title := self.before(element)) is not None:
                return title
        return None

    def before(self, element: Element) -> Title | None:
        parent = element.parent
        if parent is None:
            return None
        if parent not in self._before:
            self._before[parent] = self._among_children(parent)
        return self._before[parent].get(element)

    def _in_card(self, entry: Element, card: Element) -> Title | None:
        for element in entry.lineage():
            if element is card:
                break
            if (title := self.before(element)) and not title.linked and title.rank > 6:
                return title
        return None

    def _nearest(self, element: Element) -> Title | None:
        if element not in self._found:
            self._found[element] = self._search(element)
        return self._found[element]

    def _search(self, start: Element) -> Title | None:
        """The first strong title on the way up. A weak one wins once the way leaves its list."""
        weak, size = None, 0
        for element in start.lineage():
            if weak and element.options > size + _BAR_OPTIONS:
                break
            title = self.before(element)
            if title and is_divider(title.text) and (title := title.under) is None:
                continue
            if title and title.linked and not words.INDEX.fullmatch(title.text):
                break  # a card's own heading, or the category above
            if title and words.NO_NAME.fullmatch(title.text) and title.strong:
                return weak or title
            if title and (title.strong or _begins_a_section(element, weak)):
                return weak if weak and title.rank == 1 else title
            parent = element.parent
            if parent is None or parent.is_frame:
                return weak or title
            if weak is None and (title := title or self._named(parent)):
                is_alone = title.rank == _UNWRITTEN or self._has_one_title(parent)
                weak, size = title, (parent if is_alone else element).options
        return weak

    def _has_one_title(self, parent: Element) -> bool:
        return len(set(self._before[parent].values())) == 1

    def _named(self, element: Element) -> Title | None:
        """The name that an element's attributes give what is in it."""
        attributes = element.attributes
        text = group_name(attributes) or squeeze(attributes.get("label"))
        if not text and (identifier := attributes.get("aria-labelledby")):
            label = self._tree.css_first(f'[id="{re.escape(identifier.split()[0])}"]')
            text = _first_words(label) if label is not None else ""
        text = tidy(text)
        return (
            Title(text, False, _UNWRITTEN) if text and not words.NO_NAME.fullmatch(text) else None
        )

    def _among_children(self, parent: Element) -> dict[Element, Title | None]:
        """The title that holds at each child with options."""
        children = self._children(parent)
        repeated = Counter(
            kind
            for (kind, title, element), (_, _, after) in pairwise(children)
            if title and element is None and after is not None
        )
        found: dict[Element, Title | None] = {}
        current: Title | None = None
        used: Element | None = None
        for kind, title, element in children:
            if element is not None:
                if current and not current.strong and used and used.tag != element.tag:
                    current = None
                found[element], used = current, element
            if title is None:
                continue
            title = title._replace(strong=title.strong or (repeated[kind] > 1 and kind != "-text"))
            if _replaces(title, current, used is not None, kind):
                under = current and (current.under if is_divider(current.text) else current)
                current, used = (
                    title._replace(under=under if is_divider(title.text) else None),
                    None,
                )
        return found

    def _children(self, parent: Element) -> list[tuple[str, Title | None, Element | None]]:
        """Those that are titles or hold options: their kind, their title and their element."""
        children: list[tuple[str, Title | None, Element | None]] = []
        for node in parent.node.iter(include_text=True):
            tag = node.tag or ""
            if node.is_empty_text_node or (tag in UNREAD and tag != "select"):
                continue
            element = None if tag == "-text" else self._outline.known(node)
            if element is not None and (element.options or (element.last >= 0 and tag in RECORDS)):
                children.append((tag, _title_bar(element), element))
            elif node.mem_id not in self._labels and (title := _title(node, tag, element)):
                kind = tag if tag == "-text" else f"{tag}.{node.attributes.get('class')}"
                children.append((kind, title, None))
        return children


def _begins_a_section(element: Element, weak: Title | None) -> bool:
    """A plain text is a title too, where it begins one of a row of like sections."""
    section = element.parent
    if weak is None or section is None or section.parent is None or section.is_frame:
        return False
    classes = section.attributes.get("class")
    row = section.parent.node.iter()
    return bool(classes) and sum(node.attributes.get("class") == classes for node in row) > 2


def entry_of(control: Element) -> Element:
    """The element that holds one option with its label and count, and no title of its list."""
    entry = control
    for outer in control.lineage():
        is_tight = outer.last - control.last < 3 and control.first - outer.first < 3
        if outer.tag in _ENTRIES and outer.tag != "tr" and is_tight:
            return outer
        if outer.tag == "li" and outer.first == control.first and outer.node.css_first("ul, ol"):
            return outer
        if outer.tag in _LISTS or outer.is_frame:
            return entry
        if outer.options > 1:
            return entry if outer.options < 3 * _like(entry, outer) else control
        entry = outer
    return entry


@lru_cache(maxsize=4096)
def tidy(text: str) -> str:
    text = _TRAILING.sub("", text).strip(" :：+-–▾▼▸›¶|")
    named = len(text) <= MAX_TITLE and not text.endswith(",") and text.count(" ") < _MAX_WORDS
    return text if named and (_LETTER.search(text) or is_divider(text)) else ""


def _like(entry: Element, parent: Element) -> int:
    return sum(child.tag == entry.tag for child in parent.node.iter())


def _replaces(title: Title, current: Title | None, used: bool, kind: str) -> bool:
    if current is None or words.NO_NAME.fullmatch(current.text) or current.rank == 1:
        return title.strong or not words.NO_NAME.fullmatch(title.text)
    if title.strong:
        # A group's "Reset" or "0 selected" may follow its title.
        junk = words.NO_NAME.fullmatch(title.text) or title.rank > current.rank + 2 * used
        return used or not (junk and current.strong and title.rank > 6)
    is_block = kind.partition(".")[0] in ("p", "div", "b", "strong", "label")
    return used and is_block and not current.strong and not words.NO_NAME.fullmatch(title.text)


def _title(node: LexborNode, tag: str, element: Element | None) -> Title | None:
    """An element without options, or a bare text, as a title."""
    title = _bare_title(node) if tag == "-text" else _element_title(node, tag, element)
    return None if title is None or words.NO_TITLE.fullmatch(title.text) else title


def _bare_title(node: LexborNode) -> Title | None:
    raw = squeeze(node.text_content)
    text = tidy(raw.strip("|,;·• "))
    colon = raw[-1:] in COLONS
    return Title(text, colon, introduces=colon) if text and count_in(raw) is None else None


def _element_title(node: LexborNode, tag: str, element: Element | None) -> Title | None:
    opens = element is not None and element.has_head
    marked = node if tag in _TITLE_TAGS else node.css_first(_TITLED) or (node if opens else None)
    if (marked is None or opens) and _is_about_a_text_field(node):
        return None
    raw = _first_words(marked or node)
    if not (text := tidy(raw.partition(": ")[0] if tag not in HEADINGS else raw)):
        return Title("", True, 1) if tag == "h1" or (marked and marked.tag == "h1") else None
    if marked is not None:
        pressed = opens or marked.tag == "button" or "aria-expanded" in marked.attributes
        return Title(text, not _is_unseen(marked), _rank(marked), pressed=pressed)
    colon = raw[-1] in COLONS
    strong = colon or _TITLE_CLASS.search(node.attributes.get("class") or "")
    if tag in _ENTRIES and not strong:
        return None  # the chosen value of a list, in plain text
    return Title(text, bool(strong), introduces=colon)


def _is_about_a_text_field(node: LexborNode) -> bool:
    """A filter's search box, or its boxes for a range, stand between its title and its values."""
    if node.css_first(_TEXT_FIELD) is None:
        return False
    named = node.css(_NAMED_A_TITLE)
    return not any(_TITLE_CLASS.search(inner.attributes.get("class") or "") for inner in named)


def _is_unseen(node: LexborNode) -> bool:
    return step_of(node.tag or "", node.attributes.get("class")).unseen


def _rank(node: LexborNode) -> int:
    return int((node.tag or "")[1]) if node.tag in HEADINGS else 7


def _title_bar(element: Element) -> Title | None:
    """A title that is a link, or has one beside it."""
    if element.options > _BAR_OPTIONS or element.tag in _ENTRIES or element.tag == "a":
        return None
    node = element.node
    marked = node if element.tag in _TITLE_TAGS else None
    if marked is None and _TITLE_CLASS.search(element.attributes.get("class") or ""):
        marked = node.css_first(_TITLED) or node
    if marked is None or marked.tag == "button" or not (text := tidy(_first_words(marked))):
        return None
    if marked.css_first(BOX) is not None or words.NO_TITLE.fullmatch(text):
        return None
    link = marked.css_first("a[href]")
    return Title(text, True, _rank(marked), link is not None and text in squeeze(link.text()))


def _first_words(node: LexborNode) -> str:
    """The first text of a title. Its count, its present choice and its arrow come after."""
    if len(node.text(strip=True)) > 20 * MAX_TITLE:
        return ""
    content = content_of(node)
    parts = [part for part in content.parts if _LETTER.search(part)] or content.parts
    if not parts:
        return content.unseen
    if len(parts) > 1 and words.FILTER_BY.fullmatch(parts[0]):
        del parts[0]
    colon = ":" if content.parts[-1][-1] in ":：" and parts[0][-1] not in ":：" else ""
    return parts[0] + colon
