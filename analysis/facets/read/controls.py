"""Turn widgets into controls, and gather those that stand under one title into runs."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import groupby, pairwise
from typing import Final

from selectolax.lexbor import LexborHTMLParser

from linkcrawl.analysis.facets.read import words
from linkcrawl.analysis.facets.read.forms import Spellings
from linkcrawl.analysis.facets.read.groups import Run
from linkcrawl.analysis.facets.read.labels import MAX_LABEL, Label, Labels
from linkcrawl.analysis.facets.read.outline import Element, Zone
from linkcrawl.analysis.facets.read.places import flattened
from linkcrawl.analysis.facets.read.scripted.handles import HANDLE
from linkcrawl.analysis.facets.read.titles import Titles, entry_of, tidy
from linkcrawl.analysis.facets.read.view import Control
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
        runs: dict[tuple[str, str, str, bool], Run] = {}
        for widget, entry, label in self._one_for_each_entry(wanted):
            element, card = widget.element, cards.get(widget)
            title = self._title(widget, entry, card) if widget.is_option else ""
            field = _field_name(widget)
            key = (title, flattened(element.place), field, card is not None)
            if key not in runs:
                runs[key] = Run(title, key[1], element.zone, [], card is not None, widget.is_option)
            runs[key].controls.append(self._control(widget, entry, label, title, widgets))
        return list(runs.values())

    def _one_for_each_entry(self, widgets: list[Widget]) -> list[tuple[Widget, Element, Label]]:
        """Leave out what stands beside a value in its entry, such as a link that excludes it."""
        labelled = [
            (widget, entry_of(widget.element), label)
            for widget in widgets
            if (label := self._labels.of(widget)) and len(label.label) <= MAX_LABEL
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

    def _title(self, widget: Widget, entry: Element, card: Element | None) -> str:
        element = widget.element
        if widget.kind is Kind.OPTION:
            select = next((outer for outer in element.lineage() if outer.tag == "select"), element)
            if select not in self._select_names:
                self._select_names[select] = self._select_name(select)
            group = element.parent.attributes.get("label") if element.parent else None
            return self._select_names[select] or tidy(squeeze(group))
        if " > td" in element.place and (head := self._columns.name_of(element.node)):
            return tidy(head)
        own = self._titles.inside(element, entry) if element.node.prev is not None else None
        title = own.text if own and own.introduces else self._titles.of_entry(entry, card)
        return "" if words.NO_NAME.fullmatch(title) else title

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
            hint=label.hint,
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


def _field_name(widget: Widget) -> str:
    """Two selects under one title are two filters. Two checkboxes are mostly one."""
    if widget.kind is not Kind.OPTION:
        return ""
    select = next((outer for outer in widget.element.lineage() if outer.tag == "select"), None)
    return str(select.first) if select else ""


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
