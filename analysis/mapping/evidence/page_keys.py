"""Find the table's keys on a page, and where each stands."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from enum import IntEnum
from functools import lru_cache
from typing import Any, NamedTuple
from urllib.parse import unquote

from linkcrawl.analysis.mapping.evidence.content import Content
from linkcrawl.analysis.mapping.index.catalogue import Catalogue
from linkcrawl.analysis.mapping.keys.types import KEY_TYPES, KeyType, codes_in_url, is_distinctive
from linkcrawl.analysis.mapping.records import KeyColumn
from linkcrawl.pipelines.urls import split

MAX_FIELD_WORDS = 8  # a longer line is a sentence or a citation

# The members of structured data that still describe the page's own subject, unlike its "author".
_OWN_PARTS = ("offers", "itemReviewed", "mainEntity", "workExample", "hasVariant", "identifier")
_ANY_KEY = ("identifier", "value", "sameAs", "url", "gtin13")


class KeyPlace(IntEnum):
    CITED = 0  # in a sentence, or in a link to another site
    FIELD = 1  # on a short line of its own
    LABELLED = 2  # after its label: "SKU: NF-1042"
    OWN = 3  # in the page's own URL or structured data


class KeyHit(NamedTuple):
    column: str
    key: str
    records: tuple[int, ...]
    place: KeyPlace
    alone: bool  # no key of another record stands in as good a place, as it would on a list


class PageKeys(NamedTuple):
    hits: list[KeyHit]
    own: dict[
        str, str
    ]  # by column: the one key that the page gives as its own, in the table or not


def find_keys(
    url: str, content: Content | None, links_out: Sequence[str], catalogue: Catalogue
) -> PageKeys:
    """`content` is None for a page that was not fetched."""
    found = PageKeys([], {})
    for column in catalogue.records.keys:
        key_type = KEY_TYPES[column.type]
        stated = list(_stated(content, column)) if content else []
        places = dict.fromkeys(_cited(content, links_out, key_type), KeyPlace.CITED)
        for key, place in (*stated, *_in_url(url, key_type, content is not None)):
            places[key] = max(place, places.get(key, place))
        found.hits.extend(_hits(column, places, catalogue))
        best = max((place for _, place in stated), default=KeyPlace.CITED)
        own = {key for key, place in stated if place == best}
        if len(own) == 1 and best >= KeyPlace.LABELLED:
            found.own[column.header] = own.pop()
    return found


def _hits(
    column: KeyColumn, places: Mapping[str, KeyPlace], catalogue: Catalogue
) -> Iterator[KeyHit]:
    rows = catalogue.key_indexes[column.header].rows_of(places)
    at_least = {
        place: {some for key, some in rows.items() if places[key] >= place} for place in KeyPlace
    }
    for key, some in rows.items():
        yield KeyHit(column.header, key, some, places[key], len(at_least[places[key]]) == 1)


def _stated(content: Content, column: KeyColumn) -> Iterator[tuple[str, KeyPlace]]:
    """The keys in fields, and then those in structured data."""
    key_type = KEY_TYPES[column.type]
    label = _label(key_type, column.header)
    for name, value in (*content.labelled, *content.data.get("specs", [])):
        if label.fullmatch(name) and any(value in line for line in content.lines):
            yield from ((key, KeyPlace.LABELLED) for key in _after_label(value, key_type, value))
    for line, following in zip(content.lines, [*content.lines[1:], ""], strict=False):
        if labelled := label.search(line):
            if _is_in_a_sentence(labelled):
                continue
            value = line[labelled.end() :] or following
            yield from ((key, KeyPlace.LABELLED) for key in _after_label(value, key_type, line))
        elif line.count(" ") < MAX_FIELD_WORDS and key_type.name != "code":
            yield from ((key, KeyPlace.FIELD) for key in key_type.find(line))
    items = content.data.get("items", [])
    keyed = [keys for item in items if (keys := list(_in_data(item, key_type, label)))]
    in_meta = list(_in_data(content.data.get("meta", {}), key_type, label))
    for key in (*in_meta, *(key for keys in keyed for key in keys)):
        yield key, KeyPlace.OWN if len(keyed) <= 1 or key in in_meta else KeyPlace.CITED


def _is_in_a_sentence(label: re.Match[str]) -> bool:
    """As in "See ISBN … for more on the tides". A field opens its line, or has a colon."""
    is_field = not label.start() or any(mark in label[0] for mark in ":：#")
    return not is_field and len(label.string.split()) > MAX_FIELD_WORDS


def _after_label(value: str, key_type: KeyType, line: str) -> list[str]:
    """A label in a long line may be a citation's, unless it opens the line."""
    if len(line.split()) - len(value.split()) > MAX_FIELD_WORDS // 2:
        return []
    if key_type.self_evident:
        return list(key_type.find(value))[:1]
    first = value.partition(" ")[0].rstrip(",;")
    spaced = len(value.split()) == 2 and first.isalpha() and not value[-1].isalpha()  # "NF 1042"
    return [
        key
        for key in [key_type.normal(value if spaced else first)]
        if len(key) > 1 or key.isupper()
    ]


@lru_cache(maxsize=64)
def _label(key_type: KeyType, header: str) -> re.Pattern[str]:
    """A label, up to its value. Without a colon it must end its line, or a number must follow."""
    names = f"{key_type.labels}|{re.escape(header)}"
    return re.compile(rf"(?i)(?<![^\W_])(?:{names})\.?(?:\s*[:：#]\s*|$|\s+(?=\S*\d))")


def _in_data(item: Any, key_type: KeyType, label: re.Pattern[str]) -> Iterator[str]:
    for name, value in item.items() if isinstance(item, dict) else ():
        for each in value if isinstance(value, list) else [value]:
            if isinstance(each, dict) and name in _OWN_PARTS:
                yield from _in_data(each, key_type, label)
            elif isinstance(each, str) and label.fullmatch(name.rpartition(":")[2]):
                yield from filter(None, [key_type.normal(each)])
            elif isinstance(each, str) and name in _ANY_KEY and _has_check(key_type):
                yield from key_type.find(each)


def _has_check(key_type: KeyType) -> bool:
    return key_type.self_evident and key_type.name not in ("website", "email")


def _cited(content: Content | None, links_out: Sequence[str], key_type: KeyType) -> Iterator[str]:
    for text in [*content.lines, *content.data.get("contacts", [])] if content else ():
        yield from key_type.find(text)
    for url in links_out:
        yield from _anywhere_in(url, key_type)


def _in_url(url: str, key_type: KeyType, fetched: bool) -> Iterator[tuple[str, KeyPlace]]:
    """A website is its own URL. A short code may be a word, and another site's page a citation."""
    if key_type.name == "website":
        yield key_type.normal(url), KeyPlace.OWN
    elif key_type.name == "ticker":
        last = split(url)[2].rstrip("/").rpartition("/")[2]
        yield key_type.normal(re.sub(r"\.\w{3,4}$", "", last)), KeyPlace.CITED
    else:
        place = KeyPlace.OWN if fetched else KeyPlace.CITED
        yield from ((key, place) for key in _anywhere_in(url, key_type))


def _anywhere_in(url: str, key_type: KeyType) -> Iterator[str]:
    _, _, path, query, _ = split(url)
    if key_type.name == "code":
        yield from filter(is_distinctive, codes_in_url(unquote(f"{path}?{query}")))
    elif key_type.name == "website":
        yield from (key := key_type.normal(url), key.partition("/")[0])
    elif key_type.self_evident:
        yield from key_type.find(unquote(f"{path} {query}"))
