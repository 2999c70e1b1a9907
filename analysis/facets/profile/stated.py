"""What a user states in a profile file. It wins over every guess."""

from __future__ import annotations

import os
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Final

from linkcrawl.analysis.facets.item_rule import ItemRule
from linkcrawl.pipelines.errors import InputError

_KEYS: Final[dict[str, dict[str, type]]] = {
    "items": {"urls": str, "results": str},
    "pager": {"next": str, "page_size": str},
    "filters": {"ignore": list, "presentation": list, "rename": dict, "add": dict},
}
_KINDS: Final[dict[type, str]] = {
    str: "a text in quotes",
    list: 'a list such as ["a", "b"]',
    dict: "a table",
}


@dataclass(frozen=True)
class Stated:
    item_urls: str | None = None  # a regular expression
    results: str | None = None  # a CSS selector for the links of the result cards
    next_page: str | None = None  # a CSS selector for the link to the next page
    page_size: str | None = None  # parameters to add to each listing's URL
    presentation: tuple[str, ...] = ()  # parameters that select no items
    ignored: tuple[str, ...] = ()  # attributes, and values as "Attribute: Value"
    renamed: Mapping[str, str] = field(default_factory=dict)
    added: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # attribute, value, URL

    def settles(self, attribute: str) -> bool:
        """Whether a filter is given or left out, so that its controls need not be worked."""
        return attribute.casefold() in map(str.casefold, (*self.added, *self.ignored))

    def ignores(self, attribute: str, value: str) -> bool:
        names = (attribute.casefold(), f"{attribute}: {value}".casefold())
        return any(entry.casefold() in names for entry in self.ignored)


def read_profile(path: str | os.PathLike[str]) -> str:
    """The text of a profile file, once it is known to be valid."""
    try:
        text = Path(path).expanduser().read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"Cannot read the profile {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise InputError(f"The profile {path} is not UTF-8. Save it in that encoding.") from None
    ItemRule(parse_profile(text, os.fspath(path)).item_urls)
    return text


def parse_profile(text: str, name: str = "the profile") -> Stated:
    try:
        document = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"Cannot read {name}: {error}. It must be TOML.") from None
    _check_keys(document, name)
    items, pager, filters = (document.get(section, {}) for section in _KEYS)
    added = filters.get("add", {})
    texts = [*filters.get("ignore", ()), *filters.get("presentation", ())]
    texts += filters.get("rename", {}).values()
    for attribute, values in added.items():
        if not isinstance(values, dict):
            raise InputError(f'In {name}, write [filters.add."{attribute}"], then Value = "URL".')
        texts += values.values()
    if wrong := [entry for entry in texts if not isinstance(entry, str)]:
        raise InputError(f"In {name}, {wrong[0]!r} must be a text in quotes.")
    return Stated(
        items.get("urls") or None,
        _selector(items.get("results"), name),
        _selector(pager.get("next"), name),
        pager.get("page_size"),
        tuple(filters.get("presentation", ())),
        tuple(filters.get("ignore", ())),
        filters.get("rename", {}),
        added,
    )


def _check_keys(document: dict[str, Any], name: str) -> None:
    for section, entries in document.items():
        if section not in _KEYS or not isinstance(entries, dict):
            known = ", ".join(f"[{known}]" for known in _KEYS)
            raise InputError(f"{name} has {section!r}, which is none of its sections: {known}.")
        for key, value in entries.items():
            if (kind := _KEYS[section].get(key)) is None:
                known = ", ".join(_KEYS[section])
                raise InputError(f"In {name}, [{section}] has no key {key!r}. Use one of: {known}.")
            if not isinstance(value, kind):
                raise InputError(f"In {name}, {key} under [{section}] must be {_KINDS[kind]}.")


def _selector(selector: str | None, name: str) -> str | None:
    if not selector:
        return None
    from selectolax.lexbor import LexborHTMLParser, SelectolaxError  # `--help` needs no parser.

    try:
        LexborHTMLParser("<p>").css_first(selector)
    except SelectolaxError:
        raise InputError(f"In {name}, {selector!r} is not a valid CSS selector.") from None
    return selector
