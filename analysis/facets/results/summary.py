"""What a user is told beside the rows: how complete they are, or why there are none."""

from __future__ import annotations

import re
from collections import Counter
from typing import Any

from linkcrawl.analysis.facets.guided import Exploration
from linkcrawl.analysis.facets.item_rule import ItemRule
from linkcrawl.analysis.facets.results.rows import Table
from linkcrawl.analysis.facets.results.values import Value
from linkcrawl.pipelines.items import Flag, UrlState
from linkcrawl.pipelines.store import Reader

_CURVE_POINTS = 200
_ITEM_OPTIONS = "--items REGEX, --item-text TEXT or --item-css SELECTOR"
_FEW_LINKS = 3  # A page with no more than this is probably built by a script.


def coverage_of(exploration: Exploration, values: list[Value]) -> list[dict[str, Any]]:
    """For each value, the items found beside the site's own count."""
    entries = []
    for value in values:
        listings = [listing.twin or listing for listing, _ in value.listings]
        counts = [listing.shown for listing in listings]
        # Counts from several listings add up only if no item is in two of them.
        apart = sum(len(listing.items) for listing in listings) == len(value.items)
        entries.append(
            {
                "attribute": value.attribute,
                "value": value.label,
                "found": len(value.items),
                "shown": sum(filter(None, counts)) if apart and None not in counts else None,
                "complete": not any(map(exploration.splitter.is_short, listings)),
                "listing": value.listings[0][0].url,
                "parent": value.parent and value.parent.label,
                "parent_attribute": value.parent and value.parent.attribute,
            }
        )
    return entries


def progress_of(values: list[Value]) -> list[list[int]]:
    """Pairs of item and value found, against listing pages read."""
    gains: Counter[int] = Counter()
    for value in values:
        seen: set[int] = set()
        for listing in sorted((x for x, _ in value.listings), key=lambda x: x.read_after):
            new = (listing.twin or listing).items & value.items - seen
            seen |= new
            gains[listing.read_after] += len(new)
    curve = [[0, 0]]
    for pages in sorted(gains):
        curve.append([pages, curve[-1][1] + gains[pages]])
    return curve[: -1 : max(1, len(curve) // _CURVE_POINTS)] + curve[-1:]


def notes_of(
    reader: Reader,
    exploration: Exploration,
    rule: ItemRule,
    table: Table,
    coverage: list[dict[str, Any]],
) -> list[str]:
    notes = []
    if table.names and not rule.given:
        notes.append(
            f"Items are taken to be pages like {next(iter(table.names))}. "
            f"If that is wrong, give {_ITEM_OPTIONS}."
        )
    if table.hidden_share is not None:
        notes.append(
            f"{table.hidden_share:.0%} of the filter values are hidden: "
            "the items' own pages do not show them."
        )
    counted = [entry for entry in coverage if entry["shown"]]
    if counted:
        found = sum(min(entry["found"], entry["shown"]) for entry in counted)
        shown = sum(entry["shown"] for entry in counted)
        equal = sum(entry["found"] == entry["shown"] for entry in counted)
        notes.append(
            f"The site counts {shown:,} items under {len(counted):,} of the values. "
            f"{found:,} were found ({found / shown:.1%}), and {equal:,} counts agree exactly."
        )
    if cap := exploration.splitter.cap:
        notes.append(f"The site shows at most {cap:,} results, so longer lists were read in parts.")
    if short := [entry for entry in coverage if not entry["complete"]]:
        notes.append(
            f"Some items may be missing from {len(short):,} of the values, such as "
            f'{short[0]["attribute"]} "{short[0]["value"]}": pages were capped or did not load.'
        )
    return notes + _obstacles(reader, exploration, rule, table, bool(coverage))


def _obstacles(
    reader: Reader, exploration: Exploration, rule: ItemRule, table: Table, found: bool
) -> list[str]:
    """What stood in the way, and what to try."""
    notes = []
    missing = [x.url for x in exploration.reader.listings.values() if not x.found]
    states = reader.states(missing)
    if skipped := [url for url in missing if states[url] == UrlState.SKIPPED]:
        notes.append(
            f"{len(skipped):,} of the links that may be filters were not fetched, such as "
            f"{skipped[0]}. The usual cause is robots.txt, and `linkcrawl stats` gives the "
            "reasons. On a site of your own, crawl with --ignore-robots."
        )
    if unread := [url for url in missing if states[url] in (UrlState.QUEUED, UrlState.FAILED)]:
        notes.append(
            f"{len(unread):,} of the links that may be filters are unread or failed, such as "
            f"{unread[0]}. Their values are missing, and are in none of these figures."
        )
    starts = [page for page in reader.get(reader.crawl.start_urls).values() if page]
    listings = reader.get([x.url for x in exploration.reader.listings.values() if x.items][:3])
    links = [link for page in (*starts, *listings.values()) if page for link in page.links()]
    scripted = any(link.place.flags & (Flag.SCRIPTED | Flag.ROUTE) for link in links)
    asks = any(re.search(r"\bjavascript\b", page.text, re.IGNORECASE) for page in starts)
    if not reader.crawl.options.get("render") and (
        scripted or (not found and starts and (asks or len(links) <= _FEW_LINKS))
    ):
        notes.append("Some filters seem to need JavaScript. Crawl with --render browser.")
    if not any(200 <= page.status < 300 for page in starts):
        notes.append("The start page did not load. `linkcrawl stats` gives the reason.")
    elif not table.names and rule.given:
        given = rule.pattern or rule.text or rule.css
        notes.append(
            f"No listing links to a page that matches {given!r}. Check it, or leave it out."
        )
    elif not table.names:
        notes.append(
            f"No item pages were recognised. Start from a page that lists items, "
            f"or give {_ITEM_OPTIONS}."
        )
    elif not found and not notes:
        notes.append(
            "The items' listing links to no filters, categories or tags that narrow it. "
            "If a script builds them, crawl with --render browser. If only the items' own pages "
            "link to them, those pages must be crawled too."
        )
    return notes
