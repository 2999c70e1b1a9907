import sqlite3
from contextlib import closing
from pathlib import Path

import openpyxl
import pytest

from linkcrawl.demo.price_list import price_list
from linkcrawl.demo.server import serve
from linkcrawl.demo.shop import ItemData, Shop, ShopOptions
from tests.support.commands import add_crawl, rows_of, run
from tests.support.crawls import Web

START = "http://staff.test/"
PEOPLE = {"007": "Ilse Varnholt", "012": "Tobin Quill", "=13": "Mira Tolland"}
MAP = ("map", "--records", "people.csv", "--column", "name")


def staff_site():
    links = "".join(f'<li><a href="/~{n}">{name}</a>' for n, name in enumerate(PEOPLE.values()))
    pages = {
        f"/~{n}": f"<title>{name}</title><h1>{name}</h1><p>Room {n}, u{n}@staff.test"
        for n, name in enumerate(PEOPLE.values())
    }
    return Web({"/": f"<h1>Faculty</h1><ul>{links}</ul>", **pages})


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = "".join(f"{id_},{name}\n" for id_, name in PEOPLE.items())
    Path("people.csv").write_text(f"id,name\n{rows}99,Dana Okoro\n")
    add_crawl(tmp_path / "linkcrawl.db", staff_site(), START, "site")


def matched(result):
    return {row["url"]: row["record_id"] for row in rows_of(result.stdout) if row["record_id"]}


def test_rows_go_to_the_pipe_and_the_summary_beside_it():
    result = run(*MAP)
    assert matched(result) == {f"{START}~0": "007", f"{START}~1": "012", f"{START}~2": "'=13"}
    assert "3 matched" in result.stderr
    assert "linkcrawl report --crawl 1" in result.stderr


def test_given_a_url_it_crawls_first():
    with serve(staff_site()) as base:
        result = run(*MAP, base, "--delay", 0)
    assert matched(result)[f"{base}/~1"] == "012"
    assert "Crawl 2 finished" in result.stderr


def test_joined_table_with_extracted_columns():
    run(*MAP, "--extract", "email", "--extract", r"room=Room (\d+)", "--joined", "all.xlsx")
    assert list(openpyxl.load_workbook("all.xlsx").active.values) == [
        ("id", "name", "url", "email", "room"),
        ("007", "Ilse Varnholt", f"{START}~0", "u0@staff.test", "0"),
        ("012", "Tobin Quill", f"{START}~1", "u1@staff.test", "1"),
        ("=13", "Mira Tolland", f"{START}~2", "u2@staff.test", "2"),
        ("99", "Dana Okoro", None, None, None),
    ]


def test_records_from_a_pipe_can_be_joined():
    run("map", "--records", "-", "--joined", "all.csv", stdin="Tobin Quill\nDana Okoro\n")
    assert Path("all.csv").read_text() == f"name,url\nTobin Quill,{START}~1\nDana Okoro,\n"


def test_write_back_after_a_dry_run():
    command = ("map", "--records", "sqlite:///staff.db", "--write-back")
    with closing(sqlite3.connect("staff.db", isolation_level=None)) as database:
        database.execute("CREATE TABLE people AS SELECT '007' AS id, 'Ilse Varnholt' AS name")
        assert f"007: url = {START}~0" in run(*command, "--dry-run").stderr
        assert database.execute("SELECT * FROM people").fetchall() == [("007", "Ilse Varnholt")]
        assert "Filled 1 cell of people" in run(*command).stderr
        assert database.execute("SELECT url FROM people").fetchall() == [(f"{START}~0",)]


def test_decisions_and_destinations_apply():
    Path("pages.txt").write_text(f"{START}~0\n{START}~1\n")
    Path("d.csv").write_text(f"url,record_id,decision\n{START}~0,007,reject\n{START}~1,99,accept")
    result = run(*MAP, "--destinations", "pages.txt", "--decisions", "d.csv")
    assert matched(result) == {f"{START}~1": "99"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--column", "nmae"], "Its columns are: 'id', 'name'"),
        (["-o", "missing/a.csv"], "there is no folder"),
        (["-o", "people.csv"], "would replace people.csv"),
        (["--extract", "fax"], "--extract knows"),
        (["--write-back"], "--joined FILE writes a copy"),
        (["--dry-run"], "is for --write-back"),
        (["--lambda", "0"], "is for --method paper"),
        (["--crawl", "1"], "but not both"),
    ],
)
def test_a_mistake_is_refused_before_any_request(arguments, message):
    site = staff_site()
    with serve(site) as base:
        assert message in run(*MAP, base, *arguments, exit_code=2).stderr
    assert not site.asked


def test_when_nothing_matches_it_says_what_to_try():
    Path("people.csv").write_text("id,name\n1,Dana Okoro\n")
    assert "Check that --column" in run(*MAP).stderr


