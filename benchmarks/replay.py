"""Answer for a real site from a record of its replies, and run it only for those that are missing.

    with Replay(Path("records"), "oscar_cars") as replay:
        status, headers, body = replay.fetch(replay.site.start)  # in this process
        with replay.serving() as site:  # or over HTTP
            ...

A site is a name in `real_sites.PROGRAMS`, or a folder that holds a `truth.csv` and an executable
`serve`, which prints `ready <start URL>`, keeps its port and ends on SIGTERM. A file `floor` in it
may give the least number of requests.

A record has a port of its own, which replaces the program's in pages, headers and the truth. The
program sees one visitor, who has the cookies that its start page sets and no others. So a site
that keeps a filter in a cookie cannot be recorded.
"""

from __future__ import annotations

import hashlib
import json
import re
import socket
import subprocess
import threading
import time
import zlib
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from http.cookiejar import CookieJar
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple, Self
from urllib.parse import quote, urlsplit
from urllib.request import HTTPCookieProcessor, HTTPRedirectHandler, ProxyHandler, build_opener

from filelock import FileLock
from warcio import ArchiveIterator, StatusAndHeaders, WARCWriter

from benchmarks.real_sites import PROGRAMS, KnownSite, floor, script_command
from linkcrawl.analysis.evaluation.attributes import read_facts

_HOST = "127.0.0.1"
_PORTS = range(21000, 29000, 2)  # under the ports that systems hand out; a script takes the next
_REPLY_SECONDS = 120
_ACCEPT_HTML = "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"
_DECIDING_HEADERS = ("accept", "content-type", "x-requested-with")
_TRANSPORT_HEADERS = ("connection", "content-length", "keep-alive", "transfer-encoding")
_KEY_FIELD = "Replay-Request"


class Reply(NamedTuple):
    status: int
    headers: list[tuple[str, str]]
    body: bytes


class Request(NamedTuple):
    """As much of a request as decides its reply."""

    method: str
    target: str  # path and query
    headers: dict[str, str]
    body: bytes

    @classmethod
    def of(cls, method: str, url: str, headers: Mapping[str, str], body: bytes) -> Self:
        given = {name.lower(): value for name, value in headers.items()}
        if "text/html" in given.get("accept", "text/html"):
            given["accept"] = _ACCEPT_HTML
        target = quote(_target(url), safe="!$%&'()*+,/:;=?@[\\]^`{|}")
        return cls(method, target, {h: given[h] for h in _DECIDING_HEADERS if h in given}, body)

    @property
    def key(self) -> str:
        return hashlib.sha256(repr(tuple(self)).encode()).hexdigest()


