"""`linkcrawl crawl site` against lean crawlers that store the same links.

Each runs as a fresh process against a server on loopback, whose own time is not counted. Its time
is the CPU time of the whole process, imports included. They take three turns each, and their
medians count. All must store the same distinct pairs of source and target. linkcrawl runs twice: as
`pip install .` builds it, which needs a C compiler, and as the plain Python of this checkout.

On saved real pages, where far fewer links repeat:

    python -m benchmarks.speed.crawl FILE.warc.gz...

serves the HTML pages of each archive on loopback, with links to its commonest host pointed there
too. The crawl starts at an added index of them and goes one link deep, so all fetch the same pages,
and no other host is ever asked.
"""

from __future__ import annotations

import re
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

from benchmarks.measuring import LINKCRAWL, Figure, markdown, measured, speedup
from benchmarks.speed import crawlers
from benchmarks.speed.listings import listing_pages
from linkcrawl.demo.server import Request, Response, serve
from linkcrawl.pipelines import urls

PAGES = 2_000
_PEERS = {"lean": 1.2, "tuned": None, "crawlberg": None}  # with the speed-up that is aimed at
_REPEATS = 3
_CHECKOUT = Path(__file__).parents[2]
_NO_DEPTH_LIMIT = 10  # No listing is this far from the start.
_UNLABELLED_HTML = {"content-type": "text/html"}  # Each page names its own encoding.
_META_REFRESH = re.compile(rb"http-equiv\s*=\s*.?refresh", re.IGNORECASE)


class _Contest:
    """Times crawlers on one table of pages, whose first is the start."""

    def __init__(self, pages: Mapping[str, bytes], workdir: Path) -> None:
        self._pages = pages
        self._workdir = workdir
        self._ours = {"linkcrawl": _installed(workdir / "installed"), "plain": LINKCRAWL}

    def __call__(self, request: Request) -> Response:
        body = self._pages.get(request.url.removeprefix(request.base))
        return Response.not_found() if body is None else Response(body, 200, _UNLABELLED_HTML)

    def seconds(self, base: str, depth: int) -> dict[str, float]:
        names, start = (*self._ours, *_PEERS), base + next(iter(self._pages))
        turns = [[self._run(name, start, str(depth)) for name in names] for _ in range(_REPEATS)]
        return dict(zip(names, map(statistics.median, zip(*turns, strict=True)), strict=True))

    def pairs(self, name: str) -> set[tuple[str, str]]:
        with closing(sqlite3.connect(self._workdir / f"{name}.db")) as connection:
            return set(connection.execute("SELECT source, target FROM links"))

    def _run(self, name: str, start: str, depth: str) -> float:
        for stale in self._workdir.glob(f"{name}.db*"):
            stale.unlink()
        store = self._workdir / f"{name}.db"
        if name in self._ours:
            flags = ["--depth", depth, "--delay", "0", "--store", store]
            return measured([*self._ours[name], "crawl", "site", start, *flags]).cpu_seconds
        return measured([sys.executable, "-P", crawlers.__file__, name, store, start, depth])[0]


def _installed(folder: Path) -> tuple[str, ...]:
    """The command of a compiled copy, which shares this environment's libraries."""
    install = ["install", "--quiet", "--no-deps", "--no-build-isolation", "--target", str(folder)]
    subprocess.run([sys.executable, "-m", "pip", *install, _CHECKOUT], check=True)
    if not any(folder.glob("linkcrawl/extract/walker.*.*")):
        raise RuntimeError("linkcrawl did not compile. Install a C compiler and Python's headers.")
    python, flag, program = LINKCRAWL
    return python, flag, f"import sys; sys.path.insert(0, {str(folder)!r}); {program}"


def run(workdir: Path) -> list[Figure]:
    contest = _Contest(listing_pages(PAGES), workdir)
    with serve(contest) as base:
        seconds = contest.seconds(base, _NO_DEPTH_LIMIT)
    ours, work = seconds["linkcrawl"], f"{PAGES:,} pages of 56 kB and 200 links"
    for name in "plain", *_PEERS:
        if contest.pairs(name) != contest.pairs("linkcrawl"):
            raise RuntimeError(f"linkcrawl and {name} stored different links.")
    figures = [
        speedup(f"crawl_vs_{name}", ours=ours, peer=seconds[name], at_least=aim, work=work)
        for name, aim in _PEERS.items()
    ]
    plain, lean = seconds["plain"], seconds["lean"]
    return [*figures, speedup("plain_vs_lean", ours=plain, peer=lean, at_least=None, work=work)]


def saved_pages(archive: Path, base: str) -> dict[str, bytes]:
    """An index, then the archive's pages by the paths at which they are served. None redirects."""
    bodies: dict[str, bytes] = {}
    with archive.open("rb") as stream:
        for record in ArchiveIterator(stream):
            headers = record.http_headers
            is_response = record.rec_type == "response" and headers.get_statuscode() == "200"
            if is_response and "html" in headers.get_header("content-type", ""):
                url = urls.normalise(record.rec_headers["WARC-Target-URI"])
                bodies[url] = _META_REFRESH.sub(b"", record.content_stream().read())
    [(home, _)] = Counter("/".join(url.split("/")[:3]) for url in bodies).most_common(1)
    pages = {
        "/" + url.removeprefix(f"{home}/").replace("://", "/"): body.replace(
            home.encode(), base.encode()
        )
        for url, body in bodies.items()
    }
    index = "".join(f'<a href="{escape(path)}">page</a>' for path in pages)
    return {"/all-saved-pages": index.encode(), **pages}


def main(archives: list[Path]) -> None:
    """Each crawler spells a real page's odd links its own way, so the pairs are not compared."""
    rows = []
    for archive in archives:
        pages: dict[str, bytes] = {}
        with (
            tempfile.TemporaryDirectory() as workdir,
            serve(contest := _Contest(pages, Path(workdir))) as base,
        ):
            pages.update(saved_pages(archive, base))
            seconds = contest.seconds(base, 1)
            sources = {name: len({pair[0] for pair in contest.pairs(name)}) for name in seconds}
        size = sum(map(len, pages.values())) / len(pages) / 1000
        times = [f"{seconds[name]:.1f} s ({sources[name]})" for name in seconds]
        rows.append((archive.name, f"{len(pages)} of {size:.0f} kB", *times))
    print(markdown(("Archive", "Pages", "linkcrawl (pages with links)", "plain", *_PEERS), rows))


if __name__ == "__main__":
    if not (paths := list(map(Path, sys.argv[1:]))) or not all(map(Path.is_file, paths)):
        sys.exit("Usage: python -m benchmarks.speed.crawl FILE.warc.gz...")
    main(paths)
