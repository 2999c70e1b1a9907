"""Compare whatever two crawls both have: attributes, mappings or only pages."""

from __future__ import annotations

from collections.abc import Iterator

from linkcrawl.analysis.diff.changes import Diff, compare_presence
from linkcrawl.analysis.diff.crawls import caveats
from linkcrawl.analysis.diff.items import compare_items
from linkcrawl.analysis.diff.mappings import compare_mappings
from linkcrawl.analysis.diff.offers import offer_notes
from linkcrawl.analysis.diff.result import Result, respelled
from linkcrawl.analysis.diff.sight import Sight, good_urls
from linkcrawl.analysis.facets.wide import clashing_filters
from linkcrawl.pipelines.results import AttributeRow, MappingRow, Outcome
from linkcrawl.pipelines.store import Crawl, Store


def compare(store: Store, old: Crawl, new: Crawl) -> Diff:
    """Compare the results that are saved for both crawls or, if there are none, their pages."""
    diff = Diff(old, new, notes=list(caveats(old, new)))
    before, after = store.reader(old), store.reader(new)
    sights = Sight(before, after), Sight(after, before)
    compared = False
    attributes = store.load_attributes(new)
    earlier = store.load_attributes(old, attributes.method) if attributes else None
    if attributes and earlier and (attributes.rows or earlier.rows):
        renamed = clashing_filters([*earlier.rows, *attributes.rows])
        diff.changes += compare_items(
            Result(respelled(earlier, attributes, after), sights[0], renamed),
            Result(respelled(attributes, earlier, before), sights[1], renamed),
        )
        diff.notes += [*offer_notes(diff.changes), *_made_otherwise(old, earlier, attributes)]
        compared = True
    mappings = store.load_mappings(new)
    matched = store.load_mappings(old, mappings.method) if mappings else None
    if mappings and matched and (mappings.rows or matched.rows):
        diff.changes += compare_mappings(matched.rows, mappings.rows, *sights)
        compared = True
    elif _has_matches(mappings):
        diff.notes.append(_not_mapped_alike(old, new))
    elif _has_matches(store.load_mappings(old)):
        diff.notes.append(_not_mapped_alike(new, old))
    if not compared:
        doubts = (sight.page_doubt for sight in sights)
        diff.changes += compare_presence("page", good_urls(before), good_urls(after), *doubts)
        diff.notes.append("The crawls have no results in common, so their pages were compared.")
    if unknown := sum(change.change == "unknown" for change in diff.changes):
        diff.notes.append(
            f"Differences that could not be compared: {unknown:,}. Each is listed as unknown, "
            "with the reason in its note."
        )
    return diff


def _made_otherwise(
    old: Crawl, earlier: Outcome[AttributeRow], later: Outcome[AttributeRow]
) -> Iterator[str]:
    if "values" in later.summary and "values" not in earlier.summary:
        yield (
            f"An earlier version of linkcrawl read crawl {old.id}, which may explain some changes. "
            f"`linkcrawl attributes --crawl {old.id}` reads it again."
        )


def _has_matches(outcome: Outcome[MappingRow] | None) -> bool:
    return outcome is not None and any(row.status == "matched" for row in outcome.rows)


def _not_mapped_alike(lacking: Crawl, mapped: Crawl) -> str:
    return (
        "Mappings were not compared, since the two crawls were not mapped alike. Repeat the `map` "
        f"command of crawl {mapped.id}, with --crawl {lacking.id} in place of any URL."
    )