class Replay:
    """One site's record, in `records/NAME`. Threads and processes may share it."""

    def __init__(self, records: Path, site: str) -> None:
        self._folder = records.resolve() / Path(site).name
        self._folder.mkdir(parents=True, exist_ok=True)
        self._port = _own_port(self._folder)
        self._program = _Program(site, self._folder, self._port)
        self._warc = _Warc(self._folder / "replies.warc.gz")
        self._forwarding = threading.Lock()
        self.origin = f"http://{_HOST}:{self._port}"
        self.misses = 0
        if not (self._folder / "start").exists():
            self._describe(site)
        self.site = KnownSite(
            self._folder.name,
            (self._folder / "start").read_text().strip(),
            read_facts(self._folder / "truth.csv"),
            int((self._folder / "floor").read_text()),
            PROGRAMS[site].item_pattern if site in PROGRAMS else "",
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._program.stop()

    def fetch(
        self,
        url: str,
        method: str = "GET",
        headers: Mapping[str, str] | None = None,
        body: bytes = b"",
    ) -> Reply:
        """The site's reply. A redirect is returned, not followed."""
        if not f"{url}/".startswith((f"{self.origin}/", f"{self.origin}?")):
            raise ValueError(f"{url} is not on {self.origin}.")
        request = Request.of(method, url, headers or {}, body)
        if request.key not in self._warc.replies:
            self._record(request)
        return self._warc.replies[request.key]

    @contextmanager
    def serving(self) -> Iterator[KnownSite]:
        """Answer at `origin`, once no other process does."""
        with FileLock(self._folder / "serving.lock"), _Server(self, self._port) as server:
            threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
            try:
                yield self.site
            finally:
                server.shutdown()
                if server.failure:
                    raise server.failure

    def _record(self, request: Request) -> None:
        with self._forwarding:
            if request.key not in self._warc.replies:
                reply = self._program.forward(request)
                self._warc.append(self.origin + request.target, request.key, reply)
                self.misses += 1

    def _describe(self, site: str) -> None:
        self._program.ensure_running()
        (self._folder / "truth.csv").write_bytes(self._program.truth())
        if program := PROGRAMS.get(site):
            truth = read_facts(self._folder / "truth.csv")
            least = program.floor or floor(truth, program.page_size)
        else:
            given = Path(site, "floor")
            least = int(given.read_text()) if given.exists() else 0
        (self._folder / "floor").write_text(f"{least}\n")
        (self._folder / "start").write_text(f"{self.origin}{self._program.start_target}\n")


class _Warc:
    """The replies, by the key of their request."""

    def __init__(self, path: Path) -> None:
        self._path, self._lock = path, FileLock(path.with_name("replies.lock"))
        self.replies: dict[str, Reply] = {}
        path.touch()
        with self._lock, path.open("rb") as file:
            for record in ArchiveIterator(file):
                head = record.http_headers
                reply = Reply(int(head.get_statuscode()), head.headers, record.raw_stream.read())
                self.replies.setdefault(record.rec_headers[_KEY_FIELD], reply)

    def append(self, url: str, key: str, reply: Reply) -> None:
        writer = WARCWriter(whole := BytesIO())
        record = writer.create_warc_record(
            url,
            "response",
            payload=BytesIO(reply.body),
            length=len(reply.body),
            http_headers=StatusAndHeaders(f"{reply.status} -", reply.headers, "HTTP/1.1"),
            warc_headers_dict={_KEY_FIELD: key},
        )
        writer.write_record(record)
        with self._lock, self._path.open("ab") as file:
            file.write(whole.getvalue())
        self.replies[key] = reply


class _Program:
    """The real site, seen as if it ran on `public_port`. If it runs already, it is left running."""

    def __init__(self, site: str, folder: Path, public_port: int) -> None:
        self._site, self._folder, self._public_port = site, folder, public_port
        self._process: subprocess.Popen[str] | None = None
        self._cookies: str | None = None
        start = folder / "start"
        self.start_target = _target(start.read_text().strip()) if start.exists() else "/"
        if site in PROGRAMS:
            self._home, self._port = folder / "work", public_port + 1
            self._home.mkdir(exist_ok=True)
        else:
            self._home = Path(site).resolve()
            self._port = urlsplit(read_facts(self._home / "truth.csv")[0][0]).port or 80

    def truth(self) -> bytes:
        return self._outward((self._home / "truth.csv").read_bytes())

    def forward(self, request: Request) -> Reply:
        self.ensure_running()
        target = self._inward(request.target.encode()).decode()
        headers = request.headers | ({"cookie": self._cookies} if self._cookies else {})
        with closing(HTTPConnection(_HOST, self._port, timeout=_REPLY_SECONDS)) as connection:
            connection.request(request.method, target, self._inward(request.body) or None, headers)
            response = connection.getresponse()
            kept = [
                (name, self._outward(value.encode("latin-1")).decode("latin-1"))
                for name, value in response.getheaders()
                if name.lower() not in _TRANSPORT_HEADERS
            ]
            return Reply(response.status, kept, self._outward(response.read()))

    def ensure_running(self) -> None:
        try:
            with FileLock(self._folder / "starting.lock"):
                if not _answers(self._port):
                    self._start()
            if self._cookies is None:
                self._check_truth()
                self._cookies = self._first_visit()
        except BaseException:
            self.stop()
            raise

    def stop(self) -> None:
        if self._process:
            self._process.terminate()
            self._process.communicate()
        self._process = self._cookies = None

    def _start(self) -> None:
        self.stop()
        command = [str(self._home / "serve")]
        if self._site in PROGRAMS:
            command = script_command(self._site, self._port, self._home)
        log = self._folder / "program.log"
        with log.open("w") as errors:
            process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors, text=True)
        self._process = process
        ready = next((line for line in process.stdout or () if line.startswith("ready ")), None)
        while ready and process.poll() is None and not _answers(self._port):
            time.sleep(0.05)
        if ready is None or process.poll() is not None:
            raise RuntimeError(f"{self._site} did not start:\n{log.read_text()[-2000:]}")
        self.start_target = _target(ready.split()[1])

    def _check_truth(self) -> None:
        """Replies about other data would spoil the record."""
        kept = self._folder / "truth.csv"
        if kept.exists() and set(kept.read_bytes().splitlines()) != set(self.truth().splitlines()):
            raise RuntimeError(f"The truth of {self._site} has changed. Delete {self._folder}.")

    def _first_visit(self) -> str:
        jar = CookieJar()
        opener = build_opener(ProxyHandler({}), HTTPCookieProcessor(jar), _LoopbackRedirects)
        opener.addheaders = [("Accept", _ACCEPT_HTML)]
        url = f"http://{_HOST}:{self._port}{self.start_target}"
        with opener.open(url, timeout=_REPLY_SECONDS) as page:
            page.read()
        return "; ".join(f"{cookie.name}={cookie.value}" for cookie in jar)

    def _outward(self, text: bytes) -> bytes:
        return _with_port(text, self._port, self._public_port)

    def _inward(self, text: bytes) -> bytes:
        return _with_port(text, self._public_port, self._port)


