"""The control that puts the product in the basket, and the choices in its form."""

from __future__ import annotations

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from linkcrawl.analysis.facets.read.product import words
from linkcrawl.analysis.facets.read.product.amounts import find_money
from linkcrawl.analysis.facets.read.product.marks import Mark
from linkcrawl.analysis.facets.read.product.record import UNNAMED, Variant
from linkcrawl.analysis.facets.read.product.scene import Scene
from linkcrawl.analysis.facets.read.product.statement import phrased_availability
from linkcrawl.analysis.facets.read.product.text import squeeze

_REACH = 600  # pieces. A long list of options may stand between the title and the button.
_LONGEST_LABEL = 40
_LEVELS = 3  # from a button's words out to the button
_NO_OPTION = re.compile(
    "qty|quantity|rating|country|currency|language|sort|plan|ship", re.IGNORECASE
)
_BRACKETS = re.compile(r"\s*[(\[]\s*[)\]]|[\s:/|–-]+$")


class Button(NamedTuple):
    position: int  # of its piece of text
    enabled: bool
    form: LexborNode | None  # its form or, where a script does the work, what holds its fields


class Choice(NamedTuple):
    """A list or a group of radio buttons."""

    field: str
    name: str
    labels: dict[str, str]  # by value


def basket_button(scene: Scene) -> Button | None:
    """The button nearest to the title, preferring one that is shown."""
    found = (
        index
        for index in scene.nearby(_REACH, words.BASKET)
        if len(scene.text.pieces[index]) <= _LONGEST_LABEL and not scene.is_elsewhere(index)
    )
    hidden = None
    for index in found:
        if not scene.marks(index) & Mark.HIDDEN:
            return Button(
                index, not scene.marks(index, _LEVELS) & Mark.DISABLED, _form(scene, index)
            )
        hidden = hidden or Button(index, False, _form(scene, index))
    return hidden


def choices_in(form: LexborNode, page: LexborHTMLParser) -> list[Choice]:
    """The choices inside a form, and those that name it from elsewhere on the page."""
    fields = [*page.tags("select"), *page.tags("input")] if form.id else []
    controls = [*form.css("select, input"), *(n for n in fields if n.attrs.get("form") == form.id)]
    labels = {node.attrs.get("for") or "": node for node in page.tags("label")}
    lists = [node for node in controls if node.tag == "select"]
    radios = [node for node in controls if node.attrs.get("type") == "radio"]
    choices = [*_lists(lists, labels), *_radio_groups(radios, labels)]
    return [choice for choice in choices if choice.labels and not _NO_OPTION.search(choice.field)]


def variants_of(choices: list[Choice], price: Decimal | None) -> tuple[Variant, ...]:
    """A variant for each option of a form's only choice. Of two, not every pair need exist."""
    varied = [choice for choice in choices if len(choice.labels) > 1]
    if len(varied) != 1:
        return ()
    return tuple(_variant(varied[0].name, label, price) for label in varied[0].labels.values())


def _variant(name: str, label: str, price: Decimal | None) -> Variant:
    """Read "Large (+$4.00)", "Large - $24.00" and "Large - Sold out"."""
    if money := next(find_money(label), None):
        before, after = label[: money.start], label[money.end :]
        if before.rstrip().endswith("+") or before.endswith(("(-", "[-")):
            before = before.rstrip()
            price = price and price + money.amount * (1 if before[-1] == "+" else -1)
            before = before[:-1]
        else:
            price = money.amount
        label = _BRACKETS.sub("", before + after)
    value, _, note = label.rpartition(" - ")
    stock = phrased_availability(note) if value else None
    return Variant(((name, value if stock else label),), price=price, availability=stock)


def _form(scene: Scene, index: int) -> LexborNode | None:
    form = next((e for e in scene.text.around(index) if e.tag == "form"), None)
    own = scene.own(index)
    return form.node if form else own[-1].node if own else None


def _lists(nodes: list[LexborNode], labels: dict[str, LexborNode]) -> Iterator[Choice]:
    for node in nodes:
        options = {
            option.attrs.get("value"): squeeze(option.text()) for option in node.css("option")
        }
        values = {value: text for value, text in options.items() if value and _is_an_option(text)}
        label = labels.get(node.id or "-")
        name = _name(label) if label else squeeze(node.attrs.get("aria-label")) or _caption(node)
        yield Choice(node.attrs.get("name") or node.id or "", name, values)


def _is_an_option(text: str) -> bool:
    return any(map(str.isalnum, text)) and not words.PROMPT.search(text.lower())


def _radio_groups(nodes: list[LexborNode], labels: dict[str, LexborNode]) -> Iterator[Choice]:
    groups: dict[str, Choice] = {}
    for node in nodes:
        field, value = node.attrs.get("name") or "", node.attrs.get("value") or ""
        label = labels.get(node.id or "-") or node.parent
        if field not in groups:
            groups[field] = Choice(field, _caption(label or node), {})
        # A label's own words, without a note for screen readers inside it.
        text = label and (squeeze(label.text(deep=False)) or squeeze(label.text()))
        groups[field].labels[value] = text or value
    yield from groups.values()


def _caption(node: LexborNode) -> str:
    """The text just before a control, or before one of its wrappers."""
    above: LexborNode | None = node
    while above is not None and above.tag != "form":
        before = above.prev
        while before is not None and not squeeze(before.text()):
            before = before.prev
        if before is not None:
            return _name(before)
        above = above.parent
    return UNNAMED


def _name(label: LexborNode) -> str:
    """A label may go on to name the chosen value: "Colour: Teal"."""
    name = squeeze(label.text()).partition(":")[0].strip(" *")
    if prompt := words.PROMPT.match(name.lower()):
        name = name[prompt.end() :].strip().capitalize()
    return name if 0 < len(name) <= _LONGEST_LABEL else UNNAMED