def test_a_crawl_option_without_a_url_is_refused():
    assert "needs a URL" in run(*MAP, "--depth", 2, exit_code=2).stderr


def test_by_record_has_every_row_with_its_page_or_a_reason():
    with Path("people.csv").open("a") as file:
        file.write("14,Tobin Quill\n15,\n")
    result = run(*MAP, "--by", "record", "--extract", "email")
    columns = "record_id", "url", "status", "email", "candidates"
    assert [tuple(row[c] for c in columns) for row in rows_of(result.stdout)] == [
        ("007", f"{START}~0", "matched", "u0@staff.test", ""),
        ("012", "", "ambiguous", "", f"{START}~1"),
        ("'=13", f"{START}~2", "matched", "u2@staff.test", ""),
        ("99", "", "none", "", ""),
        ("14", "", "ambiguous", "", f"{START}~1"),
        ("15", "", "none", "", ""),
    ]
    reasons = [row["evidence"].partition(";")[0] for row in rows_of(result.stdout)[3:]]
    assert reasons == [
        "no page or link of the crawl is about it",
        "2 records fit",
        "the row has no name",
    ]
    assert "2 of 5 records got a page" in result.stderr


def test_a_repeated_column_joins_its_parts():
    Path("parts.csv").write_text("id,a,b\n1,Ilse,Varnholt\n2,Tobin,Varnholt\n")
    result = run("map", "--records", "parts.csv", "--column", "a", "--column", "b")
    assert matched(result) == {f"{START}~0": "1"}


@pytest.mark.parametrize("record_id", ["007", ""])
def test_a_rejected_url_leaves_the_table(record_id):
    command = ("map", "--records", "sqlite:///staff.db", "--write-back")
    Path("d.csv").write_text(f"url,record_id,decision\n{START}~0,{record_id},reject\n")
    with closing(sqlite3.connect("staff.db", isolation_level=None)) as database:
        database.execute("CREATE TABLE people (id, name)")
        database.executemany("INSERT INTO people VALUES (?, ?)", PEOPLE.items())
        run(*command)
        run(*command[:-1], "--decisions", "d.csv", "--joined", "all.csv")
        assert "007,Ilse Varnholt,\n" in Path("all.csv").read_text()
        assert "Removed 1 URL that you rejected" in run(*command, "--decisions", "d.csv").stderr
        urls = database.execute("SELECT url FROM people").fetchall()
    assert urls == [(None,), (f"{START}~1",), (f"{START}~2",)]


def test_start_urls_crawl_many_sites_and_tie_rows_to_them():
    Path("people.csv").write_text("id,name,dept\n1,Tobin Quill,North\n2,Tobin Quill,South\n")
    with serve(staff_site()) as north, serve(staff_site()) as south:
        Path("sites.csv").write_text(f"url,dept\n{north},North\n{south},South\n")
        result = run(*MAP, "--start-urls", "sites.csv", "--delay", 0)
    assert matched(result) == {f"{north}/~1": "1", f"{south}/~1": "2"}
    assert run(*MAP, "--start-urls", "sites.csv", "--crawl", 2).stdout == result.stdout


def test_a_price_list_comes_back_with_the_shops_prices_and_attributes():
    shop = Shop(ShopOptions(items=24, filters=2, item_data=ItemData.JSON_LD))
    with serve(shop) as base:
        facts = {(url, fact): value for url, fact, value in shop.static_truth(base)}
        items = [(url, facts[url, "Name"], facts[url, "Brand"]) for url, f in facts if f == "Name"]
        listed = list(price_list(items))
        rows = "".join(f'{row.id},"{row.name}",1.00\n' for row in listed)
        Path("list.csv").write_text(f"id,name,price\n{rows}X,Kestrel Lantern 9,2.00\n")
        flags = ("--records", "list.csv", "--with-attributes", "--delay", 0)
        result = run("map", base + shop.start_path, *flags, "--joined", "all.xlsx", "-o", "by.csv")
    header, *cells = openpyxl.load_workbook("all.xlsx").active.values
    *found, stranger = (dict(zip(header, row, strict=True)) for row in cells)
    colours = {url: value for url, attribute, value in shop.truth(base) if attribute == "Colour"}
    assert [(row["url"], row["price"], row["Price (site)"], row["Colour"]) for row in found] == [
        (url, "1.00", float(facts[url, "Price"].lstrip("£$€")), colours[url]) for *_, url in listed
    ]
    assert stranger["url"] is stranger["Price (site)"] is None
    by_record = rows_of(Path("by.csv").read_text())
    assert [row["url"] for row in by_record] == [*(row.url for row in listed), ""]
    assert "24 of 25 records got a page" in result.stderr
