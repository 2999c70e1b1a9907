"""The memory of a whole `linkcrawl crawl site` whose frontier keeps growing.

Every page links only to URLs never seen before. The crawl stops at its page limit, and the same
command then resumes it for a few more pages. The figure is the higher peak of the two processes.
"""

from __future__ import annotations

from pathlib import Path

from benchmarks.measuring import LINKCRAWL, Figure, measured
from linkcrawl.demo.server import Request, Response, serve
from linkcrawl.pipelines.store import Store

PAGES = 2_000
_MORE_PAGES = 50
_LIMIT_MB = 500


def run_large(workdir: Path) -> list[Figure]:
    return [_peak("600k", 300, workdir), _peak("2m", 1_002, workdir)]


def _peak(size: str, links: int, workdir: Path) -> Figure:
    def site(request: Request) -> Response:
        if request.path == "/robots.txt":
            return Response.not_found()
        first = 1 + links * int(request.path.rpartition("/")[2] or 0)
        entry = '<li><a href="/catalogue/some-department/items/{0}">Item {0}</a>'
        return Response.html(f"<ul>{''.join(map(entry.format, range(first, first + links)))}</ul>")

    path = workdir / f"{size}.db"
    with serve(site) as base:
        command = [*LINKCRAWL, "crawl", "site", base, "--delay", "0", "--store", str(path)]
        runs = [measured([*command, "--max-pages", str(n)]) for n in (PAGES, PAGES + _MORE_PAGES)]
    with Store.open(path) as store:
        stats = store.stats(store.crawl())
    if stats["pages"] != PAGES + _MORE_PAGES:
        raise RuntimeError(f"The crawl has {stats['pages']} pages.")
    note = f"{stats['urls']['queued']:,} URLs queued by {stats['pages']:,} pages"
    peak = max(usage.peak_mb for usage in runs)
    return Figure(f"frontier_{size}_memory", peak, "MB", note, at_most=_LIMIT_MB)
