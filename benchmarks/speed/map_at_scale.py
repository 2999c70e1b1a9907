"""`linkcrawl map` as a whole command: 123,000 pages, 2 million links and 3 million records.

It finds the destinations unaided, twice: the first run reads the CSV and indexes it, and the second
uses the saved index. The answers are scored against the sites of 1,150 faculty members.
"""

from __future__ import annotations

import csv
import os
from pathlib import Path

from benchmarks.measuring import LINKCRAWL, Figure, measured
from benchmarks.speed.campus import NAMES, PAGES, campus, invented_names
from linkcrawl.analysis.evaluation.mapping import read_rows, score
from linkcrawl.pipelines.store import Store


def prepare(workdir: Path, size: int = PAGES, records: int = NAMES) -> dict[str, str]:
    """Write the records and the store, and return the truth."""
    names = invented_names(records)
    with (workdir / "names.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("id", "name")])
        csv.writer(file).writerows(enumerate(names))
    pages, start_urls, truth = campus(names, size)
    with (
        Store.open(workdir / "campus.db", create=True) as store,
        store.writer(store.create_crawl("site", start_urls)) as writer,
    ):
        for page in pages:
            writer.add(page)
        writer.finish()
    return truth


def run_large(workdir: Path) -> list[Figure]:
    truth = prepare(workdir)
    os.environ["LINKCRAWL_CACHE"] = str(workdir / "cache")
    command: list[str | Path] = [
        *LINKCRAWL,
        "map",
        "--store",
        workdir / "campus.db",
        "--column",
        "name",
    ]
    command += ["--records", workdir / "names.csv", "-o", workdir / "map.csv"]
    figures = []
    for key in "map_first_run", "map_cached_run":
        usage = measured(command)
        found = score(truth, read_rows(workdir / "map.csv"))
        note = (
            f"123,000 pages, 3 million records; {usage.wall_seconds:.0f} s on the clock; "
            f"precision {found.precision:.3f}, recall {found.recall:.3f}"
        )
        figures.append(Figure(f"{key}_seconds", usage.cpu_seconds, "s", note, at_most=60))
        figures.append(Figure(f"{key}_memory", usage.peak_mb, "MB", "its peak", at_most=2000))
    return figures
