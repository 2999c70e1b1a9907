"""The two jobs in one result: each matched item with its attributes."""

from __future__ import annotations

from dataclasses import replace

from linkcrawl.analysis.mapping.options import MapOptions
from linkcrawl.api.attributes import Attributes
from linkcrawl.pipelines.errors import LinkcrawlError
from linkcrawl.pipelines.results import MappingRow, Outcome
from linkcrawl.pipelines.urls import page_key, user_url


def among_items(options: MapOptions, found: Attributes) -> MapOptions:
    """Options that map the shop's items and no other page, unless the user has chosen pages."""
    if not found.rows:
        advice = " ".join(found.notes)
        raise LinkcrawlError(f"Crawl {found.crawl} has no items to match. {advice}".strip())
    if options.destinations is not None:
        return options
    return replace(options, destinations=tuple(dict.fromkeys(row.url for row in found.rows)))


def add_attributes(outcome: Outcome[MappingRow], found: Attributes) -> None:
    """Put the attributes of the matched items among the outcome's extracted columns."""
    items = {_key(item["url"]): item for item in found.wide()}
    matched = {row.url: items.get(_key(row.url), {}) for row in outcome.rows if row.record_id}
    fields = outcome.summary.setdefault("fields", [])
    every_column = next(iter(items.values()))
    columns = [
        column
        for column in every_column
        if column not in ("url", *fields) and any(item.get(column) for item in matched.values())
    ]
    fields += columns
    extracted = outcome.summary.setdefault("extracted", {})
    for url, item in matched.items():
        extracted[url] = extracted.get(url, {}) | {c: item[c] for c in columns if item.get(c)}
    typed = found.wide(numbers=True)
    numbers = [c for c in columns if any(isinstance(item[c], float) for item in typed)]
    outcome.summary |= {"attributes": columns, "numbers": numbers}
    outcome.notes += [f"The shop has {found}.", *found.notes]


def _key(url: str) -> str:
    return page_key(user_url(url, routes=True))