class _LoopbackRedirects(HTTPRedirectHandler):
    def redirect_request(self, *arguments: Any) -> Any:
        *_, url = arguments
        return super().redirect_request(*arguments) if urlsplit(url).hostname == _HOST else None


class _Server(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, replay: Replay, port: int) -> None:
        super().__init__((_HOST, port), _Handler)
        self.replay = replay
        self.failure: Exception | None = None  # after which no result of the crawl counts


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: _Server

    def handle(self) -> None:
        with suppress(ConnectionError):  # A crawl that stops leaves requests unanswered.
            super().handle()

    def do_GET(self) -> None:
        reply = self._reply(self.rfile.read(int(self.headers.get("Content-Length", 0))))
        self.send_response_only(reply.status)
        for name, value in [*reply.headers, ("Content-Length", str(len(reply.body)))]:
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(reply.body)

    do_HEAD = do_POST = do_GET

    def _reply(self, body: bytes) -> Reply:
        replay = self.server.replay
        if self.server.failure is None:
            try:
                headers = dict(self.headers.items())
                return replay.fetch(replay.origin + self.path, self.command, headers, body)
            except Exception as error:
                self.server.failure = error
        return Reply(502, [], b"")

    def log_message(self, format: str, *args: Any) -> None:
        """Log nothing."""


def _own_port(folder: Path) -> int:
    """The port that the record's name gives, or the next that no record beside it has."""
    path = folder.parent / "ports.json"
    with FileLock(path.with_suffix(".lock")):
        ports: dict[str, int] = json.loads(path.read_text()) if path.exists() else {}
        if folder.name not in ports:
            first = zlib.crc32(folder.name.encode()) % len(_PORTS)
            free = (port for port in [*_PORTS[first:], *_PORTS] if port not in ports.values())
            ports[folder.name] = next(free)
            path.write_text(json.dumps(ports, indent=1))
    return ports[folder.name]


def _target(url: str) -> str:
    return "/" + re.sub(r"^http://[^/?#]*/?|#.*", "", url)


def _with_port(text: bytes, old: int, new: int) -> bytes:
    """The origin may be percent-encoded, as in a link that says where to return to."""
    pattern = rb"(%b(?::|%%(?:25)*3[Aa]))%d(?!\d)" % (re.escape(_HOST.encode()), old)
    return re.sub(pattern, rb"\g<1>%d" % new, text)


def _answers(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((_HOST, port)) == 0
