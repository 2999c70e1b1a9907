"""The rows of a shop are the same however they are cut into runs, stretches and shares."""

import pytest

from linkcrawl.analysis.facets import packed_rows, shares, table
from linkcrawl.analysis.facets.packed_rows import PackedRows
from linkcrawl.api.attributes import Attributes
from linkcrawl.demo.shop import Shop, ShopOptions
from linkcrawl.pipelines.results import AttributeRow, Outcome
from tests.support.guided import analyse

ROWS = [AttributeRow(f"/p/{n // 9}", "Size", f"{n}\ud800", "both", 0.9, "") for n in range(2500)]


@pytest.fixture
def packed():
    rows = PackedRows()
    rows.extend(ROWS[:7])
    rows.extend(ROWS[7:])
    return rows


def test_packed_rows_come_back_as_a_list_has_them(packed):
    assert len(packed) == 2500 and list(packed) == ROWS and packed == ROWS != PackedRows()
    for index in (0, 1024, -1, slice(1000, 2100), slice(2400, 9000), slice(5, 5), slice(9, 0, -2)):
        assert packed[index] == ROWS[index]
    assert packed[1030].value == "1030\ud800"


def test_rows_that_a_caller_has_changed_are_the_ones_written(packed, tmp_path):
    found = Attributes(1, Outcome("guided", packed))
    assert repr(found) == "2,500 values of 1 attribute for 278 items"
    del found.rows[2:]
    found.write(tmp_path / "rows.jsonl")
    assert (tmp_path / "rows.jsonl").read_text().count("\n") == 2 and not found.empty
    found.rows = []
    assert found.empty


def test_small_parts_give_the_same_rows(tmp_path, monkeypatch):
    shop = Shop(ShopOptions(items=40, filters=2, values=3))
    whole = list(analyse(tmp_path, shop, shop.start_path, item_pages=True)[0].rows)
    monkeypatch.setattr(packed_rows, "_RUN", 5)
    monkeypatch.setattr(table, "_ITEMS_AT_ONCE", 7)
    monkeypatch.setattr(shares, "_MOST_BYTES", 10_000)
    assert list(analyse(tmp_path, shop, shop.start_path, item_pages=True)[0].rows) == whole
    assert len({row.url for row in whole if row.source != "static"}) == 40


def test_an_item_under_two_urls_gains_only_the_values_that_it_lacks(packed):
    def row(value, source="interaction"):
        return AttributeRow("/p/hat", "Size", value, source, 0.9, "")

    written = table._Written(rows := PackedRows())
    written.add("/p/hat", [row("S"), row("Hat", "static")])
    written.add("/others", list(packed))
    written.add("/p/hat", [row("S"), row("M"), row("Cap", "static")])
    written.add("/p/hat", [row("M"), row("L")])
    assert [each.value for each in rows if each.url == "/p/hat"] == ["S", "Hat", "M", "L"]
