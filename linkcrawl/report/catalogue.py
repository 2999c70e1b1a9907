"""The data of the catalogue view, in columns, which a browser reads far faster than rows."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import accumulate
from typing import Any
from urllib.parse import urldefrag

from anyascii import anyascii

from linkcrawl.analysis.diff.offers import amount_of
from linkcrawl.analysis.facets.read.product import FIELDS
from linkcrawl.analysis.facets.read.product.statement import availability_of, wait_for
from linkcrawl.analysis.facets.wide import clashing_filters, in_column_order, with_filters_renamed
from linkcrawl.pipelines.results import AttributeRow, Outcome

_NEVER_FACETS = {
    FIELDS[name] for name in ("name", "price", "regular_price", "image", "sku", "gtin")
}
# With more values than this for each row, an attribute is a code or a description, not a grouping.
_MOST_VALUES_A_ROW = 0.8
_DIGITS = re.compile(r"([0-9]{1,18})")


def catalogue_data(outcome: Outcome[AttributeRow]) -> dict[str, Any]:
    """An item's facts are those from its entry in `starts` up to the next item's."""
    renamed = clashing_filters(outcome.rows)
    rows = with_filters_renamed(outcome.rows, renamed)
    items: dict[str, list[AttributeRow]] = defaultdict(list)
    for row in rows:
        items[row.url].append(row)
    names = _names(items, outcome.summary.get("names", {}))
    urls = sorted(names, key=lambda url: _natural_order(names[url] or url))
    unread = set(outcome.summary.get("unread_items", ()))
    return {
        "urls": urls,
        "names": [names[url] for url in urls],
        "prices": [_price(_field(items[url], "price")) for url in urls],
        "waits": [_wait(_field(items[url], "availability")) for url in urls],
        "unread": [number for number, url in enumerate(urls) if url in unread],
        "starts": [0, *accumulate(len(items[url]) for url in urls)],
        **_facts([row for url in urls for row in items[url]], in_column_order(rows)),
        "fields": _fields(rows),
        "facets": list(_facets(rows)),
        "renamedFilters": list(renamed.items()),
        "hiddenShare": outcome.summary.get("hidden_share"),
        "pagesRead": _pages_were_read(outcome),
    }


def _facts(rows: Sequence[AttributeRow], attributes: list[str]) -> dict[str, Any]:
    """A fact is a value and a proof. Items share both, so each is written only once."""
    numbers = {attribute: number for number, attribute in enumerate(attributes)}
    values: dict[tuple[str, str], int] = {}
    proofs: dict[tuple[str, float, str], int] = {}
    value_of = [values.setdefault(row[1:3], len(values)) for row in rows]
    proof_of = [proofs.setdefault((r[3], round(r[4], 2), r[5]), len(proofs)) for r in rows]
    return {
        "attributes": attributes,
        "texts": [text for _, text in values],
        "attributeOfValue": [numbers[attribute] for attribute, _ in values],
        "proofs": list(proofs),
        "valueOfFact": value_of,
        "proofOfFact": proof_of,
    }


def _fields(rows: Sequence[AttributeRow]) -> dict[str, str]:
    stated = {row.attribute for row in rows if row.source == "static"}
    return {field: attribute for field, attribute in FIELDS.items() if attribute in stated}


def _facets(rows: Sequence[AttributeRow]) -> Iterator[str]:
    """The attributes to filter by: the site's own filters, then what groups the items."""
    yield from (filters := dict.fromkeys(r.attribute for r in rows if r.source != "static"))
    sizes = Counter(row.attribute for row in rows)
    values = Counter(attribute for attribute, _ in {row[1:3] for row in rows})
    for attribute, size in sizes.items():
        groups_items = 1 < values[attribute] <= _MOST_VALUES_A_ROW * size
        if groups_items and attribute not in filters and attribute not in _NEVER_FACETS:
            yield attribute


def _names(items: Mapping[str, list[AttributeRow]], known: Mapping[str, str]) -> dict[str, str]:
    """An item that no filter lists may have a name and no row. Variants stand for their item."""
    names = {url: known.get(url) or _field(rows, "name") for url, rows in items.items()}
    varied = {urldefrag(url).url for url in items if "#" in url}
    return {url: name for url, name in known.items() if url not in varied} | names


def _field(rows: list[AttributeRow], field: str) -> str:
    attribute = FIELDS[field]
    return next((r.value for r in rows if r.attribute == attribute and r.source == "static"), "")


@cache
def _price(text: str) -> float | None:
    amount = amount_of({text})
    return None if amount is None else float(amount)


@cache
def _wait(text: str) -> int | None:
    word = availability_of(text)
    return wait_for(word) if word else None


def _natural_order(name: str) -> list[str | int]:
    """So that "Élan 9" comes before "Elan 10"."""
    parts = _DIGITS.split(anyascii(name).casefold())
    return [int(part) if position % 2 else part for position, part in enumerate(parts)]


def _pages_were_read(outcome: Outcome[AttributeRow]) -> bool:
    """Where they were not, a value from a filter may or may not be hidden."""
    if "hidden_share" in outcome.summary:
        return outcome.summary["hidden_share"] is not None
    return any(row.source != "interaction" for row in outcome.rows)
