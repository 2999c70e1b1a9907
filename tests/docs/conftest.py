import csv
import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from pyarrow import csv as arrow_csv
from pyarrow import parquet

from linkcrawl import settings
from linkcrawl.demo.department import Department
from linkcrawl.demo.server import serve
from linkcrawl.demo.shop import Shop, ShopOptions
from tests.support.manual import ROOT


@pytest.fixture
def on_practice_sites(tmp_path, monkeypatch):
    """Gives a page's text with its example hosts on loopback, in a folder with its files."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(settings, "DOWNLOAD_DELAY", 0)
    monkeypatch.setattr(settings, "AUTOTHROTTLE_ENABLED", False)
    shop, department = Shop(ShopOptions(items=24, filters=2)), Department(people=6, strangers=20)
    department.write_records(tmp_path / "people.csv")
    parquet.write_table(arrow_csv.read_csv("people.csv"), "people.parquet")
    with closing(sqlite3.connect("staff.db")) as database, database, Path("people.csv").open() as f:
        database.execute("CREATE TABLE people (id, name, affiliation)")
        database.executemany("INSERT INTO people VALUES (?, ?, ?)", list(csv.reader(f))[1:])

    names = (value for _, fact, value in shop.static_truth("") if fact == "Name")
    Path("prices.csv").write_text("\n".join(["name", *names]))

    with serve(shop) as shop_base, serve(department) as department_base:

        def localised(page):
            text = (ROOT / page).read_text()
            text = re.sub(r"https://shop\.example/", shop_base + shop.start_path, text)
            return re.sub(
                r"https://(cs\.example\.edu|[ab]\.example|example\.org)", department_base, text
            )

        yield localised
