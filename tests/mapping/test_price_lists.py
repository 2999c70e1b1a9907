"""Price lists as suppliers write them, against a shop whose items have variants."""

import json
from pathlib import Path

import pytest

from linkcrawl.analysis.mapping.records import RecordSource, load_records
from tests.support.commands import add_crawl, rows_of, run
from tests.support.crawls import Web
from tests.support.mapping import matches, site_of, table_of

SHOP = "http://shop.test"
SIZES = {"Medium": 10, "Large": 12, "Extra Large": 15}
NAMES = ["Alder Throw", "Birch Throw", "Cedar Lamp", "Damson Bowl", "Elm Mirror", "Fir Vase"]


def path_of(name):
    return f"/product/{name.lower().replace(' ', '-')}"


def item_page(number, name):
    """Throws come in sizes. The second gives all of them one SKU."""

    def offer(price):
        return {"offers": {"price": price, "priceCurrency": "GBP", "availability": "InStock"}}

    product = {"@type": "Product", "name": name, "sku": f"TH-10{number}", **offer(10)}
    if name.endswith("Throw"):
        sizes = [
            {"sku": f"TH-10{number}-{0 if number else n}", "size": size, **offer(price)}
            for n, (size, price) in enumerate(SIZES.items())
        ]
        product |= {"@type": "ProductGroup", "hasVariant": sizes}
    data = f'<script type="application/ld+json">{json.dumps(product)}</script>'
    return f"<title>{name}</title>{data}<h1>{name}</h1><p>£10.00"


def listing(names):
    cards = "".join(f'<li><a href="{path_of(name)}">{name}</a> £10.00' for name in names)
    links = '<li><a href="/?colour=red">Red (2)</a><li><a href="/?colour=blue">Blue (4)</a>'
    return f"<aside><h3>Colour</h3><ul>{links}</ul></aside><main><ul>{cards}</ul></main>"


@pytest.fixture(autouse=True)
def shop(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    listings = {"/": NAMES, "/?colour=red": NAMES[:2], "/?colour=blue": NAMES[2:]}
    pages = {path: listing(names) for path, names in listings.items()}
    pages |= {path_of(name): item_page(number, name) for number, name in enumerate(NAMES)}
    add_crawl(Path("linkcrawl.db"), Web(pages), f"{SHOP}/", "facets")


def filled_in(table, *arguments):
    Path("list.csv").write_text(table)
    return rows_of(run("map", "--records", "list.csv", "--with-attributes", *arguments).stdout)


def prices(rows):
    return [(row["Price"] and float(row["Price"]), row.get("Size", "")) for row in rows]


def test_a_variants_sku_gets_that_variants_price():
    rows = filled_in("sku\nTH-100-2\nth100.1\nTH-102\nTH-100-7\nTH-101-0\n")
    assert prices(rows) == [(15, "Extra Large"), (12, "Large"), (10, ""), ("", ""), (10, "")]
    assert rows[0]["url"] == f"{SHOP}/product/alder-throw#variant=TH-100-2"
    assert [row["Colour"] for row in rows[:3]] == ["Red", "Red", "Blue"]


def test_one_variant_does_not_get_its_items_lowest_price():
    rows = filled_in("sku,name\nTH-100-2,Alder Throw\nTH-102,Cedar Lamp\n")
    assert prices(rows) == [(15, "Extra Large"), (10, "")]


def test_a_name_with_an_option_gets_that_variant():
    names = ["Alder Throw - Extra Large", "Alder Throw - Large", "Birch Throw (Medium)"]
    rows = filled_in("\n".join(["name", *names, "Alder Throw - Small"]))
    assert prices(rows) == [(15, "Extra Large"), (12, "Large"), (10, "Medium"), ("", "")]
    (whole,) = filled_in("name\nAlder Throw")
    assert (whole["url"], float(whole["Price"])) == (f"{SHOP}/product/alder-throw", 10)


def test_decisions_on_variants_hold():
    table = "id,sku\na,TH-100-0\nb,TH-100-1\nc,TH-100-2\n"
    urls = [row["url"] for row in filled_in(table)]
    verdicts = f"{urls[0]},a,accept\n{urls[1]},b,accept\n{urls[2]},c,reject\n"
    Path("d.csv").write_text(f"url,record_id,decision\n{verdicts}")
    rows = filled_in(table, "--decisions", "d.csv")
    assert [row["url"] for row in rows] == [*urls[:2], ""]
    assert rows[2]["evidence"] == f"you rejected {urls[2]}"


@pytest.mark.parametrize("name", ["Alder Throw", "Torley Alder Throw (AW26)"])
def test_a_buttons_label_does_not_overrule_the_name(tmp_path, name):
    links = '<a href="/1">Alder Throw</a><a href="/1" title="Options for Alder Throw">Choose</a>'
    reader = site_of(tmp_path, {"/": links, "/1": "<title>Alder Throw</title>"})
    assert matches(reader, table_of(name), kind="product") == {"/1": name}


@pytest.mark.parametrize(
    ("first", "is_header"),
    [("SKU", 1), ("Item No.", 1), ("ISBN-13", 1), ("Description", 1), ("Model X", 0), ("Nod", 0)],
)
def test_a_table_of_one_column_may_have_a_header(first, is_header):
    Path("list.csv").write_text(f"{first}\nAlder Throw\nBirch Throw\n")
    assert len(load_records(RecordSource("list.csv"))) == 3 - is_header
