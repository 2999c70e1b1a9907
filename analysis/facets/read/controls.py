"""Turn widgets into controls, and gather those that stand under one title into runs."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import lru_cache
from itertools import groupby, pairwise
from typing import Final

from selectolax.lexbor import LexborHTMLParser

from linkcrawl.analysis.facets.read import words
from linkcrawl.analysis.facets.read.forms import Spellings
from linkcrawl.analysis.facets.read.labels import MAX_LABEL, Label, Labels
from linkcrawl.analysis.facets.read.outline import Element, Zone
from linkcrawl.analysis.facets.read.places import flattened
from linkcrawl.analysis.facets.read.runs import Run
from linkcrawl.analysis.facets.read.scripted.handles import HANDLE
from linkcrawl.analysis.facets.read.titles import BOX, Titles, entry_of, tidy
from linkcrawl.analysis.facets.read.view import Control, Hint
from linkcrawl.analysis.facets.read.widgets import Kind, Widget, opens_a_panel
from linkcrawl.extract.anchors import squeeze, words_of
from linkcrawl.extract.captions import group_name
from linkcrawl.extract.submitting import FormFinder
from linkcrawl.extract.titles import Columns, prompt_of

_STATE_ATTRIBUTES: Final = ("aria-current", "aria-checked", "aria-pressed", "aria-selected")
_FIELDS: Final = "input:not([type=hidden]), select, [role=slider]"


class ControlReader:
    def __init__(
        self, tree: LexborHTMLParser, forms: FormFinder, labels: Labels, titles: Titles
    ) -> None:
        self._labels = labels
        self._titles = titles
        self._spellings = Spellings(tree, forms)
        self._columns = Columns()
        self._select_names: dict[Element, str] = {}

    def runs(
        self, wanted: list[Widget], widgets: list[Widget], cards: Mapping[Widget, Element]
    ) -> list[Run]:
        """The `wanted` widgets by title and place. `cards` has the card of each that is in one."""
        runs: dict[object, Run] = {}
        for widget, entry, label in self._one_for_each_entry(wanted):
            element, card = widget.element, cards.get(widget)
            said = self._title(widget, entry, label, card) if widget.is_option else ""
            title = "" if _names_nothing(said) else said
            place = flattened(element.place)
            caption = "" if title or card else said
            select = _select_of(widget)
            key = (title, caption, place, select, card is not None, widget.is_option)
            if key not in runs:
                runs[key] = Run(
                    title,
                    place,
                    element.zone,
                    [],
                    in_cards=card is not None,
                    of_options=widget.is_option,
                    field=(select or element).attributes.get("name") or "",
                    boxed=_is_boxed(widget, entry),
                    region=element.region,
                    caption=caption,
                )
            runs[key].controls.append(self._control(widget, entry, label, title, widgets))
        return list(runs.values())

    def _one_for_each_entry(self, widgets: list[Widget]) -> list[tuple[Widget, Element, Label]]:
        """Leave out what stands beside a value in its entry, such as a link that excludes it."""
        labelled = [
            (widget, entry_of(widget.element), label)
            for widget in widgets
            if (label := self._labels.of(widget)) and _is_readable(label)
        ]
        said = Counter(label.text for _, _, label in labelled)
        kept = []
        for _, run in groupby(labelled, key=lambda member: member[1]):
            members = list(run)
            best = min(members, key=lambda member: _lesser(member[0], member[2], said))
            counts = (label.count for _, _, label in members if label.count is not None)
            for widget, entry, label in members:
                if widget is best[0]:
                    kept.append((widget, entry, label._replace(count=next(counts, None))))
                elif _is_own_value(widget, label, best[0], said):
                    kept.append((widget, entry, label))
        return kept

    def _title(self, widget: Widget, entry: Element, label: Label, card: Element | None) -> str:
        element = widget.element
        if select := _select_of(widget):
            if select not in self._select_names:
                self._select_names[select] = self._select_name(select)
            group = element.parent.attributes.get("label") if element.parent else None
            return self._select_names[select] or tidy(squeeze(group))
        if " > td" in element.place and (head := self._columns.name_of(element.node)):
            return tidy(head)
        in_panel = card is None and element.zone & Zone.PANEL
        own = self._titles.inside(element, entry) if in_panel or element.node.prev else None
        # A filter of one value is one entry, with its title in it.
        if own and (own.introduces or (in_panel and own.strong and own.text not in label.text)):
            return own.text
        return self._titles.of_entry(entry, card)

    def _select_name(self, select: Element) -> str:
        named = tidy(self._labels.of_select(select) or group_name(select.attributes))
        prompt, asks = prompt_of(select.node)
        column = self._columns.name_of(select.node) if " > thead" in select.place else ""
        beside = self._titles.before(select)
        nearest = beside.text if beside and beside.rank > 6 else ""
        title = self._titles.of_entry(select)
        names = (named, nearest, column, prompt * asks, title, prompt)
        return next((name for name in names if name and not words.NO_NAME.fullmatch(name)), "")

    def _control(
        self, widget: Widget, entry: Element, label: Label, title: str, widgets: list[Widget]
    ) -> Control:
        element = widget.element
        how, urls = self._spellings.of(widget, title)
        vague = (
            not label.text or words.BUTTON.match(label.label) or label.label.strip("()").isdigit()
        )
        return Control(
            label.label,
            label.text,
            label.count,
            how,
            urls,
            selected=_is_selected(element, entry),
            parent=_parent_url(widget, entry, widgets),
            heading=own.text if vague and (own := self._titles.inside(element, entry)) else "",
            hint=Hint.EVERYTHING if _is_a_prompt(widget) else label.hint,
            pictured=label.pictured,
            unseen=label.unseen,
            rel=_relation(element),
            handle=element.attributes.get(HANDLE) or "",
        )


def closed_groups(widgets: list[Widget]) -> tuple[str, ...]:
    """The titles in a filter panel that have nothing under them until they are pressed."""
    places: dict[str, list[str]] = defaultdict(list)
    for widget, after in pairwise([*widgets, widgets[0]] if widgets else []):
        element = widget.element
        if widget.is_option or not element.zone & Zone.PANEL or not opens_a_panel(element):
            continue
        wrapper = entry_of(element)
        while wrapper.parent and wrapper.parent.first == wrapper.parent.last:
            wrapper = wrapper.parent
        is_empty = after.element.place == element.place and not wrapper.node.css_first(_FIELDS)
        title = tidy(words_of(element.node))
        if (
            is_empty
            and title
            and not (words.NO_NAME.fullmatch(title) or words.SORTING.match(title))
        ):
            places[element.place].append(title)
    return tuple(dict.fromkeys(t for titles in places.values() if len(titles) > 1 for t in titles))


def _lesser(widget: Widget, label: Label, said: Counter[str]) -> tuple[bool, bool, bool, int]:
    return not widget.is_option, label.unseen, widget.url is None, said[label.text]


def _is_own_value(widget: Widget, label: Label, best: Widget, said: Counter[str]) -> bool:
    if widget.element.place == best.element.place:
        return widget.url != best.url or widget.url is None
    return not label.unseen and said[label.text] < 3 and widget.url not in (None, best.url)


@lru_cache(maxsize=4096)
def _names_nothing(title: str) -> bool:
    return words.NO_NAME.fullmatch(title) is not None


def _is_readable(label: Label) -> bool:
    """A script's template that is not filled in says nothing yet."""
    return len(label.label) <= MAX_LABEL and "{{" not in label.label


