import json

import pytest
from openpyxl import load_workbook
from pyarrow import parquet

from linkcrawl.api.attributes import Attributes
from linkcrawl.pipelines.results import AttributeRow, Outcome


def result(items, source="static", **summary):
    rows = [
        AttributeRow(f"http://shop.test/{number}", name, value, source, 1, "")
        for number, item in enumerate(items)
        for name, values in item.items()
        for value in ([values] if isinstance(values, str) else values)
    ]
    return Attributes(1, Outcome("guided", rows, summary=summary))


def column(values, **options):
    return [row["X"] for row in result([{"X": value} for value in values], **options).wide()]


SHOP = result(
    [
        {"Price (filter)": "Over £99", "GTIN": "04012345678901", "SKU": "0638", "Price": "1233.50"},
        {"Availability": "OutOfStock", "Name": "Cap"},
    ]
)
COLUMNS = ["url", "Name", "Price", "Availability", "SKU", "GTIN", "Price (filter)"]
FIRST = ["http://shop.test/0", "", 1233.5, "", "0638", "04012345678901", "Over £99"]


def read_parquet(path):
    return parquet.read_table(path).to_pylist()


def read_json_lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def read_workbook(path):
    header, *rows = load_workbook(path).active.values
    return [dict(zip(header, row, strict=True)) for row in rows]


@pytest.mark.parametrize(
    ("name", "read"),
    [("a.parquet", read_parquet), ("a.jsonl", read_json_lines), ("a.xlsx", read_workbook)],
)
def test_prices_are_numbers_and_codes_stay_text(tmp_path, name, read):
    SHOP.write(tmp_path / name, wide=True)
    first, second = read(tmp_path / name)
    assert list(first) == COLUMNS
    assert [cell or "" for cell in first.values()] == FIRST
    assert second["Price"] is None


def test_a_csv_has_plain_decimals(tmp_path):
    SHOP.write(tmp_path / "a.csv", wide=True)
    assert ",1233.50,,0638," in (tmp_path / "a.csv").read_text()


def test_python_gets_text_unless_it_asks_for_numbers():
    assert [row["Price"] for row in SHOP.wide()] == ["1233.50", ""]
    assert [row["Price"] for row in SHOP.wide(numbers=True)] == [1233.5, None]


def test_prices_that_were_saved_as_printed_stay_text():
    saved = result([{"Price": ["£10 - £20", "£12.00"]}, {"Price": "5"}])
    assert [row["Price"] for row in saved.wide(numbers=True)] == ["£10 - £20 | £12.00", "5"]


def test_categories_read_as_paths():
    parents = {"Pans": "Kitchen", "Kitchen": "Home", "Shoes": "Men", "A": "B", "B": "A"}
    items = [["Pans", "Home", "Sale", "Kitchen"], ["Home"], ["Women", "Shoes"], ["A", "B"]]
    assert column(items, paths={"X": {child: [parent] for child, parent in parents.items()}}) == [
        "Home > Kitchen > Pans | Sale",
        "Home",
        "Women | Shoes",
        "B > A | A > B",
    ]


def test_a_list_is_split_where_its_entries_recur():
    assert column(["L, M, XS", "M, XS", "L"]) == ["L | M | XS", "M | XS", "L"]


@pytest.mark.parametrize(
    "values",
    [
        ["Lyon, France", "Nice, France", "France"],
        ["3 May, 2020", "3 May, 2021", "9 June, 2020", "9 June, 2021"],
        ["1,5", "5,1", "1"],
        ["Soft, warm and light"],
    ],
)
def test_other_commas_stay(values):
    assert column(values) == values


def test_a_filters_value_is_never_split():
    values = ["Hats, caps", "caps, Hats"]
    assert column(values, source="interaction") == values
