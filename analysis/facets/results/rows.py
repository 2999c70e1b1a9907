"""Turn the values that were found into one row for each item and value."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass

from linkcrawl.analysis.facets.items.identity import Register
from linkcrawl.analysis.facets.listings.listing import Listing, Sighting
from linkcrawl.analysis.facets.results.item_pages import ItemPage, Question, read_item_pages
from linkcrawl.analysis.facets.results.values import INHERITED, Value, confidence_of
from linkcrawl.pipelines.results import AttributeRow
from linkcrawl.pipelines.store import Reader


@dataclass
class Table:
    rows: list[AttributeRow]
    names: dict[str, str]  # of the items, by URL
    pages: int  # item pages that were read
    hidden_share: float | None  # of the filters' values, on the items whose pages were read


def table_of(
    reader: Reader | None, register: Register, items: set[int], values: list[Value]
) -> Table:
    """Without a `reader`, the items' own pages are left out."""
    claims = _claims(values)
    order = sorted(items)
    pages: list[ItemPage | None] = [None] * len(order)
    if reader is not None:
        pages = read_item_pages(
            reader,
            [
                Question(register.linked[i], register.names[i], [c[:2] for c in claims[i]])
                for i in order
            ],
        )
    # A canonical link that many items share names their listing or the home page, not them.
    canonical = Counter(page.canonical for page in pages if page)
    table = Table([], {}, sum(page is not None for page in pages), None)
    sources: Counter[str] = Counter()
    written: dict[str, set[tuple[str, str]]] = {}
    for item, page in zip(order, pages, strict=True):
        url = register.url(item)
        if page and page.canonical and canonical[page.canonical] <= max(1, len(order) // 20):
            url = page.canonical
        table.names.setdefault(url, register.names[item])
        rows = [
            AttributeRow(
                url,
                attribute,
                label,
                "both" if page and (attribute, label) in page.shown else "interaction",
                confidence,
                evidence,
            )
            for attribute, label, confidence, evidence in claims.pop(item, ())
        ]
        if page is not None:
            sources.update(row.source for row in rows)
            for attribute, value, confidence, where in page.facts:
                evidence = f"On the item's page, in its {where}"
                rows.append(AttributeRow(url, attribute, value, "static", confidence, evidence))
                if attribute == "Name":
                    table.names[url] = value
            if canonical[page.canonical] > 1 and url == page.canonical:
                seen = written.setdefault(url, set())
                rows = [row for row in rows if row[1:3] not in seen]
                seen.update(row[1:3] for row in rows)
        table.rows += rows
    if sources:
        table.hidden_share = sources["interaction"] / sources.total()
    return table


def _claims(values: list[Value]) -> dict[int, list[tuple[str, str, float, str]]]:
    """Each item's attributes and labels, with the confidence and evidence of each."""
    claims: dict[int, list[tuple[str, str, float, str]]] = defaultdict(list)
    for value in values:
        left = set(value.items)
        for listing, sighting in value.listings:
            real = listing.twin or listing
            proved = left & real.items
            left -= proved
            evidence = _evidence(listing, sighting)
            own = (value.attribute, value.label, confidence_of(listing, sighting), evidence)
            below = f"Listed in a category below {listing.url}"
            inherited = (value.attribute, value.label, INHERITED, below)
            for item in proved:
                claims[item].append(inherited if item in real.inherited else own)
    return claims


def _evidence(listing: Listing, sighting: Sighting) -> str:
    control, source = sighting
    text = control.link.anchor.text or control.label
    return f'Listed at {listing.url}, the link "{text}" on {source.url or "its own page"}'