def _select_of(widget: Widget) -> Element | None:
    """Two selects under one title are two filters. Two checkboxes are mostly one."""
    if widget.kind is not Kind.OPTION:
        return None
    return next((outer for outer in widget.element.lineage() if outer.tag == "select"), None)


def _is_boxed(widget: Widget, entry: Element) -> bool:
    if widget.kind is Kind.BOX or widget.element.attributes.get("role") in ("checkbox", "radio"):
        return True
    return entry.last - entry.first < 3 and entry.node.css_first(BOX) is not None


def _is_a_prompt(widget: Widget) -> bool:
    """In any language, an option that sends nothing stands for all the others."""
    attributes = widget.element.attributes
    is_one_of = widget.kind is Kind.OPTION or attributes.get("type") == "radio"
    return widget.url is None and is_one_of and not attributes.get("value", "on")


def _is_selected(control: Element, entry: Element) -> bool:
    attributes = control.attributes
    if "checked" in attributes or "selected" in attributes:
        return True
    if any(attributes.get(name, "false") != "false" for name in _STATE_ATTRIBUTES):
        return True
    for outer in control.lineage():
        if outer.step.selected or outer is entry:
            return outer.step.selected
    return False


def _parent_url(widget: Widget, entry: Element, widgets: list[Widget]) -> str | None:
    """The link of the list entry that this one's list is nested in."""
    for outer in entry.lineage():
        if outer.tag == "li" and outer is not entry and outer.first < entry.first:
            for head in widgets[outer.first : min(outer.first + 2, entry.first)]:
                if head.url and entry_of(head.element) is outer:
                    return head.url
    return None


def _relation(element: Element) -> str:
    """A link's `rel`, to which a class may add that it is a pager's "next"."""
    parent = element.parent.attributes.get("class") if element.parent else ""
    classes = f"{element.attributes.get('class') or ''} {parent or ''}".lower()
    rel = squeeze(element.attributes.get("rel")).lower()
    return f"{rel} .next" if "next" in classes else rel
