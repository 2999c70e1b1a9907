"""Score the product record on saved pages, each read alone.

A folder holds products.warc.gz and products.truth.jsonl. A line of the truth has a `url`, and for
each field the list of values that are right; `unjudged` may list fields that were not labelled.
The figure is F1 as Zyte's product extraction benchmark defines it, in which silence means in stock.
"""

from __future__ import annotations

import argparse
import json
import sys
from collections.abc import Callable, Hashable, Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any

from selectolax.lexbor import LexborHTMLParser
from warcio import ArchiveIterator

from benchmarks.measuring import markdown
from linkcrawl.analysis.facets.read.product import Product, read_product
from linkcrawl.extract.decoding import to_utf8

GONE = ("OutOfStock", "SoldOut", "Discontinued")
KEYS: dict[str, Callable[[str], Hashable]] = {
    "price": Decimal,
    "regular_price": Decimal,
    "currency": str,
    "sku": str,
    "availability": GONE.__contains__,
    "brand": str.casefold,
}
Labelled = list[tuple[dict[str, Any], Product]]


def saved_pages(archive: Path) -> Iterator[tuple[str, bytes]]:
    """Each page's URL, and its HTML as UTF-8."""
    with archive.open("rb") as file:
        for record in ArchiveIterator(file):
            if record.rec_type == "response":
                kind = record.http_headers.get("content-type", "")
                html, _ = to_utf8(record.content_stream().read(), kind)
                yield record.rec_headers["WARC-Target-URI"], html


def labelled(folder: Path) -> Labelled:
    pages = dict(saved_pages(folder / "products.warc.gz"))
    truths = map(json.loads, (folder / "products.truth.jsonl").read_bytes().splitlines())
    return [
        (truth, read_product(LexborHTMLParser(pages[truth["url"]]), truth["url"]) or Product())
        for truth in truths
    ]


def f1(pages: Labelled, field: str, show_errors: bool) -> str:
    judged = [pair for pair in pages if field not in pair[0].get("unjudged", ())]
    if not any(field in truth for truth, _ in judged):
        return ""
    key, right, found, real = KEYS[field], 0, 0, 0
    for truth, product in judged:
        value = product.fields()[field] or ("InStock" if field == "availability" else None)
        true = truth.get(field, [])
        is_right = value is not None and key(value) in map(key, true)
        right, found, real = right + is_right, found + bool(value), real + bool(true)
        if show_errors and not is_right and (value or true):
            print(f"{field}: {value!r} for {true} at {truth['url']}", file=sys.stderr)
    return f"{2 * right / (found + real):.3f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--errors", action="store_true", help="list each wrong value")
    args = parser.parse_args()
    sets = {folder: labelled(folder) for folder in args.folders}
    rows = [
        (folder, len(pages), *(f1(pages, field, args.errors) for field in KEYS))
        for folder, pages in sets.items()
    ]
    print(markdown(("Folder", "Pages", *KEYS), rows))


if __name__ == "__main__":
    main()
