"""Options of GET forms as links: each leads where the form would, with that option chosen."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple
from urllib.parse import parse_qsl, urlencode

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
from linkcrawl.extract.targets import NEVER, PAGE, Target, Targets
from linkcrawl.pipelines.items import Anchor, Flag

MAX_FIELDS = 200  # Each option's URL repeats the form's other fields.
_URL_ATTRIBUTES = (
    "data-href",
    "data-link-href",
    "data-url",
    "data-search-url",
    "data-next-url",
    "data-next",
    "hx-get",
)
_NAME_ATTRIBUTES = ("data-name", "data-param", "data-parameter", "data-field")
_EVERYTHING = frozenset(("all", "any", "*", "0", "unknown"))
_LOCATION = re.compile(r"""location(?:\.href)?\s*=\s*['"]([^'"]+)['"]\s*(?:;|$)""")
_URL_VALUE = re.compile(r"/|\?\w|https?://")
_TOKEN = re.compile(r"csrf|xsrf|authenticity|nonce|form_key|requestverification", re.IGNORECASE)
_TOGGLE = re.compile(r"toggle|menu|drawer|collaps|accordion")
_FILTER_ATTRIBUTE = re.compile(r"data-(?:filter|facet|refine)")


class Option(NamedTuple):
    target: Target
    anchor: Anchor
    group: str = ""  # the label of its <optgroup>


class _Form(NamedTuple):
    action: str
    fields: list[tuple[str, str]]  # what it sends as it stands


class Forms:
    """The form controls of one page."""

    def __init__(self, tree: LexborHTMLParser, targets: Targets) -> None:
        self._tree = tree
        self._targets = targets
        self._forms: dict[int, _Form | None] = {}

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

    @cached_property
    def _named_forms(self) -> dict[str | None, LexborNode]:
        return {node.id: node for node in self._tree.css("form[id]")}

    @cached_property
    def _outside_controls(self) -> list[LexborNode]:
        return self._tree.css("input[form], select[form]")

    def _select(self, node: LexborNode, attributes: Attributes) -> Iterator[Option]:
        for option in node.css("option"):
            own = option.attributes
            if "disabled" in own:
                continue
            value = _option_value(option)
            href = _scripted_href(own) or (value if _URL_VALUE.match(value) else None)
            if "selected" in own and self._is_idle(attributes.get("name") or "", value):
                value = ""
            named = attributes if attributes.get("name") else _named_by_script(attributes, own)
            target = self._follow(href) if href else self._submit(node, named, value, False)
            if target:
                flags = target[1] | (Flag.SELECTED if "selected" in own else 0)
                group = squeeze(option.parent.attributes.get("label")) if option.parent else ""
                yield Option((target[0], flags), anchor_of(content_of(option), own, None), group)

    def _is_idle(self, name: str, value: str) -> bool:
        """Whether a chosen option is an "All" that the page's own URL did not need to send."""
        if value.lower() not in _EVERYTHING:
            return False
        return name not in dict(parse_qsl(self._targets.url.partition("?")[2]))

    def _choice(self, node: LexborNode, attributes: Attributes) -> Iterator[Option]:
        value = attributes.get("value", "on") or ""
        href = _scripted_href(attributes) or (value if _URL_VALUE.match(value) else None)
        if (
            href is None
            and (wrapper := node.parent)
            and (href := _scripted_href(wrapper.attributes))
        ):
            href = href if len(wrapper.css("input")) == 1 else None
        label = self._label(node, attributes)
        if label is not None and label.tag != "-text" and label.css_first("a[href]"):
            return  # The link in the label is the filter, and the box only shows its state.
        toggles = (attributes.get("type") or "").lower() == "checkbox"
        target = self._follow(href) if href else self._submit(node, attributes, value, toggles)
        if target is None:
            if label is None or self._owner(node, attributes) is not None:
                return
            target = self._scripted()
        if label is None:
            content, number = Content(), None
        elif label.tag == "-text":
            content, number = Content([squeeze(label.text_content)]), count_beside(label)
        else:
            content, number = content_of(label), count_beside(label)
            attributes = {**label.attributes, **attributes}
        flags = target[1] | (Flag.SELECTED if "checked" in attributes else 0)
        yield Option((target[0], flags), anchor_of(content, attributes, number))

    def _button(self, node: LexborNode, tag: str, attributes: Attributes) -> Iterator[Option]:
        """A <button>, or an <a> that has no href to follow."""
        target = None
        if href := _scripted_href(attributes):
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
        name = attributes.get("name")
        owner = self._owner(node, attributes)
        if not name or (owner is None and not is_choice(attributes)):
            return None
        if owner is None:
            # A script sends a named box that is in no form, and mostly just as a form would.
            address, _, query = self._targets.url.partition("#")[0].partition("?")
            form: _Form | None = _Form(address, parse_qsl(query, encoding=self._targets.encoding))
        else:
            if owner.mem_id not in self._forms:
                self._forms[owner.mem_id] = self._read_form(owner)
            form = self._forms[owner.mem_id]
        if form is None:
            return None
        self._targets.depend_on(NEVER)  # The answer depends on controls elsewhere on the page.
        chosen = (name, value)
        if toggles:
            fields = [field for field in form.fields if field != chosen]
            fields += [] if "checked" in attributes else [chosen]
        else:
            fields = [field for field in form.fields if field[0] != name]
            fields += [chosen] if value else []
        query = urlencode(fields, encoding=self._targets.encoding, errors="xmlcharrefreplace")
        return self._follow(f"{form.action}?{query}")

    def _owner(self, node: LexborNode, attributes: Attributes) -> LexborNode | None:
        if attributes.get("form"):
            return self._named_forms.get(attributes["form"])
        owner = node.parent
        while owner is not None and owner.tag != "form":
            owner = owner.parent
        return owner

    def _read_form(self, form: LexborNode) -> _Form | None:
        if (form.attributes.get("method") or "get").strip().lower() != "get":
            return None
        controls = form.css("input[name]:not([form]), select[name]:not([form])")
        if form.id:
            controls += [c for c in self._outside_controls if c.attributes["form"] == form.id]
        fields: dict[tuple[str, str], None] = {}
        for control in controls:
            attributes = control.attributes
            name, kind = attributes.get("name"), (attributes.get("type") or "").lower()
            if kind == "password":
                return None
            if not name or "disabled" in attributes or _TOKEN.search(name):
                continue
            if control.tag == "select":
                values = [_option_value(option) for option in control.css("option[selected]")]
                values = [value for value in values if not self._is_idle(name, value)]
            elif is_choice(attributes):
                values = [attributes.get("value", "on") or ""] if "checked" in attributes else []
            elif kind in ("submit", "reset", "button", "image", "file"):
                values = []
            else:
                values = [attributes.get("value") or ""]
            # A browser also sends empty fields. They choose nothing, and only lengthen the URL.
            fields.update({(name, value): None for value in values if value})
        if len(fields) > MAX_FIELDS:
            return None
        action = (form.attributes.get("action") or "").strip()
        action = re.split("[?#]", action)[0] or self._targets.url.partition("?")[0]
        return _Form(action.partition("#")[0], list(fields))


def is_choice(attributes: Attributes) -> bool:
    if (attributes.get("type") or "").lower() not in ("checkbox", "radio"):
        return False
    # Style sheets use a box with no value to open and close a menu.
    return "value" in attributes or not _TOGGLE.search(attributes.get("class") or "")


def _named_by_script(select: Attributes, option: Attributes) -> Attributes:
    """A script may name a select only once it is used, so that the others send nothing."""
    names = (owner.get(key) for owner in (option, select) for key in _NAME_ATTRIBUTES)
    return {**select, "name": next(filter(None, names), None)}


def _option_value(option: LexborNode) -> str:
    attributes = option.attributes
    return (attributes["value"] or "") if "value" in attributes else squeeze(option.text())


def _scripted_href(attributes: Attributes) -> str | None:
    """The URL that a control's script would open, where the markup spells it out."""
    for name in _URL_ATTRIBUTES:
        if (href := attributes.get(name)) and _URL_VALUE.match(href):
            return href
    match = _LOCATION.search(attributes.get("onclick") or attributes.get("onchange") or "")
    return match[1] if match else None
