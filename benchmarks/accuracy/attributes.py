"""Measure `linkcrawl attributes URL --skip-item-pages`, beside the paper's method.

sites    real site programs (needs uv, and for one PHP: see benchmarks/sites),
         or folders that hold a program of your own (see benchmarks/replay.py)
shops    generated shops in every style, with every hazard
stock    the same, while 5% of the stock changes
holes    exhaustive crawls of small shops, less 20% of their listing pages
large    a shop of 100,000 items and 15 filters
"""

from __future__ import annotations

import argparse
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from benchmarks.accuracy import attributes_runs as runs
from benchmarks.measuring import markdown
from benchmarks.real_sites import PROGRAMS, KnownSite
from benchmarks.replay import Replay
from linkcrawl.demo.shop import STYLES, Shop, ShopOptions

_PAPER_PAGES = 3000
_CHURN = 0.05
_MISSING_SHARE = 0.2
# Small enough to crawl to the end, although filter links keep the order of the clicks. Only with
# exclude links are there too many combinations, and the crawl stops after the broadest pages.
_SMALL_SHOP = ShopOptions(items=300, filters=3, values=4)
_MOST_SMALL_SHOP_PAGES = 5000
_LARGE_SHOP = ShopOptions(style="toggle-links", items=100_000, filters=15, page_size=100)


class Target(NamedTuple):
    precision: float
    recall: float
    named: float = 0.0
    spare_requests: int | None = None  # over 1.5 times the floor
    peak_mb: float = float("inf")


TARGETS = {
    "sites": Target(0.99, 0.99, named=0.95, spare_requests=30),
    "shops": Target(0.98, 0.98),
    "stock": Target(0.98, 0.95),
    "holes": Target(0.98, 0.90),
    "large": Target(0.98, 0.98, spare_requests=0, peak_mb=1000),
}
_HEADER = ("Site", "Precision", "Recall", "Named", "Requests", "Floor", "Peak MB", "Misses")
_PAPER_HEADER = ("Paper: precision / recall", "Paper: requests", "Best d")


class Line(NamedTuple):
    name: str
    floor: int
    ours: runs.Trial
    paper: runs.PaperTrial | None


def main() -> int:
    args = _arguments()
    rows, missed = [], False
    for line in _lines(args):
        misses = _misses(line, TARGETS[args.suite])
        missed |= bool(misses)
        rows.append(_cells(line, misses))
        print(*rows[-1], file=sys.stderr, flush=True)
    print(markdown((*_HEADER, *_PAPER_HEADER)[: len(rows[0])], rows))
    return missed


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.accuracy.attributes",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("suite", choices=TARGETS)
    parser.add_argument("names", nargs="*", help="which sites or styles; default: all")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1000], metavar="N")
    parser.add_argument(
        "--records",
        type=Path,
        metavar="DIR",
        help="keep the real sites' replies here, and start a site only for one that is missing",
    )
    parser.add_argument(
        "--paper-pages",
        type=int,
        metavar="N",
        help="the most pages of an exhaustive crawl; 0 leaves the paper's method out"
        " (default: 3000, or 0 with --records)",
    )
    args = parser.parse_intermixed_args()
    if args.paper_pages is None:
        args.paper_pages = 0 if args.records else _PAPER_PAGES
    known = PROGRAMS if args.suite == "sites" else STYLES
    folders = {name for name in args.names if args.suite == "sites" and Path(name).is_dir()}
    if unknown := set(args.names) - set(known) - folders:
        parser.error(f"no {', '.join(sorted(unknown))}; choose from {', '.join(known)}")
    args.names = args.names or ([_LARGE_SHOP.style] if args.suite == "large" else list(known))
    return args


def _lines(args: argparse.Namespace) -> Iterator[Line]:
    for name in args.names:
        if args.suite == "sites":
            yield _on_real_site(name, args.records, args.paper_pages)
        else:
            yield from (_on_shop(args.suite, name, seed, args.paper_pages) for seed in args.seeds)


def _on_real_site(name: str, records: Path | None, paper_pages: int) -> Line:
    with (
        runs.scratch() as scratch,
        Replay(records or scratch, name) as replay,
        replay.serving() as site,
    ):
        return Line(site.name, site.floor, runs.guided(site), _paper(site, paper_pages))


def _on_shop(suite: str, style: str, seed: int, paper_pages: int) -> Line:
    name = f"{style}, seed {seed}"
    if suite == "holes":
        return _with_holes(name, replace(_SMALL_SHOP, seed=seed, style=style))
    options = ShopOptions.hazardous(seed, style, churn=_CHURN if suite == "stock" else 0.0)
    if suite == "large":
        options, paper_pages = replace(_LARGE_SHOP, seed=seed, style=style), 0
    with runs.generated_site(Shop(options)) as site:
        ours = runs.guided(site)
    if not paper_pages:
        return Line(name, site.floor, ours, None)
    with runs.generated_site(Shop(options)) as site:  # A new shop, whose stock has yet to change.
        return Line(name, site.floor, ours, runs.published(site, paper_pages))


def _with_holes(name: str, options: ShopOptions) -> Line:
    with runs.scratch() as folder, runs.generated_site(Shop(options)) as site:
        whole, copy = folder / "whole.db", folder / "holes.db"
        runs.crawl_fully(site, whole, _MOST_SMALL_SHOP_PAGES)
        runs.copy_with_holes(site, whole, copy, _MISSING_SHARE, options.seed)
        return Line(name, site.floor, runs.analysed(site, copy), runs.at_best_threshold(site, copy))


def _paper(site: KnownSite, pages: int) -> runs.PaperTrial | None:
    return runs.published(site, pages) if pages else None


def _misses(line: Line, target: Target) -> list[str]:
    score, requests, peak_mb = line.ours
    spare = target.spare_requests
    met = {
        "precision": score.precision >= target.precision,
        "recall": score.recall >= target.recall,
        "named": score.named >= target.named,
        "requests": spare is None or not line.floor or requests <= 1.5 * line.floor + spare,
        "memory": peak_mb < target.peak_mb,
    }
    return [name for name, holds in met.items() if not holds]


def _cells(line: Line, misses: list[str]) -> list[object]:
    score, requests, peak_mb = line.ours
    shares = (f"{share:.3f}" for share in (score.precision, score.recall, score.named))
    cells = [line.name, *shares, requests, line.floor, round(peak_mb), ", ".join(misses)]
    if line.paper:
        score, requests, threshold = line.paper
        cells += [f"{score.precision:.2f} / {score.recall:.2f}", requests, threshold]
    return cells


if __name__ == "__main__":
    sys.exit(main())
