"""Options of GET forms as links: each leads where the form would, with that option chosen."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from linkcrawl.extract.anchors import (
    Attributes,
    Content,
    anchor_of,
    content_of,
    count_beside,
    squeeze,
)
from linkcrawl.extract.captions import names_a_list
from linkcrawl.extract.submitting import Field, FormFinder, option_value
from linkcrawl.extract.targets import NEVER, PAGE, Target, Targets
from linkcrawl.pipelines.items import Anchor, Flag

URL_ATTRIBUTES = (
    "data-href",
    "data-link-href",
    "data-url",
    "data-search-url",
    "data-next-url",
    "data-next",
    "hx-get",
)
_NAME_ATTRIBUTES = ("data-name", "data-param", "data-parameter", "data-field")
_LOCATION = re.compile(r"""location(?:\.href)?\s*=\s*['"]([^'"]+)['"]\s*(?:;|$)""")
_URL_VALUE = re.compile(r"/|\?\w|https?://")
_TOGGLE = re.compile(r"toggle|menu|drawer|collaps|accordion")
_FILTER_ATTRIBUTE = re.compile(r"data-(?:filter|facet|refine)")


class Option(NamedTuple):
    target: Target
    anchor: Anchor
    group: str = ""  # the label of its <optgroup>


class Forms:
    """The form controls of one page."""

    def __init__(self, tree: LexborHTMLParser, targets: Targets) -> None:
        self._tree = tree
        self._targets = targets
        self._forms = FormFinder(tree, targets)

    def options(self, node: LexborNode, tag: str, attributes: Attributes) -> Iterator[Option]:
        if "disabled" in attributes:
            return
        if tag == "select":
            yield from self._select(node, attributes)
        elif tag == "input" and is_choice(attributes):
            yield from self._choice(node, attributes)
        elif tag != "input":
            yield from self._button(node, tag, attributes)

    def labels_choice(self, attributes: Attributes) -> bool:
        """Whether this <label> is the text of a checkbox or radio, not the title of a list."""
        return attributes.get("for") in self._choice_ids

    def label_of(self, attributes: Attributes) -> str:
        """The text of the <label> that names a control by its id, wherever that stands."""
        label = self._labels.get(attributes["id"]) if attributes.get("id") else None
        if label is None:
            return ""
        self._targets.depend_on(PAGE)
        return next(filter(names_a_list, content_of(label).parts), "")

    @cached_property
    def _choice_ids(self) -> set[str | None]:
        return {node.id for node in self._tree.css("input[id]") if is_choice(node.attributes)}

    @cached_property
    def _labels(self) -> dict[str | None, LexborNode]:
        return {node.attributes["for"]: node for node in reversed(self._tree.css("label[for]"))}

    def _select(self, node: LexborNode, attributes: Attributes) -> Iterator[Option]:
        for option in node.css("option"):
            own = option.attributes
            if "disabled" in own:
                continue
            value = option_value(option)
            href = scripted_href(own, True)
            named = attributes if attributes.get("name") else _named_by_script(attributes, own)
            target = self._follow(href) if href else self._submit(node, named, value, False)
            if target:
                flags = target[1] | (Flag.SELECTED if "selected" in own else 0)
                group = squeeze(option.parent.attributes.get("label")) if option.parent else ""
                yield Option((target[0], flags), anchor_of(content_of(option), own, None), group)

    def _choice(self, node: LexborNode, attributes: Attributes) -> Iterator[Option]:
        value = attributes.get("value", "on") or ""
        href = scripted_href(attributes, True)
        if (
            href is None
            and (wrapper := node.parent)
            and (href := scripted_href(wrapper.attributes))
        ):
            href = href if len(wrapper.css("input")) == 1 else None
        label = self._label(node, attributes)
        if label is not None and label.tag != "-text" and label.css_first("a[href]"):
            return  # The link in the label is the filter, and the box only shows its state.
        toggles = (attributes.get("type") or "").lower() == "checkbox"
        target = self._follow(href) if href else self._submit(node, attributes, value, toggles)
        if target is None:
            if label is None or self._forms.form_of(node) is not None:
                return
            target = self._scripted()
        if label is None:
            content, number = Content(), None
        elif label.tag == "-text":
            content, number = Content(squeeze(label.text_content)), count_beside(label)
        else:
            content, number = content_of(label), count_beside(label)
            attributes = {**label.attributes, **attributes}
        flags = target[1] | (Flag.SELECTED if "checked" in attributes else 0)
        yield Option((target[0], flags), anchor_of(content, attributes, number))

    def _button(self, node: LexborNode, tag: str, attributes: Attributes) -> Iterator[Option]:
        """A <button>, or an <a> that has no href to follow."""
        target = None
        if href := scripted_href(attributes):
            target = self._targets.resolve(href)
        elif tag == "button" and (value := attributes.get("value")):
            submits = (attributes.get("type") or "submit").lower() == "submit"
            if submits and "formmethod" not in attributes:
                target = self._submit(node, attributes, value, False)
        if target is None and any(map(_FILTER_ATTRIBUTE.match, attributes)):
            target = self._scripted()
        if target:
            yield Option(target, anchor_of(content_of(node), attributes, count_beside(node)))

    def _label(self, node: LexborNode, attributes: Attributes) -> LexborNode | None:
        ancestor = node.parent
        for _ in range(3):
            if ancestor is None or ancestor.tag == "label":
                break
            ancestor = ancestor.parent
        if ancestor is not None and ancestor.tag == "label":
            return ancestor
        self._targets.depend_on(PAGE)
        if attributes.get("id") and attributes["id"] in self._labels:
            return self._labels[attributes["id"]]
        sibling = node.next
        while sibling is not None and (sibling.is_empty_text_node or sibling.is_comment_node):
            sibling = sibling.next
        return sibling if sibling and sibling.tag in ("-text", "label", "span") else None

    def _follow(self, href: str) -> Target | None:
        target = self._targets.resolve(href)
        return target and (target[0], target[1] | Flag.FORM)

    def _scripted(self) -> Target:
        self._targets.depend_on(PAGE)
        return self._targets.url, Flag.SCRIPTED

    def _submit(
        self, node: LexborNode, attributes: Attributes, value: str, toggles: bool
    ) -> Target | None:
        name, form = attributes.get("name"), self._forms.form_of(node)
        if form is None and is_choice(attributes):
            # A script sends a named box that is in no form, and mostly just as a form would.
            form = self._forms.page_itself
        if not name or form is None or form.method != "get" or form.is_private:
            return None
        self._targets.depend_on(NEVER)  # The answer depends on controls elsewhere on the page.
        url = self._forms.url(form, form.with_choice(Field(name, value), toggles, whole=False))
        return None if url is None else (url, Flag.FORM)


def is_choice(attributes: Attributes) -> bool:
    if (attributes.get("type") or "").lower() not in ("checkbox", "radio"):
        return False
    # Style sheets use a box with no value to open and close a menu.
    return "value" in attributes or not _TOGGLE.search(attributes.get("class") or "")


def _named_by_script(select: Attributes, option: Attributes) -> Attributes:
    """A script may name a select only once it is used, so that the others send nothing."""
    names = (owner.get(key) for owner in (option, select) for key in _NAME_ATTRIBUTES)
    return {**select, "name": next(filter(None, names), None)}


def scripted_href(attributes: Attributes, is_option: bool = False) -> str | None:
    """The URL that a control's script would open, where the markup spells it out."""
    for name in (*URL_ATTRIBUTES, "value") if is_option else URL_ATTRIBUTES:
        if (href := attributes.get(name)) and _URL_VALUE.match(href):
            return href
    match = _LOCATION.search(attributes.get("onclick") or attributes.get("onchange") or "")
    return match[1] if match else None
