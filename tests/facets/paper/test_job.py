from pathlib import Path

import pytest

from linkcrawl.analysis.evaluation.attributes import from_listings, score, sweep
from linkcrawl.analysis.facets.item_rule import ItemRule
from linkcrawl.analysis.facets.paper import find_attributes, query_links, sets
from linkcrawl.demo.shop import Shop, ShopOptions
from linkcrawl.extract import block_of
from linkcrawl.pipelines.errors import InputError
from linkcrawl.pipelines.items import Anchor, Link, Page, Place
from linkcrawl.pipelines.store import Reader
from tests.support.practice import every_page
from tests.support.stores import stored

BASE = "http://shop.test"
ITEMS = ItemRule(pattern="/item/")
SHOP = Shop(ShopOptions(seed=4, items=300, values=4))


def listing(path: str, items: str, **links: str) -> Page:
    """`items` has a digit for each item, and `links` maps anchors to paths."""
    place = Place(caption="Type")
    found = [Link(f"{BASE}/item/{digit}") for digit in items]
    found += [Link(BASE + target, Anchor(text), place) for text, target in links.items()]
    return Page(BASE + path, 200, "text/html", blocks=(block_of(found),))


@pytest.fixture
def small(tmp_path: Path) -> Reader:
    filters = {"Tops": "/tops", "Girls": "/girls", "Sale": "/sale"}
    pages = [
        listing("/all", "12", Next="/all/2", About="/about", **filters),
        listing("/all/2", "34", Previous="/all", **filters),
        listing("/tops", "13", Back="/all", Blouse="/tops/blouse", Girls="/girls"),
        listing("/tops/blouse", "3", Back="/tops"),
        listing("/girls", "34"),
        listing("/sale", "45"),
        listing("/about", ""),
    ]
    return stored(tmp_path, pages)


@pytest.fixture(scope="module")
def shop(tmp_path_factory: pytest.TempPathFactory) -> Reader:
    pages = every_page(SHOP, BASE + SHOP.start_path, item_css="table.specification")
    return stored(tmp_path_factory.mktemp("shop"), pages)


def test_an_object_gets_the_text_of_each_link_into_a_subset(small: Reader) -> None:
    rows = find_attributes(small, ITEMS, 3).rows
    assert [(row.url[-1], row.attribute, row.value) for row in rows] == [
        ("1", "Type", "Tops"),
        ("3", "Type", "Blouse"),
        ("3", "Type", "Girls"),
        ("3", "Type", "Tops"),
        ("4", "Type", "Girls"),
    ]
    assert rows[1].evidence == f"listed at {BASE}/tops/blouse, linked from {BASE}/tops"


def test_links_fall_into_the_six_classes(small: Reader) -> None:
    links = query_links(small, ITEMS, 3)
    kinds = {(link.query.removeprefix(BASE), link.anchor): link.kind for link in links}
    assert kinds["/all", ""] == "item"
    assert kinds["/all", "Next"] == "pagination"
    assert kinds["/all", "About"] == "other"
    assert kinds["/all", "Tops"] == kinds["/tops", "Blouse"] == "drill-down"
    assert kinds["/tops", "Back"] == "roll-up"
    assert kinds["/all", "Sale"] == kinds["/tops", "Girls"] == "unrelated query"


@pytest.mark.parametrize(
    "rule",
    [ITEMS, ItemRule(text="Add to basket"), ItemRule(css="table.specification")],
    ids=["pattern", "text", "css"],
)
def test_a_shop_that_meets_the_assumptions_reaches_the_published_figures(
    shop: Reader, rule: ItemRule
) -> None:
    result = score(SHOP.truth(BASE), from_listings(find_attributes(shop, rule).rows))
    assert min(result.precision, result.weighted_precision, result.named) >= 0.98
    assert result.recall >= 0.97


def test_rows_do_not_depend_on_how_the_work_is_cut_up(
    shop: Reader, monkeypatch: pytest.MonkeyPatch
) -> None:
    whole = find_attributes(shop, ITEMS).rows
    monkeypatch.setattr(sets, "_STEP", 50)
    assert find_attributes(shop, ITEMS).rows == whole
    assert len({row[:3] for row in whole}) == len(whole)


def test_too_low_a_threshold_loses_recall_as_in_table_4(shop: Reader) -> None:
    scores = dict(sweep(shop, ITEMS, SHOP.truth(BASE), [2, 5]))
    assert scores[2].recall < 0.97 <= scores[5].recall


def test_no_items_or_no_useful_links_give_no_rows(small: Reader, tmp_path: Path) -> None:
    outcome = find_attributes(small, ItemRule(pattern="/nowhere/"))
    assert not outcome.rows
    assert "No page of the crawl is an item" in outcome.notes[0]
    assert not find_attributes(stored(tmp_path, [listing("/all", "12")]), ITEMS).rows


def test_a_missing_rule_or_a_bad_threshold_is_explained(small: Reader) -> None:
    with pytest.raises(InputError, match="--items, --item-text or --item-css"):
        find_attributes(small, ItemRule())
    with pytest.raises(InputError, match="1 or more, not 0"):
        find_attributes(small, ITEMS, 0)


def test_rows_do_not_depend_on_the_order_of_fetching(shop: Reader, tmp_path: Path) -> None:
    backwards = stored(tmp_path, list(shop.pages())[::-1], start=shop.crawl.start_urls)
    for threshold in (2, 5, 12):
        rows = find_attributes(shop, ITEMS, threshold).rows
        assert find_attributes(backwards, ITEMS, threshold).rows == rows
