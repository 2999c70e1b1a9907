"""The catalogue, coverage and changes of a shop that was really crawled, in real browsers."""

import pytest

from tests.support.boutique import ITEMS
from tests.support.browsers import settled
from tests.support.commands import rows_of, run

pytestmark = pytest.mark.services


def names(tab):
    return [name.split()[0] for name in tab.texts(".item .name strong")]


def choose(tab, value):
    if not tab.texts(".filters[open]"):
        tab.click(".filters > summary")
    tab.click(".facet label", value)


def test_filters_narrow_across_attributes_and_widen_within_one(tab, boutique):
    tab.open(boutique.good)
    choose(tab, "Red")
    assert names(tab) == ["Alder", "Damson", "Gorse"]
    assert tab.texts(".facet label", "Blue") == ["Blue 3"]
    assert tab.texts(".facet label", "Women") == ["Women 2"]
    choose(tab, "Blue")
    choose(tab, "Women")
    assert names(tab) == ["Alder", "Cedar", "Gorse"]


def test_the_export_is_the_filtered_part_of_the_wide_table(tab, boutique):
    tab.open(f"{boutique.good}#1/catalogue?is.Department=Men&sort=-price")
    exported = rows_of(tab.download(".export").read_text("utf-8-sig"))
    wide = rows_of(run("attributes", "--store", boutique.store, "--crawl", 1, "--wide").stdout)
    men = [row for row in wide if row["Department"] == "Men"]
    assert len(exported) == 4
    assert exported == sorted(men, key=lambda row: -float(row["Price"]))


def test_name_price_and_stock_are_shown_and_sort(tab, boutique):
    tab.open(boutique.good)
    assert tab.texts(".item .name", "Damson") == ["Damson Boot 9", "Damson Boot 10"]
    assert tab.text(".item", "Birch").startswith("Birch Cap 9.50 GBP out of stock")
    tab.click(".sorting .price")
    assert names(tab) == [item.name.split()[0] for item in sorted(ITEMS, key=lambda i: i.price)]
    tab.click(".sorting .stock")
    assert tab.texts(".item .stock")[-3:] == ["in stock", "pre order", "out of stock"]
    tab.click(".sorting .stock")
    assert names(tab)[0] == "Birch"


def test_prices_filter_by_the_shops_bands_and_by_any_range(tab, boutique):
    tab.open(boutique.good)
    choose(tab, "Under £20")
    assert names(tab) == ["Birch", "Elm"]
    tab.click(".chip.chosen")
    tab.type("[name=min]", "9,50")
    tab.type("[name=max]", "40")
    assert names(tab) == ["Birch", "Cedar", "Gorse"]


def test_a_search_finds_the_starts_of_words_whatever_their_case_and_accents(tab, boutique):
    tab.open(boutique.good)
    tab.type(".search", "men")
    assert names(tab) == ["Birch", "Damson", "Damson", "Fir"]
    tab.type(".search", "ECRU wom")
    assert names(tab) == ["Elm"]
    tab.click(".item summary")
    assert "hidden" in tab.text("tbody tr", "Linen")
    assert f"{boutique.base}/?fabric=Linen" in tab.each("tbody a", "(a) => a.href")


def test_back_reload_and_a_shared_link_keep_the_place(tab, boutique):
    def place():
        search = tab.each(".search", "(input) => input.value")
        return search, tab.texts(".chip.chosen"), names(tab), tab.texts(".item[open] strong")

    tab.open(boutique.good)
    choose(tab, "Blue")
    tab.type(".search", "men")
    searched = place()
    tab.click(".sorting .name")
    tab.click(".item summary", "Birch")
    here = (["men"], ["Colour: Blue ×"], ["Fir", "Birch"], ["Birch Cap"])
    settled(lambda: "item=" in tab.run("() => location.hash"))
    shared = tab.run("() => location.href")

    tab.click("nav.views a", "Crawl")
    settled(lambda: not names(tab))
    tab.click("nav.views a", "Catalogue")
    settled(lambda: place() == here)
    tab.back()
    settled(lambda: tab.texts(".views [aria-current]") == ["Crawl"])
    tab.back()
    tab.reload()
    assert place() == here
    tab.back()
    settled(lambda: place() == searched)
    tab.back()
    settled(lambda: place() == ([""], ["Colour: Blue ×"], ["Birch", "Cedar", "Fir"], []))
    tab.open(shared)
    assert place() == here


def test_pictures_load_only_when_asked_for(tab, boutique):
    tab.open(f"{boutique.good}#1/catalogue?q=alder")
    assert not tab.texts("img") and not tab.requests()
    tab.click(".pictures")
    tab.each("img", "(img) => img.scrollIntoView()")
    settled(lambda: tab.each("img", "(img) => img.naturalWidth") == [9])
    assert "/pictures/product/alder-coat.svg" in boutique.pictures_asked
    assert all(url.startswith(f"{boutique.base}/pictures/") for url in tab.requests())
    tab.reload()
    assert not tab.texts("img")


def test_coverage_is_green_only_where_every_value_was_read(tab, boutique):
    tab.open(f"{boutique.good}#1/coverage")
    assert tab.text(".banner.good").startswith("Complete")
    tab.open(boutique.bad)
    tab.click(".banner.warn a")
    settled(lambda: tab.texts(".banner.warn", "Incomplete"))
    assert tab.texts(".bar:has(.meter.bad)") == ["Fabric 2 of 4 values"]
    assert len(tab.texts(".bar:has(.meter.good)")) == 3
    linen, cord = (tab.text(".value", value) for value in ("Linen", "Cord"))
    assert linen.startswith("Linen failed 0 of 2") and "500" in linen
    assert cord.startswith("Cord barred 0 of 2") and "robots" in cord
    tab.click(".tree a", "Over £100")
    settled(lambda: names(tab) == ["Alder", "Fir"])


def test_what_was_not_fetched_is_listed_by_cause(tab, boutique):
    tab.open(f"{boutique.bad}#2/crawl")
    for cause, path in ("404", ITEMS[2].path), ("500", "/?fabric=Linen"), ("robots", "Cord"):
        tab.click(".fold summary", cause)
        assert any(url.endswith(path) for url in tab.texts(".fold[open] .url a"))


def test_changes_have_prices_and_stock_and_nothing_that_was_not_read(tab, boutique):
    tab.open(f"{boutique.bad}#2/changes")
    assert tab.texts(".change:has(del, ins)") == [
        "price changed Alder Coat Price: 120.00 → 102.00 down 15.0%",
        "stock changed Elm Sock Availability: InStock → OutOfStock sold out",
    ]
    (scarf,) = tab.texts(".change", "Cedar Scarf")
    assert scarf.startswith("not compared") and "page was not read" in scarf
    tab.choose("[name=kind]", "price changed")
    assert len(tab.texts(".change")) == 1


def test_an_item_whose_page_was_not_found_keeps_its_values(tab, boutique):
    tab.open(f"{boutique.bad}#2/catalogue?q=cedar")
    item = tab.text(".item")
    assert all(text in item for text in ("page did not load", "25.00", "Blue", "Silk"))
    assert not tab.texts(".item .chip.hidden")
