"""One command fills in a price list from a running shop whose answers are known.

PRODUCTS has a JSON line for each item, with its url, name, price and brand. TRUTH has the columns
url, attribute and value. The list has the names in four other spellings, and no key. A row is right
if its URL, its price and all its filter values are. Exits with 1 if under 98% are.
"""

from __future__ import annotations

import argparse
import csv
import json
import re
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Mapping
from decimal import Decimal
from pathlib import Path
from typing import Any

from benchmarks.measuring import LINKCRAWL, markdown
from linkcrawl.analysis.evaluation.attributes import read_facts
from linkcrawl.demo.price_list import price_list
from linkcrawl.output import write_rows
from linkcrawl.pipelines.urls import page_key, user_url

TARGET = 0.98


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("url", help="the shop's start page, on this machine")
    parser.add_argument("products", type=Path)
    parser.add_argument("truth", type=Path)
    parser.add_argument("--store", type=Path, help="keep the crawl here, or use the one there")
    args = parser.parse_args()
    products = [json.loads(line) for line in args.products.read_bytes().splitlines()]
    values = defaultdict(set)
    for url, _, value in read_facts(args.truth):
        values[_key(url)].add(value.casefold())
    with tempfile.TemporaryDirectory() as folder:
        rows = _filled_in(products, args.url, args.store or Path(folder, "shop.db"), Path(folder))
    counts = Counter(
        check
        for row, product in zip(rows, products, strict=True)
        for check in _passed(row, product, values[_key(product["url"])])
    )
    checks = ("URL", "price", "values", "all")
    shares = [f"{counts[check] / len(rows):.3f}" for check in checks]
    print(markdown(("Rows", *checks), [(len(rows), *shares)]))
    return counts["all"] < TARGET * len(rows)


def _filled_in(products: list[Any], url: str, store: Path, folder: Path) -> list[dict[str, str]]:
    items = ((each["url"], each["name"], each.get("brand") or "") for each in products)
    table, filled = folder / "list.csv", folder / "filled.csv"
    write_rows({"id": str, "name": str}, (row[:2] for row in price_list(items)), table)
    crawl = [] if store.exists() else [url, "--delay", "0"]
    flags = ["--records", table, "--with-attributes", "--joined", filled, "--store", store]
    subprocess.run([*LINKCRAWL, "map", *crawl, *flags], check=True)
    with filled.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def _passed(row: Mapping[str, str], product: Mapping[str, Any], values: set[str]) -> list[str]:
    found = {
        value.removeprefix("'").casefold()
        for cell in row.values()
        for path in cell.split(" | ")
        for value in (path, *path.split(" > "))
    }
    price, true_price = row.get("Price"), product.get("price")
    checks = {
        "URL": bool(row["url"]) and _key(row["url"]) == _key(product["url"]),
        "price": _amount(price) == _amount(true_price),
        "values": values <= found,
    }
    return [check for check, passed in {**checks, "all": all(checks.values())}.items() if passed]


def _amount(price: object) -> Decimal | None:
    """Without a currency sign or thousands' commas."""
    digits = re.search(r"\d+(?:\.\d+)?", str(price).replace(",", ""))
    return Decimal(digits[0]) if digits else None


def _key(url: str) -> str:
    return page_key(user_url(url))


if __name__ == "__main__":
    sys.exit(main())
