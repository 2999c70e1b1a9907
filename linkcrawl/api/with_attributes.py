"""The two jobs in one result: each matched item with its attributes."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, replace

from linkcrawl.analysis.facets.read.product import FIELDS
from linkcrawl.analysis.mapping.options import MapOptions
from linkcrawl.analysis.mapping.variants import Variant
from linkcrawl.api.attributes import Attributes
from linkcrawl.pipelines.errors import LinkcrawlError
from linkcrawl.pipelines.results import VARIANT_MARK, MappingRow, Outcome
from linkcrawl.pipelines.urls import page_key, user_url


@dataclass(frozen=True)
class ShopItems:
    items: Attributes
    by_variant: Attributes  # the same, with each item's variants in its place

    @property
    def crawl(self) -> int:
        return self.items.crawl

    def among_items(self, options: MapOptions) -> MapOptions:
        """Options that map the shop's items and no other page, unless the user has chosen pages."""
        if not self.items.rows:
            advice = " ".join(self.items.notes)
            raise LinkcrawlError(f"Crawl {self.crawl} has no items to match. {advice}".strip())
        if options.destinations is not None:
            return options
        urls = dict.fromkeys(row.url for row in self.items.rows)
        return replace(options, destinations=tuple(urls))

    def variants(self) -> list[Variant]:
        siblings = defaultdict(list)
        for row in self.by_variant.wide():
            item, mark, _ = row["url"].partition(VARIANT_MARK)
            if mark:
                siblings[item].append(row)
        return [_variant(item, row, rows) for item, rows in siblings.items() for row in rows]

    def add_attributes(self, outcome: Outcome[MappingRow]) -> None:
        """Put the attributes of the matched items among the outcome's extracted columns."""
        tables = dict.fromkeys((self.items, self.by_variant))
        rows = [row for table in tables for row in table.wide()]
        known = {_key(row["url"]): row for row in reversed(rows)}
        matched = {row.url: known.get(_key(row.url), {}) for row in outcome.rows if row.record_id}
        fields = outcome.summary.setdefault("fields", [])
        every_column = dict.fromkeys(column for row in rows for column in row)
        columns = [
            column
            for column in every_column
            if column not in ("url", *fields) and any(row.get(column) for row in matched.values())
        ]
        fields += columns
        extracted = outcome.summary.setdefault("extracted", {})
        for url, row in matched.items():
            extracted[url] = extracted.get(url, {}) | {c: row[c] for c in columns if row.get(c)}
        typed = [row for table in tables for row in table.wide(numbers=True)]
        numbers = [c for c in columns if _holds_numbers([row.get(c) for row in typed])]
        outcome.summary |= {"attributes": columns, "numbers": numbers}
        outcome.notes += [f"The shop has {self.items}.", *self.items.notes]


def _variant(item: str, row: dict[str, str], siblings: list[dict[str, str]]) -> Variant:
    keys = (row.get(FIELDS[field]) for field in ("sku", "gtin"))
    options = (
        value
        for column, value in row.items()
        if column not in ("url", *FIELDS.values()) and any(s[column] != value for s in siblings)
    )
    name = row.get(FIELDS["name"], "")
    return Variant(row["url"], item, name, tuple(filter(None, keys)), tuple(filter(None, options)))


def _holds_numbers(cells: list[object]) -> bool:
    return {type(cell) for cell in cells if cell is not None} == {float}


def _key(url: str) -> str:
    page, mark, variant = url.partition(VARIANT_MARK)
    return page_key(user_url(page, routes=True)) + mark + variant
