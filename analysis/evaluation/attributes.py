"""How right a table of attributes is: by pairs, and by the paper's equations 3 to 6."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, TypeAlias

from linkcrawl.analysis.facets import paper
from linkcrawl.analysis.facets.item_rule import ItemRule
from linkcrawl.analysis.mapping.records import read_table
from linkcrawl.pipelines.errors import InputError
from linkcrawl.pipelines.results import AttributeRow
from linkcrawl.pipelines.store import Reader
from linkcrawl.pipelines.urls import page_key, user_url

Fact: TypeAlias = tuple[str, str, str]  # an item's URL, an attribute and its value

# The range of the paper's Table 4, then wider, since real pagers set pages further apart.
THRESHOLDS = (2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 30)
_COLUMNS = ("url", "attribute", "value")
# A category tree often has no heading of its own, so these all count as its name.
_CATEGORY_NAMES = frozenset({"categorie", "category", "show results for"})


class AttributeScore(NamedTuple):
    precision: float  # the share of the found (item, value) pairs that are true
    recall: float  # the share of the true pairs that were found
    named: float  # the share of the right pairs that are under the right attribute
    weighted_precision: float  # equation 6
    weighted_recall: float  # equation 5


def score(truth: Iterable[Fact], found: Iterable[Fact]) -> AttributeScore:
    """Compare two tables, whatever their case, spacing and spelling of URLs.

    The paper scores each item's values (equations 3 and 4), and averages over the items with
    their numbers of true values as weights. So its precision ignores pages that are no items, and
    here also the items that were given nothing, for which equation 4 is 0/0. If an item with 3
    values is given 2 of them, and one with 1 is given it and 3 wrong ones, weighted precision is
    (3 × 1 + 1 × 1/4) / 4 = 0.8125, while the precision of pairs is 3/6.
    """
    real, machine = _by_item(truth), _by_item(found)
    right = named = namings = judged_weight = 0
    weighted = 0.0
    for item in real.keys() & machine.keys():
        true_values, given_values = _values(real[item]), _values(machine[item])
        shared = true_values & given_values
        right += len(shared)
        named += len(real[item] & machine[item])
        namings += sum(value in shared for _, value in machine[item])
        weighted += len(true_values) * len(shared) / len(given_values)
        judged_weight += len(true_values)
    true_pairs, found_pairs = (sum(len(_values(v)) for v in t.values()) for t in (real, machine))
    recall = _share(right, true_pairs)  # The weights of equation 5 cancel its divisors.
    return AttributeScore(
        _share(right, found_pairs),
        recall,
        _share(named, namings),
        _share(weighted, judged_weight),
        recall,
    )


def sweep(
    reader: Reader, rule: ItemRule, truth: list[Fact], thresholds: Iterable[int] = THRESHOLDS
) -> Iterator[tuple[int, AttributeScore]]:
    """The paper's method at each threshold d, as in its Table 4."""
    for threshold in thresholds:
        outcome = paper.find_attributes(reader, rule, threshold)
        yield threshold, score(truth, from_listings(outcome.rows))


def from_listings(rows: Iterable[AttributeRow]) -> Iterator[Fact]:
    """The rows that filters revealed. What only an item's own page says is not judged."""
    return ((row.url, row.attribute, row.value) for row in rows if row.source != "static")


def read_facts(path: Path) -> list[Fact]:
    """A table with the columns url, attribute and value, less any rows whose source is static."""
    table = read_table(path, _COLUMNS, ["source"])
    sources = table.get("source") or [""] * len(table["url"])
    rows = zip(table["url"], table["attribute"], table["value"], sources, strict=True)
    facts = [(url, name, value) for url, name, value, source in rows if source != "static"]
    try:
        for url in {fact[0] for fact in facts}:
            user_url(url)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return facts


def _by_item(facts: Iterable[Fact]) -> dict[str, set[tuple[str, str]]]:
    by_url = defaultdict(set)
    for url, attribute, value in facts:
        by_url[url].add(_pair_key(attribute, value))
    by_item: dict[str, set[tuple[str, str]]] = defaultdict(set)
    for url, pairs in by_url.items():
        by_item[page_key(user_url(url))] |= pairs
    return by_item


@lru_cache(maxsize=65_536)
def _pair_key(attribute: str, value: str) -> tuple[str, str]:
    """Fold "Filter by Colours:" to "colour", and a value's case and spacing."""
    name = _text_key(attribute)
    for prefix in ("filter by ", "shop by ", "by "):
        name = name.removeprefix(prefix)
    name = name.rstrip(": ").removesuffix("s")
    return "category" if name in _CATEGORY_NAMES else name, _text_key(value)


def _text_key(text: str) -> str:
    if text.startswith(("'=", "'+", "'@", "'-")):  # as a spreadsheet-safe CSV has it
        text = text[1:]
    return " ".join(text.casefold().split())


def _values(pairs: set[tuple[str, str]]) -> set[str]:
    return {value for _, value in pairs}


def _share(part: float, whole: int) -> float:
    return part / whole if whole else 0.0
