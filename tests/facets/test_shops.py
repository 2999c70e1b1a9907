"""The guided method against generated shops, whose truth is known."""

import random

import pytest

from linkcrawl.analysis.evaluation.attributes import from_listings, score
from linkcrawl.analysis.facets.item_rule import ItemRule
from linkcrawl.analysis.facets.job import find_attributes
from linkcrawl.demo.shop import LANGUAGES, STYLES, Hazard, ItemData, Pager, Shop, ShopOptions
from tests.support.guided import BASE, analyse
from tests.support.practice import every_page
from tests.support.stores import stored


def figures(shop, outcome):
    unsteady = set(shop.unsteady(BASE))
    rows = [row for row in outcome.rows if row.url not in unsteady]
    result = score(shop.truth(BASE), from_listings(rows))
    return result.precision, result.recall, result.named


@pytest.mark.parametrize(("seed", "style"), [*enumerate(STYLES), (11, "toggle-links")])
def test_every_hazard_at_once(tmp_path, seed, style):
    shop = Shop(ShopOptions.hazardous(seed, style, items=120, filters=3))
    outcome, pages = analyse(tmp_path, shop, shop.start_path)
    assert min(figures(shop, outcome)) >= 0.98
    assert len(pages) <= 1.5 * shop.floor + 30
    assert shop.acted == []


@pytest.mark.parametrize(("number", "pager"), list(enumerate(Pager)))
def test_every_pager_in_some_language_with_opaque_parameters(tmp_path, number, pager):
    language = list(LANGUAGES)[-1 - number % len(LANGUAGES)]
    shop = Shop(ShopOptions(items=60, pager=pager, language=language, hazards=Hazard.OPAQUE))
    outcome, _ = analyse(tmp_path, shop, shop.start_path)
    assert figures(shop, outcome) == (1, 1, 1)


def test_requests_grow_with_values_and_not_with_their_combinations(tmp_path):
    shop = Shop(ShopOptions(items=40, filters=6, values=5, hazards=Hazard.OPAQUE))
    outcome, pages = analyse(tmp_path, shop, shop.start_path)
    assert figures(shop, outcome) == (1, 1, 1)
    assert len(pages) <= shop.floor + 6


@pytest.mark.parametrize("seed", range(3))
def test_changing_stock(tmp_path, seed):
    hazards = Hazard.UNIVERSAL | Hazard.PRESENTATION | Hazard.CATEGORIES
    shop = Shop(ShopOptions(seed, list(STYLES)[seed], hazards, items=240, churn=0.05))
    precision, recall, _ = figures(shop, analyse(tmp_path, shop, shop.start_path)[0])
    assert precision >= 0.98
    assert recall >= 0.95


@pytest.mark.parametrize(
    ("pager", "missing", "recall"),
    [(Pager.NUMBERED, 0, 1), (Pager.WINDOWED, 0.2, 0.9), (Pager.CURSOR, 0.2, 0.9)],
)
def test_an_exhaustive_crawl_with_pages_missing(tmp_path, pager, missing, recall):
    shop = Shop(ShopOptions(pager=pager, values=3, hazards=Hazard.UNIVERSAL))
    start, draw = BASE + shop.start_path, random.Random(1)
    items = ItemRule(shop.item_pattern)
    pages = [
        page
        for page in every_page(shop, start)
        if page.url == start or items.matches_url(page.url) or draw.random() >= missing
    ]
    reader = stored(tmp_path, pages, start=start, kind="facets")
    found = figures(shop, find_attributes(reader, rule=ItemRule()))
    assert found[0] == 1
    assert found[1] >= recall


@pytest.mark.parametrize("item_data", sorted(set(ItemData) - {ItemData.NONE}))
def test_item_pages_give_their_own_values(tmp_path, item_data):
    shop = Shop(ShopOptions(items=30, item_data=item_data, hazards=Hazard.ITEM_STATE))
    outcome, _ = analyse(tmp_path, shop, shop.start_path, item_pages=True)
    assert figures(shop, outcome) == (1, 1, 1)
    on_page = {(row.url, row.value) for row in outcome.rows if row.source != "interaction"}
    assert on_page >= {(url, value) for url, _, value in shop.static_truth(BASE)}
    hidden = [row for row in outcome.rows if row.source == "interaction"]
    filtered = [row for row in outcome.rows if row.source != "static"]
    assert outcome.summary["hidden_share"] == len(hidden) / len(filtered) > 0.5


def test_the_summary_sets_what_was_found_beside_the_sites_counts(tmp_path):
    shop = Shop(ShopOptions(style="titled-links"))
    outcome, _ = analyse(tmp_path, shop, shop.start_path)
    pairs = len(shop.truth(BASE))
    assert all(entry["found"] == entry["expected"] for entry in outcome.summary["values"])
    assert outcome.summary["progress"][-1][1] == pairs
    assert outcome.notes[0].startswith("Complete: ")
    assert "each agrees with the site's own count" in outcome.notes[0]
    row = outcome.rows[0]
    assert row.confidence == 0.99
    assert row.evidence.startswith(f"Listed at {BASE}")
    assert f'the link "{row.value}' in row.evidence
