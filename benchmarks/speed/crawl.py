"""A whole crawl, fetched, parsed and stored, against what users would write instead.

Each crawler runs in a fresh process against a server on loopback, whose own time is not counted.
Its time is the CPU time of all its threads, from after its imports and the creation of its empty
database until the last commit. The two quick ones run three times in turn, and their medians
count. All that store links must store the same distinct pairs of source and target.

On saved real pages, where far fewer links repeat:

    python -m benchmarks.speed.crawl FOLDER

serves the HTML pages of each WARC file in the folder on loopback, with links to the archive's
commonest host pointed there too. The crawl starts at an added index of them and goes one link
deep, so both sides fetch the same pages, and no other host is ever asked.
"""

from __future__ import annotations

import sqlite3
import statistics
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Mapping
from contextlib import closing
from html import escape
from pathlib import Path

from warcio import ArchiveIterator

from benchmarks.measuring import Figure, markdown, speedup
from benchmarks.speed.listings import listing_pages
from linkcrawl.demo.server import Request, Response, serve
from linkcrawl.pipelines import urls

PAGES = 600
_REPEATS = 3
_NO_DEPTH_LIMIT = 10  # No listing is this far from the start.
_UNLABELLED_HTML = {"content-type": "text/html"}  # Each page names its own encoding.


class _Contest:
    """Times crawlers on one table of pages, whose first is the start."""

    def __init__(self, pages: Mapping[str, bytes], workdir: Path) -> None:
        self._pages = pages
        self._workdir = workdir

    def __call__(self, request: Request) -> Response:
        body = self._pages.get(request.url.removeprefix(request.base))
        return Response.not_found() if body is None else Response(body, 200, _UNLABELLED_HTML)

    def seconds(self, name: str, base: str, depth: int) -> float:
        for stale in self._workdir.glob(f"{name}.db*"):
            stale.unlink()
        command = [sys.executable, "-m", "benchmarks.speed.crawlers", name]
        command += [str(self._workdir / f"{name}.db"), str(depth)]
        addresses = "\n".join(base + path for path in self._pages)
        done = subprocess.run(
            command, input=addresses, stdout=subprocess.PIPE, text=True, check=True
        )
        return float(done.stdout.split()[-1])

    def ours_and_bare(self, base: str, depth: int) -> tuple[float, float]:
        names = ("linkcrawl", "bare")
        rounds = [[self.seconds(name, base, depth) for name in names] for _ in range(_REPEATS)]
        ours, bare = map(statistics.median, zip(*rounds, strict=True))
        return ours, bare

    def pairs(self, name: str) -> set[tuple[str, str]]:
        with closing(sqlite3.connect(self._workdir / f"{name}.db")) as connection:
            return set(connection.execute("SELECT source, target FROM links"))


def run(workdir: Path) -> list[Figure]:
    contest = _Contest(listing_pages(PAGES), workdir)
    work = f"{PAGES} pages of 56 kB and 200 links"
    with serve(contest) as base:
        ours, bare = contest.ours_and_bare(base, _NO_DEPTH_LIMIT)
        figures = []
        for name, at_least in ("stock", 20), ("crawlee", 8):
            peer = contest.seconds(name, base, _NO_DEPTH_LIMIT)
            if contest.pairs(name) != contest.pairs("linkcrawl"):
                raise RuntimeError(f"linkcrawl and {name} stored different links.")
            key = f"crawl_vs_{name}"
            figures.append(speedup(key, ours=ours, peer=peer, at_least=at_least, work=work))
    note = f"{work}: {ours:.3g} s, against {bare:.3g} s for fetching alone"
    return [*figures, Figure("crawl_cost_vs_fetching", ours / bare, "×", note, at_most=2.5)]


def saved_pages(archive: Path, base: str) -> dict[str, bytes]:
    """An index, then the archive's pages by the paths at which they are served."""
    bodies: dict[str, bytes] = {}
    with archive.open("rb") as stream:
        for record in ArchiveIterator(stream):
            headers = record.http_headers
            is_response = record.rec_type == "response" and headers.get_statuscode() == "200"
            if is_response and "html" in headers.get_header("content-type", ""):
                url = urls.normalise(record.rec_headers["WARC-Target-URI"])
                bodies[url] = record.content_stream().read()
    [(home, _)] = Counter("/".join(url.split("/")[:3]) for url in bodies).most_common(1)
    pages = {
        "/" + url.removeprefix(f"{home}/").replace("://", "/"): body.replace(
            home.encode(), base.encode()
        )
        for url, body in bodies.items()
    }
    index = "".join(f'<a href="{escape(path)}">page</a>' for path in pages)
    return {"/all-saved-pages": index.encode(), **pages}


def main(folder: Path) -> None:
    rows = []
    for archive in sorted(folder.glob("*.warc*")):
        pages: dict[str, bytes] = {}
        with tempfile.TemporaryDirectory() as workdir:
            with serve(contest := _Contest(pages, Path(workdir))) as base:
                pages.update(saved_pages(archive, base))
                ours, bare = (1000 * s / len(pages) for s in contest.ours_and_bare(base, 1))
            links = len(contest.pairs("linkcrawl")) / len(pages)
        size = sum(map(len, pages.values())) / len(pages) / 1000
        times = f"{ours:.2f} ms", f"{bare:.2f} ms", f"{ours / bare:.1f}×"
        rows.append((archive.name, len(pages), f"{size:.0f} kB", f"{links:.0f}", *times))
    header = ("Archive", "Pages", "Size", "Targets a page", "linkcrawl", "Fetching", "Cost")
    print(markdown(header, rows))


if __name__ == "__main__":
    if len(sys.argv) != 2 or not any(Path(sys.argv[1]).glob("*.warc*")):
        sys.exit("Usage: python -m benchmarks.speed.crawl FOLDER, a folder of WARC files")
    main(Path(sys.argv[1]))
