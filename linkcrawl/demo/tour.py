"""The demo: serve the practice sites, crawl them, run both jobs, and score what they found."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from linkcrawl.analysis.evaluation import attributes, mapping
from linkcrawl.analysis.mapping.options import MapOptions
from linkcrawl.analysis.mapping.records import RecordSource
from linkcrawl.api.attributes import Attributes
from linkcrawl.api.store import Store
from linkcrawl.crawling import CrawlOptions, CrawlSummary
from linkcrawl.demo.fixed_site import FixedSite
from linkcrawl.demo.price_list import price_list
from linkcrawl.demo.search_shop import SearchShop
from linkcrawl.demo.server import serve
from linkcrawl.demo.shop import Hazard, Shop, ShopOptions
from linkcrawl.output import write_rows
from linkcrawl.pipelines.wording import counted

_SHOP = ShopOptions(
    style="toggle-links",
    hazards=Hazard.CATEGORIES
    | Hazard.GROUPS
    | Hazard.PROMOTIONS
    | Hazard.PRESENTATION
    | Hazard.SWATCHES
    | Hazard.ACTIONS,
    items=96,
    filters=5,
)
_SAMPLE_MATCHES = 4
_PRICE_LIST_COLUMNS = ("record", "url", "Price", "Colour", "Season")


class Stop(NamedTuple):
    """What the demo found on one site."""

    crawl: int
    truth: Path
    lines: list[str]  # for the user to read


def find_shop_attributes(store: Store, folder: Path) -> Stop:
    """The shop is crawled before and after some of its stock changes, for the report to compare."""
    shop = Shop(_SHOP)
    with serve(shop) as base:
        store.attributes(_crawl(store, "facets", base + shop.start_path).crawl_id)
        shop.revise()
        crawl = _crawl(store, "facets", base + shop.start_path)
    found = store.attributes(crawl.crawl_id)
    truth_file, score = _save_and_score(found, shop.truth(base), folder / "shop.csv")
    sample = found.explain(found.rows[0].url) if found.rows else []
    lines = [
        f"{found}, from {counted(crawl.requests, 'request')}. One of the items:",
        *_aligned([(row.attribute, row.value, row.source) for row in sample]),
        f"Precision {score.precision:.1%}, recall {score.recall:.1%}, "
        f"rightly named {score.named:.1%}.",
        "",
        *_fill_in_price_list(store, folder, crawl.crawl_id, shop.static_truth(base), base),
    ]
    return Stop(crawl.crawl_id, truth_file, lines)


def work_scripted_shop(store: Store, folder: Path) -> Stop:
    """Its HTML has no item and no filter, and its search service runs on another port."""
    shop = SearchShop()
    with serve(shop) as base, serve(shop) as shop.service:
        crawl = _crawl(store, "facets", base + shop.start_path)
    found = store.attributes(crawl.crawl_id)
    truth_file, score = _save_and_score(found, shop.truth(base), folder / "scripted.csv")
    lines = [
        f"{found}, from {counted(crawl.requests, 'request')}.",
        f"Precision {score.precision:.1%}, recall {score.recall:.1%}.",
    ]
    return Stop(crawl.crawl_id, truth_file, lines if found.rows else found.notes[:1])


def _save_and_score(
    found: Attributes, truth: list[attributes.Fact], path: Path
) -> tuple[Path, attributes.AttributeScore]:
    """Write a result with its answers beside it. Gives the answers' file, and the score."""
    found.write(path)
    truth_file = path.with_stem(f"{path.stem}-truth")
    write_rows(dict.fromkeys(("url", "attribute", "value"), str), truth, truth_file)
    return truth_file, attributes.score(truth, attributes.from_listings(found.rows))


def _fill_in_price_list(
    store: Store, folder: Path, crawl: int, facts: Sequence[tuple[str, str, str]], base: str
) -> list[str]:
    """Both jobs at once: a list with only the items' names comes back with all the shop knows."""
    brands = {url: value for url, fact, value in facts if fact == "Brand"}
    named = ((url, value, brands.get(url, "")) for url, fact, value in facts if fact == "Name")
    listed, table = list(price_list(named)), folder / "price-list.csv"
    write_rows({"id": str, "name": str}, (row[:2] for row in listed), table)
    options = MapOptions(cache_dir=folder / "cache")
    found = store.map(RecordSource(table, "name"), options, crawl=crawl, with_attributes=True)
    found.write_joined(folder / "price-list-filled.csv")
    rows = found.table("record")
    right = sum(row["url"] == item.url for row, item in zip(rows, listed, strict=True))
    shown = [
        [_cell(row.get(column)).removeprefix(base) for column in _PRICE_LIST_COLUMNS]
        for row in rows[:_SAMPLE_MATCHES]
    ]
    return [
        "A price list that spells the names its own way, filled in from the shop:",
        *_aligned([_PRICE_LIST_COLUMNS, *shown]),
        f"{right} of {counted(len(listed), 'row')} got the right page.",
    ]


def map_site(
    store: Store, folder: Path, name: str, site: FixedSite, extract: Sequence[str] = ()
) -> Stop:
    """Our method finds the pages unaided. The paper's is told which pages to map."""
    table, truth_file = folder / f"{name}-records.csv", folder / f"{name}-truth.csv"
    site.write_records(table)
    records = RecordSource(str(table), site.name_column, context=site.context_columns)
    with serve(site) as base:
        crawl = _crawl(store, "site", base + site.start_path)
    truth = site.truth(base)
    write_rows(dict.fromkeys(("url", "record_id"), str), truth.items(), truth_file)
    ours = MapOptions(cache_dir=folder / "cache")
    published = replace(ours, method="paper", destinations=tuple(truth))
    baseline = mapping.score(truth, store.map(records, published, crawl=crawl.crawl_id).rows)
    found = store.map(records, ours, crawl=crawl.crawl_id, extract=extract)
    found.write(folder / f"{name}.csv")
    score = mapping.score(truth, found.rows)
    matched = [row for row in found.rows if row.record_id]
    lines = [
        f"{len(matched)} of {counted(crawl.pages, 'page')} matched "
        f"to a table of {counted(len(site.records), 'record')}. Some of them:",
        *_aligned([(row.url.removeprefix(base), row.record) for row in matched[:_SAMPLE_MATCHES]]),
        f"Precision {score.precision:.1%}, recall {score.recall:.1%} "
        f"(the paper's method: {baseline.precision:.1%} and {baseline.recall:.1%}).",
    ]
    return Stop(crawl.crawl_id, truth_file, lines)


def _crawl(store: Store, spider: str, url: str) -> CrawlSummary:
    direct = {"HTTPPROXY_ENABLED": False}  # A proxy could not reach this machine's loopback.
    options = CrawlOptions(spider=spider, urls=[url], delay=0, fresh=True, settings=direct)
    return store.crawl(options)


def _cell(value: object) -> str:
    return f"{value:.2f}" if isinstance(value, float) else str(value or "")


def _aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [("  " + "  ".join(map(str.ljust, row, widths))).rstrip() for row in rows]
