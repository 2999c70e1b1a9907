"""Take a request apart into its fields, through every layer of encoding, and put it together.

A search client may send a query string, inside JSON, with JSON for one of its values. As fields,
two requests can be compared, and one value changed, whatever the layers are.

>>> fields = fields_of(Request("POST", "https://example.org/find", '{"q": "page=0&size=20"}'))
>>> page = next(path for path, value in fields.items() if value == "0")
>>> request_of(fields | {page: "1"}).body
'{"q":"page=1&size=20"}'
"""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from enum import Enum, auto
from typing import Any, Final, NamedTuple, TypeAlias
from urllib.parse import quote, unquote, unquote_plus

_PAIR: Final = r"[\w.\[\]%-]+=[^&\s]*"
_QUERY: Final = re.compile(rf"{_PAIR}(?:&{_PAIR})+")
_FORM: Final = "application/x-www-form-urlencoded"
_MAX_DEPTH: Final = 24  # Whatever lies deeper stays one field.


class Request(NamedTuple):
    method: str
    url: str
    body: str = ""
    content_type: str = ""

    @property
    def endpoint(self) -> str:
        return f"{self.method} {self.url.partition('?')[0]}"


class Layer(Enum):
    """What holds a field."""

    REQUEST = auto()
    PATH = auto()
    QUERY = auto()
    JSON = auto()  # a text that spells JSON
    OBJECT = auto()
    ARRAY = auto()


Path: TypeAlias = tuple[tuple[Layer, Any], ...]
Fields: TypeAlias = Mapping[Path, Any]


def fields_of(request: Request) -> dict[Path, Any]:
    address, _, query = request.url.partition("?")
    scheme, _, host, *segments = address.split("/")

    def part(name: str) -> Path:
        return ((Layer.REQUEST, name),)

    fields: dict[Path, Any] = {part("method"): request.method, part("origin"): f"{scheme}//{host}"}
    for index, segment in enumerate(segments):
        fields[*part("path"), (Layer.PATH, index)] = unquote(segment, errors="surrogateescape")
    fields.update(_in_query(query, part("query")))
    fields[part("type")] = request.content_type
    if request.content_type.startswith(_FORM) and _parsed(request.body) is None:
        fields.update(_in_query(request.body, part("body")))
    else:
        fields.update(_in_value(request.body, part("body")))
    return fields


def request_of(fields: Fields) -> Request:
    parts = {key: _built(inner) for key, inner in _by_key(fields).items()}
    query = f"?{parts['query']}" if "query" in parts else ""
    url = f"{parts['origin']}{parts.get('path', '')}{query}"
    return Request(parts["method"], url, parts.get("body", ""), parts["type"])


def name_of(path: Path) -> str:
    """The last name on the way to a field."""
    keys = (key[0] if layer is Layer.QUERY else key for layer, key in reversed(path))
    return next(key for key in keys if isinstance(key, str))


def _in_query(query: str, path: Path) -> Iterator[tuple[Path, Any]]:
    seen: Counter[str] = Counter()
    for pair in filter(None, query.split("&")):
        name, equals, value = (
            unquote_plus(x, errors="surrogateescape") for x in pair.partition("=")
        )
        yield from _in_value(value if equals else None, (*path, (Layer.QUERY, (name, seen[name]))))
        seen[name] += 1


def _in_value(value: Any, path: Path) -> Iterator[tuple[Path, Any]]:
    if not value or len(path) > _MAX_DEPTH:
        yield path, value
    elif isinstance(value, dict):
        for key, inner in value.items():
            yield from _in_value(inner, (*path, (Layer.OBJECT, key)))
    elif isinstance(value, list):
        for index, inner in enumerate(value):
            yield from _in_value(inner, (*path, (Layer.ARRAY, index)))
    elif isinstance(value, str) and (parsed := _parsed(value)) is not None:
        yield from _in_value(parsed, (*path, (Layer.JSON, None)))
    elif isinstance(value, str) and _QUERY.fullmatch(value):
        yield from _in_query(value, path)
    else:
        yield path, value


def _parsed(text: str) -> Any:
    try:
        return json.loads(text) if text.startswith(("{", "[")) else None
    except (ValueError, RecursionError):
        return None


def _by_key(fields: Fields) -> dict[Any, dict[Path, Any]]:
    inner: dict[Any, dict[Path, Any]] = {}
    for path, value in fields.items():
        if path:
            inner.setdefault(path[0][1], {})[path[1:]] = value
    return inner


def _built(fields: Fields) -> Any:
    """An empty value, such as `[]`, gives way to any fields that have been put inside it."""
    layer = next((path[0][0] for path in fields if path), None)
    if layer is None:
        return fields[()]
    alike = {path: value for path, value in fields.items() if path and path[0][0] is layer}
    parts = {key: _built(inner) for key, inner in _by_key(alike).items()}
    match layer:
        case Layer.PATH:
            return "".join(f"/{_quoted(parts[index], ':@,;=+')}" for index in sorted(parts))
        case Layer.QUERY:
            return "&".join(
                _quoted(name) + ("" if value is None else f"={_quoted(value)}")
                for (name, _), value in parts.items()
            )
        case Layer.JSON:
            return json.dumps(parts[None], separators=(",", ":"))
        case Layer.ARRAY:
            return [parts[index] for index in sorted(parts)]
    return parts


def _quoted(value: object, safe: str = "") -> str:
    return quote(str(value), safe=safe, errors="surrogateescape")
