"""The data in a reply: JSON, or the state that a page embeds in its scripts."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Set
from contextlib import suppress
from typing import Any, Final, TypeAlias

from selectolax.lexbor import LexborHTMLParser

Trail: TypeAlias = tuple[str | int, ...]  # the keys that lead to a value

MARKUP: Final = ""  # the key under which a reply that is HTML holds itself
_MAX_DEPTH: Final = 16
_ASSIGNMENT: Final = re.compile(r"([\w$]{1,60})[\"'\]]*\s*=\s*(?=\{\s*\"|\[\s*\{\s*\")")
_CALLBACK: Final = re.compile(r"^[\w$./* ]{1,80}\((.*)\);?\s*$", re.DOTALL)


def document_of(reply: str) -> Any:
    with suppress(ValueError, RecursionError):
        return json.loads(_CALLBACK.sub(r"\1", reply))
    return {MARKUP: reply, **dict(_embedded(reply))}


def at(document: Any, trail: Trail | None) -> Any:
    """None if there is no such value."""
    if trail is None:
        return None
    for key in trail:
        if isinstance(document, dict):
            document = document.get(key)
        elif isinstance(document, list) and isinstance(key, int) and key < len(document):
            document = document[key]
        else:
            return None
    return document


def walk(value: Any, trail: Trail = (), depth: int = _MAX_DEPTH) -> Iterator[tuple[Trail, Any]]:
    """Every value, the outer ones first."""
    yield trail, value
    if depth and isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from walk(inner, (*trail, key), depth - 1)


def is_scalar(value: object) -> bool:
    return type(value) in (str, int, float) and value != ""


def names_in(replies: Iterable[str], labels: Set[str]) -> dict[str, dict[str, str]]:
    """What else the records in some replies call each label: its id, code or slug."""
    found: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for trail, record in (pair for reply in replies for pair in walk(document_of(reply))):
        own = record if isinstance(record, dict) else {}
        fields = {name: str(value) for name, value in own.items() if is_scalar(value)}
        for label in labels & set(fields.values()):
            kind = ".".join(key for key in trail[-2:] if isinstance(key, str))
            for name, value in fields.items():
                found[label][f"record {kind} {name}"].add(value)
    return {
        label: {name: min(values) for name, values in found[label].items() if len(values) == 1}
        for label in labels
    }


def _embedded(markup: str) -> Iterator[tuple[str, Any]]:
    """Each script's JSON, by the script's id or the variable that it is given to."""
    decoder = json.JSONDecoder()
    for script in LexborHTMLParser(markup).css("script:not([src])"):
        text, kind = script.text(), script.attributes.get("type") or ""
        starts = [(match[1], match.end()) for match in _ASSIGNMENT.finditer(text)]
        if "json" in kind:
            starts = [(script.attributes.get("id") or kind, len(text) - len(text.lstrip()))]
        for name, start in starts:
            with suppress(ValueError, RecursionError):
                yield name, decoder.raw_decode(text, start)[0]
