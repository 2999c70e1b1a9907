"""`linkcrawl attributes` as a whole command, on the guided crawl of a generated shop.

With EARLIER_LINKCRAWL set to the command of another release, that one crawls and analyses the same
shops, and its figures are given as ratios. Both must find every value.
"""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.measuring import LINKCRAWL, Figure, Usage, measured
from linkcrawl.analysis.evaluation.attributes import read_facts, score
from linkcrawl.demo.server import serve
from linkcrawl.demo.shop import Pager, Shop, ShopOptions

TIMED = ShopOptions(items=10_000, filters=15, page_size=24)
LARGE = ShopOptions(items=100_000, filters=4, page_size=48, pager=Pager.WINDOWED)
_LEAST_ACCURACY = 0.99


class Costs(NamedTuple):
    crawl: Usage
    analysis: Usage


def run_large(
    workdir: Path, timed: ShopOptions = TIMED, large: ShopOptions = LARGE
) -> list[Figure]:
    ours, ours_large = (costs(LINKCRAWL, options, workdir / "ours") for options in (timed, large))
    figures = [
        Figure("stored_shop_seconds", ours.analysis.cpu_seconds, "s", _work(timed, ours)),
        Figure("stored_shop_memory", ours_large.analysis.peak_mb, "MB", _work(large, ours_large)),
    ]
    if earlier := os.environ.get("EARLIER_LINKCRAWL"):
        theirs, theirs_large = (costs([earlier], o, workdir / "earlier") for o in (timed, large))
        cpu = ours.analysis.cpu_seconds / theirs.analysis.cpu_seconds
        peak = ours_large.analysis.peak_mb / theirs_large.analysis.peak_mb
        figures += [
            Figure("stored_shop_cost_vs_earlier", cpu, "×", _work(timed, theirs), at_most=1 / 3),
            Figure(
                "stored_shop_memory_vs_earlier", peak, "×", _work(large, theirs_large), None, 0.5
            ),
        ]
    return figures


def costs(command: Sequence[str], options: ShopOptions, folder: Path) -> Costs:
    store, rows = folder / f"{options.items}.db", folder / f"{options.items}.csv"
    with serve(shop := Shop(options)) as base:
        start = base + shop.start_path
        crawl = measured([*command, "crawl", "facets", start, "--delay", "0", "--store", store])
    analysis = measured([*command, "attributes", "--store", store, "-o", rows])
    found = score(shop.truth(base), read_facts(rows))
    if min(found.precision, found.recall) < _LEAST_ACCURACY:
        raise RuntimeError(f"Precision {found.precision:.3f} and recall {found.recall:.3f}.")
    return Costs(crawl, analysis)


def _work(options: ShopOptions, costs: Costs) -> str:
    crawl, analysis = costs
    return (
        f"{options.items:,} items, {options.filters} filters: {analysis.cpu_seconds:.1f} s and "
        f"{analysis.peak_mb:.0f} MB, after a crawl of {crawl.cpu_seconds:.0f} s "
        f"and {crawl.peak_mb:.0f} MB"
    )
