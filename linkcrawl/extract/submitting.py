"""Which form a control belongs to, and what that form sends."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple
from urllib.parse import parse_qsl, urlencode

from selectolax.lexbor import LexborHTMLParser, LexborNode

from linkcrawl.extract.anchors import squeeze
from linkcrawl.extract.targets import Targets
from linkcrawl.pipelines.items import Flag

MAX_FIELDS = 200  # Each option's URL repeats the form's other fields.
_TOKEN = re.compile(r"csrf|xsrf|authenticity|nonce|form_key|requestverification", re.IGNORECASE)
_CONTROLS = "input[name], select[name], button[name]"
_BUTTONS = "button:not([type=button], [type=reset]), input[type=submit], input[type=image]"
_PRIVATE = (
    "input[type=password], input[type=email], textarea, input[name*=quantity], input[name=qty]"
)
_TABLE_PARTS = ("table", "tbody", "thead", "tr")


class Field(NamedTuple):
    name: str
    value: str
    hidden: bool = False
    idle: bool = False  # a browser sends it, though it chooses nothing: a default or a button


class Form(NamedTuple):
    action: str
    method: str
    fields: tuple[Field, ...]  # what it sends as it stands
    has_button: bool = False
    is_private: bool = False  # it logs in, subscribes, comments or fills a basket

    def with_choice(self, chosen: Field, toggles: bool, *, whole: bool) -> list[Field]:
        """The fields once an option is chosen. Idle ones are sent only with `whole`."""
        fields = [field for field in self.fields if whole or not field.idle]
        if not toggles:
            kept = [field for field in fields if field.name != chosen.name]
            return [*kept, chosen] if chosen.value or whole else kept
        kept = [field for field in fields if field[:2] != chosen[:2]]
        return [*kept, chosen] if len(kept) == len(fields) else kept


class FormFinder:
    """The forms of one page."""

    def __init__(self, tree: LexborHTMLParser, targets: Targets) -> None:
        self._tree = tree
        self._targets = targets
        self._forms: dict[int, Form] = {}

    @cached_property
    def page_itself(self) -> Form:
        """The page's own URL as a form, which is what a script mostly adds a value to."""
        address, _, query = self._targets.url.partition("#")[0].partition("?")
        pairs = parse_qsl(query, encoding=self._targets.encoding)
        return Form(address, "get", tuple(Field(*pair) for pair in pairs))

    def form_of(self, control: LexborNode) -> Form | None:
        owner = self._owner(control)
        if owner is not None and owner.mem_id not in self._forms:
            self._forms[owner.mem_id] = self._read(owner)
        return None if owner is None else self._forms[owner.mem_id]

    def url(self, form: Form, fields: list[Field]) -> str | None:
        pairs = [field[:2] for field in fields]
        query = urlencode(pairs, encoding=self._targets.encoding, errors="xmlcharrefreplace")
        target = self._targets.resolve(f"{form.action}?{query}")
        sendable = target and not target[1] & Flag.ACTS and len(fields) <= MAX_FIELDS
        return target[0] if target and sendable else None

    @cached_property
    def _by_id(self) -> dict[str | None, LexborNode]:
        return {node.id: node for node in self._tree.css("form[id]")}

    @cached_property
    def _straddling(self) -> dict[int, LexborNode]:
        """A parser leaves a form empty that opens between a table's rows. The table stands in."""
        forms = (form for form in self._tree.css("table form") if form.first_child is None)
        return {f.parent.mem_id: f for f in forms if f.parent and f.parent.tag in _TABLE_PARTS}

    def _owner(self, control: LexborNode) -> LexborNode | None:
        if name := control.attributes.get("form"):
            return self._by_id.get(name)
        outer = control.parent
        while outer is not None and outer.tag != "form":
            if outer.tag in _TABLE_PARTS and outer.mem_id in self._straddling:
                return self._straddling[outer.mem_id]
            outer = outer.parent
        return outer

    def _read(self, form: LexborNode) -> Form:
        parent = form.parent
        body = parent if parent is not None and parent.mem_id in self._straddling else form
        controls = [node for node in body.css(_CONTROLS) if not node.attributes.get("form")]
        if form.id:
            outside = self._tree.css("input[form][name], select[form][name]")
            controls += [node for node in outside if node.attributes["form"] == form.id]
        button = body.css_first(_BUTTONS)
        fields = [field for control in controls for field in self._fields(control)]
        if button is not None and (name := button.attributes.get("name")):
            fields.append(Field(name, button.attributes.get("value") or "", idle=True))
        action = re.split("[?#]", (form.attributes.get("action") or "").strip())[0]
        return Form(
            action or self.page_itself.action,
            (form.attributes.get("method") or "get").strip().lower(),
            tuple(dict.fromkeys(fields)),
            button is not None,
            body.css_first(_PRIVATE) is not None and not body.css_first("main, h1"),
        )

    def _fields(self, control: LexborNode) -> Iterator[Field]:
        attributes = control.attributes
        name, kind = attributes.get("name") or "", (attributes.get("type") or "").lower()
        if "disabled" in attributes or _TOKEN.search(name) or control.tag == "button":
            return
        in_url = any(field.name == name for field in self.page_itself.fields)
        if control.tag == "select":
            first = [] if "multiple" in attributes else control.css("option")[:1]
            for option in control.css("option[selected]") or first:
                value = option_value(option)
                yield Field(name, value, idle=not (value and in_url))
        elif kind in ("checkbox", "radio"):
            if "checked" in attributes:
                value = attributes.get("value", "on") or ""
                yield Field(name, value, idle=not value or (kind == "radio" and not in_url))
        elif kind not in ("submit", "reset", "button", "image", "file"):
            value = attributes.get("value") or ""
            hidden = kind == "hidden"
            yield Field(name, value, hidden, idle=not (value and (hidden or in_url)))


def option_value(option: LexborNode) -> str:
    attributes = option.attributes
    return (attributes["value"] or "") if "value" in attributes else squeeze(option.text())
