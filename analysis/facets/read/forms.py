"""Where a form option leads, or may lead if a script sends it.

A form is sent with the fewest fields first, so that a sort field does not run into robots.txt, and
then as a browser sends it. For a control that only a script sends, the likely URLs are guessed.
"""

from __future__ import annotations

import re
from functools import cached_property
from typing import Final

from selectolax.lexbor import LexborHTMLParser

from linkcrawl.analysis.facets.read.outline import Element
from linkcrawl.analysis.facets.read.view import How
from linkcrawl.analysis.facets.read.widgets import Kind, Widget
from linkcrawl.extract.submitting import Field, Form, FormFinder, option_value

_NAME_ATTRIBUTE: Final = re.compile(
    r"data-(?:name|param(?:eter)?|field|key|attribute(?:-code)?|(?:filter|facet)(?:-\w+)?)"
)
_PLAIN_NAME: Final = re.compile(r"[\w.\[\]-]{1,60}")
_NAME_DEPTH: Final = 6  # ancestors whose attributes may name a control's parameter
_MAX_GUESSES: Final = 3


class Spellings:
    """The URLs of one page's form options."""

    def __init__(self, tree: LexborHTMLParser, forms: FormFinder) -> None:
        self._tree = tree
        self._forms = forms

    def of(self, widget: Widget, title: str) -> tuple[How, tuple[str, ...]]:
        """How a widget is worked, and the URLs to try. `title` is that of its group."""
        if widget.url is not None:
            return (How.LINK if widget.kind is Kind.LINK else How.FORM), (widget.url,)
        field = _field_of(widget)
        value = _value(widget)
        name = field.attributes.get("name")
        form = self._forms.form_of(field.node)
        if form is not None and form.is_private:
            return How.SCRIPT, ()
        if name and value is not None and form is not None and form.method == "get":
            toggles = field.attributes.get("type") == "checkbox"
            chosen = Field(name, value)
            urls = [
                self._forms.url(form, form.with_choice(chosen, toggles, whole=whole))
                for whole in (False, True)
            ]
            if name.endswith("[]") and not form.has_button:
                urls.append(self._guess(None, name[:-2], value))
            return How.FORM, _distinct(urls)
        if not value:
            return How.SCRIPT, ()
        names = self._likely_names(widget, field, form, title)
        urls = [self._guess(form, name, value) for name in names]
        return How.SCRIPT, _distinct(urls)[:_MAX_GUESSES]

    def _guess(self, form: Form | None, name: str, value: str) -> str | None:
        if form is None or form.method != "get":
            form = self._forms.page_itself
        return self._forms.url(form, form.with_choice(Field(name, value), False, whole=False))

    def _likely_names(
        self, widget: Widget, field: Element, form: Form | None, title: str
    ) -> list[str]:
        if name := field.attributes.get("name"):
            bare = name.removesuffix("[]")
            return (
                [bare, name]
                if re.search(rf"[?&]{re.escape(bare)}=", self._scripts)
                else [name, bare]
            )
        # A script copies the value into an empty hidden field, and sends the form.
        names = [f.name for f in form.fields if f.hidden and not f.value] if form else []
        for outer in list(widget.element.lineage())[:_NAME_DEPTH]:
            named = (v for k, v in outer.attributes.items() if v and _NAME_ATTRIBUTE.fullmatch(k))
            names += [name for name in named if _PLAIN_NAME.fullmatch(name)]
        slug = re.sub(r"\W+", "-", re.sub(r"^(?:filter|shop) by ", "", title.lower())).strip("-")
        names += [f"filter_{slug}", slug] if slug else []
        return [name for name in names if name != _value(widget)]

    @cached_property
    def _scripts(self) -> str:
        return "".join(script.text() for script in self._tree.css("script:not([src])"))


def _field_of(widget: Widget) -> Element:
    if widget.kind is Kind.OPTION:
        return next((e for e in widget.element.lineage() if e.tag == "select"), widget.element)
    return widget.element


def _value(widget: Widget) -> str | None:
    attributes = widget.element.attributes
    if widget.kind is Kind.OPTION:
        return option_value(widget.element.node)
    if widget.kind is Kind.BOX and attributes.get("name"):
        return attributes.get("value", "on") or ""
    return attributes.get("value") or attributes.get("data-value")


def _distinct(urls: list[str | None]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, urls)))
