"""A store with results for every view of the report."""

from __future__ import annotations

import random
from collections.abc import Iterator
from pathlib import Path

from linkcrawl.demo.department import Department
from linkcrawl.demo.server import Request, Response, Site
from linkcrawl.demo.shop import Shop, ShopOptions
from linkcrawl.output import write_rows
from linkcrawl.pipelines.results import AttributeRow, Outcome
from linkcrawl.pipelines.store import Store
from tests.support.commands import add_crawl, run
from tests.support.stores import fill, page_at

SHOP, DEPARTMENT = "http://shop.test", "http://cs.test"
_WORDS = [
    a + b for a in "al bir ced dam el fir gor haz".split() for b in "der ch son wick ley".split()
]


def _with_address(site: Site) -> Site:
    def addressed(request: Request) -> Response:
        response = site(request)
        return Response.html(f"{response.body.decode()}<p>Honolulu, HI 96822", response.status)

    return addressed


class Results:
    """Crawls 1 and 2 are of a shop that changes in between, and 3 is of a department."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.store = folder / "store.db"
        self.shop = Shop(ShopOptions(items=60, filters=2, values=3))
        self._find_attributes()
        self.shop.revise(0.1)
        self._find_attributes()
        self.facts = self.shop.truth(SHOP)

        department = Department(people=12, strangers=30)
        department.write_records(folder / "people.csv")
        add_crawl(self.store, _with_address(department), f"{DEPARTMENT}/", "site")
        self.map("--extract", "zip")

        self.truth = ["--truth", folder / "facts.csv", "--truth", folder / "pages.csv"]
        write_rows(dict.fromkeys(["url", "attribute", "value"], str), self.facts, self.truth[1])
        pages = department.truth(DEPARTMENT).items()
        write_rows(dict.fromkeys(["url", "record_id"], str), pages, self.truth[3])

    def map(self, *arguments: object) -> str:
        records = ("--records", self.folder / "people.csv", "--column", "name")
        return run("map", *records, "--store", self.store, *arguments).stdout

    def report(self, name: str = "report.html", *arguments: object) -> Path:
        run("report", "--store", self.store, "-o", self.folder / name, *self.truth, *arguments)
        return self.folder / name

    def _find_attributes(self) -> None:
        add_crawl(self.store, self.shop, SHOP + self.shop.start_path, "facets")
        run("attributes", "--store", self.store, "--items", self.shop.item_pattern)


def large_report(folder: Path, items: int) -> Path:
    """Each item has a product record with a description, and a value of six filters."""
    with Store.open(folder / "large.db", create=True) as store:
        rows = [row for item in range(items) for row in _rows_of(item)]
        store.save(fill(store, [page_at("/")]), "attributes", Outcome("guided", rows))
    run("report", "--store", folder / "large.db", "-o", folder / "large.html")
    return folder / "large.html"


def _rows_of(item: int) -> Iterator[AttributeRow]:
    draw = random.Random(item)
    words = draw.choices(_WORDS, k=24)
    url = f"{SHOP}/product/{'-'.join(words[:3])}-{item}"
    fields = {
        "Name": f"{' '.join(words[:3]).title()} {item}",
        "Price": f"{draw.uniform(1, 500):.2f}",
        "Currency": "EUR",
        "Availability": draw.choice(["InStock", "OutOfStock"]),
        "SKU": f"A-{item:07}",
        "Image": f"{SHOP}/media/{draw.getrandbits(64):x}.jpg",
        "Description": " ".join(words).capitalize(),
    }
    for name, value in fields.items():
        yield AttributeRow(url, name, value, "static", 0.99, "On the item's page")
    for size in (2, 5, 7, 13, 31, 101):
        evidence = f"Listed at {SHOP}/shop?f{size}={item % size}"
        yield AttributeRow(
            url, f"Filter {size}", f"Value {item % size}", "interaction", 1, evidence
        )
