"""Reading a product page, from its bytes, against extruct on the same pages.

extruct only lists what is declared, so the check is that both find a product on the same pages.
It is timed as it is usually called, with RDFa, and at its fastest, without. The pages are those of
the archive that PRODUCT_PAGES names, or else of ../shared/data/products.warc.gz. With neither
there is nothing to measure, as generated pages are too plain to cost what real ones do.
"""

from __future__ import annotations

import logging
import os
import sys
from pathlib import Path
from typing import Any

import extruct
from selectolax.lexbor import LexborHTMLParser

from benchmarks.accuracy.products import saved_pages
from benchmarks.measuring import Figure, timed
from linkcrawl.analysis.facets.read.product import read_product

FASTEST = ["json-ld", "microdata", "opengraph"]
MIN_AGREEMENT = 0.95


def declares_a_product(data: dict[str, Any]) -> bool:
    kinds = [item.get("@type") for item in data["json-ld"]]
    return "Product" in str(kinds + [item.get("type") for item in data["microdata"]])


def run(workdir: Path) -> list[Figure]:
    archive = Path(os.environ.get("PRODUCT_PAGES", "../shared/data/products.warc.gz"))
    if not archive.exists():
        print(f"no {archive}; set PRODUCT_PAGES to a WARC of product pages", file=sys.stderr)
        return []
    logging.disable()  # The RDFa parser warns of every odd attribute.
    pages = list(saved_pages(archive))

    def peer(syntaxes: list[str]) -> list[dict[str, Any]]:
        return [extruct.extract(h, url, syntaxes=syntaxes, errors="ignore") for url, h in pages]

    products, ours = timed(lambda: [read_product(LexborHTMLParser(h), url) for url, h in pages])
    declared, fastest = timed(lambda: peer(FASTEST))
    _, usual = timed(lambda: peer([*FASTEST, "rdfa"]))
    both = [
        p and p.declared for p, d in zip(products, declared, strict=True) if declares_a_product(d)
    ]
    if sum(map(bool, both)) < MIN_AGREEMENT * len(both):
        raise AssertionError(f"Of {len(both)} declared products, {sum(map(bool, both))} were read")

    def cost(key: str, peer_time: float, work: str) -> Figure:
        each = f"{1000 * ours / len(pages):.0f} ms against {1000 * peer_time / len(pages):.0f} ms"
        return Figure(key, ours / peer_time, "×", f"{work}: {each} a page", at_most=2)

    return [
        cost("product_cost_vs_extruct", usual, f"{len(pages)} real pages"),
        cost("product_cost_vs_lean_extruct", fastest, "The same, with extruct's RDFa off"),
    ]
