"""`linkcrawl attributes` as a whole command, on stored exhaustive crawls of two sizes."""

from __future__ import annotations

from pathlib import Path

from benchmarks.measuring import LINKCRAWL, Figure, Usage, measured
from benchmarks.speed import exhaustive
from linkcrawl.analysis.evaluation.attributes import read_facts, score

_SMALL, _LARGE = 10_000_000, 100_000_000
_METHODS = ("guided", "paper")


def run_large(workdir: Path, small: int = _SMALL, large: int = _LARGE) -> list[Figure]:
    runs = {links: _analyse(workdir / f"{links}.db", links) for links in (small, large)}
    figures = []
    for method in _METHODS:
        (before, _), (after, accuracy) = runs[small][method], runs[large][method]
        key, growth = f"attributes_{method}", after.cpu_seconds / before.cpu_seconds
        times = (
            f"{before.cpu_seconds:.1f} s at {small:,} links, {after.cpu_seconds:.1f} s at {large:,}"
        )
        memory = f"{large:,} links ({before.peak_mb:.0f} MB at {small:,}); {accuracy}"
        figures.append(Figure(f"{key}_growth", growth, "×", times, at_most=12))
        figures.append(Figure(f"{key}_memory", after.peak_mb, "MB", memory, at_most=4000))
    return figures


def _analyse(store: Path, links: int) -> dict[str, tuple[Usage, str]]:
    """What each method cost, and how right it was."""
    truth = exhaustive.truth(exhaustive.write_crawl(store, links))
    output = store.with_suffix(".csv")
    results = {}
    for method in _METHODS:
        usage = measured(
            [*LINKCRAWL, "attributes", "--method", method, "--store", store, "-o", output]
        )
        judged = (fact for fact in read_facts(output) if not fact[2].startswith("Department"))
        found = score(truth, judged)
        results[method] = usage, f"precision {found.precision:.2f}, recall {found.recall:.2f}"
    return results
