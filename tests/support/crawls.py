"""Small sites to crawl, and crawls of them whose results are easy to compare."""

from __future__ import annotations

import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from linkcrawl.crawling import CrawlOptions, CrawlSummary, run_crawl
from linkcrawl.demo.server import Request, Response, Site
from linkcrawl.pipelines.store import Store

LINKCRAWL = (sys.executable, "-c", "from linkcrawl.cli import main; main()")

Answer = Response | str | Callable[[Request], "Response | str"]


def linking(*hrefs: str, text: str = "") -> str:
    return f"<p>{text}</p>" + "".join(f'<p><a href="{href}">to {href}</a>' for href in hrefs)


class Web:
    """A site from a table of paths, which remembers what it was asked, and when."""

    def __init__(self, pages: Mapping[str, Answer], rest: Answer | None = None) -> None:
        self.pages = dict(pages)
        self.requests: list[Request] = []
        self.times: list[float] = []
        self._rest = rest

    def __call__(self, request: Request) -> Response:
        self.requests.append(request)
        self.times.append(time.monotonic())
        target = request.url.removeprefix(request.base)
        answer = self.pages.get(target, None if target == "/robots.txt" else self._rest)
        answer = answer(request) if callable(answer) else answer
        return Response.html(answer) if isinstance(answer, str) else answer or Response.not_found()

    @property
    def asked(self) -> list[str]:
        """The paths with their queries, robots.txt aside."""
        targets = (request.url.removeprefix(request.base) for request in self.requests)
        return [target for target in targets if target != "/robots.txt"]


class Tripwire(Web):
    """Sends a signal to a crawler as its nth request arrives, and never answers that request."""

    def __init__(self, site):
        super().__init__({"/robots.txt": site}, site)
        self._counting = threading.Lock()
        self._left = None

    def __call__(self, request):
        with self._counting:
            self._left = None if self._left is None else self._left - 1
            tripped = self._left == 0
        if tripped:
            self._crawler.send_signal(self._signal)
            self._ended.wait(60)
        return super().__call__(request)

    def run(self, command, requests, signal_number):
        self._left, self._signal, self._ended = requests, signal_number, threading.Event()
        self._crawler = subprocess.Popen([*LINKCRAWL, *command], stderr=subprocess.PIPE, text=True)
        _, errors = self._crawler.communicate(timeout=120)
        self._ended.set()
        return self._crawler.returncode, errors


def in_turn(*answers: Response | str) -> Callable[[Request], Response | str]:
    """Each answer once, and the last one from then on."""
    left = list(answers)
    return lambda _: left.pop(0) if len(left) > 1 else left[0]


def watched(site: Site) -> Web:
    return Web({"/robots.txt": site}, site)


def privately(url: str) -> str:
    """The same server, by an address that stays private under the fixture `loopback_is_public`."""
    return url.replace("127.0.0.1", "[::ffff:7f00:1]")


@contextmanager
def dead_address() -> Iterator[str]:
    """The URL of a loopback port that is ours, and refuses connections."""
    with socket.socket() as holder:
        holder.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{holder.getsockname()[1]}"


@dataclass(frozen=True)
class Stored:
    """The latest crawl of a store, with the start's origin cut from its URLs."""

    pages: dict[str, tuple[int | None, int | None]]  # status and depth
    links: list[tuple[str, str, str]]
    stats: dict[str, Any]
    summary: CrawlSummary | None = None

    @property
    def fetched(self) -> set[str]:
        return {url for url, (status, _) in self.pages.items() if status is not None}

    @property
    def graph(self) -> tuple[object, ...]:
        # A resumed guided crawl may look for sitemaps before any request has needed robots.txt.
        pages = {url: page for url, page in self.pages.items() if url != "/robots.txt"}
        return pages, self.links, self.stats["skipped"], self.stats["failed"]


def read(location: str | Path, summary: CrawlSummary | None = None) -> Stored:
    with Store.open(location) as store:
        crawl = store.crawls()[-1]
        base = "/".join(crawl.start_urls[0].split("/")[:3])

        def short(url: str) -> str:
            return url.removeprefix(base) if url.startswith(f"{base}/") else url

        pages = store.view("pages", crawl, ["url", "status", "depth"])
        links = store.view("links", crawl, ["source", "target", "anchor"])
        return Stored(
            {short(url): (status, depth) for url, status, depth in pages},
            sorted((short(source), short(target), anchor) for source, target, anchor in links),
            store.stats(crawl),
            summary,
        )


def crawl(location: str | Path, *urls: str, spider: str = "site", **options: Any) -> Stored:
    with Store.open(location, create=True) as store:
        summary = run_crawl(
            CrawlOptions(spider=spider, urls=urls, **{"delay": 0, **options}), store
        )
    return read(location, summary)
